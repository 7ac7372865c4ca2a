"""Kept columns that cannot pass. What they give away depends on what they say, which no attack
here can read."""

import numpy as np
import pandas as pd

from linkcore.core.arrays import Ints
from linkcore.core.cache import kept_with_first
from linkcore.io.columns.names import has_key_name, role_of
from linkcore.records.table import Column
from linkcore.release.kinds.groups import people_in
from linkcore.release.protections.bands import numbers_in
from linkcore.risk.scene import Scene

_FEW_VALUES, _WORDS_OF_FREE_TEXT = 20, 4.5
_FEWEST_HOLDERS, _NEARLY_AN_ID = 5, 0.25
_MOST_CATEGORIES = 30
_AGES_AND_YEARS = (0, 120), (1850, 2100)
_CONTACT = r"\w@\w|(?:^|[^.,\d])\d(?:[ -]?\d){8}"


@kept_with_first
def telling_columns(scene: Scene) -> tuple[str, ...]:
    """A sentence for each."""
    rows, found = scene.release.provenance.source_row, []
    person = scene.population.person_of_id[scene.original.person[rows]]
    sources = {column.name: column for column in scene.original.kept}
    for column in scene.channel.categories(scene.original) if len(rows) else ():
        holders = people_in(column.codes[rows], person, len(column.labels))
        is_banded = column.name in (scene.method.protections.bands or ())
        if not is_banded and _is_free_text(column, holders):
            fault = "is free text, which can say anything. Leave it out."
        elif (holders[column.codes[rows]] < _FEWEST_HOLDERS).mean() > _NEARLY_AN_ID or (
            not is_banded and _has_personal_values(column, holders)
        ):
            fault = (
                f"is nearly an id: many of its values belong to fewer than {_FEWEST_HOLDERS} "
                "people. Leave it out, put it in bands, or pool its rare values."
            )
        elif scene.original.unit != "people" and _may_be_an_id(
            column if is_banded else sources[column.name]
        ):
            fault = (
                "may be an id, and the file does not show how many individuals share each value. "
                "If it is one, read it as the id. Otherwise leave it out, or group it into at "
                f"most {_MOST_CATEGORIES} values."
            )
        else:
            continue
        found.append(f"The kept column {column.name!r} {fault}")
    return tuple(found)


def _is_free_text(column: Column, holders: Ints) -> bool:
    words = np.array([len(label.split()) for label in column.labels[holders > 0]])
    is_own_sentence = (words >= _WORDS_OF_FREE_TEXT) & (holders[holders > 0] == 1)
    return bool(
        is_own_sentence.any() or (len(words) > _FEW_VALUES and words.mean() >= _WORDS_OF_FREE_TEXT)
    )


def _has_personal_values(column: Column, holders: Ints) -> bool:
    """A column that is mostly blank can still name the few for whom it is filled in."""
    own, shown = int((holders == 1).sum()), int((holders > 0).sum())
    is_mostly_own = own >= _FEWEST_HOLDERS and own > shown / 2
    return is_mostly_own or _has_contacts(
        column.labels[(holders > 0) & (holders < _FEWEST_HOLDERS)]
    )


def _may_be_an_id(column: Column) -> bool:
    """Where people are not what is counted, one traveller's id seems to have many holders."""
    numbers = numbers_in(column)
    known = numbers[~np.isnan(numbers)]
    is_age_or_year = len(known) > 0.9 * len(numbers) and any(
        ((known >= low) & (known <= high)).all() for low, high in _AGES_AND_YEARS
    )
    is_named = has_key_name(column.name) or role_of(column.name) == "user"
    is_varied = len(column.labels) > _MOST_CATEGORIES
    return (is_varied and (is_named or not is_age_or_year)) or _has_contacts(column.labels)


def _has_contacts(labels: np.ndarray) -> bool:
    """Email addresses, or numbers as long as a phone's or a card's."""
    return bool(pd.Series(labels, dtype=str).str.contains(_CONTACT).any())
