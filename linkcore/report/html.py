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
from linkcore.records.table import Records
from linkcore.release.plan import plan_text
from linkcore.risk import wording
from linkcore.risk.exposed import most_exposed
from linkcore.risk.review import Review
from linkcore.risk.uniqueness import POINTS
from linkcore.risk.usefulness import describe_usefulness

_CHART_WIDTH = 660


def render_report(
    review: Review,
    *,
    export_sha256: str | None = None,
    with_ids: bool = False,
    made: datetime | None = None,
) -> str:
    """The report. It holds no coordinates and no secret, and ids only `with_ids`.

    `export_sha256` ties the report to the exported file.
    """
    assessment, plan, study = review.assessment, review.plan, review.study
    uniqueness, is_protected = assessment.uniqueness, bool(plan.protections.chosen)
    costs = describe_usefulness(review.usefulness) if is_protected else {}
    files = {"File assessed": study.a, "Second file": study.b}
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
        before=review.before if is_protected else None,
        words=wording,
        points_known=POINTS,
        name=study.a.name,
        files={role: _facts(file) for role, file in files.items() if file is not None},
        unassessed=study.a.report.unassessed if study.a.report else (),
        protections=plan.protections.describe(),
        costs=costs,
        export_sha256=export_sha256,
        plan=plan_text(plan).partition("\n")[2],
        exposed=most_exposed(assessment, with_ids=True).to_dict("records") if with_ids else [],
        attackers_chart=Markup(attacker_bars(assessment)),
        uniqueness_chart=uniqueness and _chart(uniqueness_curves(uniqueness), "uniqueness"),
        plotly=Markup(get_plotlyjs()),
        synthetic=study.synthetic,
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
