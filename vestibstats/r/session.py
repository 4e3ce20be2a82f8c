"""Run verify.R in an R session embedded by rpy2."""

import logging
import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vestibstats.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_PARTS = Path(__file__).with_name("parts")
_KEY = ["analysis", "model", "test", "measure", "group"]
_FILES = ("estimates.csv", "predictions.csv")
# R's own first heap is so small that it collects garbage again and again while its packages load.
_FIRST_HEAP = ("--min-nsize=5M", "--min-vsize=256M")


def script_text() -> str:
    """verify.R: the files of parts/, in the order of their names."""
    return "\n".join(path.read_text("utf-8") for path in sorted(_PARTS.glob("*.R")))


@cache
def available() -> bool:
    """Whether rpy2, R and the R packages of verify.R are all installed. It prints nothing."""
    logger = logging.getLogger("rpy2")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        packages = script()["PACKAGES"]
        return len(_call("find.package", packages, quiet=True)) == len(packages)
    except Exception:  # without a working R, rpy2 fails on import in many different ways
        return False
    finally:
        logger.setLevel(level)


def warm_up() -> None:
    """Start R and load its packages, which takes seconds, so that a later `check` need not."""
    if available():
        for package in script()["PACKAGES"]:
            _call("loadNamespace", package)


def check(folder: str | os.PathLike[str]) -> "pd.DataFrame":
    """Have R recompute the folder's estimates.csv from its patient-level files.

    There is a row for each estimate: its key, then `checked`, `r_function`, `difference` (the
    largest over the estimate, limits, P values and counts), `tolerance` and `agrees`. The last is
    missing where R has no counterpart. It is this package's verify.R that runs, not the folder's.
    """
    import pandas as pd

    folder = Path(folder)
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise InputError(f"{folder} lacks {' and '.join(missing)}. Run `vestibstats analyze`.")
    if not available():
        raise InputError(
            "The R check needs rpy2, R, and the R packages epiR, exact2x2, pROC, PropCIs and "
            "psych. environment.yml installs them all."
        )
    compared = script()["compare"](_path(folder))
    found = dict(zip(compared.names, compared, strict=True))
    # The key is read here, so that users' text never depends on R's locale.
    key = pd.read_csv(folder / _FILES[0], usecols=_KEY, dtype=str, keep_default_na=False)
    frame = key.apply(lambda cells: cells.str.removeprefix("'"))
    # As doubles, because a logical NA crosses rpy2 as -2147483648.
    for name, dtype in (("checked", bool), ("difference", float), ("tolerance", float)):
        frame[name] = pd.Series(_call("as.double", found[name]), dtype=float).astype(dtype)
    frame["agrees"] = pd.Series(_call("as.double", found["agrees"]), dtype=float).astype("boolean")
    frame.insert(len(_KEY) + 1, "r_function", list(found["r_function"]))
    return frame


@cache
def script() -> Any:
    """An R environment that holds the functions of verify.R."""
    from rpy2 import rinterface
    from rpy2.rinterface_lib import embedded

    if not embedded.isinitialized():
        embedded.set_initoptions(embedded.get_initoptions() + _FIRST_HEAP)
    rinterface.initr()
    functions = _call("new.env")
    _call("eval", _call("parse", text=script_text(), **{"keep.source": False}), functions)
    return functions


def _call(function: str, *arguments: Any, **named: Any) -> Any:
    from rpy2 import rinterface

    return rinterface.baseenv[function](*arguments, **named)


def _path(path: Path) -> Any:
    """The path as its bytes, which R opens under any locale."""
    from rpy2 import rinterface

    return _call("rawToChar", rinterface.ByteSexpVector(os.fsencode(path.resolve())))
