"""An assessment in plain words, for pages, the report and the command line alike."""

from linkcore.core.units import duration_label, length_label
from linkcore.release.settings import RiskSettings
from linkcore.risk.assessment import Assessment
from linkcore.risk.counts import Count
from linkcore.risk.knowledge import PARTNER_SHARE
from linkcore.risk.traces.inference import FOUND_WITHIN_M
from linkcore.risk.uniqueness import Uniqueness

VERDICT_LABELS = {
    "above_threshold": "Above your threshold",
    "below_threshold": "Below your threshold for the attacks tried",
    "cannot_assess": "Cannot assess",
}
RISK_LABELS = {
    "singling_out": "Singling out",
    "linkability": "Linkability",
    "inference": "Inference",
}
ATTACKER_LABELS = {
    "acquaintance": "Acquaintance",
    "partner": "Partner",
    "same_period": "Company, same period",
    "home_work": "Knows home and work",
    "second_file": "Holds the second file",
    "other_period": "Company, other period",
    "shape": "Sees only the shape",
}
STILL_PERSONAL = "Some traces are unique, so the release is lower in risk and still personal data."


def percent(share: float) -> str:
    return f"{round(100 * share, 4):g}%"


def _sightings(count: int) -> str:
    return "one sighting" if count == 1 else f"{count} sightings"


def story(attacker: str, settings: RiskSettings, by_place: bool) -> str:
    """Who the attacker is and what they know, in a sentence. Place ids have no distances."""
    sighting, address = (
        "the place" if by_place else length_label(metres)
        for metres in (settings.sighting_m, settings.address_m)
    )
    error = "" if by_place else f"{length_label(settings.error_m)} and "
    return {
        "acquaintance": f"Someone who knows {_sightings(settings.sightings)} of a person, to "
        f"{sighting} and {duration_label(settings.sighting_min)}, "
        "looks for the trace that fits best.",
        "home_work": "Someone with a list of where people live and work, to "
        f"{address}, looks for traces that spend nights and days there.",
        "partner": f"A card issuer or a subcontractor that holds {percent(PARTNER_SHARE)} of "
        "the very same rows links them to the file.",
        "second_file": "Whoever holds the second file links its people to those in the first.",
        "same_period": f"A company that saw {percent(settings.seen_share)} of the same visits, off "
        f"by about {error}{duration_label(settings.error_min)}, "
        "links its customers to the file.",
        "other_period": "A company that tracked the same people in an earlier period recognises "
        "them by their habits.",
        "shape": "Someone with earlier traces, but no map and no clock, compares the pattern of "
        "moves between places.",
    }[attacker]


def meaning(risk: str, assessment: Assessment) -> str:
    """What one of the three counts counts. It follows "412 of 500 people"."""
    if risk == "singling_out":
        return f"can be picked out from {_sightings(assessment.settings.sightings)}"
    if risk == "linkability":
        return "can be matched with confidence to data that someone else holds"
    by_place = assessment.scene.original.by_place
    where = "" if by_place else f", to {length_label(FOUND_WITHIN_M)}"
    return f"can be re-identified and have their likely home given away{where}"


def lead_sentence(assessment: Assessment) -> str:
    """The largest of the three counts, beside what guessing achieves."""
    if (worst := assessment.headline) is None:
        return f"No attack could be run on these {assessment.people:,} people."
    count = assessment.counts[worst]
    return (
        f"{count.exposed:,} of {count.of:,} people {meaning(worst, assessment)}; "
        f"guessing would expose {by_chance(count)}."
    )


def by_chance(count: Count) -> str:
    chance = count.chance or 0
    return "fewer than 1" if 0 < chance < 0.5 else f"{chance:,.0f}"


def interval(count: Count) -> str:
    return "–" if count.exposed is None else f"{count.low:,} to {count.high:,}"


def reasons(assessment: Assessment) -> list[str]:
    """Why the verdict is what it is, and what it leaves out. Sentences of plain text."""
    threshold = assessment.settings.threshold
    allowed = int(round(threshold * assessment.people_released, 6))
    limit = f"your threshold of {percent(threshold)}, which allows {allowed:,}"

    def those(verdict: str) -> str:
        names = [
            RISK_LABELS[name].lower()
            for name, count in assessment.counts.items()
            if count.exposed is not None and assessment.standing(count) == verdict
        ]
        return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))

    if assessment.verdict == "above_threshold":
        names = those("above_threshold")
        verb = "exceed" if " and " in names else "exceeds"
        sentences = [f"Do not share this release. {names.capitalize()} {verb} {limit}."]
    elif assessment.verdict == "below_threshold":
        sentences = [f"Every count, at the top of its 95% interval, is under {limit}."]
        if assessment.unique_traces and assessment.unique_traces.exposed:
            sentences.append(STILL_PERSONAL)
    elif not assessment.obstacles and (close := those("cannot_assess")):
        sentences = [f"It is too close to call: the 95% interval for {close} reaches {limit}."]
    else:
        sentences = []
    sentences += assessment.obstacles
    if removed := assessment.people_removed:
        sentences.append(
            f"The protections remove {removed:,} of the {assessment.people:,} people altogether; "
            f"every count is out of the other {assessment.people_released:,}."
        )
    if copies := assessment.scene.original.people - assessment.people:
        sentences.append(
            f"{copies:,} of the ids repeat the trace of another, and count as the same person."
        )
    if off := [
        label.lower()
        for name, label in ATTACKER_LABELS.items()
        if name not in (*assessment.settings.attackers, "second_file")
    ]:
        sentences.append(f"Attackers switched off: {'; '.join(off)}.")
    return sentences


def beside_the_verdict(assessment: Assessment) -> str:
    """The two figures that stand beside every verdict and do not decide it."""
    unique, ceiling = assessment.unique_traces, assessment.ceiling
    if not (unique and ceiling and unique.of):
        return ""
    return (
        f"Unique traces: {unique.exposed:,} of {unique.of:,} people have a published trace that is "
        f"nobody else's. The ceiling: someone who holds the whole original file could expose "
        f"{ceiling.exposed:,}. Neither decides the verdict."
    )


def bounded(count: Count) -> str:
    """An exact count, or the bounds of one whose search was cut short."""
    return f"{count.high:,}" if count.low == count.high else f"{count.low:,} to {count.high:,}"


def worst_case_caveat(uniqueness: Uniqueness) -> str:
    if all(count.low == count.high for count in uniqueness.worst_case):
        return "The line for the most telling sightings is exact."
    return (
        "The search for the most telling sightings was cut short for some people, who are drawn "
        "as exposed, so that line is an upper bound; "
        "linkcore unicity --worst-case gives the exact figure."
    )


def standing_label(count: Count, assessment: Assessment) -> str:
    if count.exposed is None:
        return "Not measured"
    labels = {"above_threshold": "Above", "below_threshold": "Below", "cannot_assess": "Undecided"}
    return labels[assessment.standing(count)]
