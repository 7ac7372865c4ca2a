"""What `linkcore assess` prints: a summary for people, or figures for scripts."""

from dataclasses import asdict
from typing import Any

from linkcore.release.publication import Counts
from linkcore.report.need import unmet_need
from linkcore.risk.counts import Count
from linkcore.risk.explanation import wording
from linkcore.risk.review import Review
from linkcore.risk.usefulness.measures import describe_usefulness


def figures(review: Review) -> dict[str, Any]:
    assessment, uniqueness = review.assessment, review.assessment.uniqueness
    guarantee, publication = assessment.scene.guarantee, assessment.scene.release.publication
    return {
        "verdict": assessment.verdict,
        "release": review.plan.release,
        "people": assessment.people,
        "unit": review.study.a.unit,
        **{risk: asdict(found) for risk, found in assessment.counts.items()},
        "unique_traces": _part(assessment.unique_traces),
        "ceiling": _part(assessment.ceiling),
        "guarantee": guarantee and {"epsilon": guarantee.epsilon, "delta": guarantee.delta},
        "margin": publication.margin if isinstance(publication, Counts) else None,
        "people_removed": assessment.people_removed,
        "threshold": assessment.settings.threshold,
        "attackers": {
            finding.attacker: asdict(finding.count) | {"basis": finding.basis}
            for finding in assessment.findings
        },
        "obstacles": assessment.obstacles,
        "uniqueness": uniqueness and asdict(uniqueness),
        "protections": review.plan.protections.chosen,
        "usefulness": asdict(review.usefulness),
        "alternatives": [
            {"release": other.method.kind, "protections": other.method.protections.chosen}
            for other in (review.search.others if review.search else ())
        ],
    }


def _part(found: Count | None) -> dict[str, int | None] | None:
    return None if found is None else {"exposed": found.exposed, "of": found.of}


def summary(review: Review, written: dict[str, str]) -> str:
    assessment, plan, unit = review.assessment, review.plan, review.study.a.unit
    lines = [
        f"{wording.VERDICT_LABELS[assessment.verdict]}.",
        wording.lead_sentence(assessment),
        "",
    ]
    for risk, found in assessment.counts.items():
        result = "not measured"
        if found.exposed is not None:
            result = f"{found.exposed:,} of {found.of:,} (95% interval {wording.interval(found)})"
        lines.append(f"  {wording.RISK_LABELS[risk]:<14}{result}")
    asides = wording.guarantee_sentence(assessment), wording.beside_the_verdict(assessment)
    lines += ["", *wording.reasons(assessment), *filter(None, asides)]
    if earlier := review.study.previous:
        lines.append(f"The attackers also held: {', '.join(file.name for file in earlier)}.")
    if plan.protections.chosen or plan.release != "traces" or review.study.zones:
        lines += ["", f"{plan.method.describe(unit, bool(review.study.zones))}."]
        lines += [f"  {k:<28}{v}" for k, v in describe_usefulness(review.usefulness, unit).items()]
        lines += ["Almost nothing of use is left."] * (not review.usefulness.is_worth_releasing)
        lines += filter(None, [unmet_need(plan, assessment.scene)])
    lines += ["", *(f"{kind.capitalize()}: {path}" for kind, path in written.items())]
    return "\n".join(lines).strip()
