"""The check catches what is wrong, treats users' text as text, and runs without Python."""

import os
import subprocess
import sys
from dataclasses import replace
from math import nan

import numpy as np
import pandas as pd
import pytest

from tests.r.folders import agreement_rows, inference_of, write_estimates, write_folder
from vestibstats import r
from vestibstats.errors import InputError
from vestibstats.evaluate.inference import Population, with_holm
from vestibstats.evaluate.paired import IN_FULL
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key, PublicKey
from vestibstats.results.measures import SENSITIVITY, STANDARD

KEY = list(PublicKey._fields)

AWKWARD_NAMES = [
    "NA",
    'x"); file.create("ran"); ("',
    "`file.create('ran')`",
    "=1+1",
    "'quoted",
    "Größe 前庭 ",
    "two\nlines, \\n %s #",
    "007",
]


def study_folder(folder, names=("A", "B")):
    generator = np.random.default_rng(1)
    truth = np.repeat([1, 0, -1], [60, 90, 30])
    inference = inference_of(truth)
    calls = []
    for name in names:
        scores = (truth == 1) + generator.normal(size=len(truth))
        scores[generator.random(len(truth)) < 0.1] = nan
        calls.append(Calls(name, name, np.where(np.isnan(scores), nan, scores > 0.3), scores))
    calls.append(Calls("never", "never", np.zeros(len(truth))))
    rows = [row for one in calls for row in inference.measure(Family.ACCURACY, one, STANDARD)]
    among = Population("tests_taken=1", (truth >= 0) & (inference.cohort.tests_taken == 1))
    rows += inference.measure(Family.TESTS_TAKEN, calls[0], [SENSITIVITY], among, tests_taken=1)
    rows += with_holm(inference.compare(Family.PAIRED, *calls[:2], IN_FULL))
    rows += agreement_rows(inference, *calls[:2]) + agreement_rows(inference, calls[0], calls[-1])
    rows.append(Row(Key(Family.METHOD, "A", SENSITIVITY, "A"), 0.5))
    return write_folder(folder, inference, calls, rows), rows


def rscript(folder, cwd, **variables):
    script = folder / "verify.R"
    script.write_text(r.script_text(), "utf-8")
    environment = {**os.environ, **variables}
    return subprocess.run(["Rscript", script], cwd=cwd, env=environment, capture_output=True)


def test_a_row_without_a_recipe_is_neither_checked_nor_agreed(needs_r, tmp_path):
    check = r.check(study_folder(tmp_path)[0])
    assert list(check) == [*KEY, "checked", "r_function", "difference", "tolerance", "agrees"]
    assert check.agrees[:-1].all() and check.checked[:-1].all()
    last = check.iloc[-1]
    assert not last.checked and last.agrees is pd.NA and np.isnan(last.difference)


TAMPERINGS = {
    ("accuracy", "A", "sensitivity"): lambda row: {"estimate": row.estimate + 2e-6},
    ("accuracy", "A", "specificity"): lambda row: {"conf_low": row.conf_low - 2e-6},
    ("accuracy", "A", "accuracy"): lambda row: {"method": "clopper-pearson"},
    ("accuracy", "A", "ppv"): lambda row: {"k": row.k + 1},
    ("accuracy", "A", "npv"): lambda row: {"n": row.n + 1},
    ("accuracy", "A", "auc"): lambda row: {"conf_high": nan},
    ("accuracy", "A", "f2"): lambda row: {"estimate": nan, "note": "not estimable: no reason"},
    ("accuracy", "A", "lr_positive"): lambda row: {"conf_high": float("inf")},
    ("accuracy", "A", "youden"): lambda row: {"level": 0.9},
    ("accuracy", "B", "sensitivity"): lambda row: {"first": "no such column"},
    ("accuracy", "B", "specificity"): lambda row: {"method": "wald"},
    ("accuracy", "never", "ppv"): lambda row: {"estimate": 0.0},
    ("paired", "A", "sensitivity"): lambda row: {"p_value": row.p_value / 2},
    ("paired", "A", "specificity"): lambda row: {"p_adjusted": row.p_adjusted / 2},
    ("paired", "A", "ppv"): lambda row: {"first": row.second, "second": row.first},
    ("redundancy-negative", "A vs B", "kappa"): lambda row: {
        "method": "jeffreys-dirichlet",
        "conf_low": -0.9,
    },
    ("redundancy-negative", "A vs never", "kappa"): lambda row: {"estimate": 0.0},
}


def test_exactly_the_tampered_rows_disagree(needs_r, tmp_path):
    folder, rows = study_folder(tmp_path)
    keys = [row.key.public for row in rows]
    changes = [TAMPERINGS.get((key.analysis, key.test, key.measure)) for key in keys]
    tampered = [replace(row, **c(row)) if c else row for row, c in zip(rows, changes, strict=True)]
    write_estimates(folder, tampered)
    check = r.check(folder)
    wrong = check[~check.agrees]
    assert set(zip(wrong.analysis, wrong.test, wrong.measure, strict=True)) == set(TAMPERINGS)


def test_rscript_fails_on_one_changed_call(needs_r, tmp_path):
    folder, _ = study_folder(tmp_path)
    predictions = pd.read_csv(folder / "predictions.csv")
    predictions.loc[0, "never:never"] = 1
    predictions.to_csv(folder / "predictions.csv", index=False)
    done = rscript(folder, cwd=folder)
    assert done.returncode == 1
    assert b"Disagreements" in done.stdout


def test_awkward_names_stay_text_through_rpy2(needs_r, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, rows = study_folder(tmp_path / 'résultats "1"', AWKWARD_NAMES)
    check = r.check(folder)
    assert check.agrees[:-1].all() and check.checked[:-1].all()
    assert check[KEY].to_numpy().tolist() == [list(row.key.public) for row in rows]
    assert not list(tmp_path.rglob("ran"))


def test_rscript_alone_from_another_folder_in_the_c_locale(needs_r, tmp_path):
    folder, rows = study_folder(tmp_path / "mes résultats", AWKWARD_NAMES)
    done = rscript(folder, cwd=tmp_path, LANG="C", LC_ALL="C")
    assert done.returncode == 0, done.stderr
    shown = done.stdout.decode()
    assert f"{len(rows) - 1} rows agree to within 1e-06, 0 disagree, and 1 have no R" in shown
    sensitivity = next(row for row in rows if row.key.measure is SENSITIVITY)
    assert f"{sensitivity.estimate:.4f}   {sensitivity.conf_low:.4f}" in shown
    assert not list(tmp_path.rglob("ran"))


@pytest.mark.parametrize(
    "absence",
    [
        "sys.modules['rpy2'] = None",
        "os.environ['PATH'] = ''; os.environ.pop('R_HOME', None)",
        "os.environ['R_HOME'] = os.getcwd()",
        "r.session._PARTS = pathlib.Path()",
    ],
    ids=["no rpy2", "no R", "a wrong R_HOME", "an R package missing"],
)
def test_unavailable_is_quietly_false(tmp_path, absence):
    (tmp_path / "needy.R").write_text('PACKAGES <- c("stats", "notInstalled")\n')
    code = f"import os, pathlib, sys; from vestibstats import r; {absence}; print(r.available())"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("False\n", "")


def test_warming_up_loads_every_package(needs_r):
    r.warm_up()
    assert set(r.session.script()["PACKAGES"]) <= set(r.session._call("loadedNamespaces"))


def test_a_folder_without_results_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"lacks estimates\.csv and predictions\.csv"):
        r.check(tmp_path)
