"""The report on the vestibular paper's own tables. Its wording is for that paper alone."""

from dataclasses import replace
from itertools import combinations
from math import isnan
from pathlib import Path

from vestibstats.analysis.agreement import pair_name
from vestibstats.analysis.design import DIFFERENCE, RUNS
from vestibstats.analysis.findings import Estimates, Row
from vestibstats.published.estimates import PAIRINGS, Figures, published_estimates, read_figures
from vestibstats.render.document import Block, Callout, Report, Section, Table, listed, text
from vestibstats.report import numbers, tables
from vestibstats.report.forest import Point, forest_figure
from vestibstats.report.heat_map import heat_map
from vestibstats.report.measures import MEASURES
from vestibstats.report.models import RUN_NAMES
from vestibstats.study.options import OVERALL

REDUNDANCY = ("redundancy-unlabelled", "run2")


def build(path: Path) -> Report:
    """`path` holds the paper's printed figures, as reports/published.yml does."""
    figures = read_figures(path)
    found = published_estimates(figures)
    parts = (_counts, _accuracy, _comparison, _redundancy, _missing_tests)
    return Report(
        title=figures.title,
        subtitle="A reanalysis of the tables in Cao (2011)",
        summary=_summary(figures, found),
        sections=[part(figures, found) for part in parts],
    )


def _summary(figures: Figures, found: Estimates) -> list[Block]:
    def overall(run: str) -> str:
        rates = [numbers.in_prose(found["accuracy", run, OVERALL, m]) for m in tables.PRIMARY]
        return f"sensitivity {rates[0]} and specificity {rates[1]}"

    def lost(measure: str) -> str:
        return numbers.count(-found["net-gain", DIFFERENCE, OVERALL, measure].estimate)

    patients = found.select("class-sizes", measure="patients")[0].estimate
    kappas = _kappas(figures, found)
    undefined = sum(isnan(row.estimate) for row in kappas.values())
    closest = max(
        kappas, key=lambda pair: (not isnan(kappas[pair].estimate), kappas[pair].estimate)
    )
    return [
        "Cao trained a decision tree on each of seven vestibular tests, first on the labelled "
        "patients (run1), then also on those whom run1 had labelled (run2, co-training) "
        "[@cao2011]. The overall call is abnormal if any tree says so. The data are private, but "
        "if all tests share their denominators, the printed percentages fit one set of counts, of "
        f"{numbers.count(patients)} patients rather than the stated "
        f"{numbers.count(figures.labelled)}. Those counts give the intervals and tests that the "
        "paper lacks. Nothing here is simulated or refitted.",
        f"- **Accuracy.** Run1 had {overall('run1')}. Run2 had {overall('run2')} (@sec-accuracy).\n"
        f"- **Run2 lost specificity.** It added {lost('specificity')} false alarms "
        f"({_p_range(found, OVERALL, 'specificity', prose=True)} however the two runs’ errors "
        f"overlap) and missed {lost('sensitivity')} more abnormal patients "
        f"({_p_range(found, OVERALL, 'sensitivity', prose=True)}; @sec-comparison).\n"
        f"- **Agreement of 100% does not show redundancy.** It is between trees that found no "
        "abnormal patient and seem to call everyone normal. Kappa is not estimable for "
        f"{undefined} of the {len(kappas)} pairs; it is highest, at about "
        f"{numbers.coefficient(kappas[closest].estimate)}, for {text(listed(closest))} "
        "(@sec-redundancy).",
        Callout(
            "What these figures cannot show",
            "They describe the trees that the paper fitted, in one cross-validation. The variation "
            "between training sets is not published, so the intervals are too narrow for a claim "
            "about co-training as a method. Accuracy is among labelled patients only: the "
            f"{numbers.count(figures.unlabelled)} patients without a definite diagnosis, for whom "
            "the method is meant, were never verified. The labels also appear to come from caloric "
            "paresis and the rotation time constant [@priesol2015], which the trees could use; if "
            "so, accuracy is overstated.",
        ),
    ]


def _counts(figures: Figures, found: Estimates) -> Section:
    size = {row.measure: numbers.count(row.estimate) for row in found.select("class-sizes")}
    stated = numbers.count(figures.labelled)
    body = []
    for run in RUNS:
        body.append([RUN_NAMES[run]])
        for test, printed in figures.table3[run].items():
            cells = [test]
            for measure, percentage in printed:
                cells += [percentage, numbers.fraction(found["accuracy", run, test, measure])]
            body.append(cells)
    return Section(
        "counts",
        "From percentages to counts",
        [
            f"The paper states {stated} labelled patients but not the size of each class. Every "
            f"pair of class sizes with a sum of at most {stated} was tried, {size['pairs_tried']} "
            f"in all. A pair fits if whole counts round to all {size['percentages']} percentages "
            "in the paper's Tables 1 and 3, each accuracy agreeing with its sensitivity and "
            f"specificity. Exactly one fits: **{size['positives']} abnormal and "
            f"{size['negatives']} normal patients**. At these sizes each result has a single set "
            "of counts (@tbl-counts).",
            f"That makes {size['patients']} patients, {size['unaccounted']} fewer than stated; no "
            f"split of {stated} fits. The paper averages over {figures.folds} folds, and both "
            f"sizes are multiples of {figures.folds}, so the likely cause is that the folds were "
            "cut to equal size. Every test has the same denominators, although patients skipped "
            "tests. A skipped test therefore seems to have been scored as a call, and each "
            "test's figures are not those among the patients who took it.",
            Table(
                "counts",
                "The paper's Table 3, and the only counts that fit it.",
                ["Test", *["Printed, %", "n/N"] * 3],
                body,
                [("", 1), *((MEASURES[m].name, 2) for m in (*tables.PRIMARY, "accuracy"))],
            ),
        ],
    )


def _accuracy(figures: Figures, found: Estimates) -> Section:
    tests = [*figures.tests, OVERALL]
    lines: list[tuple[str, tables.Source | None]] = []
    for run in RUNS:
        lines += [(RUN_NAMES[run], None), *((test, ("accuracy", run, test)) for test in tests)]
    blind = [
        test for test in tests if not any(found["accuracy", r, test, "tp"].estimate for r in RUNS)
    ]
    points = [
        Point(test, found["accuracy", run, test, measure], RUN_NAMES[run])
        for measure in tables.PRIMARY
        for run in RUNS
        for test in tests
    ]
    return Section(
        "accuracy",
        "Accuracy, with intervals",
        [
            f"{text(listed(blind))} found no abnormal patient in either run (@tbl-accuracy, "
            "@fig-accuracy); their accuracy is merely the share of normal patients. The predictive "
            "values in @tbl-overall hold at this clinic's prevalence. Intervals are Wilson's for "
            "proportions [@wilson1927], Koopman's for likelihood ratios [@koopman1984] and "
            "Newcombe's for Youden's J [@newcombe1998independent].",
            tables.sensitivity_specificity_table(
                found, "accuracy", "Sensitivity and specificity of each test.", "Test", lines
            ),
            forest_figure(
                "accuracy",
                "Sensitivity and specificity in the paper's Table 3, with 95% intervals.",
                "Forest plot of each test's sensitivity and specificity in run1 and run2.",
                points,
                "Per cent",
            ),
            tables.measures_table(
                found,
                "overall",
                "The overall call.",
                {RUN_NAMES[run]: ("accuracy", run, OVERALL) for run in RUNS},
            ),
        ],
    )


def _comparison(figures: Figures, found: Estimates) -> Section:
    body = []
    for measure in tables.PRIMARY:
        body.append([MEASURES[measure].name])
        for test in (*figures.tests, OVERALL):
            extremes = [found[pairing, DIFFERENCE, test, measure] for pairing in PAIRINGS]
            gain = found["net-gain", DIFFERENCE, test, measure].estimate
            if gain:
                body.append(
                    [
                        test,
                        numbers.fixed(gain, 0, sign=True),
                        numbers.points(extremes[0].estimate),
                        *(numbers.limits(row, numbers.points) for row in extremes),
                        _p_range(found, test, measure),
                    ]
                )
    return Section(
        "comparison",
        "Run2 against run1",
        [
            "McNemar's test needs the patients whom only one run got right, and the paper gives "
            "only totals. The totals do bound them: the two runs' errors may overlap as much as "
            "possible, or as little. @tbl-paired gives the mid-p test [@fagerland2013] and Tango's "
            "interval [@tango1998; @fagerland2014] at both extremes, and the true p-value lies "
            "between the two. Where they fall on the same side of 0.05, the missing pairing does "
            "not matter.",
            Table(
                "paired",
                "Run2 minus run1, over every pairing that the paper's totals allow.",
                ["Test", "Patients", "Points", "Most overlap", "Least overlap", "Range of p"],
                body,
                [("", 1), ("Change in right calls", 2), ("95% CI, points", 2), ("", 1)],
                [
                    "Rows with the same total in both runs are left out; p is 1 under any pairing. "
                    "Intervals and p-values are not adjusted for multiplicity."
                ],
            ),
        ],
    )


def _redundancy(figures: Figures, found: Estimates) -> Section:
    kappas = _kappas(figures, found)
    rates = {test: found[*REDUNDANCY, test, "positive_rate"].estimate for test in figures.tests}
    body = [
        [
            pair_name(*pair),
            *(numbers.percent(rates[test]) for test in pair),
            numbers.percent(found[*REDUNDANCY, pair_name(*pair), "agreement"].estimate),
            numbers.coefficient(row.estimate),
        ]
        for pair, row in kappas.items()
        if not isnan(row.estimate)
    ]
    constants = [test for test, rate in rates.items() if rate == 0]
    figure = heat_map(
        "kappa",
        "Approximate kappa among the non-definite patients. Hatched cells are not "
        "estimable, because a tree makes the same call for everyone.",
        "Heat map of kappa for each pair of tests; most cells are hatched.",
        figures.tests,
        {"": {pair: row.estimate for pair, row in kappas.items()}},
        columns=1,
    )
    return Section(
        "redundancy",
        "Redundancy between the tests",
        [
            "The paper's Table 4 gives the share of non-definite patients on whom two run2 trees "
            f"agree. The {text(figures.always_negative)} tree is described as a single leaf, "
            "normal, and called no labelled patient abnormal. Taking it as constant, its row gives "
            "each other test's share of abnormal calls, and from those follows "
            "Cohen's kappa [@cohen1960] (@tbl-kappa, @fig-kappa). The shares are means over folds "
            "and fit no whole counts, so the kappas are approximate and have no intervals.",
            f"{text(listed(constants))} never say abnormal. They agree with each other perfectly, "
            "as any two constants do. That shows that these trees learnt nothing, not that one "
            "test can stand in for another. A negative kappa means that two tests disagree more "
            "often than chance, which is to be expected if patients are non-definite because those "
            "tests conflict.",
            Table(
                "kappa",
                "Approximate kappa for the pairs in which both trees make both calls.",
                ["Pair", "First", "Second", "Agreement, %", "Kappa"],
                body,
                [("", 1), ("Called abnormal, %", 2), ("", 2)],
            ),
            replace(figure, width="middle", height_inches=2.4),
        ],
    )


def _missing_tests(figures: Figures, found: Estimates) -> Section:
    lines = [(name, ("missing-strategies", name, OVERALL)) for name in figures.table1]
    return Section(
        "missing-tests",
        "Ways to treat missing tests",
        [
            "The paper's Table 1 sets one tree for each test against a single tree on all measures "
            "(@tbl-missing-tests). Its figures for the former match neither run1 nor run2, so "
            "they seem to come from another cross-validation. It replaced missing values within "
            "each patient’s true class, which cannot be done for a new patient.",
            tables.sensitivity_specificity_table(
                found, "missing-tests", "The paper's Table 1, with intervals.", "Method", lines
            ),
        ],
    )


def _kappas(figures: Figures, found: Estimates) -> dict[tuple[str, str], Row]:
    pairs = combinations(figures.tests, 2)
    return {pair: found[*REDUNDANCY, pair_name(*pair), "kappa"] for pair in pairs}


def _p_range(found: Estimates, test: str, measure: str, prose: bool = False) -> str:
    """`0.25 to 0.81`, or one value where both ends print alike."""
    least, most = (found[pairing, DIFFERENCE, test, measure].p_value for pairing in PAIRINGS)
    if numbers.p_value(least) == numbers.p_value(most):
        return numbers.p_equals(most) if prose else numbers.p_value(most)
    return f"{'p from ' * prose}{numbers.p_value(least)} to {numbers.p_value(most)}"
