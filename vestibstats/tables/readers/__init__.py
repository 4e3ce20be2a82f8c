"""One reader for each family of formats. Each gives a Table."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow

from vestibstats.errors import InputError, did_you_mean
from vestibstats.tables.readers.header import Header
from vestibstats.tables.readers.rds import read_rds
from vestibstats.tables.readers.text import read_text
from vestibstats.tables.readers.typed import READSTAT, read_arff, read_parquet, read_readstat
from vestibstats.tables.readers.workbook import read_workbook
from vestibstats.tables.table import Table

TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data")
WORKBOOKS = (".xlsx", ".xlsm", ".xls")
FORMATS = (*TEXT, *WORKBOOKS, *READSTAT, ".rds", ".arff", ".parquet")
MAX_MEGABYTES = 4_000
MAX_PACKED_MEGABYTES = 500  # workbooks and .rds files, which unpack to many times their size


def read_table(
    path: Path, expected: Sequence[str] = (), sheet: str | None = None, encoding: str | None = None
) -> Table:
    """Read a data file. The header is the row that names most of the `expected` columns."""
    suffix = path.suffix.lower()
    try:
        _check_file(path, suffix)
        if suffix in WORKBOOKS:
            return read_workbook(path, Header(expected), sheet)
        if suffix in TEXT:
            return read_text(path, Header(expected), encoding)
        if suffix in READSTAT:
            return read_readstat(path, encoding)
        if suffix == ".arff":
            return read_arff(path, encoding)
        return read_rds(path) if suffix == ".rds" else read_parquet(path)
    except (InputError, MemoryError, ImportError):
        raise
    except PermissionError as error:
        raise InputError(
            f"{path} cannot be opened. Close it in other programs, and check its permissions."
        ) from error
    except Exception as error:  # the libraries share no type of error for a damaged file
        raise InputError(
            f"{path.name} cannot be read as a {suffix} file ({str(error)[:200]}). It may be "
            "damaged, locked with a password, or in another format. Save it again, or as CSV."
        ) from error
    finally:
        pyarrow.default_memory_pool().release_unused()  # else the analysis cannot have it


def _check_file(path: Path, suffix: str) -> None:
    if not path.is_file():
        neighbours = [other.name for other in path.parent.glob("*")]
        raise InputError(f"There is no data file {path}.{did_you_mean(path.name, neighbours)}")
    if suffix not in FORMATS:
        raise InputError(f"{path.name} is in no known format. Use one of {', '.join(FORMATS)}.")
    size = path.stat().st_size
    if size == 0:
        raise InputError(f"{path.name} is empty. Export the table again.")
    limit = MAX_PACKED_MEGABYTES if suffix in (*WORKBOOKS, ".rds") else MAX_MEGABYTES
    if size > limit * 10**6:
        raise InputError(
            f"{path.name} takes {size / 10**6:,.0f} MB; the limit for a {suffix} file is "
            f"{limit:,} MB. Save the study's own columns as Parquet."
        )
