"""Did two fitted models, or two tests, differ on the same patients?"""

from collections.abc import Sequence

from vestibstats import stats
from vestibstats.evaluate.inference import Inference, with_holm
from vestibstats.fitting.fits import Fits
from vestibstats.results.analysis import Findings
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC, DISCORDANT, NPV, PPV, YOUDEN

MCNEMAR = [measure for rate, alone in DISCORDANT.items() for measure in (rate, *alone)]
IN_FULL = [*MCNEMAR, PPV, NPV, YOUDEN, AUC]


def findings(fits: Fits, inference: Inference) -> Findings:
    """Where both models have calls by test, those comparisons are adjusted as one family."""
    calls, single, adjusted = fits.calls, list[Row](), list[Row]()
    for own in fits.lineup.contrasts:
        first, second = calls.overall(own.first), calls.overall(own.second)
        rows = inference.compare(own.family, first, second, IN_FULL)
        (adjusted if own.adjusted else single).extend(rows)
        for first, second in zip(calls.by_test(own.first), calls.by_test(own.second), strict=False):
            adjusted += inference.compare(Family.PAIRED, first, second, MCNEMAR)
    return Findings(single + with_holm(adjusted))


def non_inferior(differences: Sequence[Row], margin: float | None) -> bool:
    """Whether every lower limit lies above minus the margin. Without a margin, nothing is."""
    return margin is not None and all(stats.non_inferior(row.result, margin) for row in differences)
