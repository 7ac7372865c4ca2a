"""The ways in which dates and times are written, as patterns that Python and Arrow both read."""

import re
import unicodedata

EPOCH = re.compile(r"[12]\d{9}(\d{2,4}|\d{6}|\d{9})?([.,]\d+)?|[6-9]\d{8}")
"""A recent time, in seconds to nanoseconds since 1970."""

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
ZONE_HOURS = {
    **{"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1},
    **{"CEST": 2, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "SAST": 2, "WAT": 1, "EAT": 3},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "HST": -10},
    **{"AKST": -9, "AKDT": -8, "BRT": -3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AWST": 8},
    **{"ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}

_PADDING = "[\\s'\"=]*"
_WORD = "[a-zà-öø-ž]"
_YEAR, _ANY_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)"
_MONTH, _NAME = r"(?P<month>\d\d?)", rf"(?P<name>{_WORD}{{3,12}})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_CLOCK = (
    r"(?P<hour>\d\d?)(?:(?:[:.u时時-]| ?h ?)(?P<minute>\d\d?)"
    r"(?:(?:[:.分-]| ?m(?:in)? ?)(?P<second>\d\d?)(?:[.,:](?P<fraction>\d+))?)?)?"
    r"(?: *(?P<half>[ap])\.? ?m\b\.?| ?(?:Uhr|uur|hrs|h|min|mn|s)\b|[分秒])?"
)
_PACKED_CLOCK = (
    r"(?P<hour>\d\d)(?:(?P<minute>\d\d)(?:(?P<second>\d\d)(?:[.,]?(?P<fraction>\d+))?)?)?"
)
_ZONE = (
    r"(?: *(?:UTC|GMT)? ?(?P<sign>[-+])(?P<zone_hour>\d\d?)(?::?(?P<zone_minute>\d\d))?"
    r"(?: [A-Z]{1,5}| ?[(\[].*[)\]])?| *\(?(?P<zone>[A-Z]{1,5}|[A-Z]+/[A-Z_/-]+)\)?(?:\[UTC\])?)?"
)
_DATES = (
    rf"{_YEAR}[-/.: 年] ?{_MONTH}[-/.: 月] ?{_DAY}[.日]?",
    rf"(?P<first>\d\d?)[-/. ] ?(?P<other>\d\d?)[-/. ] ?{_ANY_YEAR}\.?",
    rf"{_DAY}(?: de | of |\. |[-/. ])?{_NAME}(?: de |, |[-/ ])?{_ANY_YEAR}",
    rf"{_NAME}[-/ ]{{1,2}}{_DAY}(?:, ?|[-/ ]){_ANY_YEAR}",
    rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_DAY}",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
)
_WEEKDAY = rf"(?:{_WORD}{{2,12}}\.?,? +)??"
_THEN = r"(?:[T_:-]|,? +(?:(?:at|um|om|à|a las|alle|-|@) )?|,)"
FORMS = [
    f"(?i)^{_PADDING}{form}{_PADDING}$"
    for form in (
        *(rf"{_WEEKDAY}{date}(?:{_THEN}{_CLOCK}{_ZONE})?" for date in _DATES),
        *(rf"{date}[T_ -]{_PACKED_CLOCK}{_ZONE}" for date in _DATES[:2]),
        rf"{_DATES[-1]}[T_ -]?{_PACKED_CLOCK}{_ZONE}",
        rf"{_WEEKDAY}{_NAME} +{_DAY} {_CLOCK}{_ZONE} {_YEAR}",
        *(rf"{_CLOCK}{_ZONE},? {date}" for date in _DATES[:4]),
    )
]
"""`first` and `other` are a day and a month in either order, and `half` is that of the day."""
NUMBER = rf"^{_PADDING}-?\d+(?:[.,]\d*)?(?:[eE]\+?\d+)?{_PADDING}$"
_BARE_CLOCK = re.compile(r"\d{1,6}|1899-12-3.*|\d\d?\.\d\d(\.\d\d)?|0[.,]\d{3,}")
has_clock = re.compile(r":|\d[Th时時]\d").search


def month_number(word: str) -> int:
    """From a month's name or the start of it; 0 if it is none, or could be two."""
    word = unicodedata.normalize("NFKD", word.lower()).encode("ascii", "ignore").decode()
    months = [number for number, names in enumerate(_MONTHS, 1) if f" {word}" in f" {names}"]
    return months[0] if len(months) == 1 and len(word) >= 3 else 0


def looks_like_time(text: str) -> bool:
    """Whether it is a date, with or without a time, and more than a plain number."""
    text = " ".join(text[:100].split())
    if re.match(NUMBER, text) or not re.search(r"\d\D+\d|\d{8}", text):
        return False
    matches = filter(None, (re.match(form, text) for form in FORMS))
    return any(month_number(match.groupdict().get("name", "may")) for match in matches)


def looks_like_clock(text: str) -> bool:
    """Whether it is a time of day with no date."""
    return bool(re.search(r"\d[:u]\d|\d ?[hH]", text) and re.fullmatch(_CLOCK + _ZONE, text, re.I))


def may_be_clock(text: str) -> bool:
    """Whether it is a time of day if it stands beside a date, as 930 is."""
    return looks_like_clock(text) or bool(_BARE_CLOCK.fullmatch(text))


def looks_like_instant(text: str) -> bool:
    return looks_like_time(text) or looks_like_clock(text) or bool(EPOCH.fullmatch(text))
