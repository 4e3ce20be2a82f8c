import csv

import pandas as pd
import pytest

from vestibstats.render.csv_files import write_csv, write_long_csv
from vestibstats.render.drafts import replacing


@pytest.mark.parametrize("write", [write_csv, write_long_csv])
def test_no_text_is_a_formula_and_all_can_be_restored(write, tmp_path):
    texts = ["=1+1", "+SUM(A1)", "-2+3", "@A1", " =1", "\t=1", "'quoted", "plain", "Ω", "a=b"]
    texts += ["a,b", 'say "no"', "two\nlines"]
    write(pd.DataFrame({"=name": texts, "value": -1.5}), tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        cells, values = zip(*csv.reader(file), strict=True)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert [cell.removeprefix("'") for cell in cells] == ["=name", *texts]
    assert set(values[1:]) == {"-1.5"}


def test_a_long_file_reads_back_exactly(tmp_path):
    frame = pd.DataFrame(
        {
            "call": pd.array([1, None, 0], "Int8"),
            "score": [1 / 3, float("nan"), 1e-12],
            "site": pd.Categorical(["Leeds", None, "York"]),
        }
    )
    write_long_csv(frame, tmp_path / "out.csv")
    read = pd.read_csv(tmp_path / "out.csv", dtype=dict(frame.dtypes))
    pd.testing.assert_frame_equal(read, frame, rtol=1e-14, atol=0)


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]
