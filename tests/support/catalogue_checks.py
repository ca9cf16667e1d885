"""What the tests of every topic ask of a catalogue entry."""

from derivations.catalogue import entries
from verify.checking.catalogue import check_entry


def entry(id):
    return entries([id])[0]


def assert_proved_from_its_own_hypotheses(id, solvers, examples):
    result = check_entry(entry(id))
    assert result.outcome.verdict == "proved"
    assert result.outcome.examples >= examples
    assert sorted(result.solvers) == sorted(solvers)
    for step, theorem in zip(entry(id).steps, result.theorems, strict=True):
        assert (theorem.verdict, theorem.hypotheses) == ("proved", tuple(part.latex() for part in step.claim.given))
