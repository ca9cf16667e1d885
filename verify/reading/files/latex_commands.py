"""What LaTeX's text commands and environments mean to a reader of prose."""

import re


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


HEADINGS = {
    r"\part": 1,
    r"\chapter": 1,
    r"\section": 2,
    r"\subsection": 3,
    r"\subsubsection": 4,
    r"\frametitle": 4,
    r"\paragraph": 5,
    r"\subparagraph": 6,
}

# How many arguments are not prose. Any after those are read as usual, like the second of \textcolor.
DROPPED_ARGUMENTS = {
    **dict.fromkeys(
        _commands(
            "label cite citep citet citealp citeauthor parencite textcite autocite nocite index includegraphics "
            "vspace hspace color textcolor colorbox pagestyle thispagestyle bibliography bibliographystyle bibitem "
            "title author date institute usetheme usecolortheme usetikzlibrary tikzset hypersetup lstset graphicspath "
            "lstinputlisting verbatiminput includepdf includeonly scalebox raisebox rotatebox parbox tikz phantom "
            "theoremstyle stepcounter newcounter linespread cline sout cancel"
        ),
        1,
    ),
    **dict.fromkeys(
        _commands(
            "setlength addtolength setcounter addtocounter rule resizebox multicolumn multirow fontsize inputminted "
            "numberwithin newtheorem"
        ),
        2,
    ),
    **dict.fromkeys(_commands("definecolor addcontentsline"), 3),
}

# Layout that is followed by lengths, as in \fboxsep=5pt, \vrule width 2pt and \makebox[3cm][l].
TAKES_LENGTHS = re.compile(r"\\(?:[hv]rule|[hv]skip|kern|[a-z]+(?:sep|rule)|par(?:indent|skip)|(?:make|frame)box)")
LENGTHS = re.compile(r"(?: ?(?:=|width|height|depth)? ?-?[\d.]+ ?(?:pt|em|ex|[cm]m|in)|\[[^]]*\])+")

REFERENCES = set(_commands("ref eqref cref Cref autoref pageref"))
INCLUDES = set(_commands("input include subfile InputIfFileExists"))
IMPORTS = set(_commands("import subimport inputfrom subinputfrom"))
PACKAGES = set(_commands("usepackage RequirePackage"))

WORDS = {
    **dict.fromkeys(_commands("par item framebreak newpage clearpage bigskip medskip hline midrule"), "\n\n"),
    **dict.fromkeys([*_commands(r"\ , ; : quad qquad newline hfill footnote"), "\\ ", "~", "&"], " "),
    **dict.fromkeys(_commands("dots ldots textellipsis"), "..."),
    **{"\\" + character: character for character in "%$&#_{}"},
}

FRAMES = {"frame", "vbframe", "slide", "framei", "framev"}
PICTURES = re.compile(r"tikzpicture|tikzcd|circuitikz|axis|picture|pspicture\*?|forest|asy|thebibliography")
# Pictures, TeX's own by-products, and files of its distribution.
WORDLESS_FILES = re.compile(r".*\.(?:tikz|pgf|pdf_tex|eps_tex|pdf_t|pstex_t|bbl|aux)|glyphtounicode(?:\.tex)?|epsf|xy")

# The name of such an environment is printed, and tells a definition from a claim.
THEOREMS = {
    **{name: name.title() for name in ["theorem", "lemma", "proposition", "corollary", "claim", "proof", "definition"]},
    **{name: name.title() for name in ["assumption", "example", "exercise", "problem", "solution", "remark"]},
    "thm": "Theorem",
    "lem": "Lemma",
    "prop": "Proposition",
    "cor": "Corollary",
    "defn": "Definition",
}

ENVIRONMENT_ARGUMENTS = {
    **dict.fromkeys(
        [
            "minipage",
            "tabular",
            "longtable",
            "column",
            "multicols",
            "subfigure",
            "textblock",
            "textblock*",
            "adjustbox",
        ],
        1,
    ),
    **dict.fromkeys(["tabularx", "tabular*", "wrapfigure"], 2),
}
