"""What scikit-learn asks of a classifier. It is slow to import, so only its own calls load it."""

import sys
from typing import Any, Self


def not_fitted(message: str) -> ValueError:
    """scikit-learn's NotFittedError, which is a ValueError, if anyone could be catching it."""
    return getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", ValueError)(message)


class BinaryClassifier:
    """Lets scikit-learn recognise a model, and route `sample_weight` to its `fit` and `score`."""

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        binary = ClassifierTags(multi_class=False)
        return Tags("classifier", TargetTags(required=True), classifier_tags=binary)

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

        if hasattr(self, "_metadata_request"):  # the name that scikit-learn's clone copies
            return get_routing_for_object(self._metadata_request)
        request = MetadataRequest(owner=type(self).__name__)
        request.fit.add_request(param="sample_weight", alias=None)
        request.score.add_request(param="sample_weight", alias=None)
        return request

    def set_fit_request(self, *, sample_weight: bool | str | None) -> Self:
        """Ask scikit-learn's metadata routing to pass weights to `fit`.

        Parameters
        ----------
        sample_weight : bool, str or None
            Whether to pass them, or the name that they go by. None makes them an error.

        Returns
        -------
        LogisticRegression
            This model.

        Examples
        --------
        >>> LogisticRegression().set_fit_request(sample_weight=True)
        LogisticRegression(solver='auto', l2=0.0)
        """
        return self._request("fit", sample_weight)

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Ask scikit-learn's metadata routing to pass weights to `score`.

        Parameters
        ----------
        sample_weight : bool, str or None
            Whether to pass them, or the name that they go by. None makes them an error.

        Returns
        -------
        LogisticRegression
            This model.

        Examples
        --------
        >>> LogisticRegression().set_score_request(sample_weight=True)
        LogisticRegression(solver='auto', l2=0.0)
        """
        return self._request("score", sample_weight)

    def _request(self, method: str, alias: bool | str | None) -> Self:
        request = self.get_metadata_routing()
        getattr(request, method).add_request(param="sample_weight", alias=alias)
        self._metadata_request: Any = request
        return self
