"""LogisticRegression: joins a table, the formulas and a minimiser."""

import math
import warnings
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd

from course_engine.arrays import Array, is_pandas
from course_engine.messages import CourseWarning, listing

from .fitting import SOLVERS, Fit, fit_weights
from .fitting.cautions import MOST_NAMED, cautions
from .fitting.encoding import Encoder, as_table, count_vector, label_vector, two_classes
from .fitting.scikit_learn import BinaryClassifier, not_fitted
from .inference import sandwich, wald_table
from .logistic import sigmoid


class LogisticRegression(BinaryClassifier):
    """Minimises mean log-loss + l2 / 2 * |coef|^2. The intercept is not penalised.

    Parameters
    ----------
    solver : {"auto", "gd", "newton", "bfgs", "lbfgs"}, default "auto"
        All reach the same answer, because Newton's method takes the last digits, and takes over if
        the solver stalls.
    l2 : float, default 0.0
        The strength of the penalty, in the columns' own units.

    Attributes
    ----------
    intercept_, coef_, terms_
        The weights, and a name for each coefficient. Like the rest, they are set by `fit`.
    classes_
        The two labels, sorted. The second is the positive one.
    log_likelihood_, covariance_
        Summed over the rows; the weights' covariance, the intercept first.
    converged_, n_iter_, n_passes_
        Whether a minimum was found, and the solver's steps and passes over all the rows.
    separating_terms_, redundant_terms_
        The terms that caused trouble, if any.

    Examples
    --------
    >>> from course_utils import load_challenger
    >>> flights = load_challenger()
    >>> model = LogisticRegression().fit(flights[["temperature_f"]], flights["damaged"])
    >>> model.terms_, model.coef_.round(2).tolist()
    (['temperature_f'], [-0.23])
    """

    intercept_: float
    coef_: Array
    covariance_: Array
    classes_: Array
    terms_: list[str]
    separating_terms_: list[str]
    redundant_terms_: list[str]
    _encoder: Encoder
    _no_inference: str  # the kind of fit, if it is one for which standard errors do not hold
    _limits: Array | None = None  # under separation, what the weights tend to

    def __init__(self, solver: str = "auto", l2: float = 0.0) -> None:
        self.solver = solver
        self.l2 = l2

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the best weights, and warn of separation or of redundant columns.

        Parameters
        ----------
        X : array_like or DataFrame
            A row for each case, with no column of ones. A DataFrame may have text columns.
        y : array_like
            A label for each row. Any two labels will do.
        sample_weight : array_like, optional
            How many times each row counts: 3 is three such rows, and 0 is none. Fractions are taken
            as survey weights, and bring sandwich standard errors.

        Returns
        -------
        LogisticRegression
            This model, fitted.

        Examples
        --------
        >>> model = LogisticRegression().fit([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=[1, 1, 1, 3])
        >>> np.exp(model.coef_).round(2).tolist()  # the odds go from 1 to 3
        [3.0]
        """
        if not (isinstance(self.solver, str) and self.solver in SOLVERS):
            raise ValueError(f"Unknown solver {self.solver!r}. Choose from {listing(SOLVERS)}.")
        if not (isinstance(self.l2, Real) and 0 <= self.l2 < math.inf):
            raise ValueError(f"l2 must be a number, zero or more; got {self.l2!r}.")
        X, labels, counts = _rows_that_count(X, y, sample_weight)
        encoder = Encoder(X, cases=0 if counts is None else counts.sum())
        matrix = encoder.encode(X)
        classes, positive = two_classes(labels)
        fit = fit_weights(matrix, positive, self.solver, float(self.l2), counts)

        self._encoder, self.classes_, self.terms_ = encoder, classes, encoder.terms
        self.n_features_in_ = len(encoder.columns)
        covariance = fit.covariance
        if counts is not None and (counts % 1).any():  # these are not numbers of cases
            p = sigmoid(matrix @ fit.weights[1:] + fit.weights[0])
            covariance = sandwich(covariance, matrix, counts * (p - positive))
        self._keep(fit, covariance)
        row_names = X.index if is_pandas(X) else _positions(len(X), sample_weight)
        for message in cautions(fit, matrix, self.terms_, row_names, counts):
            warnings.warn(message, CourseWarning, stacklevel=2)
        return self

    def _keep(self, fit: Fit, covariance: Array) -> None:
        self.intercept_, self.coef_ = float(fit.weights[0]), fit.weights[1:]
        self.log_likelihood_, self.converged_ = fit.log_likelihood, fit.converged
        self.n_iter_, self.n_passes_ = fit.steps, fit.passes
        self.separating_terms_ = [self.terms_[j] for j in fit.separating]
        self.redundant_terms_ = [self.terms_[j] for j in fit.redundant]
        self._limits, self._no_inference = fit.limits, ""
        if self.l2 > 0:
            self._no_inference = "a penalised fit"
        elif not (fit.converged or fit.separating):
            self._no_inference = "a fit with no minimum found"
        unknown = fit.unknown() | bool(self._no_inference)
        self.covariance_ = np.where(unknown | unknown[:, None], np.nan, covariance)

    def decision_function(self, X: Any) -> Array:
        """Each row's logit.

        Parameters
        ----------
        X : array_like or DataFrame
            Rows with the fitted columns. A DataFrame's are matched by name.

        Returns
        -------
        ndarray
            Above 0 where the positive label is the likelier.

        Examples
        --------
        >>> model = LogisticRegression().fit([1, 2, 3, 4], ["no", "yes", "no", "yes"])
        >>> model.decision_function([1, 4]).round(2).tolist()
        [-1.36, 1.36]
        """
        self._require_fit()
        return self._encoder.encode(X) @ self.coef_ + self.intercept_

    def predict_proba(self, X: Any) -> Array:
        """Each row's probability of each of `classes_`.

        Parameters
        ----------
        X : array_like or DataFrame
            Rows with the fitted columns. A DataFrame's are matched by name.

        Returns
        -------
        ndarray
            n x 2. The second column is for the positive label.

        Examples
        --------
        >>> model = LogisticRegression().fit([1, 2, 3, 4], ["no", "yes", "no", "yes"])
        >>> model.predict_proba([4]).round(2).tolist()
        [[0.2, 0.8]]
        """
        z = self.decision_function(X)
        return np.column_stack([sigmoid(-z), sigmoid(z)])

    def predict(self, X: Any, threshold: float = 0.5) -> Array:
        """Each row's predicted label.

        Parameters
        ----------
        X : array_like or DataFrame
            Rows with the fitted columns. A DataFrame's are matched by name.
        threshold : float, default 0.5
            A row gets the positive label if its probability is at least this.

        Returns
        -------
        ndarray
            Labels from `classes_`.

        Examples
        --------
        >>> model = LogisticRegression().fit([1, 2, 3, 4], ["no", "yes", "no", "yes"])
        >>> model.predict([3, 4], threshold=0.7).tolist()
        ['no', 'yes']
        """
        if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise ValueError(f"threshold must lie between 0 and 1; got {threshold!r}.")
        positive = sigmoid(self.decision_function(X)) >= threshold
        return self.classes_[positive.astype(int)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The fraction of rows that `predict` gets right.

        Parameters
        ----------
        X : array_like or DataFrame
            Rows with the fitted columns. A DataFrame's are matched by name.
        y : array_like
            Their true labels.
        sample_weight : array_like, optional
            How many times each row counts: 3 is three such rows, and 0 is none.

        Returns
        -------
        float

        Examples
        --------
        >>> model = LogisticRegression().fit([1, 2, 3, 4], ["no", "yes", "no", "yes"])
        >>> model.score([1, 4], ["yes", "yes"])
        0.5
        """
        self._require_fit()
        X, labels, counts = _rows_that_count(X, y, sample_weight)
        if unknown := set(pd.unique(labels)) - set(self.classes_):
            known = listing(self.classes_)
            raise ValueError(f"y holds {listing(unknown)}. Use the fitted labels, {known}.")
        return float(np.average(self.predict(X) == labels, weights=counts))

    def summary(self) -> pd.DataFrame:
        """Each term's coefficient, standard error, test, 95% interval and odds ratio.

        Under separation, a term with no finite estimate is NaN throughout. The others are
        estimated from the rows that are not predicted perfectly.

        Returns
        -------
        DataFrame
            `coef`, `std_err`, `z`, `p_value`, `ci_low`, `ci_high` and `odds_ratio`, by term.
            Unless the labels are 0 and 1, its corner names the one whose odds these are.

        Examples
        --------
        >>> model = LogisticRegression().fit([1, 2, 3, 4], ["no", "yes", "no", "yes"])
        >>> model.summary().loc["x1", ["coef", "std_err"]].round(2).tolist()
        [0.91, 1.09]
        """
        self._require_fit()
        coef = np.append(self.intercept_, self.coef_) if self._limits is None else self._limits
        left_out = np.append(False, np.isin(self.terms_, self.redundant_terms_))
        terms = ["intercept", *self.terms_]
        table = wald_table(terms, np.where(left_out, 0, coef), self.covariance_)
        table.loc[left_out, "odds_ratio"] = np.nan
        if self.classes_.tolist() != [0, 1]:
            table.columns.name = f"odds of {listing(self.classes_[1:])}"
        if self._no_inference:
            message = (
                "Classical standard errors, p-values and intervals do not hold for "
                f"{self._no_inference}, so they are left as NaN."
            )
            warnings.warn(message, CourseWarning, stacklevel=2)
        elif self.separating_terms_:
            names = listing(table.index[table["coef"].isna()], MOST_NAMED)
            message = (
                f"Under separation, estimates and standard errors do not hold for {names}, "
                "so they are left as NaN."
            )
            warnings.warn(message, CourseWarning, stacklevel=2)
        return table

    @property
    def feature_names_in_(self) -> Array:
        """The columns of the fitted DataFrame. As in scikit-learn, only if they are all text."""
        encoder = self._encoder
        if not (encoder.named and all(isinstance(name, str) for name in encoder.columns)):
            raise AttributeError("feature_names_in_ needs a fit to a DataFrame with named columns.")
        return np.array(encoder.columns, dtype=object)

    def _require_fit(self) -> None:
        if not hasattr(self, "coef_"):
            raise not_fitted("This model has not been fitted. Call fit(X, y) first.")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"solver": self.solver, "l2": self.l2}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"Unknown parameter(s) {listing(unknown)}. Set solver or l2.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        return f"LogisticRegression(solver={self.solver!r}, l2={self.l2!r})"

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Open a pickle. One from format 1 names no troublesome terms."""
        vars(self).update(state)
        if "coef_" in state and "redundant_terms_" not in state:
            left_out = (self.coef_ == 0) & np.isnan(self.covariance_.diagonal()[1:])
            self.redundant_terms_ = [term for term, out in zip(self.terms_, left_out) if out]
            self.separating_terms_ = []


def _rows_that_count(X: Any, y: Any, sample_weight: Any) -> tuple[Any, Array, Array | None]:
    """The table, labels and counts, checked against each other, less the rows of weight 0."""
    X = as_table(X)
    counts = count_vector(sample_weight, X, y)
    labels = label_vector(y, X, counts)
    if counts is not None and not counts.all():
        X, counts = X[counts > 0], counts[counts > 0]
    return X, labels, counts


def _positions(n: int, sample_weight: Any) -> Any:
    """Where the rows that count stood in the array that was passed."""
    return range(n) if sample_weight is None else np.flatnonzero(np.asarray(sample_weight, float))
