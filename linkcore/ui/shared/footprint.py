"""How much memory the arrays inside some results take."""

from types import FunctionType, ModuleType

import numpy as np
import pandas as pd
from plotly.basedatatypes import BaseFigure


def array_bytes(held: object, *, apart_from: object = None) -> int:
    """An array counts once, however many results or views share it.

    >>> shared, own = np.zeros(100), np.zeros(10)
    >>> array_bytes([shared, {"a": own, "b": own[:2]}], apart_from=shared)
    80
    """
    seen: set[int] = set()
    _unseen_bytes(apart_from, seen)
    return _unseen_bytes(held, seen)


def _unseen_bytes(root: object, seen: set[int]) -> int:
    total, waiting = 0, [root]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type | FunctionType | ModuleType | BaseFigure):
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            if isinstance(item.base, np.ndarray):
                waiting.append(item.base)
            else:
                total += item.nbytes
        elif isinstance(item, pd.DataFrame | pd.Series | pd.Index):
            total += int(np.sum(item.memory_usage()))
        elif isinstance(item, dict):
            waiting += [*item, *item.values()]
        elif isinstance(item, list | tuple):
            waiting += item
        else:
            waiting += getattr(item, "__dict__", {}).values()
    return total
