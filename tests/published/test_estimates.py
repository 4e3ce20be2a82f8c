from math import isnan
from pathlib import Path

import pytest

from vestibstats import stats
from vestibstats.errors import InputError
from vestibstats.published.estimates import PAIRINGS, published_estimates, read_figures
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import FP, KAPPA, SENSITIVITY, SPECIFICITY, TP

FIGURES = read_figures(Path(__file__).parents[2] / "reports" / "published.yml")


@pytest.fixture(scope="module")
def found():
    return published_estimates(FIGURES)


def test_the_class_sizes_are_found_and_are_not_the_stated_total(found):
    sizes = {row.key.measure.name: row.estimate for row in found.select(Family.CLASS_SIZES)}
    assert (sizes["positives"], sizes["negatives"], sizes["unaccounted"]) == (750, 5900, 13)


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("GAZE", [0, 0, 0, 0]),
        ("SACC", [0, 0, 0, 2]),
        ("SVAR", [568, 590, 126, 195]),
        ("VVI", [433, 482, 130, 192]),
        ("CALORIC", [592, 581, 65, 117]),
        ("Overall", [717, 715, 284, 415]),
    ],
)
def test_true_and_false_positives(found, test, expected):
    keys = [Key(Family.ACCURACY, run, cell, test) for cell in (TP, FP) for run in ("run1", "run2")]
    assert [found[key].estimate for key in keys] == expected


def test_the_range_of_mcnemar_results(found):
    def p_values(measure):
        return [found.one(pairing, "run2", measure, versus="run1").p_value for pairing in PAIRINGS]

    assert p_values(SENSITIVITY) == pytest.approx([0.25, 0.81], abs=0.005)
    assert max(p_values(SPECIFICITY)) < 1e-6


def test_kappas_are_approximate_and_most_are_not_estimable(found):
    kappas = {row.key.public.test: row for row in found.select(Family.AGREEMENT, measure=KAPPA)}
    assert (len(kappas), sum(isnan(row.estimate) for row in kappas.values())) == (21, 15)
    pairs = ("SVAR vs VVI", "SVAR vs CALORIC", "VVI vs CALORIC")
    assert [kappas[p].estimate for p in pairs] == pytest.approx([0.69, -0.31, -0.28], abs=0.005)
    assert all(isnan(row.conf_low) for row in kappas.values())


def test_table_4_fits_no_whole_counts():
    agreement = str(FIGURES.table4["GAZE"]["SACC"])
    assert not stats.recover_counts(agreement, "100", FIGURES.unlabelled, 1).tables


def test_a_mistyped_figure_stops_the_report():
    mistyped = FIGURES.model_copy(deep=True)
    run1 = mistyped.table3["run1"]
    run1["VVI"] = run1["VVI"].model_copy(update={"sensitivity": "57.37"})
    with pytest.raises(InputError, match="0 pairs of class sizes"):
        published_estimates(mistyped)
