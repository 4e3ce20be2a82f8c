"""The one way in which the models are compiled."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Compile on first use, release the interpreter's lock, and keep the machine code.

    numba keeps the code beside the source or, where that is read-only, in the user's cache
    folder. It notices changes to the function's own file only, so compiled functions that call
    each other belong in one file. Division by zero gives inf or NaN, as in NumPy.
    """
    try:
        return cast(Function, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder is writable
        _NOTICE.text = (
            "Compiling the models. No cache folder is writable, so this happens on every run; "
            "set NUMBA_CACHE_DIR to keep the result."
        )
        return cast(Function, njit(**_OPTIONS)(function))


def read_only(array: Any) -> Any:
    """A contiguous view that cannot be written to.

    numba compiles again for read-only input, which joblib's workers may or may not be given.
    Passing an array this way every time keeps a function to one signature without a copy.
    """
    view = np.ascontiguousarray(array)
    view = view.view() if view.flags.aligned else view.copy()
    view.setflags(write=False)
    return view


class _CompileNotice(event.Listener):
    """Explains the wait, once. Loading from the cache raises no compile event."""

    text = "Compiling the models (once for this installation, up to half a minute) ..."
    shown = False

    def on_start(self, compilation: Any) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if not self.shown and module.startswith("vestibstats."):
            self.shown = True
            print(self.text, file=sys.stderr, flush=True)

    def on_end(self, compilation: Any) -> None:
        """Required by the base class."""


_NOTICE = _CompileNotice()
event.register("numba:compile", _NOTICE)
