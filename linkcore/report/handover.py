"""Writes what an assessment leaves behind: the release, its note, its report and the plan."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from linkcore.core.errors import SettingsError
from linkcore.io.outputs import FilePath, check_outputs, is_stream, write_files
from linkcore.io.previous import note_path
from linkcore.io.write import check_format, compressed, format_of
from linkcore.release.export import export_bytes
from linkcore.release.plan import plan_text
from linkcore.report.html import render_report
from linkcore.report.note import note_text
from linkcore.risk.review import Review


def write_release(
    review: Review, path: FilePath, *, even_if_failed: bool = False, report: FilePath | None = None
) -> str:
    """Write the release, its note and any `report`: all or none. Returns its SHA-256."""
    if not (review.has_passed or even_if_failed):
        raise SettingsError(
            f"The release has not passed ({review.verdict}), so it was not written. "
            "Protect it further, or pass even_if_failed=True."
        )
    return hand_over(review, export=path, report=report) or ""


def write_report(review: Review, path: FilePath, *, export_sha256: str | None = None) -> None:
    """Write the report of a review. `export_sha256` is what `write_release` returned, if it ran."""
    hand_over(review, report=path, digest=export_sha256)


def hand_over(
    review: Review,
    *,
    export: FilePath | None = None,
    report: FilePath | None = None,
    plan: FilePath | None = None,
    digest: str | None = None,
    inputs: Iterable[FilePath | None] = (),
) -> str | None:
    """Write all of the files that are named, or none. Returns the export's SHA-256."""
    notes = (note_path(earlier.path) for earlier in review.study.previous if earlier.path)
    inputs = [*inputs, *review.study.paths, *notes]
    check_names(export, report, plan, inputs)
    files = {}
    if export:
        files[export] = export_bytes(review.publication, export)
        digest = sha256(files[export]).hexdigest()
        if not is_stream(Path(export)):
            files[note_path(export)] = note_text(review, Path(export).name, digest).encode()
    if report:
        files[report] = compressed(render_report(review, export_sha256=digest).encode(), report)
    if plan:
        files[plan] = plan_text(review.plan).encode()
    write_files(files, inputs)
    return digest


def check_names(
    export: FilePath | None,
    report: FilePath | None,
    plan: FilePath | None,
    inputs: Iterable[FilePath | None],
) -> None:
    paths = [path for path in (export, report, plan) if path is not None]
    check_outputs(paths, inputs)
    for path in paths:
        check_format(path, is_table=path is export)
    if plan and format_of(plan) != Path(plan).suffix.lower():
        raise SettingsError(f"{plan} cannot be compressed, as it is a plan. End its name in .toml.")
