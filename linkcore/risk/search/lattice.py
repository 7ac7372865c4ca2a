"""Searches mixes of protections for traces, where each trial is dear and there are thousands.

A release that fails rules out every milder one of its lattice, and one that passes rules out every
dearer one. Each trial is chosen to rule out as many as it can.
"""

from itertools import product

import numpy as np

from linkcore.core.arrays import Flags, Floats
from linkcore.records.build import take_rows
from linkcore.records.study import Study
from linkcore.risk.search.candidates import Options, lattices_of_traces
from linkcore.risk.search.trials import Trial, Trials
from linkcore.risk.workbench import Workbench

_ROWS_TO_ESTIMATE = 20_000
_ROWS_TO_SCREEN, _TRIALS = 2_000_000, (14, 60)
"""Once a release has passed, the search stops after as many trials as the rows allow."""
_MOST_REFUTED = 6
_ROTATION = 4
"""The position of its ladder, which is the last that a lattice can have."""


def search_lattices(trials: Trials) -> Trial | None:
    options, is_milder, shows_more = _points(trials)
    loss, is_open = _estimates(trials, options)
    budget = np.clip(_ROWS_TO_SCREEN // len(trials.bench.study.a), *_TRIALS)
    passed: list[Trial] = []
    while len(trials.refuted) < _MOST_REFUTED:
        while (
            is_left := is_open & (loss < min((t.usefulness.loss for t in passed), default=2) - 0.01)
        ).any():
            if passed and len(trials.screened) >= budget:
                break
            point = _most_telling(is_left, is_milder, loss, bool(passed))
            if trials.usefulness(options[point]) is None:
                is_open &= ~shows_more[point]
            elif (trial := trials.screen(options[point])).passes:
                passed.append(trial)
                is_open &= ~is_milder[point]
            else:
                is_open &= ~is_milder[:, point]
        if not passed:
            return None
        passed.sort(key=lambda trial: trial.usefulness.loss)
        if pick := trials.confirm(passed.pop(0).method):
            return pick
        # What lies just beyond the refuted release was set aside as dearer, and is open again.
        refuted = [trials.method(o) == trials.refuted[-1].method for o in options].index(True)
        is_open |= is_milder[refuted] & np.array(
            [trials.method(o) not in trials.screened for o in options]
        )
        is_open &= ~is_milder[:, refuted]
    return None


def _points(trials: Trials) -> tuple[list[Options], Flags, Flags]:
    """Every release, and whether each (row) is at most as strong as each (column) in every way;
    then the same apart from their pseudonyms, which do not change what is shown."""
    options, rungs, lattice = [], [], []
    for number, ladders in enumerate(lattices_of_traces(trials.bench.study, trials.plan.need)):
        for steps in product(*(range(len(ladder)) for ladder in ladders)):
            options.append(
                {
                    k: v
                    for ladder, i in zip(ladders, steps, strict=True)
                    for k, v in ladder[i].items()
                }
            )
            rungs.append([*steps, 0, 0][: _ROTATION + 1])
            lattice.append(number)
    is_milder, shows_more = (np.equal.outer(lattice, lattice) for _ in range(2))
    for ladder, column in enumerate(np.array(rungs).T):
        is_milder &= np.less_equal.outer(column, column)
        if ladder != _ROTATION:
            shows_more &= np.less_equal.outer(column, column)
    return options, is_milder, shows_more


def _estimates(trials: Trials, options: list[Options]) -> tuple[Floats, Flags]:
    """Each release's loss and whether it can be worth releasing, from what its protections do one
    at a time to some of the people."""
    study = trials.bench.study
    some = take_rows(study.a, study.a.person % (len(study.a) // _ROWS_TO_ESTIMATE + 1) == 0)
    bench = Workbench(Study(some, zones=study.zones))
    kept, is_worth = {}, {}
    for name, value in {item for chosen in options for item in chosen.items()} - {
        ("min_people", 10),
        ("min_people", 50),
    }:
        found = bench.usefulness(trials.plan.with_method(trials.method({name: value})))
        kept[name, value], is_worth[name, value] = 1 - found.loss, found.is_worth_releasing
    loss = [1 - np.prod([kept.get(item, 0.9) for item in chosen.items()]) for chosen in options]
    return np.array(loss), np.array(
        [all(is_worth.get(item, True) for item in o.items()) for o in options]
    )


def _most_telling(is_left: Flags, is_milder: Flags, loss: Floats, has_passed: bool) -> int:
    """Until something passes, failing is the likely outcome, and the strongest rule out most."""
    left = np.flatnonzero(is_left)
    if_it_fails = is_milder[np.ix_(left, left)].sum(axis=0)
    if not has_passed:
        return int(left[if_it_fails.argmax()])
    if_it_passes = (loss[left] >= loss[left][:, None]).sum(axis=1)
    return int(left[np.minimum(if_it_fails, if_it_passes / 4).argmax()])
