"""How each kind of number is printed. Tables, prose and placed values all go through these."""

from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from math import floor, isinf, isnan, log10
from typing import NamedTuple

NOT_ESTIMABLE = "not estimable"
MINUS = "−"
MOST_DECIMALS = 12
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)  # room for any float


class Digits(NamedTuple):
    """A printed number, cut after its units digit, where a table lines numbers up."""

    whole: str
    rest: str = ""

    def __str__(self) -> str:
        return self.whole + self.rest


@dataclass(frozen=True)
class Unit:
    decimals: int
    scale: int = 1
    never: tuple[float, ...] = ()  # only these exact values may print as such; others get digits
    signed: bool = False
    suffix: str = ""  # follows the number in a sentence
    heading: str = ""  # names the unit in a table
    figures: int = 0  # if set, this many significant figures replace `decimals`

    def digits(self, value: float, extra: int = 0) -> Digits:
        """Rounded half up, with `extra` more decimals than usual."""
        if isnan(value):
            return Digits(NOT_ESTIMABLE)
        if isinf(value):
            return Digits("∞" if value > 0 else f"{MINUS}∞")
        exact = Decimal(f"{self.scale * value:.13g}")  # sheds noise, as in 0.28500000000000003
        fewest = self.decimals
        if self.figures and exact:
            fewest = max(0, self.figures - 1 - floor(log10(abs(exact))))
        for places in range(fewest + extra, max(fewest + extra, MOST_DECIMALS) + 1):
            rounded = _rounded(exact, places)
            if rounded == exact or float(rounded) not in self.never:
                break
        else:
            rounded = _rounded(exact, fewest + extra)  # it differs by float noise alone
        if self.figures and not self.decimals:
            rounded = rounded.normalize()
        sign = MINUS if rounded < 0 else "+" if self.signed and rounded > 0 else ""
        whole, point, rest = f"{abs(rounded):,f}".partition(".")
        return Digits(sign + whole, point + rest)

    def __call__(self, value: float) -> str:
        """The bare number: `95.6`."""
        return str(self.digits(value))

    def in_words(self, value: float) -> str:
        """The number with its unit: `95.6%`, `+1.2 percentage points`."""
        return self(value) + ("" if isnan(value) else self.suffix)

    def limits(self, low: float, high: float) -> str:
        """`93.9 to 96.9`, with more digits if rounding would leave the interval no width."""
        extra = 2 if low != high and self(low) == self(high) else 0
        return f"{self.digits(low, extra)} to {self.digits(high, extra)}"

    @property
    def difference(self) -> "Unit":
        """The unit of one such number minus another."""
        if self == PERCENT:
            return POINTS
        return replace(self, signed=True) if not self.decimals else CHANGE


@dataclass(frozen=True)
class _PValue(Unit):
    def digits(self, value: float, extra: int = 0) -> Digits:
        if value < 0.001:
            return Digits("<0", ".001")
        if 0.99 < value < 1:
            return Digits(">0", ".99")
        return super().digits(value, extra + (value < 0.01))

    def in_words(self, value: float) -> str:
        """`p = 0.03`, `p < 0.001`."""
        if value < 0.001:
            return "p < 0.001"
        return "p > 0.99" if 0.99 < value < 1 else f"p = {self(value)}"


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)


COUNT = Unit(0)
PERCENT = Unit(1, 100, never=(0, 100), suffix="%", heading="%")
POINTS = Unit(1, 100, never=(0,), signed=True, suffix=" percentage points", heading="points")
MARGIN = Unit(1, 100, never=(0,), suffix=" percentage points", heading="points")
COEFFICIENT = Unit(2, never=(1,))  # kappa, F-scores, Youden's J
AREA = Unit(3, never=(0, 1))  # an AUC's interval is too narrow near 1 for two decimals
CHANGE = Unit(3, never=(0,), signed=True)  # in a coefficient or an area
RATIO = Unit(2, figures=3)
SIGNED = Unit(2, never=(0,), signed=True)  # log odds, and a calibration intercept
PER_THOUSAND = Unit(1, signed=True)
MEASUREMENT = Unit(0, figures=4)  # in a column's own unit, without trailing zeros
QUANTILE = Unit(0, figures=3)
STATED = Unit(0, figures=12)  # a number that the study chose, unrounded
STATED_PERCENT = Unit(0, 100, figures=10, suffix="%")
P_VALUE = _PValue(2, never=(0.05,))
