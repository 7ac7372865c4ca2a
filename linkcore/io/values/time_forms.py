"""The ways in which dates and times are written.

A text's shape is the text with every digit replaced by 0. A column has few shapes, so each is
matched once here, and its rows are then read together by the positions of their digits.
"""

import re
import unicodedata
from dataclasses import dataclass

EPOCH = re.compile(r"[12]\d{9}(\d{2,4}|\d{6}|\d{9})?([.,]\d+)?|[6-9]\d{8}")
"""A recent time, in seconds to nanoseconds since 1970."""

_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)

_MONTHS = (
    "january januar janner janvier enero gennaio januari janeiro",
    "february februar fevrier febrero febbraio februari fevereiro",
    "march marz maerz mrz mars marzo maart mrt marco",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_ZONE_HOURS = {
    **{"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1},
    **{"CEST": 2, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "SAST": 2, "WAT": 1, "EAT": 3},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "HST": -10},
    **{"AKST": -9, "AKDT": -8, "BRT": -3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AWST": 8},
    **{"ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}

_WORD = r"[A-Za-z\x80-\xff]"
_NAME = rf"(?P<name>{_WORD}{{3,12}})\.?"
_DAY = r"(?P<day>00?)(?:st|nd|rd|th|er)?"
_CLOCK = (
    r"(?P<hour>00?)(?:(?:[:.u-]| ?h ?)(?P<minute>00?)"
    r"(?:(?:[:.-]| ?m(?:in)? ?)(?P<second>00?)(?:[.,:](?P<fraction>0+))?)?|(?= *[ap]\.? ?m| ?h\b))"
    r"(?: *(?P<half>[ap])\.? ?m\b\.?| ?(?:Uhr|uur|hrs|h|min|mn|s)\b)?"
)
_PACKED_CLOCK = r"(?P<hour>00)(?:(?P<minute>00)(?:(?P<second>00)(?:[.,]?(?P<fraction>0+))?)?)?"
_ZONE = (
    r"(?: *(?:UTC|GMT)? ?(?P<sign>[-+])(?P<zone_hour>00?)(?::?(?P<zone_minute>00))?"
    r"(?: [A-Z]{1,5}| ?[(\[].*[)\]])?| *\(?(?P<zone>[A-Z]{1,5}|[A-Z]+/[A-Z_/-]+)\)?(?:\[UTC\])?)?"
)
_DATES = (
    r"(?P<year>0000)[-/. ] ?(?P<month>00?)[-/. ] ?(?P<day>00?)\.?",
    r"(?P<first>00?)[-/. ] ?(?P<other>00?)[-/. ] ?(?P<year>0000|00)\.?",
    rf"{_DAY}(?: de | of |\. |[-/. ])?{_NAME}(?: de |, |[-/ ])?(?P<year>0000|00)",
    rf"{_NAME}[-/ ]{{1,2}}{_DAY}(?:, ?|[-/ ])(?P<year>0000|00)",
    rf"(?P<year>0000)[-/ ]{_NAME}[-/ ](?P<day>00?)",
    r"(?P<year>0000):(?P<month>00):(?P<day>00)",
    r"(?P<year>0000)\xe5\xb9\xb4(?P<month>00?)\xe6\x9c\x88(?P<day>00?)\xe6\x97\xa5",
    r"(?P<year>0000)(?P<month>00)(?P<day>00)",
)
_WEEKDAY = rf"(?:{_WORD}{{2,12}}\.?,? +)??"
_THEN = r"(?:[T_:-]|,? +(?:at |um |- |@ )?|,)"
_FORMS = (
    *(rf"{_WEEKDAY}{date}(?:{_THEN}{_CLOCK}{_ZONE})?" for date in _DATES),
    *(rf"{date}[T_ -]{_PACKED_CLOCK}{_ZONE}" for date in _DATES[:2]),
    rf"{_DATES[-1]}[T_ -]?{_PACKED_CLOCK}{_ZONE}",
    rf"{_WEEKDAY}{_NAME} +{_DAY} {_CLOCK}{_ZONE} (?P<year>0000)",
    *(rf"{_CLOCK}{_ZONE},? {date}" for date in _DATES[:4]),
)
_PADDING = r"(?:[\s'\"=]|\xc2\xa0)*"
_NUMBER = re.compile(rf"{_PADDING}-?0+(?:[.,]0*)?(?:[eE]\+?0+)?{_PADDING}")
_SPACES = re.compile(r"\xe2\x80\xaf|\xc2\xa0")
_DIGIT_FIELDS = ("year", "month", "day", "first", "other", "hour", "minute", "second", "fraction")
_LONGEST = 100
_MAYBE_TIME = re.compile(rb"0[^0]+0|^\W*0{8}")  # spares most ids the compiling of every form


@dataclass(frozen=True)
class Form:
    """Where the parts of a time stand in texts of one shape, in bytes."""

    spans: dict[str, tuple[int, int]]
    """`first` and `other` are a day and a month in either order."""
    month: int | None
    """If it is written as a word."""
    half: str | None
    """`a` or `p` on a 12-hour clock."""
    sign: int
    """Of a numeric offset from UTC; 0 if there is none."""
    zone: str | None

    @property
    def zone_minutes(self) -> int | None:
        hours = _ZONE_HOURS.get((self.zone or "").upper())
        return None if hours is None else round(hours * 60)


def form_of(shape: bytes) -> Form | None:
    if len(shape) > _LONGEST or not _MAYBE_TIME.search(shape):
        return None
    text = _SPACES.sub(lambda space: " " * len(space[0]), shape.decode("latin-1"))
    for pattern in _FORMS:
        if not (match := re.fullmatch(_PADDING + pattern + _PADDING, text, re.I | re.ASCII)):
            continue
        parts = {name: value for name, value in match.groupdict().items() if value}
        month = _month_number(parts["name"]) if "name" in parts else None
        if "name" in parts and month is None:
            continue
        fields = (name for name in (*_DIGIT_FIELDS, "zone_hour", "zone_minute") if name in parts)
        return Form(
            {name: match.span(name) for name in fields},
            month,
            parts.get("half", "").lower() or None,
            {"+": 1, "-": -1}.get(parts.get("sign", ""), 0),
            parts.get("zone"),
        )
    return None


def _month_number(word: str) -> int | None:
    word = word.encode("latin-1").decode(errors="replace").lower()
    word = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
    months = [
        number
        for number, names in enumerate(_MONTHS, 1)
        if any(name.startswith(word) for name in names.split())
    ]
    return months[0] if len(months) == 1 and len(word) >= 3 else None


def is_number(shape: bytes) -> bool:
    return bool(_NUMBER.fullmatch(shape[:_LONGEST].decode("latin-1")))


def shape_of(text: str | bytes) -> bytes:
    data = text.encode(errors="replace") if isinstance(text, str) else text
    return data.translate(_DIGITS_TO_ZERO)


def looks_like_time(text: str) -> bool:
    """Whether it is a date, with or without a time, and more than a plain number."""
    return not is_number(shape_of(text)) and form_of(shape_of(text)) is not None


def looks_like_clock(text: str) -> bool:
    """Whether it is a time of day with no date."""
    shape = shape_of(text).decode()
    return bool(re.search("0[:u]0|0 ?[hH]", shape) and re.fullmatch(_CLOCK + _ZONE, shape, re.I))


def looks_like_instant(text: str) -> bool:
    return looks_like_time(text) or looks_like_clock(text) or bool(EPOCH.fullmatch(text))
