import pytest

from certification.core.findings import Finding, overall


@pytest.mark.parametrize(
    ("verdicts", "whole"),
    [
        (["pass", "not_assessed", "not_applicable"], "pass"),
        (["pass", "inconclusive"], "inconclusive"),
        (["pass", "inconclusive", "fail"], "fail"),
        (["not_assessed"], "inconclusive"),
        ([], "inconclusive"),
    ],
)
def test_the_whole_verdict(verdicts, whole):
    assert overall(Finding("check", verdict, "") for verdict in verdicts) == whole
