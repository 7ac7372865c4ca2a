"""Answers each question of the EDPB's draft Guidelines 02/2026 with the evidence, or says that
there is none. The questions are paraphrased."""

from dataclasses import dataclass
from typing import Literal

from linkcore.risk.review import Review
from linkcore.risk.wording import guarantee_sentence, in_units


@dataclass(frozen=True)
class Answer:
    question: str
    standing: Literal["Yes", "No", "Not shown"]
    evidence: str


def answers(review: Review) -> list[Answer]:
    found = [_unique(review), _linked(review), _inferred(review), _everyone(review)]
    records = review.study.a
    if not records.has_ids or records.unit == "vehicles":
        caveat = f" That is about {records.unit}; the file cannot show it for individuals."
        found = [
            a if a.standing == "No" else Answer(a.question, "Not shown", a.evidence + caveat)
            for a in found
        ]
    return [Answer(a.question, a.standing, in_units(a.evidence, records)) for a in found] + [
        _recorded(review)
    ]


def _unique(review: Review) -> Answer:
    question, count = (
        "Is nobody's record, meaning all their rows, unique?",
        review.assessment.unique_traces,
    )
    if not (count and count.of):
        return Answer(question, "Not shown", "The release is empty.")
    evidence = f"Unique traces: {count.exposed:,} of {count.of:,} people."
    return Answer(question, "No" if count.exposed else "Yes", evidence)


def _linked(review: Review) -> Answer:
    question = "Can no record be linked, with high likelihood, to other data?"
    count, ceiling = review.assessment.linkability, review.assessment.ceiling
    if count.exposed is None or ceiling is None:
        return Answer(question, "Not shown", "No linking attacker was run.")
    evidence = (
        f"Linkability: {count.exposed:,} of {count.of:,} people. The ceiling: {ceiling.exposed:,}."
    )
    if not ceiling.exposed:
        return Answer(question, "Yes", evidence)
    if count.exposed > (count.chance or 0) + 1 and not review.assessment.scene.guarantee:
        return Answer(question, "No", evidence)
    return Answer(
        question, "Not shown", f"{evidence} An attacker who knows more could reach the ceiling."
    )


def _inferred(review: Review) -> Answer:
    question = (
        "Can nothing be inferred that depends on someone's being in the data, membership included?"
    )
    assessment, count = review.assessment, review.assessment.inference
    if count.exposed is None:
        return Answer(question, "Not shown", "No attacker was run.")
    if assessment.scene.guarantee:
        is_none = not count.exposed
        evidence = "The guarantee limits every such inference" + (
            "." if is_none else ", but only weakly."
        )
        return Answer(question, "Yes" if is_none else "Not shown", evidence)
    evidence = (
        f"Inference: {count.exposed:,} people whom the release without them would not expose."
    )
    if assessment.scene.method.is_counted:
        evidence += f" Membership: {assessment.linkability.exposed or 0:,}."
    if count.exposed:
        return Answer(question, "No", evidence)
    return Answer(
        question, "Not shown", f"{evidence} Only places were inferred; other facts were not tested."
    )


def _everyone(review: Review) -> Answer:
    question, assessment = "Does the protection hold for every individual?", review.assessment
    if assessment.scene.guarantee:
        return Answer(
            question, "Not shown" if assessment.exposed else "Yes", guarantee_sentence(assessment)
        )
    evidence = "No share of people answers this; only a guarantee does, and this release has none."
    return Answer(
        question, "No" if assessment.verdict == "above_threshold" else "Not shown", evidence
    )


def _recorded(review: Review) -> Answer:
    question = "Is it recorded who gets the data, how it was tested, and when it will be reviewed?"
    missing = [
        name.replace("_", " ") for name, value in vars(review.plan.context).items() if not value
    ]
    if missing:
        return Answer(
            question, "Not shown", f"This report records the test. Not given: {', '.join(missing)}."
        )
    evidence = "See the first page. The attackers below stand for what others may hold."
    return Answer(question, "Yes", evidence)
