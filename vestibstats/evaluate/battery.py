"""Which tests can a patient skip? Each test gets one verdict, from leaving it out alone."""

from vestibstats.evaluate import battery_choice
from vestibstats.evaluate.battery_trial import Trials
from vestibstats.evaluate.inference import Inference, with_holm
from vestibstats.fitting.battery_rule import BatteryRule
from vestibstats.fitting.fits import Fits
from vestibstats.results import measures
from vestibstats.results.analysis import Findings
from vestibstats.results.exhibits import Need
from vestibstats.results.keys import Family


def findings(fits: Fits, inference: Inference) -> Findings:
    batteries, study = fits.batteries, fits.cohort.study
    if not batteries or len(study.tests) < 2:
        return Findings()
    rule, full = BatteryRule(study), fits.calls.overall(batteries.model)
    (auc,) = inference.measure(Family.ACCURACY, full, [measures.AUC])
    trials = Trials(inference, batteries, rule, full, useful=auc.conf_low > 0.5)
    named = {name: rule.of(tests) for name, tests in study.battery.compare.items()}
    batteries.refit([*map(rule.without, rule.full), *named.values()])

    dropped = [
        trials.judge(Family.DROP_ONE, test, rule.without(at), "without")
        for at, test in enumerate(study.tests)
    ]
    found = Findings.joined(own.findings for own in dropped)
    found.rows = with_holm(found.rows)
    planned = {
        name: trials.judge(Family.BATTERY_COMPARE, name, battery, "battery")
        for name, battery in named.items()
    }
    parts = [found, *(own.findings for own in planned.values())]
    if trials.useful and (study.battery.subsets or study.statistics.margin is not None):
        can_go = tuple(at for at, own in enumerate(dropped) if own.verdict.need is Need.CAN_GO)
        parts.append(battery_choice.findings(trials, can_go, list(named.values())))
    return Findings.joined(parts)
