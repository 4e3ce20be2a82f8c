"""Results as laboratories write them: limits, words, titres, percentages and calls."""

import numpy as np
import pytest

from tests.cohort.clinic import refused
from tests.tables.marker import (
    FITTED,
    GRADE,
    ILL,
    MARKER,
    above,
    expected,
    frame,
    result,
)
from vestibstats import stats
from vestibstats.cohort.new_patients import load_new_patients


@pytest.mark.parametrize(
    ("low", "high", "sep"),
    [
        ("<8", ">50", ","),
        ("≤ 7", "> 50", ","),
        ("< 7,5", ">=50,5", ";"),
        ("BLQ", ">ULOQ", ","),
        ("not detected", "Inf", ","),
        ("less than 8", "∞", "\t"),
        ("-inf", "1e999", ","),
    ],
)
def test_results_beyond_the_range_keep_their_rank(read, low, high, sep):
    cells = np.select([MARKER < 8, MARKER > 50], [low, high], MARKER.astype(int).astype(str))
    cohort = read(frame(cells), sep=sep, **above(25))
    assert result(cohort) == expected(MARKER.clip(7, 51), 25)
    beyond = cohort.beyond_range["m"]
    assert (beyond.below, beyond.above) == ((MARKER < 8).sum(), (MARKER > 50).sum())
    assert set(beyond.limits) == {low, high}
    fitted = read(frame(cells), sep=sep, **FITTED)
    assert np.isfinite(fitted.X["m"]).all()
    rows = [np.argmin(MARKER), np.argmax(MARKER)]
    new = load_new_patients(fitted.schema, frame(cells).iloc[rows])
    assert new.X["m"].tolist() == fitted.X["m"][rows].tolist()


@pytest.mark.parametrize(
    ("cell", "given", "settled"),
    [
        ("<30", {"above": {"m": 25}}, False),
        ("<25", {"above": {"m": 25}}, True),
        ("≤25", {"above": {"m": 25}}, False),
        ("≤25", {"above": {"m": 25}, "strict": "m"}, True),
        ("≤25", {"below": {"m": 25}}, True),
        ("≥25", {"below": {"m": 25}}, False),
        (">20", {"above": {"m": 25}}, False),
        (">30", {"outside": {"m": 25}}, True),
    ],
)
def test_a_limit_settles_a_call_unless_it_straddles_the_cut_off(read, cell, given, settled):
    cohort = read(frame([cell, *MARKER[1:]]), given=given)
    assert cohort.X["m"].notna()[0] == settled != cohort.indeterminate["m"][0]


CYCLES = (42 - 5 * np.log(MARKER)).round(1)


@pytest.mark.parametrize(
    ("name", "word"),
    [("ct", "Undetermined"), ("N1", "Undetermined"), ("Cq N1", "not detected"), ("x", "No Ct")],
)
def test_no_amplification_ranks_above_every_cycle_threshold(read, name, word):
    table = frame(np.where(MARKER < 20, word, CYCLES.astype(str))).rename(columns={"m": name})
    cohort = read(table, tests=name, given={"below": {name: 35}})
    assert result(cohort, name) == expected(-np.where(MARKER < 20, 50, CYCLES), -35)


def test_a_word_of_unknown_rank_is_refused_and_each_remedy_works(read):
    table = frame(np.where(MARKER < 12, "Undetermined", MARKER.astype(str)))
    with refused("could rank above or below...`above_range`...`below_range`...`missing`"):
        read(table, **above(25))
    assert result(read(table, below_range="undetermined", **above(25))) == expected(
        MARKER.clip(11), 25
    )
    high = np.where(MARKER < 12, 500, MARKER)
    assert result(read(table, above_range={"m": "undetermined"}, **above(25))) == expected(high, 25)
    assert result(read(table, missing="undetermined", **above(25))) == expected(
        MARKER, 25, MARKER >= 12
    )


def test_a_formula_s_comparison_is_settled_as_a_call_is(read):
    table = frame(MARKER, load=["not detected", "<50", "<500", *(1000 + MARKER[3:])])
    cohort = read(table, derive={"low": "200 > load"}, describe="low", subgroups={"load": 200})
    np.testing.assert_array_equal(cohort.described["low"][:4], [1, 1, np.nan, 0])
    assert cohort.subgroups["load"].codes[:4].tolist() == [0, 0, -1, 1]


def test_titres(read):
    titres = 20 * 2**GRADE
    cells = [{40: "<1:80", 640: ">1:320"}.get(titre, f"1:{titre}") for titre in titres]
    assert result(read(frame(cells), **above("1:320"))) == expected(GRADE, 4)
    with refused("'1/4' is not a number"):
        read(frame(["1/4", *MARKER[1:]]))


def test_percentages(read):
    cells = [f"{value:.0f}%" for value in MARKER]
    assert result(read(frame(cells), **above("25%"))) == expected(MARKER, 25)
    with refused("'0.21' could be a share or a percentage"):
        read(frame([0.21, *cells[1:]]))


def test_a_marker_needs_no_cut_off(read):
    cohort = read(frame(MARKER))
    assert (cohort.markers, result(cohort)[-1]) == (["m"], expected(MARKER, 0)[-1])


def test_equivocal_results_are_counted_apart_from_tests_not_done(read):
    cells = np.array(["neg", "neg", "equivocal", "pos", "pos"], dtype=object)[GRADE - 1]
    cells[[0, 59]] = None
    cohort = read(frame(cells), given={"positive": "pos", "negative": "neg"})
    unclear, calls = cohort.indeterminate["m"], cohort.X["m"]
    assert (unclear.sum(), (calls.isna() & ~unclear).sum()) == (11, 2)
    all_wrong = calls.mask(unclear, 1 - cohort.y)
    assert stats.proportion(int(all_wrong[ILL].sum()), all_wrong[ILL].count()).estimate == 17 / 23


def test_a_third_value_among_calls_is_refused_and_each_remedy_works(read):
    table = frame(np.array([0, 0, 2, 1, 1])[GRADE - 1])
    with refused("'2' is neither...given.indeterminate...`missing`...`numeric` or `ordered`"):
        read(table)
    assert read(table, given={"indeterminate": 2}).indeterminate["m"].sum() == 11
    assert result(read(table, missing=2))[:4] == (17, 20, 24, 29)
    assert read(table, numeric="m").markers == read(table, ordered="m").markers == ["m"]
