"""Results as JUnit XML: a suite for each function, and a case for each check."""

from collections.abc import Mapping, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ..engine.results import Result
from ..model.outcome import ALLOWED, FAIL, SKIPPED
from ..mutation.fates import OF_MUTANTS
from . import check_text
from .printable import printable
from .severity import answer

COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(
    results: Sequence[Result],
    demands: Mapping[str, Sequence[str]] | None = None,
    seconds: float = 0.0,
) -> str:
    """`demands` holds the gate's own conditions, each with the ways in which it was not met."""
    root = Element("testsuites", name="metricgate")
    titles = list(map(check_text.title, results))
    for index, result in enumerate(results):
        earlier = titles[:index].count(titles[index])  # two tables may differ only in options
        root.append(_checks(result, titles[index] + f" ({earlier + 1})" * bool(earlier)))
    if demands:
        suite = SubElement(root, "testsuite", name="gate", time=f"{seconds:.3f}")
        for name, problems in demands.items():
            time = f"{seconds * (name == OF_MUTANTS):.3f}"
            case = SubElement(suite, "testcase", classname="gate", name=name, time=time)
            if problems:
                lines = list(map(printable, problems))
                SubElement(case, "failure", message=lines[0]).text = "\n".join(lines)
    root.set("time", f"{seconds + sum(result.seconds for result in results):.3f}")
    for parent in (root, *root):
        for count, tag in COUNTS.items():
            parent.set(count, str(len(parent.findall(f".//{tag}"))))
    del root.attrib["skipped"]  # Jenkins's schema, junit-10.xsd, has it only for a suite
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=True) + "\n"


def _checks(result: Result, name: str) -> Element:
    suite = Element("testsuite", name=name, time=f"{result.seconds:.3f}")
    for check in result.checks:
        case = SubElement(
            suite, "testcase", classname=name, name=check.id, time=f"{check.seconds:.3f}"
        )
        if check.status == FAIL and check.failure:
            shown = check_text.failure(check, result.arguments)
            SubElement(case, "failure", message=check.failure.kind).text = shown
        elif check.status in (ALLOWED, SKIPPED):
            SubElement(case, "skipped", message=printable(f"{check.status}: {check.reason}"))
    if result.inferred.is_needed:
        case = SubElement(suite, "testcase", classname=name, name="as it was called", time="0.000")
        SubElement(case, "failure", message="it needs other settings").text = answer(result)
    SubElement(suite, "system-out").text = "\n".join(
        [*check_text.remarks(result), check_text.verdict(result)]
    )
    return suite
