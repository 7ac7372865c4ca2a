"""An assessment in plain words, for pages, the report and the command line alike."""

import re

from linkcore.core.units import duration_label, length_label
from linkcore.records.table import Records
from linkcore.release.settings import RiskSettings
from linkcore.risk.assessment import Assessment
from linkcore.risk.counts import Count
from linkcore.risk.knowledge import PARTNER_SHARE
from linkcore.risk.traces.inference import FOUND_WITHIN_M
from linkcore.risk.uniqueness.summary import Uniqueness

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
_UNIT_CAVEATS = {
    "vehicles": "The ids are vehicles. One rider or driver may have used many of them, and that "
    "could not be tested.",
    "trips": "The file has no ids, so trips are counted. Many of them may be one traveller's, and "
    "that could not be tested.",
    "records": "The file has no ids, so records are counted. Many of them may be one individual's, "
    "and that could not be tested.",
}


def percent(share: float) -> str:
    return f"{round(100 * share, 4):g}%"


def in_units(text: str, records: Records) -> str:
    """With "people" and "person" replaced by what the file's ids stand for. Quotations stay."""
    words = {"people": records.noun(2), "person": records.noun(1)}
    words |= {word.capitalize(): noun.capitalize() for word, noun in words.items()}
    return re.sub(
        r"(?<!\w)'[^']*'|\b[Pp](eople|erson)\b", lambda found: words.get(found[0], found[0]), text
    )


def _sightings(count: int) -> str:
    return "one sighting" if count == 1 else f"{count} sightings"


def story(attacker: str, settings: RiskSettings, records: Records, kind: str = "traces") -> str:
    """Who the attacker is and what they know, in a sentence. Place ids have no distances."""
    sighting, address = (
        "the place" if records.by_place else length_label(metres)
        for metres in (settings.sighting_m, settings.address_m)
    )
    sighting += f" and {duration_label(settings.sighting_min)}"
    error = "" if records.by_place else f"{length_label(settings.error_m)} and "
    looks = {
        "traces": f"Someone who knows {_sightings(settings.sightings)} of a person, to {sighting}, "
        "looks for the trace that fits best.",
        "trips": f"Someone who saw a trip start or end, to {sighting}, looks for it in the file.",
    }.get(kind, "Someone who knows where a person was looks for a figure that is theirs alone.")
    aim = {"traces": "links them to the file", "trips": "looks for them in the file"}.get(
        kind, "tests whose data went into the figures"
    )
    stories = {
        "acquaintance": looks,
        "partner": f"A card issuer or a subcontractor that holds {percent(PARTNER_SHARE)} of the "
        f"very same rows {aim}.",
        "same_period": f"A company that saw {percent(settings.seen_share)} of the same visits, off "
        f"by about {error}{duration_label(settings.error_min)}, {aim}.",
        "home_work": f"Someone with a list of homes and workplaces, to {address}, looks for traces "
        "that spend nights and days there.",
        "second_file": "Whoever holds the second file links its people to those in the first.",
        "other_period": "A company that tracked the same people in an earlier period recognises "
        "them by their habits.",
        "shape": "Someone with earlier traces, but no map and no clock, compares the pattern of "
        "moves between places.",
    }
    return in_units(stories[attacker], records)


def meaning(risk: str, assessment: Assessment) -> str:
    """What one of the three counts counts. It follows "412 of 500 people"."""
    scene = assessment.scene
    where = "" if scene.original.by_place else f", to {length_label(FOUND_WITHIN_M)}"
    if scene.method.is_counted:
        meanings = (
            "are alone in a figure" + ", or in the difference of two" * bool(scene.earlier),
            "can be shown to be among those counted",
            "can be followed from one figure to another zone",
        )
    else:
        is_of_trips = scene.method.kind == "trips"
        meanings = (
            "can be picked out from a sighting of one end of a trip"
            if is_of_trips
            else f"can be picked out from {_sightings(assessment.settings.sightings)}",
            "can be matched with confidence to data that someone else holds",
            f"have the other end of a trip given away{where}"
            if is_of_trips
            else f"can be re-identified and have their likely home given away{where}",
        )
    return dict(zip(RISK_LABELS, meanings, strict=True))[risk]


def lead_sentence(assessment: Assessment) -> str:
    """The largest of the three counts, beside what guessing achieves."""
    unit = assessment.scene.original.unit
    if (worst := assessment.headline) is None:
        return f"No attack could be run on these {assessment.people:,} {unit}."
    count = assessment.counts[worst]
    if not count.exposed:
        return f"None of the {count.of:,} {unit} in this release was exposed by any attacker."
    guessing = f"; guessing would expose {by_chance(count)}" * bool(count.chance)
    return f"{count.exposed:,} of {count.of:,} {unit} {meaning(worst, assessment)}{guessing}."


def by_chance(count: Count) -> str:
    chance = count.chance or 0
    return "fewer than 1" if 0 < chance < 0.5 else f"{chance:,.0f}"


def interval(count: Count) -> str:
    return "–" if count.exposed is None else f"{count.low:,} to {count.high:,}"


def reasons(assessment: Assessment) -> list[str]:
    """Why the verdict is what it is, and what it leaves out. Sentences of plain text."""
    scene, sentences = assessment.scene, [*_ruling(assessment), *assessment.obstacles]
    if (removed := assessment.people_removed) and assessment.people_released:
        sentences.append(
            f"The release leaves out {removed:,} of the {assessment.people:,} people altogether; "
            f"every count is out of the other {assessment.people_released:,}."
        )
    if copies := scene.original.people - assessment.people:
        sentences.append(f"{copies:,} of the ids repeat another's trace, and count as that person.")
    if scene.study.b is not None and scene.method.kind != "traces":
        sentences.append("The second file is tried only against traces; simulated data stands in.")
    chosen = (*assessment.settings.attackers, "second_file")
    if off := [label.lower() for name, label in ATTACKER_LABELS.items() if name not in chosen]:
        sentences.append(f"Attackers switched off: {'; '.join(off)}.")
    sentences = [in_units(sentence, scene.original) for sentence in sentences]
    sentences += [
        f"The note of {earlier.name} was not found, so it is taken to be made like this release."
        for earlier in scene.earlier
        if earlier.is_assumed and earlier.method.kind == scene.method.kind
    ]
    return sentences + list(filter(None, [_UNIT_CAVEATS.get(scene.original.unit)]))


def _ruling(assessment: Assessment) -> list[str]:
    threshold, verdict = assessment.settings.threshold, assessment.verdict
    allowed = int(round(threshold * assessment.people_released, 6))
    limit = f"your threshold of {percent(threshold)}, which allows {allowed:,}"
    names = [
        RISK_LABELS[name].lower()
        for name, count in assessment.counts.items()
        if count.exposed is not None and assessment.standing(count) == verdict
    ]
    those = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    if verdict == "above_threshold":
        return [f"Do not share this. {those.capitalize()} exceed{'s' * (len(names) == 1)} {limit}."]
    if verdict == "cannot_assess":
        close = f"It is too close to call: the 95% interval for {those} reaches {limit}."
        return [close] * bool(names and not assessment.obstacles)
    sentences = [f"Every count, at the top of its 95% interval, is under {limit}."]
    if assessment.unique_traces and assessment.unique_traces.exposed:
        sentences.append(
            "But some people are unique in it: it is lower in risk, and still personal data."
        )
    return sentences


def beside_the_verdict(assessment: Assessment) -> str:
    """The two figures that stand beside every verdict and do not decide it."""
    unique, ceiling, scene = assessment.unique_traces, assessment.ceiling, assessment.scene
    if not (unique and ceiling and unique.of):
        return ""
    what = {
        "traces": "have a published trace that is nobody else's",
        "trips": "have a published trip that is nobody else's"
        if scene.original.has_ids
        else "are like no other",
    }.get(scene.method.kind, "are the only one in some published figure")
    holder = (
        "knows all the other data could detect"
        if scene.method.is_counted
        else "holds the whole original file could expose"
    )
    return in_units(
        f"Unique traces: {unique.exposed:,} of {unique.of:,} people {what}. The ceiling: someone "
        f"who {holder} {ceiling.exposed:,}. Neither decides the verdict.",
        scene.original,
    )


def guarantee_sentence(assessment: Assessment) -> str:
    scene = assessment.scene
    if not scene.guarantee:
        return ""
    noisy = sum(earlier.guarantee is not None for earlier in scene.earlier)
    sentence = scene.guarantee.sentence(scene.original.noun(1))
    sentence += (
        f" That covers this release and {noisy} earlier one{'s' * (noisy > 1)} together."
        * bool(noisy)
    )
    return sentence + " Earlier releases without a guarantee are not covered." * (
        noisy < len(scene.earlier)
    )


def bounded(count: Count) -> str:
    """An exact count, or the bounds of one whose search was cut short."""
    return f"{count.high:,}" if count.low == count.high else f"{count.low:,} to {count.high:,}"


def worst_case_caveat(uniqueness: Uniqueness) -> str:
    if all(count.low == count.high for count in uniqueness.worst_case):
        return ""
    return (
        "The search for the most telling sightings was cut short for some, so that line is an "
        "upper bound; linkcore unicity --worst-case gives the exact figure."
    )


def standing_label(count: Count, assessment: Assessment) -> str:
    if count.exposed is None:
        return "Not measured"
    labels = {"above_threshold": "Above", "below_threshold": "Below", "cannot_assess": "Undecided"}
    return labels[assessment.standing(count)]
