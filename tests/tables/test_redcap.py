"""REDCap exports: checkboxes, bookkeeping, repeating instruments and events."""

import numpy as np
import pandas as pd
import pytest

from tests.cohort.clinic import refused
from tests.tables.marker import (
    GRADE,
    ILL,
    MARKER,
    above,
    expected,
    frame,
    remedy,
    result,
)
from vestibstats.cohort.new_patients import load_new_patients


def checkboxes():
    opened, found = np.arange(60) % 4 > 0, GRADE >= 4
    table = frame(opened & found).rename(columns={"m": "us___1"}).astype({"us___1": int})
    table.insert(0, "record_id", range(1, 61))
    return table.assign(us___2=0, ultrasound_complete=2 * opened), opened


@pytest.mark.parametrize("as_labels", [False, True])
def test_an_unfilled_form_s_boxes_are_missing(read, as_labels):
    (table, opened), box = checkboxes(), "us___1"
    if as_labels:
        table[box] = table[box].map({0: "Unchecked", 1: "Checked"})
        table["Complete?"] = table.pop("ultrasound_complete").map({0: "Incomplete", 2: "Complete"})
        table, box = table.rename(columns={box: "Finding (choice=Cyst)"}), "Finding (choice=Cyst)"
    cohort = read(table, tests=box)
    assert result(cohort, box) == expected(1.0 * (GRADE >= 4), 1, opened)
    assert load_new_patients(cohort.schema, table).X.equals(cohort.X)


def test_boxes_without_a_status_are_refused_and_the_remedy_works(read):
    table = checkboxes()[0].assign(ultrasound_complete=0)
    with refused("nothing shows whether the form was filled in") as error:
        read(table, tests="us___1")
    assert read(table, tests="us___1", **remedy(error, "real")).X["us___1"].count() == 60


def test_bookkeeping_is_no_predictor(read):
    table = checkboxes()[0]
    assert read(table, model="cotraining", tests={"US": "u*"}).tests == {"US": ["us___1", "us___2"]}
    with refused("'ultrasound_complete' is REDCap's bookkeeping"):
        read(table, tests="ultrasound_complete")


def redcap_rows(kind):
    """The outcome on a row of its own, then the marker, and for every third patient another."""
    rows = []
    for patient, (ill, value) in enumerate(zip(ILL, MARKER, strict=True)):
        rows.append([patient + 1, *kind(0), "yes" if ill else "no", None])
        rows.append([patient + 1, *kind(1), None, value if patient else None])
        rows += [[patient + 1, *kind(2), None, value + 30]] if patient % 3 == 0 else []
    return rows


@pytest.mark.parametrize("id_column", ["record_id", None])
def test_repeating_instruments_are_joined(read, id_column):
    columns = ["record_id", "redcap_repeat_instrument", "redcap_repeat_instance", "disease", "m"]
    table = pd.DataFrame(redcap_rows(lambda n: ["labs", n] if n else [None, None]), columns=columns)
    cohort = read(table, id=id_column, **above(25))
    assert result(cohort) == expected(MARKER, 25, slice(1, None))
    assert sum(cohort.excluded.values()) == 80
    last = {"id": "record_id", "visit": {"column": "redcap_repeat_instance", "keep": "last"}}
    assert read(table, **last).X["m"].tolist() == list(MARKER + 30 * (np.arange(60) % 3 == 0))
    every = read(table, cluster="record_id")
    assert (len(every.y), every.y.sum(), every.clusters.max()) == (80, 32, 59)
    with refused("row 6, column 'm': 'oops'"):
        read(table.astype({"m": object}).assign(m=lambda t: t["m"].mask(t.index == 4, "oops")))


def test_events_need_a_choice_and_each_remedy_works(read):
    events = ["enrolment_arm_1", "baseline_arm_1", "year_1_arm_1"]
    columns = ["record_id", "redcap_event_name", "disease", "m"]
    table = pd.DataFrame(redcap_rows(lambda n: [events[n]]), columns=columns)
    with refused("'m' at several events") as error:
        read(table)
    cohort = read(table, **remedy(error, "id"), **remedy(error, "visit"), **above(25))
    assert result(cohort) == expected(MARKER, 25, slice(1, None))
    assert len(read(table, **remedy(error, "cluster")).y) == 80
