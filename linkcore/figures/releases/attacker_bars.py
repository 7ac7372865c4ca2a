"""People exposed by each attacker, as bars in plain HTML.

This is the first chart that anyone sees, and a browser takes seconds to load Plotly.
"""

from collections.abc import Mapping, Sequence
from html import escape

from linkcore.figures.theme import GREEN, NEUTRAL, ORANGE, VERMILION
from linkcore.risk.assessment import Assessment
from linkcore.risk.counts import Count
from linkcore.risk.explanation.wording import ATTACKER_LABELS, percent

_COLOURS = {"above_threshold": VERMILION, "below_threshold": GREEN, "cannot_assess": ORANGE}
_STYLE = f"""<style>
.lc-bars {{ print-color-adjust: exact; font-variant-numeric: tabular-nums; line-height: 1.3; }}
.lc-bars > div {{ display: grid; grid-template-columns: 5fr 4fr 4.5em; gap: 0 1em;
  align-items: center; border-bottom: 1px solid {NEUTRAL}40; }}
.lc-bars p {{ margin: 0.4em 0; font-weight: 600; }}
.lc-bars small {{ display: block; font-size: 0.875em; font-weight: 400; opacity: 0.8; }}
.lc-bars div > span {{ text-align: right; font-weight: 650; }}
.lc-track {{ position: relative; align-self: stretch; }}
.lc-track > * {{ position: absolute; top: 50%; translate: 0 -50%; white-space: nowrap; }}
.lc-room, .lc-bar {{ height: 1.3em; border-radius: 2px; }}
.lc-room {{ width: 100%; background: {NEUTRAL}20; }}
.lc-luck {{ height: 2px; background: currentColor; }}
.lc-limit {{ height: 100%; border-left: 2px dashed {NEUTRAL}; }}
</style>"""


def attacker_bars(
    assessment: Assessment, pending: Sequence[str] = (), notes: Mapping[str, str] | None = None
) -> str:
    """A row for each attacker, with any note under the name. Those `pending` keep their row."""
    people, threshold = max(assessment.people_released, 1), assessment.settings.threshold
    found = {finding.attacker: finding.count for finding in assessment.findings}
    # The scale covers everyone while bars may still grow. It zooms in on small final counts.
    longest = max([2 * threshold * people, 10, *(count.high or 0 for count in found.values())])
    span = people if pending or longest > people / 4 else round(longest)
    limit = threshold * people / span
    side = f"left:{limit:.2%}" if limit < 0.5 else f"right:{1 - limit:.2%}"
    scale = f" (bars end at {span:,})" * (span != people)
    unit = assessment.scene.original.unit.capitalize()
    rows = [
        f"<div><p><small>{unit} exposed by each attacker{scale}</small></p>"
        f'<div class="lc-track"><small style="{side}">Threshold, {percent(threshold)}</small></div>'
        f"<span><small>of {people:,}</small></span></div>"
    ]
    for name, label in ATTACKER_LABELS.items():
        if name in found or name in pending:
            bar, number = _bar(found.get(name), assessment, span)
            rows.append(
                f"<div><p>{label}<small>{escape((notes or {}).get(name, ''))}</small></p>"
                f'<div class="lc-track"><div class="lc-room"></div>{bar}'
                f'<div class="lc-limit" style="left:{limit:.2%}"></div></div>'
                f"<span>{number}</span></div>"
            )
    return f'<div class="lc-bars">{_STYLE}{"".join(rows)}</div>'


def _bar(count: Count | None, assessment: Assessment, span: int) -> tuple[str, str]:
    """The bar with its interval, and what to write beside it."""
    if count is None:
        return "", "<small>running…</small>"
    if count.exposed is None or count.low is None or count.high is None:
        return "", "<small>not run</small>"
    bar = f"width:{count.exposed / span:.2%};background:{_COLOURS[assessment.standing(count)]}"
    luck = f"left:{count.low / span:.2%};width:{(count.high - count.low) / span:.2%}"
    return (
        f'<div class="lc-bar" style="{bar}" title="{count.low:,} to {count.high:,}"></div>'
        f'<div class="lc-luck" style="{luck}"></div>',
        f"{count.exposed:,}",
    )
