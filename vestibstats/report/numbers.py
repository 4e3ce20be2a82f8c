"""Numbers in print, as plain text that is also safe in Markdown."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from math import isinf, isnan

from vestibstats.analysis.findings import Row

NOT_ESTIMABLE = "not estimable"
MINUS = "−"

Format = Callable[[float], str]


def fixed(value: float, digits: int = 2, never: tuple[float, ...] = (), sign: bool = False) -> str:
    """Round half up, with further digits where that would land on one of `never`."""
    if isnan(value):
        return NOT_ESTIMABLE
    if isinf(value):
        return "∞" if value > 0 else f"{MINUS}∞"
    exact = Decimal(f"{value:.12f}")  # sheds binary noise, such as 0.28500000000000003
    for places in range(digits, 13):
        rounded = exact.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
        if rounded == exact or float(rounded) not in never:
            break
    prefix = MINUS if rounded < 0 else "+" if sign and rounded > 0 else ""
    return f"{prefix}{abs(rounded):,f}"


def count(value: float) -> str:
    return fixed(value, 0)


def counted(value: float, noun: str, plural: str | None = None) -> str:
    """`1 patient`, `2,439 patients`."""
    return f"{count(value)} {noun if value == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """`95.6`, with no sign after it. Only none is 0.0 and only all is 100.0."""
    return fixed(100 * share, 1, never=(0, 100))


def points(difference: float) -> str:
    """A difference of shares in percentage points: `+1.2`."""
    return fixed(100 * difference, 1, never=(0,), sign=True)


def coefficient(value: float) -> str:
    """Kappa, F-scores and the like: `0.69`. Only perfection is 1.00."""
    return fixed(value, 2, never=(1,))


def area(value: float) -> str:
    """An AUC, whose intervals are too narrow near 1 for two decimals."""
    return fixed(value, 3, never=(0, 1))


def coefficient_change(difference: float) -> str:
    return fixed(difference, 3, never=(0,), sign=True)


def ratio(value: float) -> str:
    return fixed(value, 2 if value < 10 else 1, never=(0,))


def stated(share: float) -> str:
    """A level or share that the study chose: `95%`, `97.5%`."""
    return f"{round(100 * share, 8):g}%"


def exact(value: float) -> str:
    """A number that the study chose, unrounded."""
    return f"{value:.12g}".replace("-", MINUS)


def margin(share: float) -> str:
    """A margin that the study chose: `3 percentage points`."""
    return f"{round(100 * share, 8):g} percentage point{'s' * (share != 0.01)}"


def p_value(p: float) -> str:
    if p < 0.001:
        return "<0.001"
    if 0.99 < p < 1:
        return ">0.99"
    return fixed(p, 3 if p < 0.01 else 2, never=(0.05,))


def p_equals(p: float) -> str:
    """`p = 0.03`, `p < 0.001`."""
    shown = p_value(p)
    return f"p {shown[0]} {shown[1:]}" if shown[0] in "<>" else f"p = {shown}"


def limits(row: Row, style: Format) -> str:
    ends = (row.conf_low, row.conf_high)
    low, high = map(style, ends)
    if low == high and row.conf_low != row.conf_high:  # rounding must not leave it no width
        scale, digits = (100 if style in (percent, points) else 1), len(low.partition(".")[2])
        low, high = (fixed(scale * end, digits + 2, sign=style is points) for end in ends)
    return f"{low} to {high}"


def cell(row: Row, style: Format = percent) -> str:
    """For tables, whose header gives the unit and level: `95.6 (93.9 to 96.9)`."""
    if isnan(row.estimate) or isnan(row.conf_low):
        return style(row.estimate)
    return f"{style(row.estimate)} ({limits(row, style)})"


def fraction(row: Row) -> str:
    return f"{count(row.k)}/{count(row.n)}"


def in_prose(row: Row, style: Format = percent, with_p: bool = False) -> str:
    """`95.6% (717/750; 95% CI 93.9 to 96.9)`, `+1.2 percentage points (95% CI −0.3 to +2.7)`."""
    if isnan(row.estimate):
        return NOT_ESTIMABLE
    unit = "%" if style is percent else " percentage points" if style is points else ""
    inside = [] if isnan(row.k) else [fraction(row)]
    if not isnan(row.conf_low):
        inside.append(f"{stated(row.level)} CI {limits(row, style)}")
    if with_p and not isnan(row.p_value):
        inside.append(p_equals(row.p_value))
    return f"{style(row.estimate)}{unit}" + (f" ({'; '.join(inside)})" if inside else "")
