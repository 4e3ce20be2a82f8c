"""The dates of SPSS, Stata, SAS and R, which are numbers until their format is known."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from vestibstats.tables.column import Column

DAY = 86_400  # seconds
YEAR = 365.25 * DAY
OUT_OF_RANGE = "0000-00-00"
FIRST, LAST = np.datetime64("0001-01-01", "s"), np.datetime64("9999-12-31", "s")

_WIDTH = r"[0-9]*\.?[0-9]*"
_SPSS = {rf"([AEJS]?DATE|DATETIME|YMDHMS|[DM]?TIME|MOYR|QYR|WKYR){_WIDTH}": 1.0}
_STATA = {
    "%-?t[cC].*": 0.001,
    "%-?(t[db]|d).*": DAY,
    "%-?tw.*": YEAR / 52,
    "%-?tm.*": YEAR / 12,
    "%-?tq.*": YEAR / 4,
    "%-?t[hy].*": YEAR / 2,
}
_SAS = {
    rf"(DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|(E|B|IS)8601(D[TNXZ]|[TL][MXZ])"
    rf"|NLDATM[A-Z]*|NLTIM[A-Z]*|EURDFDT|TIME(AMPM)?|TOD|HHMM|MMSS|HOUR){_WIDTH}": 1.0,
    rf"(DATE|(DDMMYY|MMDDYY|YYMMDD|YYMM|MMYY|YYQR?)[BCDNPS]?|MONYY|YYMON|(WORD|WEEK)DAT[EX]"
    rf"|JULIAN|JULDAY|(E|B|IS)8601DA|NLDATE[A-Z]*|EURDF[A-Z]*|YEAR|QTRR?|MONTH|MONNAME|DAY|DOWNAME"
    rf"|WEEKDAY|WEEK[UVW]|YYWEEK[UVW]|MINGUO|NENGO){_WIDTH}": DAY,
}
# Each program's day zero, and the seconds in a unit of each of its formats.
CALENDARS = {
    **dict.fromkeys((".sav", ".zsav", ".por"), ("1582-10-14", _SPSS)),
    ".dta": ("1960-01-01", _STATA),
    **dict.fromkeys((".sas7bdat", ".xpt"), ("1960-01-01", _SAS)),
}


def by_format(column: Column, suffix: str, stated: str | None) -> Column:
    origin, units = CALENDARS[suffix]
    for pattern, seconds in units.items():
        if re.fullmatch(pattern, stated or ""):
            return as_dates(column, origin, seconds)
    return column


def as_dates(column: Column, origin: str, seconds_in_a_unit: float) -> Column:
    """Written as text, in a form that sorts by time."""
    start = np.datetime64(origin, "s")
    seconds = column.stored * seconds_in_a_unit
    valid = (seconds >= (FIRST - start).astype(int)) & (seconds <= (LAST - start).astype(int))
    moments = start + np.where(valid, seconds, 0).round().astype("timedelta64[s]")
    text = np.char.replace(np.datetime_as_string(moments), "T00:00:00", "")
    text = np.select([valid, np.isnan(seconds)], [text, ""], OUT_OF_RANGE)
    return replace(column, text=pa.array(text), stored=np.full(len(text), np.nan), dates=True)
