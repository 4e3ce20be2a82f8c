"""Two rules for pseudo-labels from one run1, whose learners are then fitted only once."""

from copy import copy
from typing import Self

from vestibstats.models.cotraining.classifier import CoTrainingClassifier
from vestibstats.models.cotraining.views import View
from vestibstats.models.encoding import Floats, Indices, Labels

ANY_ONE = "any-one:"


class TwoReadingsClassifier(CoTrainingClassifier):
    """Co-training, and beside it `any_one_`, which is the same with `pseudo_label=1`.

    `calls` also has the second model's columns, each with `ANY_ONE` before its name.
    """

    def fit_rows(
        self, views: list[View], labels: Labels, rows: Indices, groups: Indices | None = None
    ) -> Self:
        run1 = self._fit_run1(views, labels, rows, groups)
        self.any_one_ = copy(self).set_params(pseudo_label=1)._fit_run2(run1)
        return self._fit_run2(run1)

    def call_rows(self, views: list[View], rows: Indices) -> dict[str, Floats]:
        other = CoTrainingClassifier.call_rows(self.any_one_, views, rows)
        return super().call_rows(views, rows) | {ANY_ONE + name: own for name, own in other.items()}
