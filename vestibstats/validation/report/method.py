"""The validation report's account of the method-level intervals, from method.csv."""

from typing import Any

import pandas as pd
import plotnine as p9

from vestibstats.analysis.design import DIFFERENCE
from vestibstats.render.document import Block, Figure, Section, Table, listed, text
from vestibstats.report import numbers, theme
from vestibstats.study.options import OVERALL

INTERVALS = {"method": "Method level", "nadeau-bengio": "Folds alone", "fitted": "Fitted models"}
SIGNIFICANCE = 0.05

FORMULAS = r"""
Let each held-out patient of one class score 1 for a right call and 0 for a wrong one; for a
difference, take run2's score minus run1's. With $R$ repeats of $K$ folds, fold $j$ has $n_j$
patients whose scores sum to $x_j$. The estimate is $\hat\theta = \sum x_j / \sum n_j$. The sample
size $n$ is the number of patients in one repeat, and $\hat\sigma^2$ is the variance of one
patient's score. Fixed models would give $\hat\theta$ the variance $\hat\sigma^2 / n$.

The first design effect is the variance between folds, corrected for their overlapping training
sets [@nadeau2003; @bouckaert2004], over that one:

$$D_F = \left(\frac{1}{RK} + \frac{1}{K - 1}\right) \frac{n}{\hat\sigma^2 (RK - 1)}
\sum_{j=1}^{RK} \left(\frac{x_j - \hat\theta n_j}{n / K}\right)^2.$$

Folds share most of their patients, so an unstable learner can make the same accident in all of
them. The second design effect comes from training sets that share no patient. The cohort,
unlabelled patients included, is halved at random $M$ times, and each half trains a model that is
scored on the other. With mean scores $a_m$ and $b_m$ on $n_{a,m}$ and $n_{b,m}$ patients, and a
patient's variance $\hat\sigma_H^2$ over all the halves,

$$D_H = \frac{1}{M} \sum_{m=1}^{M}
\frac{\left(a_m - b_m\right)^2}{\hat\sigma_H^2 (1 / n_{a,m} + 1 / n_{b,m})}.$$

The interval is Wilson's or Tango's (@sec-procedures) on the counts of the average repeat, with the
normal quantile replaced by

$$z_D = t_{M,\, 1 - \alpha / 2} \sqrt{\max(1, D_F, D_H)}.$$

It is then extended, where need be, to contain the fitted-model interval of the first repeat. The
p-value of a difference is the smallest $\alpha$ at which this interval excludes zero. Comparing
halves follows Nadeau and Bengio's conservative estimator [@nadeau2003]. Carrying the design effect
from half the cohort to the whole is our own step; it rests on the simulation below, not on a
theorem.
"""


def with_limits(share: float, low: float, high: float) -> str:
    return f"{numbers.percent(share)} ({numbers.percent(low)} to {numbers.percent(high)})"


def span(shares: pd.Series) -> str:
    """`94.5% to 99.8%`, or one figure if they print alike."""
    ends = dict.fromkeys(numbers.percent(end) for end in (shares.min(), shares.max()))
    return " to ".join(f"{end}%" for end in ends)


def findings(results: pd.DataFrame) -> list[str]:
    method, folds, fitted = (_chosen(results, interval) for interval in INTERVALS)
    sizes = listed([numbers.count(size) for size in method["patients"].unique()])
    ratios = method["width"].to_numpy() / fitted["width"].to_numpy()
    return [
        "**The method-level intervals** for overall sensitivity, specificity and their change from "
        f"run1 to run2 covered the truth in {span(method['coverage'])} of "
        f"{numbers.count(method['cohorts'].min())} cohorts at each of {sizes} patients. "
        f"{_judgement(method)} They were {numbers.fixed(ratios.min(), 1)} to "
        f"{numbers.fixed(ratios.max(), 1)} times as wide as the fitted-model intervals "
        "(@sec-method).",
        f"**The price is power.** The interval for the true change from run1 to run2 excluded zero "
        f"in {span(method.loc[method['model'] == DIFFERENCE, 'excludes_zero'])} of cohorts, least "
        "often in the small ones. No setting had a true change of zero.",
        "**Simpler intervals, read as claims about the method,** covered it in "
        f"{span(fitted['coverage'])} (Wilson and Tango on pooled folds) and "
        f"{span(folds['coverage'])} (the usual correction for repeated folds).",
    ]


def section(results: pd.DataFrame) -> Section:
    return Section(
        "method",
        "The method level",
        [
            "Intervals on pooled out-of-fold calls treat the fitted models as fixed. A claim about "
            "a method, such as that co-training helps, must also allow for the models that other "
            "patients would have trained [@bates2024].",
            Section("method-formulas", "Formulas", [FORMULAS]),
            Section("method-design", "The simulation", _design(results)),
            Section("method-coverage", "Coverage and width", _coverage(results)),
        ],
    )


def appendix(results: pd.DataFrame) -> Section:
    pilot, single = _chosen(results, "method", "pilot"), _chosen(results, "method", overall=False)
    return Section(
        "method-detail",
        "The method level in detail",
        [
            f"For the single tests, coverage was {span(single['coverage'])} (@tbl-single-tests). "
            f"{_judgement(single)} The other tests' trees are constant or nearly so, and were not "
            "scored.",
            _table(results, "single-tests", "Coverage for each informative test", overall=False),
            f"On the pilot, the chosen interval covered {span(pilot['coverage'])} (@tbl-pilot). "
            "It was chosen on these cohorts, so they cannot judge it.",
            _table(results, "pilot", "Coverage for the overall call on the pilot", stage="pilot"),
        ],
    )


def _chosen(
    results: pd.DataFrame, interval: str, stage: str = "final", overall: bool = True
) -> pd.DataFrame:
    wanted = (results["interval"] == interval) & (results["stage"] == stage)
    return results[wanted & ((results["test"] == OVERALL) == overall)]


def _quantity(row: Any) -> str:
    model = "run2 − run1" if row.model == DIFFERENCE else row.model
    name = row.measure.capitalize() if row.test == OVERALL else f"{row.test} {row.measure}"
    return f"{name}, {model}"


def _judgement(rows: pd.DataFrame) -> str:
    target = numbers.stated(rows["target"].iloc[0])
    short = [
        f"{text(_quantity(row))} at {numbers.count(row.patients)} patients"
        for row in rows[rows["p_below_target"] < SIGNIFICANCE].itertuples()
    ]
    if short:
        return f"Significantly below {target}, the least that we accept: {'; '.join(short)}."
    return (
        f"None of the {len(rows)} rates was significantly below {target}, the least that we accept."
    )


def _design(results: pd.DataFrame) -> list[Block]:
    final, pilot = _chosen(results, "method"), _chosen(results, "nadeau-bengio", "pilot")
    first = final.iloc[0]
    pilots = [
        f"{numbers.count(row.cohorts)} of {numbers.count(row.patients)} patients"
        for row in pilot.drop_duplicates("patients").itertuples()
    ]
    return [
        "Each cohort came from the package's vestibular simulator, which has the shape of Cao's "
        "data [@cao2011]. It went through the code that a report uses, with "
        f"{first.repeats} repeats of {first.folds} folds and {first.halvings} halvings. Run1 is a "
        "C4.5 tree for each test, trained on the labelled patients; run2 adds the patients whom "
        "run1 labels. The overall call is abnormal if any tree says so.",
        "The truth is the mean performance of models trained at the training folds' size. One such "
        f"model from each cohort was scored on {numbers.count(first.fresh_patients)} fresh "
        "patients of its own, and the results were averaged. The standard error of that truth is "
        f"at most {numbers.fixed(100 * final['truth_error'].max())} percentage points.",
        f"The interval was chosen on pilot cohorts ({listed(pilots)}), where the correction for "
        f"folds alone covered as little as {numbers.percent(pilot['coverage'].min())}% "
        "(@tbl-pilot). It was then fixed, and judged once on cohorts with other seeds. Each rate "
        f"was tested against {numbers.stated(first.target)} by a one-sided exact binomial test at "
        f"{numbers.stated(SIGNIFICANCE)}, without adjustment.",
    ]


def _coverage(results: pd.DataFrame) -> list[Block]:
    method, once = _chosen(results, "method"), _chosen(results, "one-repeat")
    differences = method[method["model"] == DIFFERENCE]
    wasteful = (method["conf_low"] > 0.95).sum()
    power = [
        f"{numbers.percent(row.excludes_zero)}% for {row.measure} at "
        f"{numbers.count(row.patients)} patients"
        for row in differences.itertuples()
    ]
    return [
        f"The method-level intervals covered the truth in {span(method['coverage'])} of cohorts "
        f"(@fig-coverage, @tbl-coverage). {_judgement(method)} With a single repeat, as in the "
        f"largest studies, they covered {span(once['coverage'])}. The p-value agrees with the "
        "interval, so one minus the coverage is also the error rate of a test of the true value; "
        "no setting had a true difference of zero.",
        f"The price is width and power. Of the {len(method)} rates, {wasteful} lie clearly above "
        "95%: those intervals are wider than they need be. The share of cohorts in which the "
        f"interval for run2 − run1 excluded zero was {listed(power)}.",
        Figure(
            "coverage",
            "Coverage of the method's true performance by three 95% intervals, for the overall "
            "call. Bars are Wilson intervals for the rate; the dashed line is 95%.",
            "Dot plot of coverage by cohort size and interval; the next table holds the values.",
            lambda: _plot(results),
            height_inches=3.3,
        ),
        _table(results, "coverage", "Coverage for the overall call"),
    ]


def _table(
    results: pd.DataFrame, name: str, caption: str, stage: str = "final", overall: bool = True
) -> Table:
    body = []
    for patients, size in results.groupby("patients"):
        lines = [_chosen(size, interval, stage, overall) for interval in INTERVALS]
        cohorts = numbers.count(lines[0]["cohorts"].iloc[0])
        body.append([f"{cohorts} cohorts of {numbers.count(patients)} patients"])
        for rows in zip(*(line.itertuples() for line in lines), strict=True):
            method = rows[0]
            style = numbers.points if method.model == DIFFERENCE else numbers.percent
            cells = [numbers.percent(part) for row in rows for part in (row.coverage, row.width)]
            cells[0] = with_limits(method.coverage, method.conf_low, method.conf_high)
            body.append([_quantity(method), style(method.truth), *cells])
    return Table(
        name,
        f"{caption}, with the intervals' mean width.",
        ["Quantity", "Truth, %", "Covered, % (95% CI)", "Width", *["Covered, %", "Width"] * 2],
        body,
        [("", 2), *((words, 2) for words in INTERVALS.values())],
        [
            "Widths and differences are in percentage points. Folds alone: the same interval "
            "without the halvings, and with Student's t on one less than the number of folds "
            "fitted. Fitted models: Wilson's or Tango's interval on the first repeat."
        ],
    )


def _plot(results: pd.DataFrame) -> p9.ggplot:
    data = pd.concat([_chosen(results, interval) for interval in INTERVALS])
    labels = [_quantity(row) for row in data.itertuples()]
    order = list(dict.fromkeys(labels))
    series = pd.Categorical(data["interval"].map(INTERVALS), list(INTERVALS.values()))
    sizes = [f"{numbers.count(size)} patients" for size in data["patients"]]
    data = data.assign(
        series=series,
        line=0.24 * (1 - series.codes) - [order.index(label) for label in labels],
        size=pd.Categorical(sizes, list(dict.fromkeys(sizes))),
    )
    return (
        p9.ggplot(data, p9.aes("100 * coverage", "line", color="series", shape="series"))
        + p9.geom_vline(xintercept=95, color=theme.GREY, linetype="dashed")
        + p9.geom_segment(
            p9.aes(x="100 * conf_low", xend="100 * conf_high", yend="line"), show_legend=False
        )
        + p9.geom_point(size=1.8)
        + p9.facet_wrap("size", nrow=1)
        + p9.scale_y_continuous(breaks=[-index for index in range(len(order))], labels=order)
        + p9.scale_color_manual(theme.COLOURS)
        + p9.scale_shape_manual(theme.SHAPES)
        + p9.labs(x="Cohorts whose interval covered the truth, %", y="")
        + theme.journal_theme()
        + p9.theme(panel_spacing_x=0.025)
    )
