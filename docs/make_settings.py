"""Write the tables of reference/settings.md from the settings themselves. `make docs` runs this."""

import argparse
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from metricgate._commands.candidate_arguments import add_candidate_arguments
from metricgate.engine.options import SETTINGS, Setting

PAGE = Path(__file__).with_name("reference") / "settings.md"
GENERATED = re.compile(r"(?<=<!-- From make docs -->\n).*(?=<!-- End -->)", re.DOTALL)
OF_DATA = "the columns of your data"


def row(setting: Setting) -> str:
    flag, word = setting.flag, setting.name.removesuffix("_").replace("_", "-")
    spelled = " ".join(filter(None, [f"--{word}", flag.metavar]))
    meaning = flag.manual or flag.help.format(setting.default)
    if flag.choices:
        meaning += f". One of {', '.join(f'`{choice}`' for choice in flag.choices)}"
    has_default = isinstance(setting.default, str | float) or type(setting.default) is int
    default = str(setting.default).removesuffix(".0") * has_default
    return f"| {f'`{flag.short}`, ' * bool(flag.short)}`{spelled}` | {meaning} | {default} |"


def lines() -> Iterator[str]:
    for heading, settings in groupby(SETTINGS.values(), lambda setting: setting.flag.heading):
        yield f"\n## {heading.capitalize()}\n\n| flag | meaning | default |\n|---|---|---|"
        yield from map(row, settings)
    add_candidate_arguments(parser := argparse.ArgumentParser())
    [group] = (group for group in parser._action_groups if group.title == OF_DATA)
    yield "\n## Your data\n\nThese go with `--data FILE`.\n\n| flag | meaning |\n|---|---|"
    yield from (f"| `{each.option_strings[0]}` | {each.help} |" for each in group._group_actions)


def page() -> str:
    return GENERATED.sub(lambda _: "\n".join(lines()) + "\n\n", PAGE.read_text("utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
