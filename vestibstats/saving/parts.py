"""The only classes that a saved model may hold, under the names that the file gives them.

These names and attributes are part of the file format. Changing one needs a new format version,
and a step that brings older files up to it.
"""

from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from vestibstats.fitting.given import GivenCalls
from vestibstats.models.c45 import C45Classifier
from vestibstats.models.c45.tree import Tree
from vestibstats.models.cotraining.classifier import CoTrainingClassifier
from vestibstats.models.cotraining.points import PointsVote
from vestibstats.models.cotraining.skill import Skill
from vestibstats.models.cotraining.voting import CountVote
from vestibstats.models.encoding import Encoding
from vestibstats.models.logistic.classifier import LogisticClassifier
from vestibstats.models.logistic.terms import Term
from vestibstats.models.operating_point import OperatingPoint
from vestibstats.models.pconf.classifier import PConfClassifier
from vestibstats.models.pconf.extended import ExtendedPConfClassifier, _Discriminant
from vestibstats.models.pconf.gaussians import Gaussians
from vestibstats.models.pconf.terms import Terms, _Continuous, _Discrete
from vestibstats.models.stacking.boost import BoostedScore
from vestibstats.models.stacking.classifier import BatteryModel, StackedClassifier
from vestibstats.models.stacking.combiner import Combiner, Weights
from vestibstats.models.stacking.features import Feature
from vestibstats.study.given import Given


@dataclass(frozen=True)
class Part:
    cls: type[Any]
    # Of an estimator, what predicting needs. The rest can hold a value for each training patient.
    # None keeps every attribute, and so suits only a class of plain settings and summaries.
    kept: tuple[str, ...] | None = None

    def state(self, value: Any) -> dict[str, Any]:
        names = self.kept or getattr(self.cls, "_fields", None)
        if not names:
            names = [own.name for own in fields(value)] if is_dataclass(value) else vars(value)
        return {name: getattr(value, name) for name in names}


_TABLE = ("encoding_", "n_features_in_", "feature_names_in_", "classes_")
_BATTERY = (*_TABLE, "columns_", "operating_point_", "intercept_", "threshold_")

PARTS = {
    "encoding": Part(Encoding),
    "operating-point": Part(OperatingPoint),
    "stacked": Part(
        StackedClassifier,
        (*_BATTERY, "scored_columns_", "scorers_", "skilled_", "model_", "best_model_"),
    ),
    "stacked-battery": Part(BatteryModel),
    "stacked-combiner": Part(Combiner),
    "stacked-weights": Part(Weights),
    "boosted-score": Part(BoostedScore),
    "boosted-feature": Part(Feature),
    "logistic": Part(LogisticClassifier, (*_BATTERY, "equation_", "coefficients_")),
    "logistic-term": Part(Term),
    "cotraining": Part(
        CoTrainingClassifier, (*_TABLE, "columns_", "learners_", "cut_offs_", "votes_")
    ),
    "points-vote": Part(PointsVote),
    "count-vote": Part(CountVote),
    "skill": Part(Skill),
    "c45": Part(C45Classifier, (*_TABLE, "tree_")),
    "c45-tree": Part(Tree),
    "pconf": Part(
        PConfClassifier,
        (*_TABLE, "missing", "threshold_", "_columns", "_medians", "_gaussians", "_subset"),
    ),
    "pconf-gaussians": Part(Gaussians),
    "pconf-extended": Part(
        ExtendedPConfClassifier,
        (*_TABLE, "threshold_", "baseline_", "scale_", "_slope", "_terms", "_discriminant"),
    ),
    "pconf-discriminant": Part(_Discriminant),
    "pconf-terms": Part(Terms),
    "pconf-continuous": Part(_Continuous),
    "pconf-discrete": Part(_Discrete),
    "given": Part(GivenCalls, ("tests", "options", "markers", "cut_offs_")),
    "given-options": Part(Given),
}
NAMES = {part.cls: name for name, part in PARTS.items()}
