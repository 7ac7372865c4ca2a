"""The binned visits of two files, as the paper's four attacks read them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.core.arrays import Floats, Ints
from linkcore.core.parallel import map_blocks
from linkcore.linkage.settings import LinkSettings
from linkcore.records.binning import Bins, bin_records, tally
from linkcore.records.table import Records
from linkcore.records.tie_breaks import tie_break_keys


@dataclass(frozen=True, eq=False)
class Visits:
    """Each field holds a pair: the first file's, then the second's."""

    bins: Bins
    in_bins: tuple[csr_array, ...]
    """Visits of each person (rows) to each bin (columns)."""
    tie_keys: tuple[Ints, ...]

    @classmethod
    def count(cls, first: Records, second: Records, settings: LinkSettings) -> "Visits":
        bins = bin_records(first, second, resolution=settings.resolution)
        counts = bins.counts
        if not settings.count_repeats:
            counts = tuple(with_values(side, np.ones_like(side.data)) for side in counts)
        tie_keys = map_blocks(
            lambda i: tie_break_keys(bins.files[i], settings.seed, i), (0, 1), "Binning"
        )
        return cls(bins, counts, tuple(tie_keys))

    @cached_property
    def in_places(self) -> tuple[csr_array, ...]:
        """Visits of each person (rows) to each place (columns)."""
        place, count = self.bins.place, self.bins.places.count
        return tuple(
            map_blocks(
                lambda side: tally(side.indptr, place[side.indices], count, side.data),
                self.in_bins,
                "Binning",
            )
        )

    @cached_property
    def place_totals(self) -> Ints:
        """Visits to each place, in both files together."""
        first, second = self.in_places
        return first.sum(axis=0) + second.sum(axis=0)

    def describe(self, a: int, b: int, keys: Ints, weights: Floats, by_bin: bool) -> pd.DataFrame:
        """The bins or places that two people share, as a table of evidence."""
        places, clock = self.bins.places, self.bins.clock
        place = self.bins.place[keys] if by_bin else keys
        table: dict[str, object] = {}
        if places.names is not None:
            table["place"] = places.names[place]
        if places.lat is not None and places.lon is not None:
            table |= {"lat": places.lat[place], "lon": places.lon[place]}
        if by_bin:
            start_us = clock.origin_us + self.bins.slot[keys] * clock.length_us
            table["time"] = pd.to_datetime(start_us, unit="us", utc=True)
        first, second = self.in_bins if by_bin else self.in_places
        table["visits_a"] = first[[a]].toarray()[0, keys]
        table["visits_b"] = second[[b]].toarray()[0, keys]
        table["weight"] = weights
        return pd.DataFrame(table).sort_values("weight", ascending=False, ignore_index=True)


def with_values(counts: csr_array, values: np.ndarray) -> csr_array:
    """The same entries, holding other values."""
    return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)
