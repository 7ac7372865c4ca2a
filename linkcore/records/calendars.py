"""Ways to divide time."""

from dataclasses import dataclass

from linkcore.core.arrays import Ints


@dataclass(frozen=True)
class Windows:
    """Equal windows, counted from midnight UTC on 1 January 1970."""

    length_us: int

    def stamp(self, time_us: Ints) -> Ints:
        return time_us // self.length_us * self.length_us
