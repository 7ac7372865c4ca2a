"""An assessment as one HTML file that fetches nothing, prints well, and names nobody."""

from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import plotly.graph_objects as go
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from linkcore.core.units import date_label, duration_label, length_label
from linkcore.figures.attacker_bars import attacker_bars
from linkcore.figures.risk import uniqueness_curves
from linkcore.io.write import FilePath, write_atomically
from linkcore.records.table import Records
from linkcore.release.plan import Plan, plan_text
from linkcore.release.wording import describe_protections
from linkcore.risk import wording
from linkcore.risk.assessment import Assessment
from linkcore.risk.exposed import most_exposed
from linkcore.risk.review import Review
from linkcore.risk.usefulness import Usefulness, describe_usefulness, measure_usefulness
from linkcore.risk.verdict import standing

_CHART_WIDTH = 660


def write_report(review: Review, path: FilePath, *, export_sha256: str | None = None) -> None:
    """Write the report of a review. `export_sha256` is what `write_release` returned, if it ran."""
    html = render_report(
        review.assessment,
        review.plan,
        second=review.study.b,
        before=review.before,
        usefulness=review.usefulness,
        export_sha256=export_sha256,
        synthetic=review.study.synthetic,
    )
    write_atomically(path, html.encode(), review.study.paths)


def render_report(
    assessment: Assessment,
    plan: Plan,
    *,
    second: Records | None = None,
    before: Assessment | None = None,
    usefulness: Usefulness | None = None,
    export_sha256: str | None = None,
    synthetic: bool = False,
    with_ids: bool = False,
    made: datetime | None = None,
) -> str:
    """The report. It holds no coordinates and no secret, and ids only `with_ids`.

    `before` is the assessment of the unprotected file, to set beside this one. `usefulness` is
    measured unless given. `export_sha256` ties the report to the exported file.
    """
    released, uniqueness = assessment.released, assessment.uniqueness
    is_protected = bool(plan.protections.chosen)
    costs = describe_usefulness(usefulness or measure_usefulness(released)) if is_protected else {}
    files = {"File assessed": released.original, "Second file": second}
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = lambda value: "–" if value is None else f"{value:,}"
    templates.filters.update(length_label=length_label, duration_label=duration_label)
    return templates.get_template("report.html.jinja").render(
        assessment=assessment,
        settings=assessment.settings,
        uniqueness=uniqueness,
        before=before if is_protected else None,
        words=wording,
        standing=standing,
        name=released.original.name,
        files={role: _facts(file) for role, file in files.items() if file is not None},
        unassessed=released.original.report.unassessed if released.original.report else (),
        protections=describe_protections(plan.protections),
        costs=costs,
        export_sha256=export_sha256,
        plan=plan_text(plan).partition("\n")[2],
        exposed=most_exposed(assessment, with_ids=True).to_dict("records") if with_ids else [],
        attackers_chart=Markup(attacker_bars(assessment)),
        uniqueness_chart=uniqueness and _chart(uniqueness_curves(uniqueness), "uniqueness"),
        plotly=Markup(get_plotlyjs()),
        synthetic=synthetic,
        version=version("linkcore"),
        made=f"{(made or datetime.now(UTC)).astimezone(UTC):%Y-%m-%d %H:%M} UTC",
    )


def _facts(file: Records) -> dict[str, str]:
    """The reader's notices and examples quote rows, and so stay out."""
    facts = {
        "Name": file.name,
        "Contents": f"{len(file):,} records of {file.people:,} people",
        "Period": " to ".join(map(date_label, file.period_us)),
        "Location": "Place ids" if file.by_place else "Towers" if file.towers else "Coordinates",
    }
    if report := file.report:
        dropped = "; ".join(f"{count:,} {why}" for why, count in report.dropped.items() if count)
        facts["Rows"] = f"{report.rows_read:,} read; dropped: {dropped or 'none'}"
        why = (
            "the file was touched after it was read"
            if report.digest
            else "it was not read from a file"
        )
        facts["SHA-256"] = report.sha256 or f"None, as {why}"
    return facts


def _chart(figure: go.Figure, name: str) -> Markup:
    font = {"family": "system-ui, sans-serif", "size": 12, "color": "#17212f"}
    figure.update_layout(width=_CHART_WIDTH, height=min(figure.layout.height, 280), font=font)
    config = {"staticPlot": True, "responsive": False, "showSendToCloud": False}
    return Markup(figure.to_html(config, include_plotlyjs=False, full_html=False, div_id=name))
