"""How long each page takes the first time that it is opened."""

from linkcore.core import cost

_CPU_US_PER_RECORD = {
    "Verdict": (45, 42),
    "Overlap": (8, 4),
    "Linkage": (24, 24),
    "Mobility graphs": (6, 3),
    "What if": (45, 42),
    "Report": (45, 42),
}
"""Until a page is complete, with one file and with two. Rough rates, from benchmarks/scale."""
_WORTH_SAYING_S = 5


def announce(page: str, records: int, two_files: bool) -> str | None:
    """What to expect of a page that will take a while. Refuses one that cannot fit in memory."""
    if page not in _CPU_US_PER_RECORD:
        return None
    cost.check_analysis(records)
    seconds = cost.expected_seconds(records, _CPU_US_PER_RECORD[page][two_files])
    if seconds < _WORTH_SAYING_S:
        return None
    if seconds < 90:
        wait = f"{5 * round(seconds / 5)} seconds"
    else:
        wait = f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.0f} hours"
    return (
        f"With {records:,} records, this page takes roughly {wait} the first time. "
        "You can cancel, and your data stays loaded."
    )
