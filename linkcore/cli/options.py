"""What several commands declare alike."""

import argparse
from typing import Any, TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(commands: Commands, name: str, purpose: str) -> argparse.ArgumentParser:
    """A command's parser, with the `--json` that all of them take."""
    parser = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def add_seed(parser: argparse.ArgumentParser, effect: str, default: int | None = 0) -> None:
    parser.add_argument(
        "--seed", type=int, default=default, metavar="N", help=f"{effect} (default: 0)"
    )


def add_cell_size(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cell-m", type=float, metavar="M", help="cell size (default: 500)")


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="score pairs on this Dask cluster, which receives data derived from the records",
    )


def given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    """The options that have a value, so that the library's own defaults apply to the rest."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}
