"""The report's prose, and the ways in which it prints a stored rate."""

from pathlib import Path

import pandas as pd

from vestibstats.render.cells import Number
from vestibstats.report.prose import Prose
from vestibstats.units import PERCENT

say = Prose("prose", Path(__file__).parent)
formulas = Prose("formulas", Path(__file__).parent)


def percent(share: float) -> Number:
    return Number(share, PERCENT)


def span(shares: pd.Series) -> str:
    """`94.5% to 99.8%`, or one figure if they print alike."""
    return " to ".join(dict.fromkeys(map(PERCENT.in_words, (shares.min(), shares.max()))))
