"""The smoothed calibration curve: the risk observed at each predicted risk."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.stats.checks import check_risks
from vestibstats.stats.clusters import Floats, design_effect
from vestibstats.stats.limits import critical_z

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["predicted", "observed", "conf_low", "conf_high"]
POINTS = 101
SMALLEST_RISK = 1e-4  # risks nearer to 0 or 1 are moved here, so that their log odds are finite
CLOSEST_KNOTS = 0.02  # in standard deviations of the log odds
# The knots' quantiles, by the fewest rows that the smaller class must have.
KNOTS = {100: (0.05, 0.35, 0.65, 0.95), 20: (0.1, 0.5, 0.9), 0: ()}


def calibration_curve(
    truth: ArrayLike, risks: ArrayLike, level: float = 0.95, clusters: ArrayLike | None = None
) -> "pd.DataFrame":
    """A logistic curve with a pointwise Wald band, over the middle 98% of the predicted risks.

    The curve is a restricted cubic spline in the predicted log odds, with fewer knots for fewer
    cases and none for the fewest. One imaginary patient for each coefficient, with the average
    outcome, is spread over the rows, which keeps the fit finite when the classes separate.
    Without both classes the table is empty.

    References: Harrell 2015, Regression Modeling Strategies, section 2.4; Clogg et al. 1991, JASA
    86:68.

    >>> truth = [1] * 30 + [0] * 70 + [1] * 70 + [0] * 30
    >>> calibration_curve(truth, [0.1] * 100 + [0.9] * 100).iloc[0].round(2).tolist()
    [0.1, 0.3, 0.22, 0.4]

    Patients given a risk of 10% had one of about 30%.
    """
    import pandas as pd
    from scipy.special import expit, logit
    from statsmodels.discrete.discrete_model import Logit

    z = critical_z(level)
    y, p, patients = check_risks(truth, risks, clusters)
    if not (smaller := min(y.sum(), len(y) - y.sum())):
        return pd.DataFrame(columns=COLUMNS, dtype=float)
    p = p.clip(SMALLEST_RISK, 1 - SMALLEST_RISK)
    lowest, highest = np.quantile(p, [0.01, 0.99], method="inverted_cdf")
    grid = np.unique(np.linspace(lowest, highest, POINTS))
    quantiles = next(chosen for fewest, chosen in KNOTS.items() if smaller >= fewest)
    design, along = _bases(logit(p), logit(grid), quantiles)
    prior = design.shape[1] / len(y)
    softened = (y + prior * y.mean()) / (1 + prior)
    # Not GLM, whose every iteration leaves copies of the data for the garbage collector.
    with np.errstate(over="ignore"):
        fit = Logit(softened, design).fit(disp=False, maxiter=100, tol=1e-10)
    directions = along @ fit.cov_params()
    variance = (directions * along).sum(axis=1)
    if patients is not None:
        scores = design * (softened - fit.predict())[:, None]
        variance *= [design_effect(len(y) * scores @ towards, patients) for towards in directions]
    centre, reach = along @ fit.params, z * np.sqrt(variance)
    curves = [grid, expit(centre), expit(centre - reach), expit(centre + reach)]
    return pd.DataFrame(dict(zip(COLUMNS, curves, strict=True)))


def _bases(log_odds: Floats, grid: Floats, quantiles: tuple[float, ...]) -> tuple[Floats, Floats]:
    """The spline's columns at the rows and at the grid."""
    if np.ptp(log_odds) < 1e-9:
        return np.ones((len(log_odds), 1)), np.ones((len(grid), 1))
    rows, grid = ((x - log_odds.mean()) / log_odds.std() for x in (log_odds, grid))
    knots = np.unique(np.quantile(rows, quantiles, method="inverted_cdf"))
    # Knots that almost coincide give columns that almost repeat, which no fit can tell apart.
    knots = knots[np.diff(knots, prepend=-np.inf) > CLOSEST_KNOTS]

    def basis(x: Floats) -> Floats:
        cubes = np.maximum(x[:, None] - knots, 0) ** 3
        bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1:] - knots[:-1])
        return np.column_stack([np.ones(len(x)), x, bends[:, :-1] - bends[:, -1:]])

    return basis(rows), basis(grid)
