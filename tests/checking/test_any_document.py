"""The whole road, from text to reports, on drawn documents: no exception, and no fault caught on the way."""

import json
from collections import Counter
from random import Random

from random_documents import document

from verify.checking.document import check_document
from verify.reading.files import read_text
from verify.reporting.ci import sarif_report
from verify.reporting.json_report import json_report
from verify.reporting.run import Checked, Run
from verify.reporting.terminal import Terminal


def test_any_document_gets_verdicts_and_reports():
    verdicts = Counter()
    for seed in range(80):
        text = document(Random(seed))
        results = check_document(read_text(text))
        assert [result.outcome.reason for result in results if result.outcome.code == "reader-fault"] == [], text
        assert all(0 <= result.place.span.start <= result.place.span.end <= len(text) for result in results), text
        run = Run((Checked("<text>", tuple(results), strict=True),))
        assert len(json.loads(json_report(run))["results"]) == len(results)
        assert len(json.loads(sarif_report(run))["runs"][0]["results"]) == len(list(run.failures()))
        Terminal(verbose=True).part(run.parts[0])
        verdicts.update(result.outcome.verdict for result in results)
    assert min(verdicts[verdict] for verdict in ("assumed", "skipped", "refuted")) > 0
