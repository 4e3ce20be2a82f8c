"""Weka's ARFF files."""

import pytest

from tests.cohort.clinic import refused
from vestibstats.tables.readers import read_table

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
