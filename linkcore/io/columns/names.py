"""What columns are usually called."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

_KEY = r"(id|ids|identifier|key|no|nr|num|number|nummer|code|ref|hash|uuid|guid|token|pseudonym|pk)"
_HIDDEN = r"(hashed|hash|anon|anonymous|anonymised|anonymized|pseudo|masked|encrypted|unique)?"
_PERSON = (
    r"(user|usr|person(en|a|ne)?|subscriber|customer|cust|participante?|individual|subject|member"
    r"|cliente?|respondent|patient|employee|passenger|rider|visitor|volunteer|student|panell?ist"
    r"|nutzer|benutzer|kunden?|teilnehmer|proband|mitarbeiter|utilisateur|usager|abonne|usuario"
    r"|utente|gebruiker|anvandare|bruker|uzytkownik|пользователь|用户|ユーサー)"
)
_VEHICLE = (
    r"(vehicle|taxi|cab|medallion|e?bike|bicycle|e?scooter|moped|truck|(licen[cs]e|number)?plate"
    r"|vin|mmsi|vessel|fahrzeug|kennzeichen|fahrrad|velo|bici|bicicleta|vehicule|vehiculo"
    r"|(car|bus|^rad)(?=id|n[our]))"
)
_DEVICE = (
    r"(device|imsi|imei|msisdn|maid|idfa|gaid|aaid|ifa|advertiser|advertising|caller|card|badge"
    r"|smartcard|account|driver|courier|mac|sim|tracker|agent|entity|ego|gerate?|anrufer|appelant"
    rf"|chiamante|llamante|kaart|tarjeta|dispositivo|appareil|{_VEHICLE})"
)
_SPOT = (
    r"(place|venue|poi|location|loc|tower|celltower|cell|antenn?[ae]|bts|enodeb|site|station|stop"
    r"|spot|dock|kiosk|terminal|estacion|stazione|haltestelle|(funk)?zelle|cellule|cella|celda"
    r"|emplacement)"
)
_STAMP = r"(timestamp|datetime|dateandtime|datetimestamp)"
_ZONE = r"(utc|gmt|z|iso|iso8601|unix|epoch|ms|us|ns|s|sec|seconds|millis|milliseconds)*"
_OF_A_FIX = "(?!home|.*(err|acc(?!ess|id)|std|sigma))"
"""Rules out the coordinates of a person's home, and measures of error."""
_DEGREES = r"(deg|degrees?|dd|decimal|wgs84|e7|e6)*"

NAMES = {
    "user": (
        rf"{_HIDDEN}({_PERSON}{_KEY}*|{_KEY}{_PERSON}|uid|userpseudoid|pseudonym|pseudoid|anonid)(hashed)?",
        r"username|screenname|login",
        rf"{_HIDDEN}({_DEVICE}{_KEY}*|{_KEY}{_DEVICE}|pid|adid|caid|phone(number|no|hash)"
        r"|(calling|served|sender|originating|a)(number|party|msisdn|imsi|id)|callingstationid)"
        r"(hashed)?",
        rf".*({_PERSON}|{_DEVICE}){_KEY}|individuallocalidentifier"
        r"|(client|device|sta|station|user)?mac(addr|address|hash)?",
        rf"{_HIDDEN}(id|identifier|identifiant|kennung|uuid|guid|hash|token)",
    ),
    "time": (
        rf"{_ZONE}({_STAMP}|time|ts|tst|zeitstempel|horodatage|fechahora|dateheure){_ZONE}",
        rf"(checkin|event|record|call|local|gps|fix|location|visit)({_STAMP}|time|ts|at){_ZONE}"
        rf"|(created|recorded|observed|captured|logged|occurred|seen|tracked)(at|on)?{_ZONE}"
        rf"|({_STAMP}|time)local|(epoch|unix){_ZONE}|t|dt|when|zeit|uhrzeit|zeitpunkt|heure|hora"
        r"|ora|tijd|tijdstip|timeofday|dataora|datahora|czas|время|时间|日時",
        rf"(start|started|begin|arrival)({_STAMP}|time|ts|at){_ZONE}",
        rf".*({_STAMP}|time){_ZONE}|{_STAMP}.*",
    ),
    "date": (rf"{_ZONE}(date|day|datum|fecha|data|jour){_ZONE}", rf".*date{_ZONE}"),
    "lat": (
        rf"(lat|latitude|lattitude|latitud|latitudine|(geo(gr)?)?breite|breitengrad|breedtegraad){_DEGREES}n?"
        r"|szerokosc|широта|纬度|緯度",
        rf"{_OF_A_FIX}((.*latitude|(.* )?lat){_DEGREES}|(lat |latitude).*)|(gps|geo)lat",
        r"(coord|geometry|location|pos|position|point)?y|ycoord(inate)?|northing",
    ),
    "lon": (
        rf"(lon|lng|long|longitude|longtitude|longitud|longitudine){_DEGREES}e?"
        r"|(geo(gr)?)?l(a|ae)nge(ngrad)?|lengtegraad|długosc|долгота|经度|経度",
        rf"{_OF_A_FIX}(.*longitude|(.* )?(lon|lng|long)){_DEGREES}|(gps|geo)(lon|lng)"
        rf"|{_OF_A_FIX}(long? |lng |longitude).*",
        r"(coord|geometry|location|pos|position|point)?x|xcoord(inate)?|easting",
    ),
    "place": (
        rf"{_SPOT}{_KEY}|{_KEY}{_SPOT}|cgi|ecgi|eci|ci|cid",
        rf"{_SPOT}|ort|standort|lieu|lugar",
        rf"(?!calling).*{_SPOT}{_KEY}|{_SPOT}name"
        rf"|(merchant|shop|store|zone|area|ap|hub|taz|door|camera)({_KEY}|name)?"
        rf"|(grid|room|gate|reader){_KEY}|room|pluscode"
        r"|(geohash|h3|hex|s2|quadkey)(index|cell|token|r|res|level|id|\d)*|(census)?tract|cicloestacion"
        r"|bssid|(ap|accesspoint|beacon|sensor|router)(mac|id|name)?",
        r"(?!.*time).*(area|zone|district|neighbou?rhood|address)",
    ),
}
"""For each role, patterns from the most to the least telling."""

_PATTERNS = {role: [re.compile(tier) for tier in tiers] for role, tiers in NAMES.items()}
OTHER_PARTY = re.compile(
    r"correspondent|callee|called|(?<![mr])other|contact(?!less)|recipient|receiver|partner|friend|peer|counterpart"
    r"|remote|target|follow|reply|terminating|^alter|^dest|^to(user|id|num|phone)|^b(num|party|msisdn)"
)
"""Names, squashed, of the person at the other end of a call, a message or a meeting."""
_OF_THE_RECORD = re.compile(
    r"(.* )?(trip|ride|rental|journey|booking|order|event|record|row|route|line|vendor|rate|payment"
    r"|zip|post(al)?) ?(code)? ?(id|number|no|code|uuid)?"
    r"|(.* )?(type|kind|mode|model|category|class|status|source|provider|purpose|activity|gender"
    r"|sex|age|year|month|day|weekday|hour|offset|zone|speed|accuracy|alt|altitude|ele|elevation"
    r"|heading|bearing|course|hdop|satellites|battery|rssi|duration|distance|count|amount|fare"
    r"|price|city|country|valid|direction|dir|wind|richtung|region|state)( .*)?"
)
_LONGEST_NAME = 60


def words(name: str) -> str:
    """`checkinTime (UTC)` as `checkin time utc`."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    name = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def squashed(name: str) -> str:
    return words(name).replace(" ", "")


def tiers(role: str, columns: Iterable[str]) -> list[list[str]]:
    """The columns whose names suit a role, grouped from the most to the least telling."""
    found: list[list[str]] = [[] for _ in _PATTERNS[role]]
    for column in columns:
        spaced = words(column[:_LONGEST_NAME])
        bare = words(re.sub(r"[(\[].*", "", column[:_LONGEST_NAME]))
        forms = {spaced, spaced.replace(" ", ""), bare.replace(" ", "")}
        for group, pattern in zip(found, _PATTERNS[role], strict=True):
            if any(pattern.fullmatch(form) for form in forms):
                group.append(column)
                break
    return found


@lru_cache
def role_of(name: str) -> str | None:
    return next((role for role in NAMES if any(tiers(role, [name]))), None)


def has_key_name(name: str) -> bool:
    return bool(re.search(rf"^id\b|(\b{_KEY}|id|nr|nummer|licen[cs]e)$", words(name)))


def names_vehicle(name: str) -> bool:
    return bool(re.search(rf"{_VEHICLE}{_KEY}*(hashed)?$", squashed(name)))


def describes_record(name: str) -> bool:
    """Whether the name is that of a measure, a category or a record's own number."""
    return bool(_OF_THE_RECORD.fullmatch(words(name)))


def roles_named(cells: Sequence[str]) -> int:
    """How many different roles the cells of a possible header name."""
    cells = [cell for cell in cells if not re.match(r"\W*\d", cell)]
    return sum(any(tiers(role, cells)) for role in NAMES) if len(cells) > 1 else 0


def distinct_names(header: Sequence[str], width: int) -> list[str]:
    """A name for each column: blank ones are numbered, and repeated ones told apart."""
    names: dict[str, None] = {}
    for i in range(width):
        name = " ".join(header[i].strip("\ufeff").split()) if i < len(header) else ""
        name = name or f"column {i + 1}"
        while name in names:
            name = f"{name} ({i + 1})"
        names[name] = None
    return list(names)
