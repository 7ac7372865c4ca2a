"""Answers each criterion of the EDPB's draft Guidelines 02/2026 with the evidence, or says that
there is none. The criteria are paraphrased."""

from dataclasses import dataclass
from typing import Literal

from linkcore.risk.explanation.wording import guarantee_sentence, in_units
from linkcore.risk.review import Review


@dataclass(frozen=True)
class Answer:
    criterion: str
    standing: Literal["Met", "Not met", "Not shown"]
    evidence: str


def answers(review: Review) -> list[Answer]:
    found = [_unique(review), _linked(review), _inferred(review), _everyone(review)]
    records = review.study.a
    if not records.has_ids or records.unit == "vehicles":
        caveat = f" That is about {records.unit}; the file cannot show it for individuals."
        found = [
            a if a.standing == "Not met" else Answer(a.criterion, "Not shown", a.evidence + caveat)
            for a in found
        ]
    return [Answer(a.criterion, a.standing, in_units(a.evidence, records)) for a in found] + [
        _recorded(review)
    ]


def _unique(review: Review) -> Answer:
    criterion, count = (
        "Nobody's record, meaning all their rows, is unique.",
        review.assessment.unique_traces,
    )
    if not (count and count.of):
        return Answer(criterion, "Not shown", "The release is empty.")
    evidence = f"Unique traces: {count.exposed:,} of {count.of:,} people."
    return Answer(criterion, "Not met" if count.exposed else "Met", evidence)


def _linked(review: Review) -> Answer:
    criterion = "No record can be linked, with high likelihood, to other data."
    count, ceiling = review.assessment.linkability, review.assessment.ceiling
    if count.exposed is None or ceiling is None:
        return Answer(criterion, "Not shown", "No linking attacker was run.")
    evidence = (
        f"Linkability: {count.exposed:,} of {count.of:,} people. The ceiling: {ceiling.exposed:,}."
    )
    if not ceiling.exposed:
        return Answer(criterion, "Met", evidence)
    if count.exposed > (count.chance or 0) + 1 and not review.assessment.scene.guarantee:
        return Answer(criterion, "Not met", evidence)
    return Answer(
        criterion, "Not shown", f"{evidence} An attacker who knows more could reach the ceiling."
    )


def _inferred(review: Review) -> Answer:
    criterion = (
        "Nothing can be inferred that depends on someone's being in the data, membership included."
    )
    assessment, count = review.assessment, review.assessment.inference
    if count.exposed is None:
        return Answer(criterion, "Not shown", "No attacker was run.")
    if assessment.scene.guarantee:
        is_none = not count.exposed
        evidence = "The guarantee limits every such inference" + (
            "." if is_none else ", but only weakly."
        )
        return Answer(criterion, "Met" if is_none else "Not shown", evidence)
    evidence = (
        f"Inference: {count.exposed:,} people whom the release without them would not expose."
    )
    if assessment.scene.method.is_counted:
        evidence += f" Membership: {assessment.linkability.exposed or 0:,}."
    if count.exposed:
        return Answer(criterion, "Not met", evidence)
    return Answer(
        criterion,
        "Not shown",
        f"{evidence} No other facts than places were tested.",
    )


def _everyone(review: Review) -> Answer:
    criterion, assessment = "The protection holds for every individual.", review.assessment
    if assessment.scene.guarantee:
        return Answer(
            criterion, "Not shown" if assessment.exposed else "Met", guarantee_sentence(assessment)
        )
    evidence = "No share of people answers this; only a guarantee does, and this release has none."
    return Answer(
        criterion, "Not met" if assessment.verdict == "above_threshold" else "Not shown", evidence
    )


def _recorded(review: Review) -> Answer:
    criterion = "The recipient, the test and a date for review are recorded."
    missing = [
        name.replace("_", " ") for name, value in vars(review.plan.context).items() if not value
    ]
    if missing:
        return Answer(
            criterion,
            "Not shown",
            f"Not given: {', '.join(missing)}.",
        )
    evidence = "See the first page. The attackers below stand for what others may hold."
    return Answer(criterion, "Met", evidence)
