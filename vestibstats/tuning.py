"""Interpreter settings for a process of our own. Importing the package changes none."""

import atexit
import gc

LARGEST_REUSED_BYTES = 30 * 2**20


def tune_interpreter() -> None:
    # A full collection walks every object of every library, and so do several at exit.
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, 1000)
    atexit.register(gc.freeze)
    # glibc reuses blocks up to the largest that it has seen freed, and gives others back to the
    # system, which must then clear them for each fit anew.
    bytes(LARGEST_REUSED_BYTES)
