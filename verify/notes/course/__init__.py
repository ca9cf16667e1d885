"""The text of the course, in the order of reading. A known mistake follows the entry that it is about."""

from verify.notes.course import lasso, least_squares, ridge, solvers

TITLE = "Linear Regression, Derived"
SUBTITLE = "From least squares to the lasso, with every step checked"
CHAPTERS = (*least_squares.CHAPTERS, *ridge.CHAPTERS, *lasso.CHAPTERS, solvers.CHAPTER)

GUIDE = (
    "Linear regression is small enough to understand completely, and most of machine learning is in it: a model, a "
    "loss, a way downhill, and a defence against fitting noise. You will need matrix products, partial derivatives "
    "and a little probability. [[model]] starts from the data, and [[solvers]] ends with which method to use when.",
    "Each section gives its setting, then its steps with the reason for each. The formulas worth remembering are "
    "highlighted, and $:=$ marks a definition. A hypothesis in the setting holds for that section; one in "
    "front of a formula, for that formula.",
    "No numbered formula was typed into these notes. Each is printed from the statement that a program checked when "
    "the notes were built, and each section ends with the verdict. *Proved* means derived for all numbers of samples "
    "and features, from the stated hypotheses and from general lemmas, which are named. *Tested* means only that no "
    "counterexample was found. The words around the formulas are explanation, and are not checked.",
    "The boxes hold common mistakes. The same program searched for their counterexamples and made them small: work "
    "each one through by hand.",
)
EXERCISE_GUIDE = ("In this edition the steps are left to you. The solutions are in [[solutions]].",)
NOTATION = (
    "Letters that are not listed here belong to the section that introduces them. The lasso is treated without an "
    "intercept, so from [[lasso-optimality]] on there is no column or coefficient numbered 0."
)
