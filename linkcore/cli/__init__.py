"""The `linkcore` command. Each subcommand is a module of this package with an `add_parser`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from linkcore.cli import serve
from linkcore.core.errors import LinkcoreError

COMMANDS = ("inspect", "link", "graphs", "unicity", "assess", "simulate")
_BAD_INPUT = 2
_INTERRUPTED = 130


def build_parser(names: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="linkcore",
        description="Measure how many people in location data could be re-identified. "
        "With no command, open the dashboard.",
    )
    parser.add_argument("--version", action="version", version=f"linkcore {version('linkcore')}")
    serve.add_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="[COMMAND]")
    for name in names:
        import_module(f"linkcore.cli.{name}").add_parser(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows redirects to a narrow character set
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = list(sys.argv[1:] if argv is None else argv)
    named = [name for name in COMMANDS if arguments[:1] == [name]]
    args = build_parser(named or COMMANDS).parse_args(arguments)
    try:
        return int(args.run(args))
    except LinkcoreError as error:
        print(f"linkcore: {error}", file=sys.stderr)
        return _BAD_INPUT
    except MemoryError:
        from linkcore.core.cost import OUT_OF_MEMORY

        print(f"linkcore: {OUT_OF_MEMORY}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
