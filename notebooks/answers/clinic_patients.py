"""The clinic's patients. Reading this file gives away every diagnosis."""

import numpy as np
import pandas as pd

from course_engine.arrays import Array
from course_utils.exercises.clinic_fits import Fit, Function
from course_utils.logistic import sigmoid

ROWS, SEED = 1500, 3
USUAL = ["total", "wait", "visits"]


def design(rows: Array, reference: Array) -> Array:
    return np.column_stack([np.ones(len(rows)), rows])


def loss(w: Array, X: Array, y: Array) -> float:
    p = sigmoid(X @ w)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def gradient(w: Array, X: Array, y: Array) -> Array:
    p = sigmoid(X @ w)
    return -X.T @ (y * (1 - p)) / len(y)


def search(f: Function, grad: Function, x: Array, direction: Array, c1: float, c2: float) -> float:
    alpha, slope = 0.01, grad(x) @ direction
    while f(x + alpha * direction) > f(x) + c1 * alpha * slope:
        alpha /= 2
    return alpha


def _shop() -> pd.DataFrame:
    rng = np.random.default_rng(SEED)
    total, wait = (2 + rng.gamma(3, 4, ROWS)).round(2), rng.gamma(6, 30, ROWS).round()
    visits = rng.poisson(4, ROWS)
    tipped = rng.random(ROWS) < sigmoid(-1.7 + 0.15 * total - 0.01 * wait + 0.25 * visits)
    columns = {"total": total, "wait": wait, "visits": visits, "tipped": tipped.astype(int)}
    columns["member"] = (rng.random(ROWS) < 0.2).astype(int)
    columns["reader"] = (rng.normal(7, 1.5, ROWS) + 4.5 * tipped).round(1)
    columns["with_tax"] = (2 * 1.08 * total).round() / 2
    return pd.DataFrame(columns)


def patient(name: str) -> Fit:
    """The fit with this name, as it arrived at the clinic.

    Parameters
    ----------
    name : str
        As the notebook gives it.

    Examples
    --------
    >>> patient("Ash")
    The fit Ash: call .run(), .notes() or .changed(...)
    """
    shop = _shop()

    def fit(method: str, *extra: str, **parts: float | Function) -> Fit:
        columns = [*USUAL, *extra]
        return Fit(name, shop[[*columns, "tipped"]], method, columns).changed(**parts)

    match name:
        case "Healthy descent":
            return fit("descent")
        case "Healthy BFGS":
            return fit("BFGS")
        case "Ash":
            return fit("descent", rate=16)
        case "Birch":
            return fit("BFGS", search=search)
        case "Cedar":
            shop.loc[shop["member"] == 1, "tipped"] = 1
            return fit("BFGS", "member")
        case "Elm":
            return fit("descent", design=design, rate=0.0001)
        case "Fir":
            return fit("descent", gradient=gradient)
        case "Hazel":
            return fit("BFGS", "reader")
        case "Larch":
            shop.loc[0, ["total", "tipped"]] = [290, 1]  # lunch for a whole office
            return fit("descent", loss=loss, rate=6)
        case "Oak":
            return fit("BFGS", "with_tax")
    raise ValueError(f"There is no patient {name!r}. Copy the name from the lab, capital and all.")
