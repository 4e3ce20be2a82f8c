import pyreadstat
import pytest

from tests.tables.marker import STUDY
from vestibstats.cohort.load import load_cohort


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
