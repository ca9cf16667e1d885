"""The spellings that the parser knows, as tables from what is written to what the tree calls it."""


def _table(**spellings: str) -> dict[str, str]:
    return _invert(spellings)


def _invert(spellings: dict[str, str]) -> dict[str, str]:
    return {written: meaning for meaning, several in spellings.items() for written in several.split()}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GREEK = _words(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi omicron pi "
    "varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega"
)
_CAPITALS = _words("Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega")
LETTERS = {
    **{f"\\{form}{name}": f"\\{name}" for name in _GREEK for form in ("", "up")},
    **{f"\\{form}{name}": f"\\{name}" for name in _CAPITALS for form in ("", "var")},
    **_invert(
        {
            r"\ell": r"\ell",
            r"\infty": r"\infty \infin",
            r"\emptyset": r"\emptyset \varnothing",
            r"\hbar": r"\hbar",
            r"\Delta": r"\triangle \bigtriangleup \vartriangle",
            r"\#": r"\#",
            "i": r"\imath",
            "j": r"\jmath",
        }
    ),
}
# KaTeX and Wikipedia define these, so notes use them with no definition in sight.
NUMBER_SETS = _table(R=r"\R \Reals \reals", N=r"\N \natnums", Z=r"\Z", C=r"\Complex")

FONTS = _table(
    bold=r"\mathbf \boldsymbol \bm \pmb \symbf \symbfit \symbfup \bold \mathbfit \boldmath",
    roman=r"\mathrm \mathup \symup \mathtt \operatorname \operatornamewithlimits",
    italic=r"\mathit \mathnormal \symit",
    sans=r"\mathsf \symsf",
    calligraphic=r"\mathcal \mathscr \symcal \symscr",
    blackboard=r"\mathbb \mathds \mathbbm \Bbb \symbb \mathbbold",
    fraktur=r"\mathfrak \frak",
)
FONT_SWITCHES = _table(bold=r"\bf", roman=r"\rm \tt", italic=r"\it \mit", sans=r"\sf", calligraphic=r"\cal \scr")
TEXTS = _table(
    roman=r"\text \textrm \textnormal \textup \texttt \textsc \mbox \hbox \intertext \shortintertext",
    bold=r"\textbf",
    italic=r"\textit \emph \textsl",
    sans=r"\textsf",
)
ACCENTS = _table(
    hat=r"\hat \widehat",
    bar=r"\bar \overline \widebar",
    tilde=r"\tilde \widetilde",
    vec=r"\vec \overrightarrow \vv",
    dot=r"\dot",
    ddot=r"\ddot",
    check=r"\check \widecheck",
    breve=r"\breve",
    ring=r"\mathring",
    underline=r"\underline",
)

RELATIONS = _invert(
    {
        "=": r"= \eq \equals",
        "!=": r"\ne \neq",
        "<": r"< \lt",
        "<=": r"\le \leq \leqslant \leqq",
        ">": r"> \gt",
        ">=": r"\ge \geq \geqslant \geqq",
        ":=": r"\coloneqq \coloneq \colonequals \Coloneqq \triangleq \doteq \defeq \eqdef",
        "=:": r"\eqqcolon \eqcolon",
        "equiv": r"\equiv",
        "approx": r"\approx \simeq \cong \approxeq \thickapprox \asymp \lesssim \gtrsim \lessapprox \gtrapprox",
        "sim": r"\sim \thicksim \backsim",
        "propto": r"\propto \varpropto",
        "in": r"\in \isin",
        "notin": r"\notin",
        "ni": r"\ni",
        "subset": r"\subset \subseteq \subsetneq",
        "supset": r"\supset \supseteq \supsetneq",
        "succ": r"\succ",
        "succeq": r"\succeq \succcurlyeq",
        "prec": r"\prec",
        "preceq": r"\preceq \preccurlyeq",
        "<<": r"\ll",
        ">>": r"\gg",
        "<-": r"\leftarrow \gets \longleftarrow \larr",
        "->": r"\to \rightarrow \longrightarrow \rarr \downarrow \uparrow \searrow \nearrow",
        "mapsto": r"\mapsto \longmapsto",
        "perp": r"\perp \bot",
    }
)
DEFINING = _words(r"\triangleq \doteq \defeq \eqdef")
DEFINING_NOTES = _words(r"def def. df definition \Delta")
NEGATIONS = {"=": "!=", "in": "notin", "equiv": "!="}
# Two signs typed in a row, with the sign that they make.
DIGRAPHS = {
    (":", "="): ":=",
    ("=", ":"): "=:",
    ("<", "="): "<=",
    (">", "="): ">=",
    ("=", "="): "=",
    ("<", "<"): "<<",
    (">", ">"): ">>",
    ("perp", "perp"): "perp",
}
ARROWS = _table(
    implies=r"\Rightarrow \Longrightarrow \implies \therefore \rArr",
    impliedby=r"\Leftarrow \Longleftarrow \impliedby",
    iff=r"\Leftrightarrow \Longleftrightarrow \iff \leftrightarrow \longleftrightarrow",
)
SIGNS = _invert(
    {
        "+": "+",
        "-": "-",
        "pm": r"\pm",
        "mp": r"\mp",
        "cup": r"\cup",
        "cap": r"\cap",
        "setminus": r"\setminus \backslash",
        "oplus": r"\oplus",
    }
)
TIMES = _invert(
    {
        "cdot": r"\cdot \bullet \cdotp \centerdot \sdot",
        "times": r"\times",
        "*": r"* \ast \star \*",
        "/": r"/ \div \slash",
        "odot": r"\odot",
        "circ": r"\circ",
        "otimes": r"\otimes",
        "oslash": r"\oslash",
    }
)
MARKS = _invert(
    {
        "transpose": r"\top \intercal",
        "dagger": r"\dagger \dag",
        "dots": r"\dots \ldots \cdots \dotsc \dotsb \dotsm \dotso \dotsi \hdots",
        "vdots": r"\vdots",
        "ddots": r"\ddots",
        "?": "?",
    }
)
OPERATORS = _table(
    sum=r"\sum",
    prod=r"\prod",
    int=r"\int \intop",
    nabla=r"\nabla \triangledown \bigtriangledown",
    partial=r"\partial \part",
    bigcup=r"\bigcup",
    bigcap=r"\bigcap",
)
OPENERS = _invert({"(": r"( \lparen", "[": r"[ \lbrack", "{": r"\{ \lbrace", "⟨": r"\langle \lang"})
OPENERS |= {r"\lfloor": "⌊", r"\lceil": "⌈"}
CLOSERS = _invert({")": r") \rparen", "]": r"] \rbrack", "}": r"\} \rbrace", "⟩": r"\rangle \rang"})
CLOSERS |= {r"\rfloor": "⌋", r"\rceil": "⌉"}
PARTNERS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}
BARS = _invert({"|": r"| \vert \lvert \rvert \mid", "‖": r"\| \Vert \lVert \rVert \parallel"})
SEPARATORS = _invert({",": ",", ";": ";", ":": r": \colon \vcentcolon", ".": "."})
QUANTIFIERS = {r"\forall": "for all", r"\exists": "there exists", r"\exist": "there exists"}
SPOKEN = {r"\because": "because", r"\land": "and", r"\wedge": "and", r"\&": "and", r"\lor": "or", r"\vee": "or"}

FRACTIONS = _words(r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac")
BINOMIALS = _words(r"\binom \dbinom \tbinom")
SIZES = {
    f"\\{size}{end}": side
    for size in ("big", "Big", "bigg", "Bigg")
    for end, side in (("", ""), ("m", ""), ("l", "left"), ("r", "right"))
} | _table(left=r"\left \mleft", right=r"\right \mright", middle=r"\middle")
# The width of a space, where 6 is wide enough to part two statements.
SPACES = {r"\,": 1, r"\:": 2, r"\>": 2, r"\;": 3, "\\ ": 3, "\\\n": 3, "~": 3, r"\space": 3, r"\thinspace": 1}
SPACES |= {r"\enspace": 4, r"\quad": 6, r"\qquad": 6, r"\hfill": 6, r"\!": 0}
WIDE = 6
ROWS = _words(r"\\ \cr \newline")
SILENT = _words(
    r"\displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits \nonumber \notag \hline \hdashline "
    r"\tiny \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge \relax \allowbreak \strut "
    r"\mathstrut \qed \qedhere \square \blacksquare \Box \checkmark \protect \xspace \pause \displaybreak \nobreak "
    r"\negthinspace \centering \noindent \- \/"
)
# Commands that change only the look: how many arguments to drop before what they show, if anything.
DROPPED = dict.fromkeys(_words(r"\color \phantom \vphantom \hphantom \vspace \noalign \cline \rowcolor"), 1)
DROPPED |= dict.fromkeys(_words(r"\textcolor \colorbox \cancelto \htmlClass \class \href"), 1)
DROPPED |= dict.fromkeys(
    _words(
        r"\mathop \mathrel \mathbin \mathord \mathopen \mathclose \mathinner \mathpunct \ensuremath \smash "
        r"\cancel \bcancel \xcancel \mathclap \mathllap \mathrlap \lefteqn \alert \shoveleft \shoveright "
        r"\eqalign \eqalignno \displaylines"
    ),
    0,
)
BRACES = _words(r"\underbrace \overbrace \underbracket \overbracket")
STACKS = {r"\overset": "^", r"\stackrel": "^", r"\underset": "_"}
LONG_RELATIONS = {r"\xrightarrow": "->", r"\xleftarrow": "<-", r"\xlongequal": "="}

ALIGNMENTS = _words(
    "align aligned alignat alignedat flalign equation eqnarray split gather gathered multline multlined displaymath "
    "math subequations dmath IEEEeqnarray"
)
MATRICES = _words("matrix bmatrix pmatrix Bmatrix smallmatrix psmallmatrix bsmallmatrix array subarray")
DETERMINANTS = {"vmatrix": "|", "Vmatrix": "‖"}
CASES = _words("cases dcases rcases")
WITH_COLUMNS = _words("array subarray alignat alignedat IEEEeqnarray")

# Words are looked up in lower case.
FUNCTIONS = {
    name: name
    for name in _words(
        "log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth sech arcsin arccos arctan det rank diag vec abs "
        "sigmoid softmax softplus relu logit span dim ker arg erf sqrt adj logdet logsumexp"
    )
} | _table(tr="tr trace", sign="sign sgn", var="var", cov="cov", corr="corr cor", rank="rk", sigmoid="sigm expit")
OPERATOR_WORDS = _table(
    min="min minimize minimise",
    max="max maximize maximise",
    argmin="argmin",
    argmax="argmax",
    sup="sup",
    inf="inf",
    lim="lim",
    nabla="grad",
)
TEX_WORDS = _words(
    "log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan det dim ker arg min max sup inf "
    "lim Pr"
)
# Packages and renderers define these, always with the same meaning.
WORD_COMMANDS = TEX_WORDS | _words("argmin argmax tr Tr trace rank diag sign sgn Var Cov softmax")
# Typed with no backslash, these are words even among other letters: `mlog(x)`.
BARE_FUNCTIONS = _words(
    "argmin argmax softmax sigmoid softplus logit arctan trace rank diag sign tanh sinh cosh sqrt log exp det sin cos "
    "tan min max sgn ln tr Tr"
)
# These are words only when they make up a whole run of letters.
BARE_NAMES = _words(
    "RSS MSE SSE SSR SST TSS ESS RMSE NLL ELBO AIC BIC VIF "
    "cost Cost loss Loss bias Bias prox mean Mean risk Risk out net err"
)
# These, before a subscript or a bracket.
BARE_STEMS = _words("SS MS LL")
# These, where a formula has two of them.
CONFUSION_COUNTS = _words("TP FP TN FN")
# These, only when they do and a bracket follows.
BARE_CALLS = _words(
    "var Var cov Cov corr Corr vec abs dim span Span Rank Diag relu ReLU Relu Pr std lim arg Exp Log KL"
)

CONDITION_WORDS = _words("if for when whenever provided iff given assuming unless")
CONDITION_MARKS = ("当", "若", "如果", "对于", "对任意", "对所有", "任意", "there exists")
LINKING_WORDS = CONDITION_WORDS | _words(
    "where and or with otherwise else then so thus hence since because by as is let st s.t i.e e.g subject "
    "elsewhere therefore o.w ow w.r.t wrt at in on to from but all implies"
)
EVENT_FUNCTIONS = _words(r"P p q Q I 1 E H \delta \chi \pi \#")
