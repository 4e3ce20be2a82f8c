"""From a patient-level table of diagnostic tests to a report that a referee accepts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vestibstats import stats
    from vestibstats.cohort.simulator import simulate
    from vestibstats.errors import InputError
    from vestibstats.models.c45 import C45Classifier
    from vestibstats.models.comparator import AtOperatingPoint
    from vestibstats.models.cotraining.classifier import CoTrainingClassifier
    from vestibstats.models.folds import cross_predict
    from vestibstats.models.logistic.classifier import LogisticClassifier
    from vestibstats.models.pconf.classifier import PConfClassifier
    from vestibstats.models.pconf.extended import ExtendedPConfClassifier
    from vestibstats.models.splits import LabelledKFold
    from vestibstats.models.stacking.classifier import StackedClassifier
    from vestibstats.models.uptake import UptakeClassifier
    from vestibstats.result import Result, analyze
    from vestibstats.saving.model import Model, fit, load_model, predict

# Imported on first use, so that `vestibstats --help` and an unchanged render start at once.
_HOMES = {
    "AtOperatingPoint": "models.comparator",
    "C45Classifier": "models.c45",
    "CoTrainingClassifier": "models.cotraining.classifier",
    "ExtendedPConfClassifier": "models.pconf.extended",
    "InputError": "errors",
    "LabelledKFold": "models.splits",
    "LogisticClassifier": "models.logistic.classifier",
    "Model": "saving.model",
    "PConfClassifier": "models.pconf.classifier",
    "Result": "result",
    "StackedClassifier": "models.stacking.classifier",
    "UptakeClassifier": "models.uptake",
    "analyze": "result",
    "cross_predict": "models.folds",
    "fit": "saving.model",
    "load_model": "saving.model",
    "predict": "saving.model",
    "simulate": "cohort.simulator",
}

__all__ = [
    "AtOperatingPoint",
    "C45Classifier",
    "CoTrainingClassifier",
    "ExtendedPConfClassifier",
    "InputError",
    "LabelledKFold",
    "LogisticClassifier",
    "Model",
    "PConfClassifier",
    "Result",
    "StackedClassifier",
    "UptakeClassifier",
    "analyze",
    "cross_predict",
    "fit",
    "load_model",
    "predict",
    "simulate",
    "stats",
]


def __getattr__(name: str) -> Any:
    if name == "stats":
        return import_module(f"{__name__}.stats")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
