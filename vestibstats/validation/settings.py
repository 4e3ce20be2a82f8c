"""The studies that are simulated: a population, a cohort size and the models that are fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.simulator import TESTS
from vestibstats.cohort.simulator.ears import EAR_TESTS
from vestibstats.fitting.fits import lineup_of
from vestibstats.fitting.procedure import Output, Procedure
from vestibstats.results.calls import (
    EXTENDED,
    PAPER_MAJORITY,
    PAPER_RUN1,
    PCONF,
    RUN1,
    RUN2,
    RUNS,
    STACKED,
)
from vestibstats.validation import populations
from vestibstats.validation.populations import OUTCOME, Population

MAIN_MODELS = (*RUNS, STACKED, PCONF, EXTENDED)
MAIN_CONTRASTS = ((RUN2, RUN1), (STACKED, RUN2), (EXTENDED, PCONF))
# The same vote on two halves of a battery whose tests are alike, so that neither is better.
TWINS = ("twin1", "twin2")
NO_DIFFERENCE, NOISE = "twins", "noise"  # the names of two settings


@dataclass(frozen=True, eq=False)
class Setting:
    name: str
    label: str
    population: Population
    patients: int
    models: Sequence[str] = MAIN_MODELS
    contrasts: Sequence[tuple[str, str]] = MAIN_CONTRASTS
    cohorts: int = 100

    @property
    def seeds(self) -> range:
        return range(1, self.cohorts + 1)

    def procedures(self, cohort: Cohort) -> list[Procedure]:
        """Those of a user's study, under its defaults."""
        study = cohort.study
        found = [*lineup_of(study).procedures]
        if self.models == TWINS:
            vote, tests = found[0].estimator, list(study.tests.items())
            return [
                Procedure(
                    type(vote)(dict(tests[side::2]), random_state=study.seed),
                    [Output(name, call="run2:Overall", score="run2:Overall:score")],
                )
                for side, name in enumerate(TWINS)
            ]
        found += lineup_of(study.model_copy(update={"model": PCONF})).procedures
        # The search among smaller batteries has no bearing on the intervals.
        wanted = [own for own in found if set(own.models) & set(self.models)]
        return [replace(own, reducible=False) for own in wanted]


@cache
def settings(data: Path) -> dict[str, Setting]:
    """`data` is the folder that holds hypothyroid.csv."""
    hidden = {"cotraining": {"hide_labels": 0.3}}
    strong = {
        "SVAR": ["time_constant", "svar_phase_0.01hz"],
        "VVI": ["vvi_gain_dark"],
        "CALORIC": ["caloric_paresis"],
        "SACC": ["sacc_latency_left"],
    }
    weak = {
        "GAZE": ["gaze_centre_dark"],
        "EQUI": ["equi_sot_5", "equi_sot_6"],
        "SVAR": ["svar_gain_0.2hz"],
        "SACC": ["sacc_latency_left"],
    }
    thyroid = Population(
        partial(pd.read_csv, data / "hypothyroid.csv"),
        {"TSH": ["TSH"], "T3": ["T3"], "TT4": ["TT4"], "Age": ["age"]},
        {
            **hidden,
            "outcome": OUTCOME | {"positive": "hypothyroid", "negative": "negative"},
            "repeated_rows": "keep",
        },
    )
    shapes = {
        "Texture": ["mean texture", "texture error"],
        "Smoothness": ["mean smoothness"],
        "Symmetry": ["mean symmetry", "symmetry error"],
    }
    alike = {name: [name] for name in populations.ALIKE}
    cancer = Population(populations.breast_cancer, shapes, hidden)
    twins = Population(partial(populations.alike_tests, 1.5), alike)
    noise = Population(partial(populations.alike_tests, 0.0, unlabelled=0.0), alike)
    ears = Population(partial(populations.vestibular, ears=True), EAR_TESTS, {"cluster": "patient"})
    simulator = partial(Population, populations.vestibular)
    # The models, and the contrast between them.
    runs = RUNS, [(RUN2, RUN1)]
    paper = (PAPER_RUN1, PAPER_MAJORITY), [(PAPER_MAJORITY, PAPER_RUN1)]
    found = [
        Setting("strong", "Simulator, strong tests", simulator(strong), 400),
        Setting("weak", "Simulator, weak tests", simulator(weak), 400),
        Setting("thyroid", "Hypothyroid data, strong tests", thyroid, 600),
        Setting("cancer", "Breast cancer data, weak tests", cancer, 150),
        Setting(NO_DIFFERENCE, "Two equally good votes", twins, 300, TWINS, [TWINS[::-1]], 120),
        Setting("paper", "Simulator, the published vote", simulator(TESTS), 600, *paper),
        Setting("large", "Simulator, a large cohort", simulator(strong), 3000, *runs),
        Setting("ears", "Simulator, two ears a patient", ears, 100, *runs),
        Setting(NOISE, "Pure noise", noise, 60, (STACKED, PCONF), [(STACKED, PCONF)]),
    ]
    return {own.name: own for own in found}
