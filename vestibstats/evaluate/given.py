"""How do tests whose results were given compare with the reference test?"""

from vestibstats.evaluate.inference import Inference, with_holm
from vestibstats.evaluate.paired import IN_FULL, non_inferior
from vestibstats.fitting.fits import Fits
from vestibstats.results import measures, quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import GIVEN, Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key


def findings(fits: Fits, inference: Inference) -> Findings:
    if not (tests := fits.calls.by_test(GIVEN)):
        return Findings()
    reference = fits.calls[GIVEN, fits.cohort.study.given.reference or tests[0].test]
    comparisons, flags = [], []
    for calls in tests:
        if calls is reference:
            continue
        rows = inference.compare(
            Family.PAIRED, calls, reference, measures.possible(IN_FULL, calls, reference)
        )
        comparisons += rows
        rates = [row for row in rows if row.key.measure in measures.RATES]
        if rates and (margin := inference.options.margin) is not None:
            shown = non_inferior(rates, margin)
            key = Key(Family.NON_INFERIORITY, GIVEN, quantities.SHOWN, calls.test)
            flags.append(Row.counted(key, int(shown)))
    warnings = [warning for calls in tests if (warning := _implausible(inference, calls))]
    return Findings(with_holm(comparisons) + flags, warnings=warnings)


def _implausible(inference: Inference, calls: Calls) -> str:
    """The usual signs of a threshold in the wrong units, or of calls the wrong way round."""
    if calls.scores_only:
        return ""
    if len(set(calls.values[inference.population().members & calls.made])) == 1:
        return f"{calls.test!r} gives everyone the same call. Check its threshold or values."
    (youden,) = inference.measure(Family.ACCURACY, calls, [measures.YOUDEN])
    if youden.conf_high < 0:
        return f"{calls.test!r} does worse than chance. Check which side is positive."
    return ""
