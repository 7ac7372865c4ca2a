"""One seeded draw of a release, with the truth that its attackers are scored against."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.records.population import Population, population_of
from linkcore.records.study import Study
from linkcore.records.table import Records
from linkcore.release.channel import Channel
from linkcore.release.earlier import Earlier
from linkcore.release.guarantee import Guarantee
from linkcore.release.method import Method
from linkcore.release.provenance import Release
from linkcore.release.publication import Counts


@dataclass(frozen=True, eq=False)
class Scene:
    study: Study
    method: Method
    release: Release
    seed: int
    draw: int = 0
    earlier: tuple[Earlier, ...] = ()
    among: Flags | None = None
    """If given, the only people whom attackers know anything of."""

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
        """The person behind each pseudonym; -1 for one who is not known."""
        return np.append(self.population.person_of_id, -1)[self.release.provenance.owner]

    @cached_property
    def is_released(self) -> Flags:
        """Whether anything of each person is published."""
        return np.bincount(self.owner[self.owner >= 0], minlength=self.population.people) > 0

    @cached_property
    def knowable(self) -> Flags:
        """The original rows that are worth knowing: those of a kind that is published."""
        is_known = self.population.is_main_id
        if self.among is not None:
            is_known = is_known & self.among[self.population.person_of_id]
        return self.channel.admits(self.original) & is_known[self.original.person]

    @property
    def guarantee(self) -> Guarantee | None:
        """Of this release and of the earlier ones that have one, together."""
        publication = self.release.publication
        if not (isinstance(publication, Counts) and publication.guarantee):
            return None
        return sum((e.guarantee for e in self.earlier if e.guarantee), publication.guarantee)

    def random(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.draw, *purpose.encode()])

    def nobody(self) -> Floats:
        """Each person's exposure before any attack: 0, or NaN if they are not in the release."""
        return np.where(self.is_released, 0.0, np.nan)
