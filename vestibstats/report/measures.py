"""Each measure's name and format in print."""

from typing import NamedTuple

from vestibstats.report import numbers


class Measure(NamedTuple):
    name: str
    style: numbers.Format

    @property
    def heading(self) -> str:
        return f"{self.name}, %" if self.style is numbers.percent else self.name


MEASURES = {
    "sensitivity": Measure("Sensitivity", numbers.percent),
    "specificity": Measure("Specificity", numbers.percent),
    "accuracy": Measure("Accuracy", numbers.percent),
    "ppv": Measure("Positive predictive value", numbers.percent),
    "npv": Measure("Negative predictive value", numbers.percent),
    "ppv_at_prevalence": Measure("PPV at the stated prevalence", numbers.percent),
    "npv_at_prevalence": Measure("NPV at the stated prevalence", numbers.percent),
    "lr_positive": Measure("Positive likelihood ratio", numbers.ratio),
    "lr_negative": Measure("Negative likelihood ratio", numbers.ratio),
    "youden": Measure("Youden’s J", numbers.coefficient),
    "f1": Measure("F1", numbers.coefficient),
    "f2": Measure("F2", numbers.coefficient),
    "auc": Measure("AUC", numbers.area),
    "tp": Measure("True positives", numbers.count),
    "fn": Measure("False negatives", numbers.count),
    "fp": Measure("False positives", numbers.count),
    "tn": Measure("True negatives", numbers.count),
}
