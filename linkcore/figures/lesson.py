"""The tour's pictures, as HTML that grows with the screen and takes the theme's text colour."""

from base64 import b64encode
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Ints
from linkcore.figures.theme import BLUE, GREEN, NEUTRAL, ORANGE, PINK
from linkcore.lesson.narrowing import Sighting
from linkcore.lesson.shapes import Routine, Shapes
from linkcore.lesson.six_people import ACCOUNTS, DAYS, PEOPLE, PLACES, UNSEEN, Puzzle

PLACE_COLOURS = (ORANGE, PINK, BLUE)
_ROUTINE_COLOURS = (BLUE, ORANGE, GREEN)
_MAP_KM = 11.5
_COMPASS = "east north-east north north-west west south-west south south-east"


def beside(*parts: str, widths: str = "1fr 1fr") -> str:
    cells = "".join(f"<div>{part}</div>" for part in parts)
    return f'<div class="lt-beside" style="--widths:{widths}">{cells}</div>'


def bars(title: str, rows: Iterable[tuple[str, float, str, str]]) -> str:
    """Each row is a label, a length from 0 to 1, the value in words and a colour."""
    lines = "".join(
        f'<span>{label}</span><div><i style="width:{length:.1%};background:{colour}"></i></div>'
        f"<b>{value}</b>"
        for label, length, value, colour in rows
    )
    return f'<p class="lt-title">{title}</p><div class="lt-bars">{lines}</div>'


def crowd(marked: Flags) -> str:
    """A dot for each resident."""
    dots = "".join('<i class="lt-on"></i>' if mark else "<i></i>" for mark in marked)
    kind = "lt-crowd lt-few" if marked.sum() <= 20 else "lt-crowd"
    label = f"{marked.sum()} of {len(marked)} people marked"
    return f'<div class="{kind}" role="img" aria-label="{label}">{dots}</div>'


def count_map(squares: pd.DataFrame, mark_lone: bool) -> str:
    """The counts of the town's middle, each in its square."""
    busiest, parts = squares["count"].max(), []
    for count, size_km, at_km in squares[["count", "size_km", "position_km"]].itertuples(False):
        if max(abs(at_km.real), abs(at_km.imag)) + size_km / 2 > _MAP_KM / 2:
            continue
        left, top, side = (
            100 * km / _MAP_KM
            for km in (at_km.real - size_km / 2, -at_km.imag - size_km / 2, size_km)
        )
        kind = ' class="lt-on"' * (mark_lone and count == 1)
        parts.append(
            f'<span{kind} style="left:{50 + left:.1f}%;top:{50 + top:.1f}%;width:{side:.1f}%;'
            f'--busy:{15 + 55 * (count / busiest) ** 0.5:.0f}%">{count}</span>'
        )
    return f'<div class="lt-counts" role="img" aria-label="A map of counts">{"".join(parts)}</div>'


def points_key(puzzle: Puzzle) -> str:
    chips = (f"{_chip(p)} <b>{puzzle.points[p]:.1f}</b>" for p in np.argsort(puzzle.points))
    key = f"Same place, same day scores: {' '.join(chips)}"
    return f'<p class="lt-key">{key}<span>A dot means not seen.</span></p>'


def two_files(puzzle: Puzzle, solved: bool) -> str:
    """The people beside the accounts. Once solved, each row is a pair with its sum."""
    people, accounts = [], []
    for person, account in enumerate(puzzle.all_at_once if solved else range(len(PEOPLE))):
        lit = puzzle.shared_days(person, account) if solved else None
        points = _sum(puzzle, person, account) if solved else ""
        owner = f"<small>={PEOPLE[person]}</small>" * solved
        people.append(_week(PEOPLE[person], puzzle.people[person], lit))
        accounts.append(
            _week(ACCOUNTS[account] + owner, puzzle.accounts[account], lit)
            + f'<td class="lt-sum">{points}</td>' * solved
        )
    tables = (
        _table("lt-weeks", ["", *DAYS], people, "A phone company's people"),
        _table("lt-weeks", ["", *DAYS, *["Points"] * solved], accounts, "An app's accounts"),
    )
    return f'<div class="lt-files">{"".join(tables)}</div>'


def two_candidates(puzzle: Puzzle, person: int, accounts: Sequence[int], solved: bool) -> str:
    rows = [_week(f"Person {PEOPLE[person]}", puzzle.people[person], None) + "<td></td>"]
    for account in accounts:
        lit = puzzle.shared_days(person, account)
        rows.append(
            _week(f"Account {ACCOUNTS[account]}", puzzle.accounts[account], lit)
            + f'<td class="lt-sum">{_sum(puzzle, person, account) if solved else "?"}</td>'
        )
    return _table("lt-weeks lt-large", ["", *DAYS, "Points"], rows)


def rarity(puzzle: Puzzle) -> str:
    """How busy each place is, beside what sharing it is worth."""
    charts = (
        bars(
            title,
            (
                (PLACES[p], values[p] / values.max(), f"{values[p]:g}", PLACE_COLOURS[p])
                for p in np.argsort(puzzle.points)
            ),
        )
        for title, values in (
            ("Records in the two files", puzzle.visits),
            ("Points for sharing a day", puzzle.points),
        )
    )
    return beside(*charts)


def score_grid(puzzle: Puzzle, choices: Ints | None) -> str:
    """Every pair's points, with each person's choice marked right or wrong."""
    rows = []
    for person, scores in enumerate(puzzle.scores):
        cells = [f"<td>{score:.1f}</td>" for score in scores]
        if choices is not None:
            account = choices[person]
            kind, mark = ("right", "✓") if account == puzzle.truth[person] else ("wrong", "✗")
            cells[account] = f'<td class="lt-{kind}">{scores[account]:.1f} {mark}</td>'
        rows.append(f"<th>{PEOPLE[person]}</th>{''.join(cells)}")
    return _table("lt-grid", ["", *ACCOUNTS], rows)


def sighting_list(sightings: Sequence[Sighting], shown: int) -> str:
    items = [f"<li><span>No sighting</span><b>{len(sightings[0].fits)}</b></li>"]
    items += [
        f"<li><span>Day {seen.day}<small>{_whereabouts(seen.position_km)}</small></span>"
        f"<b>{seen.candidates}</b></li>"
        for seen in sightings[:shown]
    ]
    title = '<p class="lt-title">Sightings, and people who fit</p>'
    return f'{title}<ol class="lt-sightings">{"".join(items)}</ol>'


def routines(shapes: Shapes, on_map: bool) -> str:
    """A few residents' moves, over the town or as bare shapes."""
    panels = []
    for routine, colour in zip(shapes.routines, _ROUTINE_COLOURS, strict=True):
        caption = f"Resident {routine.person + 1}"
        picture = b64encode(_drawing(routine, shapes, colour, on_map).encode()).decode()
        verdict = "shared" if routine.others_alike else "unique"
        alike = "" if on_map else f": <b>{verdict}</b>"
        panels.append(
            f'<figure class="lt-routine{" lt-map" * on_map}"><img alt="The moves of {caption}" '
            f'src="data:image/svg+xml;base64,{picture}"><figcaption>{caption}{alike}</figcaption>'
            "</figure>"
        )
    return beside(*panels, widths="1fr " * len(panels))


def _drawing(routine: Routine, shapes: Shapes, colour: str, on_map: bool) -> str:
    """An SVG picture from -100 to 100, whose y runs downwards."""
    places, parts = routine.positions_km, []
    points: np.ndarray = -84j * np.exp(2j * np.pi * np.arange(len(places)) / len(places))
    if on_map:
        low = complex(places.real.min(), places.imag.min())
        high = complex(places.real.max(), places.imag.max())
        scale = 168 / max((high - low).real, (high - low).imag)
        points, cells = (np.conj(z - (low + high) / 2) * scale for z in (places, shapes.town_km))
        side = 0.42 * scale
        parts += [
            f'<rect x="{z.real:.1f}" y="{z.imag:.1f}" width="{side:.1f}" height="{side:.1f}" '
            f'fill="{NEUTRAL}" opacity=".22"/>'
            for z in cells - side * (0.5 + 0.5j)
        ]
    radius = 5 if on_map else 9
    for start, end in zip(points[routine.source], points[routine.target], strict=True):
        along = (end - start) / abs(end - start) * radius
        head = end - along * np.array([1, 2.7 + 0.7j, 2.7 - 0.7j])
        parts.append(f'<path d="M{_path([start, end])}" stroke="{colour}" stroke-width="2.2"/>')
        parts.append(f'<path d="M{_path(head)}Z" fill="{colour}"/>')
    parts += [
        f'<circle cx="{z.real:.1f}" cy="{z.imag:.1f}" r="{radius}" fill="{colour}"/>'
        for z in points
    ]
    frame = 'xmlns="http://www.w3.org/2000/svg" viewBox="-100 -100 200 200"'
    return f"<svg {frame}>{''.join(parts)}</svg>"


def _path(points: Iterable[complex]) -> str:
    return " ".join(f"{z.real:.1f},{z.imag:.1f}" for z in points)


def _whereabouts(position_km: complex) -> str:
    if abs(position_km) < 0.75:
        return "in the centre"
    bearing = _COMPASS.split()[round(np.angle(position_km, deg=True) / 45)]
    return f"{abs(position_km):.0f} km {bearing} of the centre"


def _chip(place: int, lit: bool = True) -> str:
    kind = "lt-chip" if lit else "lt-chip lt-unshared"
    return f'<span class="{kind}" style="--tone:{PLACE_COLOURS[place]}">{PLACES[place]}</span>'


def _week(label: str, places: Ints, lit: Flags | None) -> str:
    cells = (
        "<td>·</td>" if place == UNSEEN else f"<td>{_chip(place, lit is None or lit[day])}</td>"
        for day, place in enumerate(places)
    )
    return f"<th>{label}</th>{''.join(cells)}"


def _sum(puzzle: Puzzle, person: int, account: int) -> str:
    terms = [f"{term:.1f}" for term in puzzle.terms(person, account)]
    working = f"<small>{' + '.join(terms)} =</small> " if len(terms) > 1 else ""
    return f"{working}<b>{puzzle.scores[person, account]:.1f}</b>"


def _table(kind: str, head: Sequence[str], rows: Sequence[str], title: str = "") -> str:
    caption = f"<caption>{title}</caption>" * bool(title)
    heads = "".join(f"<th>{text}</th>" for text in head)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return (
        f'<table class="{kind}">{caption}<thead><tr>{heads}</tr></thead><tbody>{body}</tbody>'
        "</table>"
    )
