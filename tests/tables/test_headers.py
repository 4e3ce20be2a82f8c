"""Headers that are merged, doubled, repeated or absent."""

import openpyxl

from tests.cohort.clinic import refused
from tests.tables.marker import (
    GRADE,
    MARKER,
    above,
    expected,
    frame,
    result,
    scores_of,
)
from vestibstats.cohort.new_patients import load_new_patients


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
