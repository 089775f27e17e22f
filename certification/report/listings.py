"""Every finding, for a spreadsheet and for a CI server."""

import io
import re
from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from certification.core.results.certification import CertificationResult
from certification.report.spreadsheets import write_csv

FINDINGS_CSV = "findings.csv"

_COLUMNS = ("game", "id", "verdict", "source", "clause", "message", "remedy", "decision_rule")
_JUNIT = {
    "fail": "failure",
    "inconclusive": "error",
    "not_assessed": "skipped",
    "not_applicable": "skipped",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def findings_csv(results: CertificationResult) -> bytes:
    content = io.BytesIO()
    write_csv(
        content, [_COLUMNS, *([getattr(x, key) for key in _COLUMNS] for x in results.findings)]
    )
    return content.getvalue()


def junit_xml(results: CertificationResult) -> bytes:
    """An inconclusive check is an error, so that no CI server shows it green."""
    suites = Element("testsuites", name="cardcert")
    for game in results.games:
        scope = Counter(game.scope)
        counts = {
            "tests": sum(scope.values()),
            "failures": scope["fail"],
            "errors": scope["inconclusive"],
            "skipped": scope["not_assessed"] + scope["not_applicable"],
        }
        suite = SubElement(
            suites, "testsuite", {x: str(y) for x, y in counts.items()}, name=game.name
        )
        times: Counter[str] = Counter()
        for finding in results.findings_of(game):
            name = finding.id
            times[name] += 1
            if times[name] > 1:  # a CI server would show only one of each name
                name += f" ({times[name]})"
            case = SubElement(suite, "testcase", classname=game.name, name=name)
            if kind := _JUNIT.get(finding.verdict):
                message = _NOT_XML.sub("?", finding.message)
                SubElement(case, kind, message=message).text = _NOT_XML.sub("?", finding.remedy)
    indent(suites)
    return bytes(tostring(suites, "utf-8", xml_declaration=True)) + b"\n"
