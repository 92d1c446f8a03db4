"""Report: the one public face of reading, checking, fitting, judging and saving."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from course_engine.files import as_path
from course_engine.tables.page import Section
from course_engine.tables.profile import profile
from course_engine.tables.saving import write_new
from course_engine.tables.source import Prepare, Source, name_of, refusal

from . import cautions, predictions, sections
from .cases import Cases
from .choices import Choices, Settings
from .effects import effects
from .failure import NoReport
from .fits import Fits
from .held_out import HeldOut
from .letter import letter


class Report:
    """Predict one column of a table from others, and say how far to trust the result.

    Parameters
    ----------
    data : str, path or DataFrame
        The table, or a CSV, TSV, xlsx or Stata file that holds it.
    target : str
        The column to predict.
    columns : list of str
        The columns to predict it from.
    positive : optional
        The label that counts as 1. By default "yes", "default" beside "not default", and so on.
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
    counts : str, optional
        The column that says how many cases each row stands for.
    groups : str, optional
        The column that related rows share, such as a patient's id.
    reference : dict, optional
        For any column of levels, the one that the others are compared with.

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
        counts: str | Literal[False] | None = None,
        groups: str | None = None,
        reference: dict[str, Any] | None = None,
    ) -> None:
        settings = Settings(
            target, columns, positive, l2, threshold, steps or {}, reference or {}, counts, groups
        )
        try:
            source = Source(data, read_options or {}, prepare)
        except ValueError as error:
            problems = [*settings.problems(), error]
            raise refusal(problems, name_of(data), read_options or {}) from error.__cause__
        self._cases = cases = Cases(Choices(source, settings))
        self._fits = fits = Fits(cases, l2)
        self._held_out = held_out = HeldOut(cases, fits)
        self.l2, self.threshold, self.table = l2, threshold, source.table
        self.effects = effects(cases, fits)
        self.quality = held_out.quality(fits, threshold)
        self.predictions = predictions.for_the_table(cases, fits, held_out, threshold)
        self._cautions = [
            *cautions.about_the_rows(cases),
            *cautions.about_the_columns(cases),
            *cautions.about_the_fit(cases, fits, self.effects),
            *cautions.about_the_scores(cases, held_out, self.quality.loc["AUC", "held out"]),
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
            for setting in (*arguments, *options.values()):
                if isinstance(setting, NoReport):  # see `watch_settings`
                    raise setting.error
            return cls(*arguments, **options)
        except Exception as error:  # `prepare` is the learner's code, and may raise anything
            print(failed := NoReport(error), file=sys.stderr)
            return failed

    def overview(self) -> Section:
        """What each chosen column was read as, with the outcome's rate at each of its levels.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.overview().table.iloc[0].tolist()
        ['body_mass_g', 'numbers', '2700 to 6300', '333', '', '2']
        """
        return sections.overview(self._cases)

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
        >>> Report(load_penguins(), "sex", ["bill_depth_mm"], l2=0.1).cautions().items[0][:36]
        'The odds ratios are shrunk towards 1'
        """
        return sections.cautions(self._cautions)

    def odds_ratios(self) -> Section:
        """Each term's crude and adjusted odds ratio, interval and average change in probability.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.odds_ratios().table["95% interval"].tolist()
        ['2.46 to 4.85']
        """
        return sections.odds_ratios(self._cases, self._fits, self.effects)

    def scores(self) -> Section:
        """Held-out scores, beside in-sample ones and those of a model with no features.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.scores().table["score"].tolist()
        ['log-loss', 'Brier score', 'AUC', 'accuracy at 0.5']
        """
        return sections.scores(self._cases, self._held_out, self.quality, self.threshold)

    def explore_columns(self) -> None:
        """A menu of the chosen columns, each drawn alone against the label. It needs Jupyter.

        Examples
        --------
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.explore_columns()  # doctest: +SKIP
        """
        plots, figures = _drawing()
        names = [*reversed(self._cases.numeric()), *self._cases.levels]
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
        figures.odds_ratios(self.effects)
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
        figures.held_out(self._held_out)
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
        scored, control = self._held_out.first, (0.0, 1.0, 0.005, float(self.threshold))
        plots.slider(lambda threshold: figures.mistakes(scored, threshold), threshold=control)

    def predict(
        self,
        new: str | os.PathLike[str] | pd.DataFrame,
        *,
        read_options: dict[str, Any] | None = None,
    ) -> pd.DataFrame:
        """Predict new rows, read and prepared as the fitted table was.

        Parameters
        ----------
        new : str, path or DataFrame
            A table with the same columns. It need not have the target.
        read_options : dict, optional
            Any further options of `read_table` that this table needs.

        Returns
        -------
        DataFrame
            For every row, its `probability` and `prediction` or the `reason` that it has none, and
            then its own cells.

        Examples
        --------
        >>> import pandas as pd
        >>> from course_utils import Report, load_penguins
        >>> report = Report(load_penguins(), "sex", ["body_mass_g"])
        >>> report.predict(pd.DataFrame({"body_mass_g": [5000, None]})).round(2)
           probability prediction            reason  body_mass_g
        0         0.74       male                         5000.0
        1          NaN        NaN  no 'body_mass_g'          NaN
        """
        options = read_options or {}
        return predictions.for_new_rows(self._cases, self._fits, self.threshold, new, options)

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
        saved = source.save_beside(self.predictions, path, numeric=self._cases.numeric())
        counts = self.predictions["source"].value_counts().items()
        print(f"Saved {saved.name}, with the probability that {sections.question(self._cases)}.")
        print(", ".join(f"{name}: {count:,}" for name, count in counts))
        return saved

    def save_page(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Save the findings as one web page, for a reader with no statistics. Return the path.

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
        cases, auc, figures = self._cases, self.quality.loc["AUC", "held out"], _drawing()[1]
        content = letter(cases, self.effects, self._held_out, auc, self._cautions, figures.for_page)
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

    def _main_sections(self) -> list[Section]:
        return [self.overview(), self.rows(), self.cautions(), self.odds_ratios(), self.scores()]

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self._main_sections()))

    def _repr_html_(self) -> str:
        return "".join(section._repr_html_() for section in self._main_sections())


def _drawing() -> tuple[Any, Any]:
    """The plotting modules, which are slow to load and which many reports never need."""
    from .. import plots
    from . import figures

    return plots, figures
