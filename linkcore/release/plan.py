"""The plan: how a file is read, tested and protected, as versioned TOML. It holds no secret.

Stored plans must open in every later version. Keys may be added to a format, and none may be
renamed, removed or given another meaning.
"""

import difflib
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import tomli_w

from linkcore.core.errors import InputError, SettingsError
from linkcore.core.units import quoted
from linkcore.io.options import ID_KINDS, ReadOptions
from linkcore.io.outputs import FilePath
from linkcore.io.source import to_path
from linkcore.records.table import Records
from linkcore.release.context import Context, Need
from linkcore.release.method import COUNTS, Method
from linkcore.release.protections import PROTECTIONS, Protections
from linkcore.release.settings import RiskSettings

FORMAT = 2
_LARGEST_BYTES = 1_000_000
_TOP_KEYS = (
    "format", "release", "count", "threshold", "columns", "second_columns", "attackers",
    "protections", "need", "context",
)  # fmt: skip
_COLUMN_KEYS = {role: f"{role}_col" for role in ("user", "time", "date", "lat", "lon", "place")} | {
    key: key for key in ("timezone", "day_first", "epoch_unit", "swap_lat_lon", "sheet", "encoding")
}
_COLUMN_KEYS |= {f"end_{key}": f"end_{key}_col" for key in ("time", "date", "lat", "lon", "place")}
_COLUMN_KEYS |= {key: key for key in ("no_id", "id_is", "keep", "header_row")}
_SWITCHES = ("day_first", "swap_lat_lon", "no_id")
_ATTACKER_KEYS = {"run": "attackers"} | {
    f.name: f.name for f in fields(RiskSettings) if f.name not in ("attackers", "threshold")
}
_PROTECTION_KEYS = {name: name for name in PROTECTIONS}
"""Each of these maps a section's keys to the fields that they fill."""


@dataclass(frozen=True)
class Plan:
    risk: RiskSettings = field(default_factory=RiskSettings)
    protections: Protections = field(default_factory=Protections)
    columns: ReadOptions = field(default_factory=ReadOptions)
    """How the file to be shared is read. A table of towers is data, and is not stored."""
    second_columns: ReadOptions = field(default_factory=ReadOptions)
    """How the attacker's file is read, if there is one."""
    release: str = "traces"
    count: str = "people"
    need: Need = field(default_factory=Need)
    context: Context = field(default_factory=Context)

    def __post_init__(self) -> None:
        Method(self.protections, self.release, self.count)  # raises if they do not go together

    @property
    def method(self) -> Method:
        count = self.count if self.release in COUNTS else "people"
        return Method(self.protections, self.release, count, self.columns.keep)

    def with_method(self, method: Method) -> "Plan":
        columns = replace(self.columns, keep=method.keep)
        return replace(
            self,
            protections=method.protections,
            release=method.kind,
            count=method.count,
            columns=columns,
        )

    def as_it_is(self, records: Records) -> "Plan":
        """For the file itself, with no protection."""
        kind = "traces" if records.has_ids or records.trip_end is None else "trips"
        return self.with_method(Method(kind=kind, keep=self.columns.keep))

    def with_risk(self, **settings: Any) -> "Plan":
        """With those fields of `RiskSettings` replaced that are not None."""
        given = {name: value for name, value in settings.items() if value is not None}
        return replace(self, risk=replace(self.risk, **given))

    def with_protections(self, protections: Protections) -> "Plan":
        return replace(self, protections=protections)


def as_read(records: Records) -> ReadOptions:
    """The options that the records were read with, and the reader's own choices, for a plan.

    A plan has one name for each column, so it gets none where a folder's files differ in theirs.
    """
    if records.report is None:
        return ReadOptions(
            timezone=records.timezone, keep=tuple(column.name for column in records.kept)
        )
    found: dict[str, Any] = {
        f"{role}_col": column
        for role, column in records.report.used.items()
        if column in records.report.columns
        and (not role.endswith("place") or records.by_place)
        and "columns" not in records.report.guessed
    }
    chosen = ReadOptions(**records.report.options | found)
    return replace(chosen, day_first=records.report.day_first, towers=None)


def check_read_as(wanted: ReadOptions, records: Records) -> None:
    """A plan must not describe a reading of the file other than the one that is assessed."""
    used, report = as_read(records), records.report
    found = {key: getattr(used, name) for key, name in _COLUMN_KEYS.items()}
    found |= {"no_id": not records.has_ids, "keep": tuple(column.name for column in records.kept)}
    found |= {"timezone": records.timezone or "UTC", "epoch_unit": report and report.epoch_unit}
    if records.by_place and not wanted.place_col:
        found |= {"lat": None, "lon": None}
    for key, name in _COLUMN_KEYS.items():
        value = getattr(wanted, name)
        if key == "id_is":
            found[key] = next(
                (kind for kind, unit in ID_KINDS.items() if unit == records.unit), None
            )
        is_moot = found[key] is None and key in ("day_first", "epoch_unit", "encoding")
        is_unknown = report is None and key in ("user", "time", "date", "lat", "lon")
        if (
            value != getattr(ReadOptions(), name)
            and value != found[key]
            and not (is_moot or is_unknown)
        ):
            given = list(value) if key == "keep" else quoted(value)
            raise SettingsError(
                f"The plan has {key} = {given}, but {records.name} was not read that way. "
                "Read it with the plan: linkcore.read(path, plan=plan)."
            )


def plan_text(plan: Plan) -> str:
    """The plan as TOML. Defaults are written out, so that no later change to them alters it."""
    attackers = {key: getattr(plan.risk, name) for key, name in _ATTACKER_KEYS.items()}
    if not attackers["seed"]:
        del attackers["seed"]
    document = {
        "format": FORMAT,
        "release": plan.release,
        "count": plan.count,
        "threshold": plan.risk.threshold,
        "columns": _column_section(plan.columns),
        "second_columns": _column_section(plan.second_columns),
        "attackers": attackers,
        "protections": plan.protections.chosen,
    }
    document |= {"need": _given(plan.need), "context": _given(plan.context)}
    if plan.release not in COUNTS and plan.count == "people":
        del document["count"]
    document = {k: v for k, v in document.items() if v != {} or k in ("columns", "protections")}
    return "# A Linkcore plan: linkcore assess FILE --plan plan.toml\n" + tomli_w.dumps(document)


def method_text(method: Method) -> str:
    """The part of a plan that a recipient may see."""
    columns = {"keep": list(method.keep)} if method.keep else {}
    document = {"format": FORMAT, "release": method.kind, "count": method.count}
    return tomli_w.dumps(document | {"columns": columns, "protections": method.protections.chosen})


def _given(section: Need | Context) -> dict[str, Any]:
    return {key: value for key, value in vars(section).items() if value}


def plan_of(plan: "Plan | FilePath | None") -> Plan:
    return plan if isinstance(plan, Plan) else Plan() if plan is None else read_plan(plan)


def read_plan(path: FilePath) -> Plan:
    try:
        with to_path(path).open("rb") as file:
            return parse_plan(file.read(_LARGEST_BYTES + 1), Path(path).name)
    except OSError as error:
        raise InputError(f"The plan {path} cannot be opened: {error.strerror}.") from None


def parse_plan(data: bytes | str, name: str = "The plan") -> Plan:
    """Raises on anything that it does not understand: a misspelt protection protects no one."""
    if len(data) > _LARGEST_BYTES:
        raise InputError(f"{name} is far too large to be a plan. Is it the data file?")
    try:
        text = data if isinstance(data, str) else data.decode("utf-8-sig")
        return _plan_from(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{name} is not in UTF-8, as TOML must be. Save it as UTF-8.") from None
    except ValueError:
        raise InputError(f"{name} holds a number that is far too long.") from None
    except SettingsError as error:
        raise SettingsError(f"{name}: {error}") from None


def _plan_from(document: dict[str, Any]) -> Plan:
    version = document.get("format")
    if type(version) is not int or version < 1:
        raise SettingsError(f"A plan must start with the line format = {FORMAT}.")
    if version > FORMAT:
        raise SettingsError(
            f"This plan has format {quoted(version)}, and this version of Linkcore reads up to "
            f"format {FORMAT}. Upgrade Linkcore."
        )
    _refuse_unknown(document, _TOP_KEYS, "at the top")
    threshold = {key: document[key] for key in document.keys() & {"threshold"}}
    risk = RiskSettings(**threshold, **_section(document, "attackers", _ATTACKER_KEYS))
    if version == 1:  # it could not name the partner, and so did not choose to leave it out
        risk = replace(risk, attackers=(*risk.attackers, "partner"))
    return Plan(
        risk,
        Protections(**_section(document, "protections", _PROTECTION_KEYS)),
        _read_options(document, "columns"),
        _read_options(document, "second_columns"),
        document.get("release", "traces"),
        document.get("count", "people"),
        Need(**_section(document, "need", _keys_of(Need))),
        Context(**_section(document, "context", _keys_of(Context))),
    )


def _keys_of(section: Any) -> dict[str, str]:
    return {f.name: f.name for f in fields(section)}


def _section(document: dict[str, Any], title: str, keys: dict[str, str]) -> dict[str, Any]:
    section = document.get(title, {})
    if not isinstance(section, dict):
        raise SettingsError(f"{title} must be a section that starts with the line [{title}].")
    _refuse_unknown(section, keys, f"under [{title}]")
    return {keys[key]: value for key, value in section.items()}


def _refuse_unknown(section: dict[str, Any], known: Collection[str], where: str) -> None:
    homes = {
        "under [protections]": _PROTECTION_KEYS,
        "under [attackers]": _ATTACKER_KEYS,
        "under [columns]": _COLUMN_KEYS,
        "under [context]": _keys_of(Context),
        "at the top, above every section": _TOP_KEYS,
    }
    for key in (key for key in section if key not in known):
        hints = [f"It belongs {home}." for home, keys in homes.items() if key in keys]
        hints += [f"Did you mean {near}?" for near in difflib.get_close_matches(key, known, 1)]
        hints.append(f"The keys there are {', '.join(known)}.")
        raise SettingsError(f"The key {key!r} is not known {where}. {hints[0]}")


def _read_options(document: dict[str, Any], title: str) -> ReadOptions:
    options = _section(document, title, _COLUMN_KEYS)
    for key, value in document.get(title, {}).items():
        if key == "keep":
            if not (isinstance(value, list) and all(isinstance(name, str) for name in value)):
                raise SettingsError(f'keep under [{title}] must be a list, such as ["mode"].')
        elif key != "header_row" and not isinstance(value, bool if key in _SWITCHES else str):
            kind = "true or false" if key in _SWITCHES else "text in quotation marks"
            raise SettingsError(f"{key} under [{title}] must be {kind}, not {quoted(value)}.")
    return ReadOptions(**options)


def _column_section(options: ReadOptions) -> dict[str, Any]:
    values = {key: getattr(options, name) for key, name in _COLUMN_KEYS.items()}
    values |= {key: values[key] or None for key in ("swap_lat_lon", "no_id", "keep")}
    return {key: value for key, value in values.items() if value is not None}
