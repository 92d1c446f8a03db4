"""A fit whose every part can be swapped, and the trace that it leaves when it runs."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from course_engine.arrays import Array
from course_engine.checking.source import plain_source
from course_utils import logistic
from course_utils.optimize import wolfe_line_search
from course_utils.optimize.bfgs import bfgs_update

Function = Callable[..., Any]

TRAINING_ROWS, MOST_STEPS, TOLERANCE = 300, 120, 1e-6
PARTS = ["columns", "design", "loss", "gradient", "l2", "rate", "search"]
MEANINGS = {
    "total": "the price of the order, in dollars",
    "wait": "seconds spent in the queue",
    "visits": "earlier visits this month",
    "member": "1 if the customer showed a club card when ordering",
    "reader": "seconds spent at the card reader",
    "with_tax": "the price with sales tax, to the nearest half dollar",
}


def standardised(rows: Array, reference: Array) -> Array:
    scaled = (rows - reference.mean(axis=0)) / reference.std(axis=0)
    return np.column_stack([np.ones(len(rows)), scaled])


def wolfe(f: Function, grad: Function, x: Array, direction: Array, c1: float, c2: float) -> float:
    return wolfe_line_search(f, grad, x, direction, c1=c1, c2=c2).alpha


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """What a run looked like. Each array has an entry, or a row, for the start and every step."""

    name: str
    method: str
    weights: Array
    loss: Array  # with any penalty
    held_out_loss: Array
    gradient_norm: Array

    @property
    def steps(self) -> int:
        return len(self.weights) - 1

    @property
    def converged(self) -> bool:
        return bool(self.gradient_norm[-1] <= TOLERANCE)

    def __repr__(self) -> str:
        ending = "converged" if self.converged else "had not converged"
        losses = f"Loss {self.loss[-1]:.3f}, held out {self.held_out_loss[-1]:.3f}."
        steps = "1 step" if self.steps == 1 else f"{self.steps} steps"
        return f"{self.name}: {self.method} {ending} after {steps}. {losses}"


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Everything that decides a run. The table's first rows train it, and the rest are held out."""

    name: str
    table: pd.DataFrame
    method: str  # "descent" uses `rate`, and "BFGS" uses `search`
    columns: list[str]
    design: Function = standardised
    loss: Function = logistic.log_loss
    gradient: Function = logistic.gradient
    l2: float = 0.0
    rate: float = 3.0
    search: Function = wolfe

    def changed(self, **parts: Any) -> "Fit":
        """A copy with some parts replaced, as in fit.changed(rate=0.5)."""
        unused = "search" if self.method == "descent" else "rate"
        allowed = [part for part in PARTS if part != unused]
        for part, value in parts.items():
            if part not in allowed:
                raise ValueError(f"You cannot change {self.name}'s {part}. Choose from {allowed}.")
            if part == "columns":
                if isinstance(value, str) or not set() < set(value) <= set(self.columns):
                    raise ValueError(f"columns must be a list of names from {self.columns}.")
                parts[part] = list(value)
            elif part in ("l2", "rate"):
                if not (isinstance(value, int | float | np.number) and 0 <= value < np.inf):
                    raise ValueError(f"{part} must be a number, zero or more; got {value!r}.")
            elif part == "search" and value is wolfe_line_search:
                parts[part] = wolfe  # the same search, returning only the step length
            elif not callable(value):
                raise ValueError(f"{part} must be a function: give its name, without brackets.")
        return replace(self, **parts)

    def data(self, held_out: bool = False) -> tuple[Array, Array]:
        """The design matrix and the labels of the training rows, or of the held-out ones."""
        rows, y = self.table[self.columns].to_numpy(float), self.table["tipped"].to_numpy(float)
        part = slice(TRAINING_ROWS, None) if held_out else slice(TRAINING_ROWS)
        X = np.asarray(self.design(rows[part].copy(), rows[:TRAINING_ROWS].copy()), dtype=float)
        if X.ndim != 2 or len(X) != len(y[part]) or not np.isfinite(X).all():
            raise ValueError("design must return a matrix of finite numbers, a row for each row.")
        return X, y[part]

    def run(self) -> Trace:
        """Minimise from zero weights, and record every step."""
        (X, y), held_out = self.data(), self.data(held_out=True)
        penalty = np.append(0, np.full(X.shape[1] - 1, self.l2))

        def f(w: Array) -> float:
            return self.loss(w, X, y) + penalty @ w**2 / 2

        def grad(w: Array) -> Array:
            return self.gradient(w, X, y) + penalty * w

        with np.errstate(all="ignore"):  # a nan belongs in the trace
            path, gradients = self._minimise(f, grad, np.zeros(X.shape[1]))
            losses = np.array([[f(w), self.loss(w, *held_out)] for w in path]).T
            norms = np.linalg.norm(gradients, axis=1)
        return Trace(self.name, self.method, np.array(path), losses[0], losses[1], norms)

    def _minimise(self, f: Function, grad: Function, w: Array) -> tuple[list[Array], list[Array]]:
        path, gradients, M = [w], [grad(w)], np.eye(len(w))
        while len(path) <= MOST_STEPS and np.linalg.norm(g := gradients[-1]) > TOLERANCE:
            direction = -M @ g
            descent = self.method == "descent"
            s = (
                self.rate if descent else self.search(f, grad, w, direction, 1e-4, 0.9)
            ) * direction
            if not (s.any() and np.isfinite(s).all()):
                break
            w = w + s
            path.append(w)
            gradients.append(grad(w))
            if not descent and (q := gradients[-1] - g) @ s > 0:
                M = bfgs_update(M, s, q)
        return path, gradients

    def notes(self) -> None:
        """Print the settings, the columns, and the code of any part that is home-made."""
        rate = f", rate = {self.rate:g}" if self.method == "descent" else ""
        print(f"{self.name}: {self.method}{rate}, l2 = {self.l2:g}")
        for j, column in enumerate(self.columns, start=1):
            print(f"  w{j}  {column:9}{MEANINGS[column]}")
        for part in ["design", "loss", "gradient", "search"]:
            if (function := getattr(self, part)) is not getattr(Fit, part):
                print(f"Its {part} is home-made:\n{textwrap.indent(plain_source(function), '  ')}")

    def __repr__(self) -> str:
        return f"The fit {self.name}: call .run(), .notes() or .changed(...)"
