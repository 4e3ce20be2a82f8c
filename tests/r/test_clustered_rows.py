"""R recomputes every kind of row where patients have several rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.r.folders import agreement_rows, inference_of, write_estimates
from tests.r.test_grid import OPTIONS
from vestibstats import r
from vestibstats.evaluate.inference import Inference
from vestibstats.evaluate.paired import IN_FULL
from vestibstats.evaluate.predictions import predictions_table
from vestibstats.render.csv_files import write_csv
from vestibstats.results.calls import Calls
from vestibstats.results.keys import Family
from vestibstats.results.measures import CALIBRATION, CLASS_WEIGHTED, STANDARD

pytestmark = pytest.mark.usefixtures("needs_r")


@pytest.mark.parametrize(
    ("options", "patients", "most_rows"),
    list(zip(OPTIONS, (150, 8, 25, 12), (3, 2, 4, 60), strict=True)),
)
def test_r_agrees(tmp_path, options, patients, most_rows):
    rng = np.random.default_rng(patients)
    who = np.repeat(np.arange(patients), rng.integers(1, most_rows + 1, patients))

    def noise():
        return rng.normal(size=patients)[who] + 0.4 * rng.normal(size=len(who))

    ill = noise() > 0
    truth = np.where(rng.random(len(who)) < 0.1, -1, ill)
    inference = Inference(replace(inference_of(truth, **options).cohort, clusters=who))
    calls, rows = [], []
    for name, strength in (("weak", 1), ("strong", 2.5), ("perfect", 12), ("none", 0)):
        risks = 1 / (1 + np.exp(-strength * (ill - 0.5) - noise() + 8 * (not strength)))
        folds = who % 2 * 1.0 if name == "strong" else None
        own = Calls(name, name, (risks > 0.5) * 1.0, risks, True, folds)
        calls.append(own.only(rng.random(len(who)) < 0.9))
        wanted = (*STANDARD, *CALIBRATION, *CLASS_WEIGHTED)
        rows += inference.measure(Family.ACCURACY, calls[-1], wanted)
    for other in calls[1:]:
        rows += inference.compare(Family.PAIRED, other, calls[0], IN_FULL)
        rows += agreement_rows(inference, other, calls[0])
    table = predictions_table(inference.cohort, calls, np.zeros(len(who), bool), who % 2 * 1.0)
    write_csv(table, tmp_path / "predictions.csv")
    write_estimates(tmp_path, rows)
    check = r.check(tmp_path)
    assert check.checked.all() and check.agrees.all(), check[~check.agrees].to_string()

    write_csv(pd.DataFrame(table).drop(columns="patient"), tmp_path / "predictions.csv")
    assert r.check(tmp_path).agrees.mean() < 0.7
