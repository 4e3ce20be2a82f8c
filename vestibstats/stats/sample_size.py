"""How many patients a study needs for this package's default intervals and tests.

`share` is the expected share of patients in the class that is measured: the prevalence for
sensitivity, and one minus it for specificity.
"""

import math
from statistics import NormalDist

from vestibstats.errors import InputError
from vestibstats.stats.checks import check_share
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import critical_z, trinomial_score
from vestibstats.stats.proportion import wilson_limits


def size_for_precision(
    expected: float,
    half_width: float,
    share: float,
    level: float = 0.95,
    rows: float = 1,
    icc: float = 1,
) -> int:
    """Patients for an interval of about this half-width: Buderer's size, or Wilson's if larger.

    `rows` is the number of rows for each patient, and `icc` the correlation between them.

    >>> size_for_precision(0.7, 0.05, share=0.5)
    646
    """
    p, z = check_share(expected, "The expected value", 0.9), critical_z(level)
    n = p * (1 - p) * (z / check_share(half_width, "The half-width", 0.05)) ** 2
    while (limits := wilson_limits(p * n, n, z))[1] - limits[0] > 2 * half_width:
        n *= 1.005
    return _patients(n, share, rows, icc)


def size_for_difference(
    first: float,
    second: float,
    share: float,
    margin: float = 0,
    discordant: float | None = None,
    power: float = 0.8,
    level: float = 0.95,
    rows: float = 1,
    icc: float = 1,
) -> int:
    """Patients to show that paired rates differ, or the first non-inferior within a `margin`.

    `discordant` is the share on whom the tests disagree; by default they err independently.

    References: Connor 1987, Biometrics 43:207; Nam 1997, Biometrics 53:1422.

    >>> size_for_difference(0.9, 0.8, share=0.5)
    404
    """
    first, second = (check_share(value, "Each expected value", 0.9) for value in (first, second))
    gap = (
        first - second
        if margin and check_share(margin, "The margin", 0.05)
        else abs(first - second)
    )
    if gap + margin < 1e-9:
        raise InputError("No size can show that. Expect a difference, or give a wider margin.")
    if discordant is None:
        discordant = first + second - 2 * first * second
    most = min(first + second, 2 - first - second)
    if not abs(gap) - 1e-9 <= discordant <= most + 1e-9:
        raise InputError(f"With these rates, discordant must lie from {abs(gap):g} to {most:g}.")
    cells = ((discordant + gap) / 2, (discordant - gap) / 2, 1 - discordant)
    _, null = trinomial_score(cells, (1 + margin, margin - 1, margin))
    reach = critical_z(level) * math.sqrt(null) + _z(power) * math.sqrt(discordant - gap**2)
    return _patients((reach / (gap + margin)) ** 2, share, rows, icc)


def size_for_auc(
    auc: float,
    half_width: float,
    prevalence: float,
    level: float = 0.95,
    rows: float = 1,
    icc: float = 1,
) -> int:
    """Patients for an AUC's interval of at most about this half-width.

    Reference: Obuchowski and McClish 1997, Stat Med 16:1529.

    >>> size_for_auc(0.8, 0.05, 0.3) > size_for_auc(0.8, 0.05, 0.5)
    True
    """
    a2 = 2 * NormalDist().inv_cdf(check_share(auc, "The AUC", 0.8)) ** 2
    fewer = min(check_share(prevalence, "The prevalence", 0.1), 1 - prevalence)
    variance = 0.0099 * math.exp(-a2 / 2) * (5 * a2 + 8 + (a2 + 8) * fewer / (1 - fewer))
    cases = variance * (critical_z(level) / check_share(half_width, "The half-width", 0.05)) ** 2
    return _patients(cases, fewer, rows, icc)


def size_for_model(
    parameters: int, prevalence: float, auc: float, rows: float = 1, icc: float = 1
) -> int:
    """Patients to develop a logistic model by Riley's three criteria, given its expected AUC.

    Reference: Riley et al. 2019, Stat Med 38:1276.

    >>> size_for_model(1, 0.5, 0.8)
    385
    """
    import numpy as np
    from scipy.special import entr, expit

    p = check_share(prevalence, "The prevalence", 0.1)
    if parameters < 1 or not 0.5 < auc < 1:
        raise InputError("Give at least one parameter, and an AUC between 0.5 and 1.")
    # The deviance left by the true model, where each class's scores are normal with one variance.
    shift = math.sqrt(2) * NormalDist().inv_cdf(auc)
    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    risks = expit(math.log(p / (1 - p)) + shift * (nodes + np.array([[shift], [-shift]]) / 2))
    left = np.array([p, 1 - p]) @ (entr(risks) + entr(1 - risks)) @ weights / weights.sum()
    null = entr(p) + entr(1 - p)
    r2, most = 1 - math.exp(2 * (left - null)), 1 - math.exp(-2 * null)
    shrinkages = (0.9, r2 / (r2 + 0.05 * most))
    sizes = [parameters / ((s - 1) * math.log(1 - r2 / s)) for s in shrinkages]
    return _patients(max(*sizes, p * (1 - p) * (1.96 / 0.05) ** 2), 1, rows, icc)


def patients_to_settle(
    difference: Estimate, margin: float, patients: int, power: float = 0.8, level: float = 0.95
) -> int | None:
    """About how many patients in all would put the interval on one side of minus the margin.

    `patients` gave this difference, which is taken as true. None means that no number would.

    >>> patients_to_settle(Estimate(0, -0.1, 0.1), margin=0.05, patients=100)
    818
    """
    gap = difference.estimate + margin
    reach = abs(difference.estimate - (difference.conf_low if gap > 0 else difference.conf_high))
    if abs(gap) < 1e-9 or not math.isfinite(reach):
        return None
    if reach < abs(gap):
        return patients
    return math.ceil(patients * (reach / gap * (1 + _z(power) / critical_z(level))) ** 2)


def _z(power: float) -> float:
    if not 0.5 <= power < 1:
        raise InputError("The power must be from 0.5 to below 1, such as 0.8.")
    return NormalDist().inv_cdf(power)


def _patients(independent: float, share: float, rows: float, icc: float) -> int:
    if not (0 < share <= 1 and 1 <= rows < math.inf and 0 <= icc <= 1):
        raise InputError("The prevalence and icc must lie from 0 to 1, and rows be at least 1.")
    return math.ceil(independent * (1 + (rows - 1) * icc) / rows / share)
