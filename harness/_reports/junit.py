"""Results as JUnit XML: a suite for each function, and a case for each check."""

from collections.abc import Mapping, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ..engine.results import ALLOWED, FAIL, SKIPPED, Result
from . import check_text
from .printable import printable


def render(results: Sequence[Result], demands: Mapping[str, Sequence[str]] | None = None) -> str:
    """`demands` holds the gate's own conditions, each with the ways in which it was not met."""
    root = Element("testsuites", name="metricgate")
    root.extend(map(_checks, results))
    if demands:
        suite = SubElement(root, "testsuite", name="gate")
        for name, problems in demands.items():
            case = SubElement(suite, "testcase", classname="gate", name=name)
            if problems:
                lines = list(map(printable, problems))
                SubElement(case, "failure", message=lines[0]).text = "\n".join(lines)
    for parent in (root, *root):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
            parent.set(count, str(len(parent.findall(f".//{tag}"))))
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=True) + "\n"


def _checks(result: Result) -> Element:
    name = check_text.title(result)
    suite = Element("testsuite", name=name, time=f"{result.seconds:.3f}")
    for check in result.checks:
        case = SubElement(suite, "testcase", classname=name, name=check.id)
        if check.status == FAIL and check.failure:
            shown = check_text.failure(check, result.arguments)
            SubElement(case, "failure", message=check.failure.kind).text = shown
        elif check.status in (ALLOWED, SKIPPED):
            SubElement(case, "skipped", message=printable(f"{check.status}: {check.reason}"))
    SubElement(suite, "system-out").text = "\n".join(
        [*check_text.remarks(result), check_text.verdict(result)]
    )
    return suite
