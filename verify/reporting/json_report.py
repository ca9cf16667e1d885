"""`--format json`: one object, with a result for each link, claim or catalogue entry."""

import json

from verify.reporting.run import Checked, Run, locate, tally
from verify.reporting.wording import nothing_decided
from verify.results import Outcome, Result

SCHEMA = 1


def dumps(content: object) -> str:
    """ASCII only, so that no text can steer a terminal; `##[` would start a workflow command in a CI log."""
    return json.dumps(content, indent=1).replace("##[", r"#\u0023[") + "\n"


def json_report(run: Run) -> str:
    results = run.results
    return dumps(
        {
            "schema": SCHEMA,
            "results": [_result(part, result) for part in run.parts for result in part.results],
            "summary": tally(results),
            "decided_nothing": bool(nothing_decided(results)),
            "errors": [{"file": part.path, "message": error} for part in run.parts for error in part.errors],
        }
    )


def _outcome(outcome: Outcome) -> dict[str, object]:
    example = outcome.counterexample
    return {
        "statement": outcome.statement,
        "verdict": outcome.verdict.value,
        "reason": outcome.reason,
        "code": outcome.code or None,
        "hypotheses": outcome.hypotheses,
        "lemmas": outcome.lemmas,
        "examples": outcome.examples,
        "counterexample": dict(example.values) if example else None,
        "left": example.left if example else None,
        "right": example.right if example else None,
    }


def _result(part: Checked, result: Result) -> dict[str, object]:
    place = result.place
    where = locate(place) if place else None
    blame = locate(place, blame=True) if place and place.blame else None
    return {
        "id": result.id,
        "file": where.path if where else part.path,
        "cell": where.cell if where else None,
        "line": where.line if where else None,
        "end_line": where.end_line if where else None,
        "column": where.column if where else None,
        "end_column": where.end_column if where else None,
        "display": place.display if place else True,
        **_outcome(result.outcome),
        "blame": blame and {key: getattr(blame, key) for key in ("line", "column", "end_line", "end_column")},
        "fix": result.fix.message if result.fix else None,
        "reading": result.reading,
        "advice": result.advice or None,
        "title": result.title or None,
        "expected": result.expected,
        "solvers": result.solvers,
        "theorems": [_outcome(theorem) for theorem in result.theorems],
    }
