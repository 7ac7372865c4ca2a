"""The publication: all that the recipient gets, and so all that an attacker sees."""

from dataclasses import dataclass

import pandas as pd

from linkcore.records.table import Records
from linkcore.release.channel import Channel


@dataclass(frozen=True, eq=False)
class Traces:
    """Rows of a pseudonym, a time and a place. There may be none."""

    records: Records
    channel: Channel

    def __len__(self) -> int:
        return len(self.records)

    def to_frame(self) -> pd.DataFrame:
        """The exported table."""
        return self.records.to_frame()


Publication = Traces
