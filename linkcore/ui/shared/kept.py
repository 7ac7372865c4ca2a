"""What each kept column adds to the risk."""

import pandas as pd

from linkcore.release.plan import Plan
from linkcore.risk.workbench import Workbench
from linkcore.ui.shared.tables import show_table


def added_by_columns(bench: Workbench, plan: Plan) -> None:
    if added := bench.added_by_columns(plan):
        rows = [
            (name, f"{without:,}", f"{with_it:,}", f"{with_it - without:+,}")
            for name, (without, with_it) in added.items()
        ]
        show_table(
            pd.DataFrame(
                rows, columns=["Kept column", "Singled out without it", "With it", "It adds"]
            )
        )
