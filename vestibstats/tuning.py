"""Interpreter settings for a process of our own. Importing the package changes none."""

import atexit
import gc

LARGEST_REUSED_BYTES = 30 * 2**20


def tune_interpreter() -> None:
    # Importing and drawing make many objects and little garbage. A full collection walks every
    # object of every library, and so do several at exit.
    gc.set_threshold(20_000, 10, 1000)
    atexit.register(gc.freeze)
    # glibc reuses blocks up to the largest that it has seen freed, and gives others back to the
    # system, which must then clear them for each fit anew.
    bytes(LARGEST_REUSED_BYTES)
