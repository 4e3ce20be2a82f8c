"""One reader for each family of formats. Each gives a Table."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow

from vestibstats.errors import InputError, did_you_mean
from vestibstats.tables.readers.arff import read_arff
from vestibstats.tables.readers.header import Header
from vestibstats.tables.readers.r_files import read_r
from vestibstats.tables.readers.text import read_text
from vestibstats.tables.readers.typed import READSTAT, read_parquet, read_readstat
from vestibstats.tables.readers.workbook import read_workbook
from vestibstats.tables.table import Table

TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data")
WORKBOOKS = (".xlsx", ".xlsm", ".xls")
WORKSPACES = (".rdata", ".rda")
R_FILES = (".rds", *WORKSPACES)
FORMATS = (*TEXT, *WORKBOOKS, *READSTAT, *R_FILES, ".arff", ".parquet")
MAX_MEGABYTES = 4_000
MAX_PACKED_MEGABYTES = 500  # workbooks and R files, which unpack to many times their size


def read_table(
    path: Path,
    expected: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    names: Sequence[str] = (),
) -> Table:
    """Read a data file. The header is the row that names most of the `expected` columns.

    `names` are for a sheet or a text file that turns out to have no header.
    """
    suffix = path.suffix.lower()
    try:
        _check_file(path, suffix)
        if sheet and suffix not in (*WORKBOOKS, *WORKSPACES):
            raise InputError(f"sheet: {path.name} is not a workbook. Remove this option.")
        return _read(path, suffix, Header(expected, names), sheet, encoding).with_own_names()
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


def _read(
    path: Path, suffix: str, header: Header, sheet: str | None, encoding: str | None
) -> Table:
    if suffix in WORKBOOKS:
        return read_workbook(path, header, sheet)
    if suffix in TEXT:
        return read_text(path, header, encoding)
    if suffix in READSTAT:
        return read_readstat(path, encoding)
    if suffix in R_FILES:
        return read_r(path, header, sheet)
    return read_arff(path, encoding) if suffix == ".arff" else read_parquet(path)


def _check_file(path: Path, suffix: str) -> None:
    if not path.is_file():
        neighbours = [other.name for other in path.parent.glob("*")]
        raise InputError(f"There is no data file {path}.{did_you_mean(path.name, neighbours)}")
    if suffix not in FORMATS:
        raise InputError(f"{path.name} is in no known format. Use one of {', '.join(FORMATS)}.")
    size = path.stat().st_size
    if size == 0:
        raise InputError(f"{path.name} is empty. Export the table again.")
    limit = MAX_PACKED_MEGABYTES if suffix in (*WORKBOOKS, *R_FILES) else MAX_MEGABYTES
    if size > limit * 10**6:
        raise InputError(
            f"{path.name} takes {size / 10**6:,.0f} MB; the limit for a {suffix} file is "
            f"{limit:,} MB. Save the study's own columns as Parquet."
        )
