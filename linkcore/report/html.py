"""An assessment as one HTML file that fetches nothing, prints well, and names nobody."""

from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import plotly.graph_objects as go
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from linkcore.core.units import date_label, duration_label, length_label
from linkcore.figures.releases.attacker_bars import attacker_bars
from linkcore.figures.releases.uniqueness import uniqueness_curves
from linkcore.records.table import Records
from linkcore.release.context import RELEASE_MODELS, Context
from linkcore.release.plan import plan_text
from linkcore.report.criteria import answers
from linkcore.report.need import unmet_need
from linkcore.risk.explanation import wording
from linkcore.risk.explanation.exposed import most_exposed
from linkcore.risk.review import Review
from linkcore.risk.uniqueness.summary import POINTS
from linkcore.risk.usefulness.measures import describe_usefulness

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
    uniqueness, files = assessment.uniqueness, {"File assessed": study.a}
    if study.b and plan.release == "traces":
        files["Second file"] = study.b
    day = (made or datetime.now(UTC)).astimezone(UTC)
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = lambda value: "–" if value is None else f"{value:,}"
    templates.filters.update(length_label=length_label, duration_label=duration_label)
    templates.filters["in_units"] = lambda text: wording.in_units(text, study.a)
    return templates.get_template("report.html.jinja").render(
        assessment=assessment,
        settings=assessment.settings,
        uniqueness=uniqueness,
        before=review.before,
        words=wording,
        points_known=POINTS,
        study=study,
        method=plan.method,
        name=study.a.name,
        running_head=_css_text(f"{study.a.name[:70]} · {day:%Y-%m-%d}"),
        warnings=_warnings(review, export_sha256 is not None),
        context=_context(review),
        answers=answers(review),
        files={role: _facts(file) for role, file in files.items()} | _other_files(review),
        costs=describe_usefulness(review.usefulness, study.a.unit),
        added=review.bench.added_by_columns(plan),
        export_sha256=export_sha256,
        plan=plan_text(replace(plan, context=Context())).partition("\n")[2],
        exposed=most_exposed(assessment, with_ids=True).to_dict("records") if with_ids else [],
        attackers_chart=Markup(attacker_bars(assessment)),
        uniqueness_chart=uniqueness
        and _chart(uniqueness_curves(uniqueness, study.a.unit), "uniqueness"),
        plotly=Markup(get_plotlyjs()) if uniqueness else None,
        version=version("linkcore"),
        made=f"{day:%Y-%m-%d %H:%M} UTC",
    )


def _css_text(text: str) -> Markup:
    return Markup("".join(f"\\{ord(letter):06x}" for letter in text))


def _warnings(review: Review, is_exported: bool) -> list[str]:
    """What the person who signs must not miss."""
    warnings = []
    if is_exported and not review.has_passed:
        warnings.append("This release was exported although it has not passed.")
    if not review.usefulness.is_worth_releasing:
        warnings.append("The release is nearly empty: almost nothing of use is left in it.")
    if unmet := unmet_need(review.plan, review.assessment.scene):
        warnings.append(unmet)
    if review.search and not review.search.pick:
        warnings.append("The search found nothing that passes, so no protections are applied here.")
    return warnings


def _context(review: Review) -> dict[str, str]:
    context = review.plan.context
    return {
        "Recipient": context.recipient,
        "Purpose": context.purpose,
        "Release model": RELEASE_MODELS.get(context.release_model, ""),
        "Controls": context.controls,
        "Review by": str(context.review_date or ""),
    }


def _other_files(review: Review) -> dict[str, dict[str, str]]:
    study, files = review.study, {}
    if zones := study.zones:
        files["Zones"] = {
            "Name": zones.name,
            "Contents": f"{len(zones.names):,} zones",
            "SHA-256": zones.sha256 or "",
        }
    for number, (file, earlier) in enumerate(
        zip(study.previous, review.assessment.scene.earlier, strict=True), 1
    ):
        method = earlier.method.describe(study.a.unit) + " (assumed)" * earlier.is_assumed
        files[f"Earlier release {number}"] = {
            "Name": file.name,
            "Method": method,
            "SHA-256": file.sha256,
        }
    return files


def _facts(file: Records) -> dict[str, str]:
    """What the report says of a file. The reader's notices are left out: they can quote rows."""
    facts = {
        "Name": file.name,
        "Contents": f"{len(file):,} records of {file.people:,} {file.unit}",
        "Period": " to ".join(map(date_label, file.period_us)),
        "Location": "Place ids" if file.by_place else "Towers" if file.towers else "Coordinates",
        "Calendar": file.timezone or "UTC",
    }
    if report := file.report:
        dropped = "; ".join(
            f"{report.in_file(count):,} {why}" for why, count in report.dropped.items() if count
        )
        facts["Rows"] = f"{report.in_file(report.rows_read):,} read; dropped: {dropped or 'none'}"
        facts["SHA-256"] = report.sha256 or "None, as it was not read from a file"
    return facts


def _chart(figure: go.Figure, name: str) -> Markup:
    font = {"family": "system-ui, sans-serif", "size": 12, "color": "#17212f"}
    figure.update_layout(width=_CHART_WIDTH, height=min(figure.layout.height, 280), font=font)
    config = {"staticPlot": True, "responsive": False, "showSendToCloud": False}
    return Markup(figure.to_html(config, include_plotlyjs=False, full_html=False, div_id=name))
