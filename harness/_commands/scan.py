"""List every use of scikit-learn in source and notebooks, and what can replace it."""

import argparse
import json
from pathlib import Path

from .._outputs import refuse_bad_outputs
from ..engine.files import write_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: this folder")
    add("--json", type=Path, metavar="FILE")


def run(args: argparse.Namespace) -> int:
    from .._reports import scan
    from .._switch.mentions import scanned
    from .._switch.uses import use_of

    refuse_bad_outputs({"--json": args.json}, args.paths)
    mentions, unread, files = scanned(args.paths or [Path()])
    uses = list(map(use_of, mentions))
    if args.json:
        write_report(args.json, json.dumps(scan.document(uses, unread), indent=2) + "\n")
    print(scan.render(uses, unread, files))
    return 0
