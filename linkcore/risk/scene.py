"""One seeded draw of a release, with the truth that its attackers are scored against."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.records.population import Population, population_of
from linkcore.records.study import Study
from linkcore.records.table import Records
from linkcore.release.channel import Channel
from linkcore.release.provenance import Release


@dataclass(frozen=True, eq=False)
class Scene:
    study: Study
    release: Release
    seed: int
    draw: int = 0

    @property
    def original(self) -> Records:
        return self.study.a

    @property
    def channel(self) -> Channel:
        return self.release.publication.channel

    @property
    def population(self) -> Population:
        return population_of(self.original)

    @cached_property
    def owner(self) -> Ints:
        """The person behind each pseudonym."""
        return self.population.person_of_id[self.release.provenance.owner]

    @cached_property
    def is_released(self) -> Flags:
        """Whether anything of each person is published."""
        return np.bincount(self.owner, minlength=self.population.people) > 0

    @cached_property
    def knowable(self) -> Flags:
        """The original rows that are worth knowing: those of a kind that is published."""
        return self.channel.admits(self.original) & self.population.is_main_id[self.original.person]

    def random(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.draw, *purpose.encode()])

    def nobody(self) -> Floats:
        """Each person's exposure before any attack: 0, or NaN if they are not in the release."""
        return np.where(self.is_released, 0.0, np.nan)
