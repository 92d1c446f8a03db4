"""Time a whole `Report` against one fit to the same table, and trace the memory that it adds."""

import tracemalloc
from functools import partial
from timeit import repeat

import numpy as np
import pandas as pd

from course_utils import LogisticRegression, Report, sigmoid


def tables() -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    long = pd.DataFrame(rng.normal(size=(1_000_000, 20))).add_prefix("x")
    towns = pd.DataFrame({"x0": long["x0"][:100_000]})
    towns["town"] = [f"town {number}" for number in rng.integers(500, size=len(towns))]
    return {"1,000,000 rows × 20": long, "100,000 rows, 500 levels": towns}


def main() -> None:
    print("| table | one fit | report | ratio | added memory ÷ the table's |")
    print("| --- | --- | --- | --- | --- |")
    for name, X in tables().items():
        table = X.assign(y=np.random.default_rng(1).random(len(X)) < sigmoid(X["x0"].to_numpy()))
        report = partial(Report, table, "y", list(X))
        fit = min(repeat(partial(LogisticRegression().fit, X, table["y"]), number=1, repeat=3))
        whole = min(repeat(report, number=1, repeat=2))
        tracemalloc.start()
        report()
        memory = tracemalloc.get_traced_memory()[1] / table.memory_usage(deep=True).sum()
        tracemalloc.stop()
        print(f"| {name} | {fit:.2f} s | {whole:.1f} s | {whole / fit:.1f} | {memory:.1f} |")


if __name__ == "__main__":
    main()
