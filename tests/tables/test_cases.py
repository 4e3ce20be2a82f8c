"""Files as laboratories, REDCap, SPSS, Stata, R and Weka write them, each with its right result."""

import re
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
import yaml
from sklearn.metrics import roc_auc_score

from tests.cohort.clinic import refused
from vestibstats import stats
from vestibstats.cohort.load import load_cohort
from vestibstats.cohort.new_patients import load_new_patients
from vestibstats.errors import InputError
from vestibstats.models.c45 import C45Classifier
from vestibstats.tables.readers import read_table

ILL = np.arange(60) < 24
RNG = np.random.default_rng(5)
MARKER = (RNG.lognormal(2.6 + ILL, 0.6)).round().clip(3, 90)
GRADE = np.repeat([1, 2, 3, 4, 5, 1, 2, 3, 4, 5], [1, 2, 4, 8, 9, 14, 10, 7, 4, 1])
GRADES = ["normal", "benign", "probably benign", "suspicious", "malignant"]
STUDY = {"outcome": {"column": "disease", "positive": "yes"}, "model": "given", "tests": "m"}
FITTED = {"model": "cotraining", "tests": {"A": "m"}}


def frame(values, **more):
    return pd.DataFrame({"disease": np.where(ILL, "yes", "no"), "m": values, **more})


@pytest.fixture
def read(tmp_path):
    def reader(table, name="data.csv", sep=",", labels=None, writing=None, **options):
        path = tmp_path / name
        if isinstance(table, str):
            path.write_text(table, encoding="utf-8")
        elif table is not None and name.endswith(".csv"):
            table.to_csv(path, index=False, sep=sep)
        elif table is not None:
            write = getattr(pyreadstat, f"write_{path.suffix[1:].replace('xpt', 'xport')}")
            write(
                table,
                path,
                **({"variable_value_labels": {"m": labels}} if labels else {}),
                **(writing or {}),
            )
        return load_cohort(STUDY | {"data": path} | options)

    return reader


def scores_of(cohort, test="m"):
    (column,) = cohort.tests[test]
    return cohort.schema.scores(cohort.X[column])


def result(cohort, test="m"):
    """True positives, cases, true negatives, controls and the AUC, as the study's options say."""
    given, scores = cohort.study.given, scores_of(cohort, test)
    sign = -1 if test in given.lower else 1
    y, scores = cohort.y[~np.isnan(scores)], sign * scores[~np.isnan(scores)]
    calls = scores >= sign * (given.above | given.below).get(test, [1])[0]
    counts = calls[y == 1].sum(), (y == 1).sum(), (~calls)[y == 0].sum(), (y == 0).sum()
    return *counts, round(stats.auc(y, scores).estimate, 9)


def expected(scores, cut_off, rows=slice(None)):
    ill, calls = ILL[rows], scores[rows] >= cut_off
    area = round(roc_auc_score(ill, scores[rows]), 9)
    return calls[ill].sum(), ill.sum(), (~calls)[~ill].sum(), (~ill).sum(), area


def above(cut_off, **more):
    return {"given": {"above": {"m": cut_off}, **more}}


def remedy(error, key):
    """The option that a refusal spells out in backticks."""
    return yaml.safe_load(re.search(f"`({key}: [^`]+)`", str(error.value))[1])


def test_utf8_is_read_as_written(tmp_path):
    table = frame(MARKER, age=np.resize(["<65", "≥65"], 60)).rename(columns={"m": "β-hCG"})
    table.to_csv(tmp_path / "data.csv", index=False)
    text = "data: data.csv\noutcome: {column: disease, positive: yes}\nmodel: cotraining\n"
    (tmp_path / "study.yml").write_text(text + "tests: {β: [β-hCG, age]}", encoding="utf-8")
    cohort = load_cohort(tmp_path / "study.yml")
    assert cohort.tests == {"β": ["β-hCG", "age"]}
    assert list(cohort.X["age"].cat.categories) == ["<65", "≥65"]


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


def test_new_patients_keep_labels_that_are_numerals(read, tmp_path):
    cohort = read(frame(GRADE), "data.sav", labels={code: str(6 - code) for code in range(1, 6)})
    new = load_new_patients(cohort.schema, tmp_path / "data.sav")
    assert new.X["m"].tolist() == cohort.X["m"].tolist() == list(6 - GRADE)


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


@pytest.fixture(scope="module")
def r_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("r")
    frame(GRADE).to_csv(folder / "source.csv", index=False)
    script = f"""
    x <- read.csv("source.csv")
    write.table(x, "spaces.txt")
    write.table(x, "names.csv", sep = ",", quote = FALSE)
    write.table(x, "plain.txt", row.names = FALSE)
    other <- data.frame(a = 1:3); number <- 1
    save(x, other, number, file = "data.RData")
    again <- x
    save(x, again, file = "two.rda", compress = "xz")
    words <- c({", ".join(f'"{grade}"' for grade in GRADES)})
    saveRDS(transform(x, m = factor(words[m], words, ordered = TRUE)), "ordered.rds")
    saveRDS(transform(x, m = factor(m - 1, ordered = TRUE)), "digits.rds")
    x$id <- 60:1
    x$seen <- as.POSIXlt(as.Date("2020-01-01") + 1:60)
    x$due <- as.Date("2020-01-01") + c(1e9, 2:60)
    x$os <- structure(cbind(time = 101:160, status = 0:1), class = "Surv")
    x$nested <- data.frame(a = 1:60, b = I(as.list(1:60)))
    x$disease <- structure(toupper(substr(x$disease, 1, 1)), labels = c(Sick = "Y", Well = "N"),
      class = c("haven_labelled", "vctrs_vctr", "character"))
    saveRDS(x, "odd.rds", compress = FALSE)
    """
    (folder / "write.R").write_text(script)
    subprocess.run(["Rscript", "--vanilla", "write.R"], cwd=folder, check=True)
    with pa.output_stream(folder / "zstd.rds", compression="zstd") as packed:
        packed.write((folder / "odd.rds").read_bytes())
    return folder


@pytest.mark.parametrize(
    "name", ["spaces.txt", "names.csv", "plain.txt", "data.RData", "ordered.rds"]
)
def test_files_that_r_writes(read, r_files, name):
    assert result(read(None, data=r_files / name, **above(4))) == expected(GRADE, 4)


def test_an_ordered_factor_keeps_its_order_and_takes_a_level_as_its_cut_off(read, r_files):
    cohort = read(None, data=r_files / "ordered.rds", **above("Suspicious"))
    assert (cohort.X["m"].cat.ordered, list(cohort.X["m"].cat.categories)) == (True, GRADES)
    assert result(cohort) == expected(GRADE, 4)
    assert result(read(None, data=r_files / "digits.rds", **above(3))) == expected(GRADE, 4)


def test_one_of_several_data_frames_is_chosen_by_name(read, r_files):
    with refused("several data frames: 'x', 'again'...`sheet`"):
        read(None, data=r_files / "two.rda")
    assert len(read(None, data=r_files / "two.rda", sheet="again").y) == 60


@pytest.mark.parametrize("name", ["odd.rds", "zstd.rds"])
def test_an_odd_column_never_stops_an_r_file(read, r_files, name):
    study = {"data": r_files / name, "outcome": {"column": "disease", "positive": "sick"}}
    cohort = read(None, **study, id="id", describe="os.time", **above(4))
    assert result(cohort) == expected(GRADE, 4)
    assert cohort.ids.tolist() == [str(number) for number in range(60, 0, -1)]
    assert cohort.described["os.time"].tolist() == list(range(101, 161))
    for column, problem in (("seen", "date"), ("due", "date"), ("nested.b", "holds lists")):
        with refused(f"{column!r}...{problem}"):
            read(None, **study, tests=column)


@pytest.mark.parametrize("name", ["data.sav", "data.dta"])
def test_a_labelled_scale_gives_the_tree_of_its_codes(read, name):
    pain = (MARKER // 6).clip(0, 10).astype(int)
    words = "none barely faint mild annoying moderate distracting distressing intense severe worst"
    labelled = read(frame(pain), name, labels=dict(enumerate(words.split())), **FITTED)
    plain = read(frame(pain), **FITTED)
    assert (labelled.X["m"].cat.ordered, labelled.warnings) == (True, [])
    assert scores_of(labelled, "A").tolist() == scores_of(plain, "A").tolist()
    trees = [C45Classifier().fit(c.X, c.y).predict_proba(c.X) for c in (labelled, plain)]
    np.testing.assert_array_equal(*trees)


@pytest.mark.parametrize("first", [0, 1])
def test_labelled_grades_take_a_cut_off_by_code(read, first):
    labels = dict(enumerate(GRADES, first))
    cohort = read(frame(GRADE - 1 + first), "data.sav", labels=labels, **above(3 + first))
    assert (result(cohort), cohort.warnings) == (expected(GRADE, 4), [])


def test_a_cut_off_is_never_applied_to_the_wrong_digits(read):
    numerals = {code: str(code - 1) for code in range(1, 6)}
    assert result(read(frame(GRADE), "data.dta", labels=numerals, **above(3))) == expected(GRADE, 4)
    labels = {code: f"Grade {code - 1}" for code in range(1, 6)}
    with refused("could be a level's place or the number in its name") as error:
        read(frame(GRADE), "data.dta", labels=labels, **above(3))
    cohort = read(frame(GRADE), "data.dta", labels=labels, given=remedy(error, "above_level"))
    assert result(cohort) == expected(GRADE, 5)


def test_words_are_ordered_as_the_study_says(read):
    table = frame(np.array(GRADES)[GRADE - 1])
    with refused("neither is any other cell...`ordered`"):
        read(table, **above(4))
    with refused("gives the levels of 'm' no order"):
        read(table, ordered="m")
    with refused("'malignant' is not among the column's levels"):
        read(table, ordered={"m": GRADES[:4]})
    cohort = read(
        table,
        ordered={"m": GRADES},
        derive={"high": "m >= 'suspicious'"},
        describe="high",
        **above(4),
    )
    assert result(cohort) == expected(GRADE, 4)
    assert cohort.described["high"].tolist() == list(GRADE >= 4)
    assert load_new_patients(cohort.schema, table[5:6]).X["m"].cat.codes.tolist() == [2]


@pytest.mark.parametrize(
    ("values", "codes", "labels"),
    [
        (GRADE, [8, 9] * 3, dict(enumerate(GRADES, 1)) | {8: "Don't know", 9: "No answer"}),
        (GRADE, [6], dict(enumerate(GRADES, 1)) | {6: "Don't know / Refused"}),
        (GRADE, [8, 9] * 3, None),
        (GRADE, [-1, -1], None),
        (MARKER, [-9], None),
        (MARKER, [999], None),
        (MARKER, [998, 999], None),
        (MARKER, [-8, -9], None),
        (MARKER, [-99, 9999], None),
        (MARKER * 9 + 1, [999] * 6, None),
        (MARKER / 10, [-1] * 3, None),
    ],
)
def test_missing_codes_are_refused_and_each_remedy_works(read, values, codes, labels):
    coded = np.append(values[: -len(codes)], codes)
    cut_off = np.sort(values)[40]
    options = {"name": "data.dta" if labels else "data.csv", "labels": labels, **above(cut_off)}
    with refused("may be a code for no result") as error:
        read(frame(coded), **options)
    as_missing = read(frame(coded), **options, **remedy(error, "missing"))
    assert result(as_missing) == expected(values, cut_off, slice(-len(codes)))
    assert result(read(frame(coded), **options, **remedy(error, "real"))) == expected(
        coded, cut_off
    )


def test_a_code_among_new_patients_is_refused(read):
    with refused("'999' stands apart"):
        load_new_patients(read(frame(MARKER), **FITTED).schema, pd.DataFrame({"m": [999]}))


@pytest.mark.parametrize(
    "values",
    [
        np.resize(np.arange(90, 100), 60),
        np.resize(np.arange(-9, 10), 60),
        np.append(np.arange(40, 98), [40, 99]),
        np.repeat([0, 1, 2, 3, 4, 5, 9], [25, 15, 10, 5, 3, 1, 1]),
    ],
)
def test_a_measurement_that_reaches_a_code_is_left_alone(read, values):
    assert read(frame(values), **FITTED).X["m"].tolist() == list(values)


def test_a_phase_may_be_negative(read):
    table = frame(MARKER, phase=[-9, *MARKER[1:]])
    assert read(table, tests="phase").X["phase"][0] == -9


def test_impossible_zeros_are_pointed_out(read):
    cholesterol = np.where(np.arange(60) % 5, 150 + MARKER, 0)
    (warning,) = read(frame(cholesterol)).warnings
    assert "is 0 in 12 rows" in warning
    assert read(frame(cholesterol), missing={"m": 0}).X["m"].count() == 48
    assert read(frame(cholesterol), real={"m": 0}).warnings == []
    assert read(frame((MARKER - 10).clip(0))).warnings == []


@pytest.mark.parametrize("levels", [["AA", "Aa", "aa"], ["250.1", "250.10", "250.2"]])
def test_distinct_values_stay_distinct(read, levels):
    table = frame(np.resize(levels, 60))
    cohort = read(table, nominal="m", **FITTED)
    assert cohort.X["m"].tolist() == table["m"].tolist()
    assert load_new_patients(cohort.schema, table[1:2]).X["m"].tolist() == [levels[1]]
    assert len(read(table, nominal="m", exclude={"m": levels[1]}, **FITTED).y) == 40


def test_genotypes_need_no_option(read):
    assert read(frame(np.resize(["AA", "Aa", "aa"], 60)), **FITTED).X["m"].nunique() == 3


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


def test_a_merged_header_above_a_second_one(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "disease", "Reader 1", None, "Reader 2", None])
    book.active.append([None, None, "grade", "size", "grade", "size"])
    for row, (disease, grade) in enumerate(frame(GRADE).itertuples(index=False)):
        book.active.append([row, disease, grade, MARKER[row], 6 - grade, MARKER[row]])
    for cells in ("A1:A2", "B1:B2", "C1:D1", "E1:F1"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "data.xlsx")
    tests = {"m": "Reader 1 grade", "other": "Reader 2 grade"}
    cohort = read(None, "data.xlsx", tests=tests, **above(4))
    assert (result(cohort), cohort.rows[0]) == (expected(GRADE, 4), 3)


def test_frequencies_beneath_the_ears(read):
    body = frame(GRADE, b=MARKER, c=GRADE + 1, d=MARKER).to_csv(index=False, header=False)
    cohort = read("disease,Left,,Right,\n,500,1000,500,1000\n" + body, tests={"m": "right 500"})
    assert scores_of(cohort).tolist() == list(GRADE + 1)


def test_repeated_names_are_numbered(read):
    table = frame(GRADE, other=MARKER).rename(columns={"other": "m"})
    with refused("call the first 'm (1)' and the second 'm (2)'"):
        read(table)
    assert scores_of(read(table, tests={"m": "m (2)"})).tolist() == list(MARKER)


def test_a_file_without_a_header_takes_the_study_s_names(read, tmp_path):
    text = frame(MARKER).to_csv(index=False, header=False)
    with refused("seems to have no header...`header: ["):
        read(text)
    with refused("header: 3 names are given...has 2 columns"):
        read(text, header=["id", "disease", "m"])
    cohort = read(text, header=["disease", "m"], **above(25))
    assert (result(cohort), cohort.rows[0]) == (expected(MARKER, 25), 1)
    assert load_new_patients(cohort.schema, tmp_path / "data.csv").X.equals(cohort.X)
    (tmp_path / "new.csv").write_text("m,ward\n12,A\n")
    assert load_new_patients(cohort.schema, tmp_path / "new.csv").X["m"].tolist() == [12]


@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("pt_last_name", np.resize(["Zzex", "Zzdw", "Zzcy"], 60)),
        ("PatientName", np.resize(["Zzex", "Zzdw", "Zzcy"], 60)),
        ("chart", 4100 + 37 * np.arange(60)),
        ("k", 4_100_003 + 3571 * np.arange(60)),
        ("born", pd.date_range("1950", periods=60, freq="201D").strftime("%Y%m%d")),
    ],
)
def test_identifiers_are_refused_and_never_printed(read, name, cells, declared):
    with pytest.raises(InputError, match=r"looks like (identifiers|dates)") as error:
        read(
            frame(MARKER, **{name: cells}),
            model="cotraining",
            tests={"A": ["m", name]},
            nominal=[name] if declared else [],
        )
    assert str(cells[0]) not in str(error.value)


def test_a_measurement_that_looks_like_an_id_can_be_declared(read):
    counts = 4_100_003 + 3571 * np.arange(60)
    assert read(frame(counts), numeric="m").X["m"].tolist() == list(counts)


@pytest.mark.parametrize(
    ("name", "stated", "start", "step"),
    [
        ("data.dta", "%tdDD/NN/CCYY", 22_000, 1),
        ("data.dta", "%tm", 700, 1),
        ("data.sav", "MOYR8", 1.38e10, 3e6),
        ("data.sav", "EDATE10", 1.38e10, 86_400),
        ("data.xpt", "MMDDYYS10.", 22_000, 1),
    ],
)
def test_dates_in_any_format_are_dates(read, name, stated, start, step):
    seen = np.append(start + step * np.arange(59.0), 4e11)
    options = {"name": name, "writing": {"variable_format": {"seen": stated}}}
    assert result(read(frame(GRADE, seen=seen), **options, **above(4))) == expected(GRADE, 4)
    with refused("column 'seen'...is a date"):
        read(frame(GRADE, seen=seen), **options, model="cotraining", tests={"A": "seen"})


ARFF = "@relation r\n@attribute a integer\n@attribute 'b c' {no,yes}\n@data\n1.7,no\n0,yes\n"


@pytest.mark.parametrize(
    "text",
    [
        ARFF,
        ARFF.replace("integer", "real [0,10]"),
        ARFF.replace(",no", "\tno").replace("e ", "e\t").replace("@data", "@DATA"),
        ARFF.replace("1.7,no", "1.7, 'no' % a comment"),
        ARFF.replace("1.7,no", "{0 1.7}").replace("0,yes", "{1 yes},{1}"),
    ],
)
def test_arff_files_are_read_as_weka_reads_them(tmp_path, text):
    (tmp_path / "data.arff").write_text(text)
    table = read_table(tmp_path / "data.arff")
    cells = {c.name: [c.written(value) for value in c.codes] for c in table.columns}
    assert cells == {"a": ["1.7", "0"], "b c": ["no", "yes"]}


def test_arff_weights_are_refused(read):
    with refused("line 5 has a weight"):
        read(ARFF.replace("1.7,no", "1.7,no,{2}"), "data.arff")
