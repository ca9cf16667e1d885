"""Limits on input, each far above what real documents need. They count work, never time."""

FILE_BYTES = 2_000_000  # one Markdown or LaTeX file, or the Markdown cells of one notebook
NOTEBOOK_BYTES = 50_000_000  # a notebook with its outputs
DOCUMENT_CHARACTERS = 4_000_000  # a document with all that it includes
DOCUMENT_TOKENS = 1_500_000  # all the formulas and macro expansions of one document
DOCUMENT_FORMULAS = 50_000

FORMULA_TOKENS = 10_000  # after macro expansion
NESTING = 40  # braces, brackets, scripts and prefix operators within one another
MACRO_CALLS = 5_000  # macros expanded on behalf of one use
MACRO_TOKENS = 100_000  # tokens that one use may produce

INCLUDE_DEPTH = 20
INCLUDES = 1_000  # files read for one document

REPAIR_CANDIDATES = 600  # edits of one link that are checked
REPAIR_TOKENS = 100_000  # tokens parsed again in search of one repair

READING_NODES = 3_000  # the parts of the definitions that one link uses, written out
DEFINITION_DEPTH = 12  # definitions within definitions
READING_ATTEMPTS = 40  # combinations of conventions tried on one link
READING_WORK = 4_000  # and the parts of the link that they may read in all
READINGS = 8  # of those, the well-shaped ones that are tested
DIGITS = 100  # in one number
MATRIX_CELLS = 400  # of a matrix that is written out
REPAIR_NODES = 40_000  # the parts of a link, times the edits of it that are tried
POWER_DEPTH = 14  # powers and sums within one another
REPAIR_DEPTH = 7  # and those past which no repair is sought
PREMISE_SETS = 5  # sets of earlier equations that a link is tried against
