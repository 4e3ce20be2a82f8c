"""The values of a study's `model`. Adding a model takes one line here."""

from dataclasses import dataclass

_FOLDS = ("folds", "repeats")


@dataclass(frozen=True)
class Kind:
    # The module whose `procedures(cohort)` lists what is fitted. It is imported only when needed.
    home: str
    primaries: tuple[str, ...]  # the models that `primary` may name; the first is the default
    options: tuple[str, ...] = _FOLDS  # the keys of the study file that not every model takes
    plain_list: bool = True  # whether `tests` may be a list of columns, each its own test
    # Whether its models steady fast enough, as training sets grow, for a large cohort's intervals
    # to be scaled up from parts of it. A choice of variables or of a cut-off does not.
    steady: bool = False

    @property
    def learns(self) -> bool:
        """Whether a model is fitted, as opposed to reading each test's result off its column."""
        return "given" not in self.options


KINDS = {
    "cotraining": Kind(
        "vestibstats.fitting.cotraining",
        ("stacked", "run2", "run1", "logistic"),
        (*_FOLDS, "cotraining", "stacked", "battery"),
        plain_list=False,
        steady=True,
    ),
    "stacked": Kind(
        "vestibstats.fitting.stacked", ("stacked",), (*_FOLDS, "stacked", "battery"), steady=True
    ),
    "logistic": Kind(
        "vestibstats.fitting.logistic", ("logistic",), (*_FOLDS, "logistic", "battery"), steady=True
    ),
    "pconf": Kind("vestibstats.fitting.pconf", ("pconf-extended", "pconf"), (*_FOLDS, "pconf")),
    "given": Kind("vestibstats.fitting.given", ("given",), (*_FOLDS, "given")),
}
