"""A release as JUnit XML. What blocks is a failure, and what needs review an error. Neither is green."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from jurybox_core.policy import CHECK, PAIRS, RUBRIC, Subject
from jurybox_gateway.pages.release_view import ReleaseView

_TAGS = {"block": "failure", "review": "error", "dropped": "failure", "disputed": "error"}
_RULES = {
    "unfinished": "the release did all its work",
    "veto": "no new veto failure",
    "drop": "no significant drop",
    "minimum": "minimums are met",
    "limit": "cost and latency are within limits",
    "undecided": "enough cases are decided",
    "jury": "fresh labels bear out the juries",
    "power": "a large drop would be caught",
}
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


class _Test(NamedTuple):
    name: str
    tag: str | None
    message: str


def release_junit(view: ReleaseView) -> str:
    report = view.report
    root = Element("testsuites", name=f"{report.suite}: {view.headline}")
    for name, tests in ("policy", list(_policy(view))), ("comparisons", list(_comparisons(view))):
        suite = SubElement(root, "testsuite", _counts(tests), name=f"{report.suite}.{name}")
        for test in tests:
            case = SubElement(suite, "testcase", name=test.name, classname=f"{report.suite}.{name}")
            if test.tag:
                SubElement(case, test.tag, message=test.message.partition("\n")[0]).text = test.message
            elif test.message:
                SubElement(case, "system-out").text = test.message
    indent(root)
    return _NOT_IN_XML.sub("\ufffd", tostring(root, "unicode", xml_declaration=False)) + "\n"


def _counts(tests: list[_Test]) -> dict[str, str]:
    tags = [test.tag for test in tests]
    counts = {
        "failures": tags.count("failure"),
        "errors": tags.count("error"),
        "skipped": tags.count("skipped"),
    }
    return {name: str(count) for name, count in {"tests": len(tags), **counts}.items()}


def _policy(view: ReleaseView) -> Iterator[_Test]:
    report = view.report
    unfinished = any(reason.kind == "unfinished" for reason in report.reasons)
    for kind, name in _RULES.items():
        reasons = [reason for reason in report.reasons if reason.kind == kind]
        lines = [reason.text for reason in reasons]
        if reasons and kind == "veto":
            new = (row for row in report.release.rows if row.kind in ("veto_new", "veto_unconfirmed"))
            lines += (f"Case {row.id}, {row.name}: {row.candidate.reason}" for row in new)
        yield _Test(
            name, _TAGS[reasons[0].effect] if reasons else "skipped" if unfinished else None, "\n".join(lines)
        )


def _comparisons(view: ReleaseView) -> Iterator[_Test]:
    for line in view.lines(RUBRIC, PAIRS, CHECK):
        found = line.comparison
        name = (
            f"no drop in {Subject(found.kind, found.name, found.locale)}"
            + ", with stopped" * found.with_stopped
        )
        message = (
            f"{line.result}: of {found.cases:,} cases, {found.worse:,} got worse and {found.better:,} better."
        )
        yield _Test(name, "skipped" if line.tells_nothing else _TAGS.get(found.result), message)
