"""The note that goes to the recipient with an export. It holds no count from the original."""

from textwrap import fill

import pandas as pd

from linkcore.core.units import length_label
from linkcore.io.previous import METHOD_HEADING
from linkcore.records.time.calendars import PERIODS, Period
from linkcore.release.dates import shared_dates, shown_span
from linkcore.release.plan import method_text
from linkcore.release.publication import Counts, Publication
from linkcore.risk.review import Review

_ROWS = {
    "traces": "Each row is one pseudonym at one time and place.",
    "trips": "Each row is one trip. Nothing shows which trips belong together.",
    "totals": "Each row counts the {} in one zone.",
    "flows": "Each row counts the {} that went from one zone to another.",
}
_COLUMNS = {
    "user": "A random pseudonym",
    "lat": "Latitude in degrees (WGS 84)",
    "lon": "Longitude in degrees (WGS 84)",
    "size_m": "The width in metres of the square that is centred there",
    "zone": "The name of the zone",
    "place": "The id of the place",
    "count": "The count",
}


def note_text(review: Review, name: str, sha256: str) -> str:
    publication, method, original = review.publication, review.plan.method, review.study.a
    counted = original.unit if method.count == "people" else method.count
    table = publication.to_frame()
    columns = (f"  {column}: {_meaning(column, review)}" for column in table.columns)
    sections = {
        f"About {name}": _ROWS[method.kind].format(counted),
        "Dates": _dates(review, table),
        "Method": f"{method.describe(original.unit, bool(review.study.zones))}.",
        "What is left out": " ".join(_left_out(review, publication)) or "Only the other columns.",
        "Margins of error": " ".join(_margins(review, publication)) or "Values are exact.",
    }
    parts = [
        f"{title}\n{fill(text, 88, initial_indent='  ', subsequent_indent='  ')}"
        for title, text in sections.items()
    ]
    parts.insert(1, "\n".join(["Columns", *columns]))
    return "\n\n".join([*parts, f"SHA-256\n  {sha256}", METHOD_HEADING, method_text(method)])


def _dates(review: Review, table: pd.DataFrame) -> str:
    method = review.plan.method
    if span := shown_span(table, method):
        caveat = " Noise can add empty periods at either end, or hide quiet ones."
        caveat *= bool(method.protections.epsilon)
        return f"The rows cover {span[0].date()} to {span[1].date()}.{caveat}"
    if dates := shared_dates(review.bench.export(review.plan), method):
        return f"The rows put together the dates from about {dates[0]} to about {dates[1]}."
    return "The rows show no dates, and none are taken from the data. Ask the sender for them."


def _meaning(column: str, review: Review) -> str:
    if column in review.plan.method.keep:
        return "As in the source, apart from any bands or pooling named under Method"
    end, _, own = column.partition("_")
    is_of_an_end = end in ("start", "end", "from", "to")
    own, calendar = own if is_of_an_end else column, review.publication.channel.calendar
    meaning = _COLUMNS.get(own, "The time in UTC" + ", rounded down" * bool(calendar))
    if own not in _COLUMNS and isinstance(calendar, Period):
        meaning = f"The {PERIODS[calendar.name].words}, in the time zone {calendar.zone or 'UTC'}"
    return meaning + f", at the {'start' if end in ('start', 'from') else 'end'}" * is_of_an_end


def _left_out(review: Review, publication: Publication) -> list[str]:
    channel, unit, sentences = publication.channel, review.study.a.unit, []
    if channel.minimum > 1:
        sentences.append(
            f"Whatever fewer than {channel.minimum} {unit} share is left out, "
            "so a missing row does not mean nobody."
        )
    if isinstance(publication, Counts) and publication.figures.level.any():
        sentences.append(
            "Where squares held too few, they were merged into larger ones. "
            "No row lies inside another."
        )
    if isinstance(publication, Counts) and publication.guarantee:
        sentences.append("Quiet areas and periods, and counts that the noise hides, are left out.")
    if review.plan.release == "trips" and review.study.a.trip_end is None:
        sentences.append("Trips are the moves between stops; all other records are left out.")
    if review.study.zones:
        sentences.append("Whatever lay outside every zone is left out.")
    if (
        channel.rules
        or channel.span_us
        or channel.pair_minimum > 1
        or channel.survival < 1
        or review.plan.protections.max_records
    ):
        sentences.append("Records were also dropped as the method says.")
    return sentences


def _margins(review: Review, publication: Publication) -> list[str]:
    channel, sentences = publication.channel, []
    if channel.displacement_m:
        sentences.append(
            f"Positions were moved at random, by {length_label(channel.displacement_m)} on average."
        )
    if not isinstance(publication, Counts):
        return sentences + ["Positions stand for their whole cell or zone."] * bool(channel.areas)
    if publication.guarantee:
        sentences += [
            f"Each count has random noise, which 19 times in 20 is within ±{publication.margin:,}.",
            "The counts were then smoothed, and those who move about most count for less than "
            "the others, so shares are more reliable than single counts.",
            publication.guarantee.sentence(review.study.a.noun(1)),
        ]
    original = review.study.a
    has_two_ends = original.trip_end is not None and not publication.figures.are_flows
    if publication.counts_people and (original.has_ids or has_two_ends):
        sentences.append(
            f"One {original.noun(1)} can count in several rows, so rows cannot be added up."
        )
    return ["The counts are exact."] * (
        not (publication.guarantee or channel.is_random)
    ) + sentences
