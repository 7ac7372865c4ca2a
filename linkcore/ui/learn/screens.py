"""The tour's screens. Each takes the number of its answers that have been revealed."""

from collections.abc import Iterable
from html import escape

import numpy as np
import streamlit as st

from linkcore.figures import lesson as draw
from linkcore.figures.theme import GREEN, NEUTRAL, VERMILION
from linkcore.lesson.counting import EPSILON, MINIMUM, counted_towns
from linkcore.lesson.narrowing import SHARP, SIGHTINGS, VAGUE, narrowing
from linkcore.lesson.protecting import PREDICTIONS, TRIALS, try_protection
from linkcore.lesson.shapes import PLACES_DRAWN, shapes
from linkcore.lesson.six_people import ACCOUNTS, PEOPLE, six_people
from linkcore.lesson.town import DAYS, RESIDENTS
from linkcore.ui.learn.state import tour
from linkcore.ui.shared.live_slider import live_slider
from linkcore.ui.shared.text import headline


def who_is_who(revealed: int) -> None:
    puzzle, state = six_people(), tour()
    if not revealed:
        headline("Six people, six accounts, one week. Who is who?")
        _show(draw.two_files(puzzle, solved=False), draw.points_key(puzzle))
        with st.container(horizontal=True, key="lesson-guesses"):
            for person in PEOPLE:
                _ask_for_account(person)
        _show(_small("Type the six accounts in order, such as 1 2 3 4 5 6. Backspace undoes one."))
        return
    right = puzzle.right(puzzle.all_at_once)
    headline(f"Adding up points links {right} of {len(PEOPLE)}. Guessing would link 1.")
    remark = "Neither file holds a name. Being in the same place on the same day was enough."
    if state.guesses:
        guesses = np.array([ACCOUNTS.find(state.guesses.get(person, "?")) for person in PEOPLE])
        remark = f"The class got {puzzle.right(guesses)} of {len(state.guesses)} guesses right."
    _show(draw.two_files(puzzle, solved=True), draw.points_key(puzzle), _remark(remark))


def _ask_for_account(person: str) -> None:
    guesses, key = tour().guesses, f"lesson-guess-{person}"
    st.menu_button(
        f"{person} is {guesses.get(person, '…')}",
        list(ACCOUNTS),
        format_func="Account {}".format,
        on_click=lambda: guesses.update({person: st.session_state[key]}),
        width="stretch",
        key=key,
    )


def sightings(revealed: int) -> None:
    found = narrowing()
    fits = found.sightings[revealed - 1].fits if revealed else np.ones(RESIDENTS, bool)
    remark = (
        f"Each dot is a person in a file of {DAYS} days. You recall only the day, "
        f"and the place to within {VAGUE.cell_m / 1000:g} km."
    )
    if not revealed:
        headline(f"You know one of these {RESIDENTS} people. How many sightings find them?")
    elif fits.sum() > 1:
        count = "One sighting leaves" if revealed == 1 else f"{revealed} sightings leave"
        headline(f"{count} {fits.sum()} of {RESIDENTS} people.")
    else:
        headline(f"{revealed} sightings leave 1 person. You can now read their whole month.")
        remark = (
            f"Across the town, {SIGHTINGS} such sightings single out {found.alone_if_vague} of "
            f"{RESIDENTS} people. Known to the hour and to {SHARP.cell_m:g} m, they single out "
            f"{found.alone_if_sharp}."
        )
    listed = draw.sighting_list(found.sightings, revealed)
    _show(draw.beside(draw.crowd(fits), listed, widths="8fr 5fr"), _remark(remark))


def rare_place(revealed: int) -> None:
    puzzle = six_people()
    person = puzzle.rare_visitor
    best, second = int(puzzle.one_by_one[person]), puzzle.runner_up(person)
    table = draw.two_candidates(puzzle, person, (second, best), bool(revealed))
    if not revealed:
        headline(
            f"Account {ACCOUNTS[second]} shares more days with {PEOPLE[person]}. "
            f"Why does account {ACCOUNTS[best]} win?"
        )
        _show(table, _remark("Filled boxes are the days that an account shares with the person."))
        return
    high, low = puzzle.scores[person, [best, second]]
    headline(f"One day at the clinic ({high:.1f}) outweighs two at the station ({low:.1f}).")
    remark = "Strangers often meet at the station by chance. At the clinic they almost never do."
    _show(table, draw.rarity(puzzle), _remark(remark))


def matching(revealed: int) -> None:
    puzzle = six_people()
    loser, owner = puzzle.rivals
    first, second, wanted = PEOPLE[loser], PEOPLE[owner], ACCOUNTS[puzzle.truth[owner]]
    choices = (None, puzzle.one_by_one, puzzle.all_at_once)[revealed]
    if choices is None:
        headline("Give each person their highest score. What goes wrong?")
        remarks = ["Rows are people and columns are accounts.", "Each cell is a pair's points."]
    elif revealed == 1:
        headline(f"One by one, {puzzle.right(choices)} of {len(PEOPLE)} are right.")
        remarks = [
            f"{first} and {second} both claim account {wanted}.",
            "Only one can own it. Who should give way?",
        ]
    else:
        headline(f"Matching everyone at once, {puzzle.right(choices)} of {len(PEOPLE)} are right.")
        spare = puzzle.truth[loser]
        remarks = [
            f"{first} gives way: account {ACCOUNTS[spare]} is worth "
            f"{puzzle.scores[loser, spare]:.1f} to {first}, but only "
            f"{puzzle.scores[owner, spare]:.1f} to {second}.",
            f"No other pairing reaches this total of {puzzle.total(choices):.1f} points.",
        ]
    words = "".join(map(_remark, remarks))
    _show(draw.beside(draw.score_grid(puzzle, choices), words, widths="7fr 3fr"))


def shape(revealed: int) -> None:
    found = shapes()
    if not revealed:
        headline("Take away the map and the clock. Can people still be told apart?")
        remark = (
            f"Dots are a resident's {PLACES_DRAWN} most visited places, and arrows are moves "
            "between them. Grey squares are the town."
        )
        _show(draw.routines(found, on_map=True), _remark(remark))
        return
    unique = found.unique[PLACES_DRAWN]
    headline(f"With no map, {unique} of {RESIDENTS} people have a shape that nobody else has.")
    rows = (
        (f"{n} places", count / RESIDENTS, str(count), VERMILION if n == PLACES_DRAWN else NEUTRAL)
        for n, count in found.unique.items()
    )
    remark = (
        "Shapes drift, so finding one again is harder. One fortnight's graph picks out "
        f"{found.recognised} people in the next; guessing would pick out 1."
    )
    counts = draw.bars("People with a shape of their own", rows)
    _show(draw.routines(found, on_map=False), draw.beside(counts, _remark(remark)))


def protection(name: str, revealed: int) -> None:
    state, trial = tour(), TRIALS[name]
    if not revealed:
        headline(f"{trial.action.format(trial.strongest)}. How many are still singled out?")
        exposed = try_protection(next(iter(TRIALS)), 0).singled_out
        remark = (
            f"The attacker has {SIGHTINGS} sightings of a person, each to the hour and to "
            f"{SHARP.cell_m:g} m."
        )
        before = f"With no protection, that singles out {exposed} of {RESIDENTS} people."
        _show(_remark(remark), _remark(before))
        _ask_for_prediction(name)
        return
    lead = st.container()
    with st.container(key="lesson-slider"):
        most, key = trial.strongest, f"lesson-strength-{list(TRIALS).index(name)}"
        strength = round(
            live_slider(trial.slider, 0, most, most, trial.step, key=key, store=state.strengths)
        )
    outcome = try_protection(name, strength)
    with lead:
        headline(f"{name}: {outcome.singled_out} of {outcome.people} people are singled out.")
    remark = trial.moral
    if strength != most:
        remark = f"The slider is at {strength}. The question was about {most}, at the far right."
    if (bet := state.predictions.get(name)) and strength == most:
        verdict = "right" if bet == outcome.prediction else "wrong"
        remark = f"The class said “{bet.lower()}”, and was {verdict}. {remark}"
    shares = (
        ("Records kept", outcome.records_kept),
        ("Heat map intact", 1 - outcome.heat_map_error),
    )
    cost = draw.bars("What is left for analysts", ((k, v, f"{v:.0%}", GREEN) for k, v in shares))
    dots = draw.crowd(np.arange(outcome.people) < outcome.singled_out)
    caveat = "Each filled dot is a person singled out. This is one attacker; others may do better."
    _show(draw.beside(dots, cost + _remark(remark), widths="7fr 5fr"), _small(caveat))


def _ask_for_prediction(name: str) -> None:
    predictions, key = tour().predictions, f"lesson-prediction-{list(TRIALS).index(name)}"
    st.session_state[key] = predictions.get(name)
    st.container(key="lesson-choices").segmented_control(
        "The class predicts",
        PREDICTIONS,
        key=key,
        on_change=lambda: predictions.update({name: st.session_state[key]}),
        width="stretch",
    )


def totals(revealed: int) -> None:
    found = counted_towns()[max(revealed - 1, 0)]
    lead, remark = (
        (
            "Publish only counts of people, by square and day. Is anyone still exposed?",
            f"This is one of {DAYS} days. There are no pseudonyms and no traces.",
        ),
        (
            f"Plain counts leave {found.alone} of {RESIDENTS} people alone in a square.",
            "If you know who lives in a square that counts 1, you see which days they were away.",
        ),
        (
            f"With a minimum of {MINIMUM} people, {found.alone} are alone in a square.",
            "Small counts are merged or dropped, but the rest are exact. Someone who knows where "
            "everyone else was can subtract them, and find the last person.",
        ),
        (
            f"With noise, even someone who knows all the others detects {found.detected}.",
            f"This is differential privacy, at ε = {EPSILON}: the counts come out much the same "
            "with or without any one person, so a 1 may be nobody. A larger town would lose less.",
        ),
    )[revealed]
    headline(lead)
    intact = 1 - found.heat_map_error
    rows = (
        ("Alone in a square", found.alone / RESIDENTS, str(found.alone), VERMILION),
        ("Found by subtracting", found.detected / RESIDENTS, str(found.detected), VERMILION),
        ("Heat map intact", intact, f"{intact:.0%}", GREEN),
    )
    score = draw.bars(f"Over all {DAYS} days", rows) * bool(revealed)
    score += _small("To subtract, you must know where everyone else was.") * bool(revealed)
    _show(draw.beside(draw.count_map(found.squares, revealed == 1), score + _remark(remark)))


def ending(morals: Iterable[str]) -> None:
    headline("A pseudonym does not hide a trace.")
    items = "".join(f"<li>{escape(moral)}</li>" for moral in morals)
    advice = "So attack a release before sharing it. The Verdict page does that for any file."
    _show(f'<ol class="lt-morals">{items}</ol>', _remark(advice))


def _small(text: str) -> str:
    return f'<p class="lt-small">{escape(text)}</p>'


def _remark(text: str) -> str:
    return f'<p class="lt-remark">{escape(text)}</p>'


def _show(*parts: str) -> None:
    st.html(f'<div class="lt-picture">{"".join(parts)}</div>')
