"""Report: the one public face of reading, checking, fitting, judging and saving."""

import math
import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from course_engine.files import as_path
from course_engine.tables import page
from course_engine.tables.page import Section
from course_engine.tables.profile import profile
from course_engine.tables.saving import write_new
from course_engine.tables.source import Prepare, Source, where_options_go

from . import cautions, predictions, sections
from .cases import Cases
from .effects import effects
from .fits import Fits, quality

FOOTER = (
    "Made with <i>Logistic Regression from Scratch</i>. The lessons named above are that course's."
)


class Report:
    """Predict one column of a table from others, and say how far to trust the result.

    Parameters
    ----------
    data : str, path or DataFrame
        The table, or a CSV, TSV or xlsx file that holds it.
    target : str
        The column to predict.
    columns : list of str
        The columns to predict it from.
    positive : optional
        The label that counts as 1. By default, the later of two in sorted order.
    l2 : float, default 0
        The penalty, on measurements divided by their standard deviations.
    threshold : float, default 0.5
        The probability from which a row is predicted positive.
    read_options : dict, optional
        Options of `read_table`.
    steps : dict, optional
        For any column, the difference that its odds ratio is for. By default, a round number.
    prepare : function, optional
        Takes the table, and returns it with rows dropped or columns recoded, but the same index.

    Attributes
    ----------
    effects, quality, predictions, table : DataFrame
        The numbers. The methods give things to read.

    Examples
    --------
    >>> from course_utils import Report, load_penguins
    >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
    >>> report.effects[["comparison", "odds_ratio"]].round(1).values.tolist()
    [['per 1,000', 3.5]]
    """

    def __init__(
        self,
        data: str | os.PathLike[str] | pd.DataFrame,
        target: str,
        columns: Sequence[str],
        *,
        positive: Any = None,
        l2: float = 0.0,
        threshold: float = 0.5,
        read_options: dict[str, Any] | None = None,
        steps: dict[str, float] | None = None,
        prepare: Prepare | None = None,
    ) -> None:
        steps = steps or {}
        problems = [ValueError(each) for each in _check_settings(l2, threshold, steps, columns)]
        try:
            source = Source(data, read_options or {}, prepare)
        except ValueError as error:
            lines = [*problems, error, *where_options_go([error])]
            raise ValueError("\n".join(map(str, lines))) from error.__cause__
        self._cases = cases = Cases(source, target, columns, positive, problems)
        self._fits = fits = Fits(cases, l2)
        self.l2, self.threshold, self.table = l2, threshold, source.table
        self.effects = effects(cases, fits, steps)
        self.quality = quality(cases, fits, threshold)
        self.predictions = predictions.predictions(cases, fits, threshold)
        self._cautions = [
            *cautions.about_the_rows(cases),
            *cautions.about_the_columns(cases),
            *cautions.about_the_fit(cases, fits, l2, self.quality.loc["AUC", "held out"]),
        ]

    @classmethod
    def attempt(cls, *arguments: Any, **options: Any) -> "Report | NoReport":
        """A report, or else a `NoReport`, which replaces any earlier one and repeats the error.

        Parameters
        ----------
        *arguments, **options
            Those of `Report`.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> Report.attempt(load_penguins(), "sex", ["Island"])
        No report. There is no column 'Island'. Did you mean 'island'?
        """
        try:
            return cls(*arguments, **options)
        except Exception as error:  # `prepare` is the learner's code, and may raise anything
            print(failed := NoReport(error), file=sys.stderr)
            return failed

    def profile(self) -> Section:
        """What each column of the table holds, whether it was chosen or not.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.profile().lines
        ['your table: 344 rows and 8 columns.']
        """
        return profile(self._cases.source)

    def rows(self) -> Section:
        """Which label is positive, and which rows were dropped.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.rows().items
        ["11 with no 'sex'", "2 with no 'body_mass_g'"]
        """
        return sections.rows(self._cases)

    def cautions(self) -> Section:
        """Reasons to doubt the results. Its `items` are the sentences.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> Report(load_penguins(), "sex", ["bill_depth_mm"], l2=0.1).cautions().items[0][:38]
        'The odds ratios are shrunk by l2 = 0.1'
        """
        return sections.cautions(self._cautions)

    def odds_ratios(self) -> Section:
        """Each term's odds ratio, interval and average change in probability.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.odds_ratios().table["95% interval"].tolist()
        ['2.46 to 4.85']
        """
        return sections.odds_ratios(self._cases, self._fits, self.effects, self.l2 > 0)

    def scores(self) -> Section:
        """Held-out scores, beside in-sample ones and those of a model with no features.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.scores().table["score"].tolist()
        ['log-loss', 'Brier score', 'AUC', 'accuracy at 0.5']
        """
        return sections.scores(self._cases, self._fits, self.quality, self.threshold)

    def explore_columns(self) -> None:
        """A menu of the chosen columns, each drawn alone against the label. It needs Jupyter.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.explore_columns()  # doctest: +SKIP
        """
        plots, figures = _drawing()
        names = self._cases.numeric()[::-1] + list(self._cases.levels)
        plots.slider(lambda column: figures.column(self._cases, column), column=names)

    def plot_odds_ratios(self) -> None:
        """The largest odds ratios, for steps that can be compared.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.plot_odds_ratios()
        """
        plots, figures = _drawing()
        figures.odds_ratios(self.effects, self._fits.summary, self.l2 > 0)
        plots.show()

    def plot_held_out(self) -> None:
        """The ROC curve and the calibration of the held-out probabilities.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.plot_held_out()
        """
        plots, figures = _drawing()
        figures.held_out(self._cases.y, self._fits.shuffles[0])
        plots.show()

    def explore_threshold(self) -> None:
        """A slider for the threshold, with the mistakes that each setting makes. It needs Jupyter.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.explore_threshold()  # doctest: +SKIP
        """
        plots, figures = _drawing()
        y, p = self._cases.y, self._fits.shuffles[0]
        control = (0.0, 1.0, 0.005, float(self.threshold))
        plots.slider(lambda threshold: figures.mistakes(y, p, threshold), threshold=control)

    def save(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Save the predictions beside the table's own cells, and return the path.

        Parameters
        ----------
        path : str or path, optional
            A CSV, TSV or xlsx file; by default NAME-predictions.csv. Nothing is overwritten.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> path = report.save("penguins.xlsx")
        Saved penguins.xlsx, with the probability that 'sex' is 'male'.
        held out: 333, new case: 9, lacks a feature: 2
        """
        source = self._cases.source
        path = as_path(path or f"{source.stem}-predictions.csv")
        saved = source.save_beside(self.predictions, path, mark="(report)")
        counts = Counter(self.predictions["source"]).most_common()
        print(f"Saved {saved.name}, with the probability that {self._question()}.")
        print(", ".join(f"{name}: {count:,}" for name, count in counts))
        return saved

    def save_page(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Save the report as one web page, with summaries and no rows, and return the path.

        Parameters
        ----------
        path : str or path, optional
            An HTML file; by default NAME-report.html. Nothing is overwritten.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> path = report.save_page("penguins.html")
        Saved penguins.html.
        """
        path = as_path(path or f"{self._cases.source.stem}-report.html")
        if path.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"The page is HTML. Call it {path.stem}.html.")
        _, figures = _drawing()
        y, p = self._cases.y, self._fits.shuffles[0]
        ratios = figures.for_page(
            lambda: figures.odds_ratios(self.effects, self._fits.summary, self.l2 > 0),
            "The largest odds ratios. A measurement's step here is two standard deviations, so "
            "that it compares with a change of level. Right of 1 means higher odds. These are "
            "associations: they do not say what changing a column would do.",
        )
        held_out = figures.for_page(
            lambda: figures.held_out(y, p),
            "Ranking and calibration on held-out rows. The nearer the curve is to the top left "
            "corner, the better the ranking. Dots within their grey bars mean that the "
            "probabilities can be taken at face value.",
        )
        mistakes = figures.for_page(
            lambda: figures.mistakes(y, p, self.threshold),
            f"Each label's held-out probabilities. The line is the threshold, {self.threshold:g}.",
        )
        key = Section(["Lower is better for log-loss and Brier score, and higher for the others."])
        content = page.page(
            f"{self._cases.source.name}: predicting whether {self._question()}",
            {
                "Which rows": [self.rows()],
                "Before you trust it": [self.cautions()],
                "What goes with the outcome": [self.odds_ratios(), ratios],
                "How well it predicts": [self.scores(), key, held_out, mistakes],
            },
            FOOTER,
        )
        saved = write_new(path, content.encode())
        print(f"Saved {saved.name}.")
        return saved

    def confirm(self) -> None:
        """Say that the run worked. On a `NoReport` this raises the error that stopped it.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> Report.attempt(load_penguins(), "sex", ["island"]).confirm()
        The report on your table is complete: 333 rows fitted, 1 caution(s).
        """
        print(
            f"The report on {self._cases.source.name} is complete: {len(self._cases.y):,} rows "
            f"fitted, {len(self._cautions)} caution(s)."
        )

    def _question(self) -> str:
        return f"{self._cases.target!r} is {self._cases.positive!r}"

    def _main_sections(self) -> list[Section]:
        return [self.rows(), self.cautions(), self.odds_ratios(), self.scores()]

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self._main_sections()))

    def _repr_html_(self) -> str:
        return "".join(section._repr_html_() for section in self._main_sections())


class NoReport:
    """Stands in for a report that failed, so that no later cell shows or saves an older one.

    An exception would stop Run All at one cell, perhaps out of sight. So each method repeats the
    cause, wherever the reader is looking, and `confirm` raises it in the last cell.
    """

    def __init__(self, error: Exception) -> None:
        self.error = error
        self.cause = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"

    def confirm(self) -> None:
        origin = None if type(self.error) is ValueError else self.error
        raise ValueError(f"There is no report, and nothing was saved. {self.cause}") from origin

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        if not hasattr(Report, name):  # such as `effects`, for which a message cannot stand in
            self.confirm()
        return lambda *_, **__: print(self, file=sys.stderr)

    def __repr__(self) -> str:
        return f"No report. {self.cause}"


def _drawing() -> tuple[Any, Any]:
    """The plotting modules, which are slow to load and which many reports never need."""
    from .. import plots
    from . import figures

    return plots, figures


def _check_settings(l2: Any, threshold: Any, steps: Any, columns: Sequence[str]) -> list[str]:
    problems = []
    if not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        problems.append(
            f"threshold must lie between 0 and 1, as in 0.5 for 50%; got {threshold!r}."
        )
    if not (isinstance(l2, Real) and 0 <= float(l2) < math.inf):
        problems.append(f"l2 must be a number, zero or more; got {l2!r}.")
    if not isinstance(steps, dict) or not all(
        name in columns and isinstance(step, Real) and 0 < float(step) < math.inf
        for name, step in steps.items()
    ):
        problems.append(f"steps must map chosen columns to positive numbers; got {steps!r}.")
    return problems
