"""Values as JSON. Reading one runs no code of the sender's, as reading a pickle would."""

from base64 import b64decode, b64encode
from collections import namedtuple
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from ...arrays import is_pandas

CONTAINERS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
WRITTEN: dict[str, Any] = {kind.__name__: kind for kind in (complex, Fraction, Decimal)}  # as text


def encode(value: Any, lend: Callable[[Any], list[Any]]) -> Any:
    """Data go as a copy, in a list that starts with their kind. `lend` describes anything else."""

    def parts(*values: Any) -> list[Any]:
        return [encode(each, lend) for each in values]

    if isinstance(value, np.generic):
        return ["scalar", *parts(np.asarray(value))]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if value is ...:
        return ["..."]
    if isinstance(value, bytes):
        return ["bytes", b64encode(value).decode()]
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufcmMSU":
        return ["array", *parts(np.asarray(value).tobytes(), value.dtype.str, value.shape)]
    if isinstance(value, np.ndarray):
        return ["objects", *parts(value.ravel().tolist(), value.shape)]
    if isinstance(value, dict):
        return ["dict", *parts(*value.items())]
    if isinstance(value, slice | range):
        return [type(value).__name__, *parts(value.start, value.stop, value.step)]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return ["record", *parts(type(value).__name__, value._fields, *value)]
    if is_pandas(value, "Index", "RangeIndex", "MultiIndex"):
        return ["Index", *parts(value.tolist(), list(value.names))]
    if is_pandas(value, "Series"):
        return ["Series", *parts(value.to_numpy(), value.index, str(value.dtype), value.name)]
    if is_pandas(value, "DataFrame"):
        return ["DataFrame", *parts(value.index, value.columns, *dict(value.items()).values())]
    for name, kind in (CONTAINERS | WRITTEN).items():
        if isinstance(value, kind):
            return [name, str(value)] if name in WRITTEN else [name, *parts(*value)]
    return lend(value)


def decode(data: Any, borrow: Callable[[str, str], Any]) -> Any:
    """Undo `encode`. `borrow` is given the two parts of what `lend` returned."""
    if not isinstance(data, list):
        return data
    kind, parts = data[0], [decode(part, borrow) for part in data[1:]]
    match kind:
        case "...":
            return ...
        case "bytes":
            return b64decode(*parts)
        case "scalar":
            return np.asarray(parts[0])[()]
        case "array":
            return np.frombuffer(parts[0], str(parts[1])).reshape(parts[2]).copy()
        case "objects":
            return np.fromiter(parts[0], object).reshape(parts[1])
        case "dict":
            return dict(parts)
        case "slice" | "range":
            return slice(*parts) if kind == "slice" else range(*parts)
        case "record":
            return namedtuple(parts[0], parts[1], rename=True)(*parts[2:])
        case "Index" | "Series" | "DataFrame":
            return _table(kind, parts)
    if kind in CONTAINERS:
        return CONTAINERS[kind](parts)
    return WRITTEN[kind](*parts) if kind in WRITTEN else borrow(kind, *parts)


def _table(kind: str, parts: list[Any]) -> Any:
    import pandas as pd  # here, because most answers need only NumPy

    if kind == "Index":
        return pd.Index(parts[0]).set_names(parts[1])
    if kind == "Series":
        return pd.Series(*parts)
    index, names, *columns = parts
    return pd.DataFrame(dict(enumerate(c.array for c in columns)), index).set_axis(names, axis=1)
