"""The validation report's account of the fitted-model procedures, from procedures.csv."""

import pandas as pd
import plotnine as p9

from vestibstats.render.document import Block, Figure, Section, Table, listed, text
from vestibstats.report import numbers, theme
from vestibstats.validation.report.formulas import FAMILIES, PROPORTION, Family
from vestibstats.validation.report.method import span

QUANTITIES = {"coverage": "Coverage of the 95% interval", "error": "Error rate of the test at 5%"}
LOW_COVERAGE = 0.93  # a setting below this is named in the text


def findings(results: pd.DataFrame) -> list[str]:
    named = _named(results)
    lines = _lines(named[named["default"]])
    coverage, error = (lines[lines["quantity"] == quantity] for quantity in QUANTITIES)
    lowest = coverage.loc[coverage["lowest"].idxmin()]
    return [
        f"**The {coverage['label'].nunique()} default intervals for fitted models** covered "
        f"{span(coverage['mean'])}, averaged over the settings at each size. The lowest in any one "
        f"setting was {numbers.percent(lowest['lowest'])}% ({text(lowest['label'])}, "
        f"{lowest['size']} patients; @sec-procedures).",
        f"**The {error['label'].nunique()} default tests** rejected a true hypothesis in "
        f"{span(error['mean'])} of studies on average, and at most "
        f"{numbers.percent(error['highest'].max())}% in any one setting. The non-inferiority test "
        "is one-sided, so its nominal rate is 2.5%; a study without a p-value counts as no "
        "rejection.",
    ]


def section(results: pd.DataFrame) -> Section:
    named = _named(results)
    return Section(
        "procedures",
        "Fitted models and given tests",
        [
            "These procedures treat the classifier as fixed and the patients as independent. Each "
            "was tried on a small and a large study, under several true settings. Where the "
            "possible tables of counts were few enough, all but the negligibly rare were weighted "
            "by their probability, and the rate is exact. Otherwise "
            f"{numbers.count(results['draws'].max())} studies were drawn; chance then moves a "
            "single setting's rate by up to about "
            f"{numbers.fixed(100 * results['margin_of_error'].max(), 1)} percentage points, which "
            "widens the ranges. @fig-defaults shows the default intervals.",
            Figure(
                "defaults",
                "Coverage of each default 95% interval: the mean and the range over the settings.",
                "Dot plot of each default interval's coverage in a small and a large study; the "
                "tables of this section hold the values.",
                lambda: _defaults_plot(named),
                height_inches=5.2,
            ),
            *(_family(family, named[named["family"] == family.name]) for family in FAMILIES),
        ],
    )


def _named(results: pd.DataFrame) -> pd.DataFrame:
    """The results in the report's order, with each procedure's family, label and `default`."""
    catalogue = pd.DataFrame(
        [(family.name, *procedure) for family in FAMILIES for procedure in family.procedures],
        columns=["family", "procedure", "method", "label", "default"],
    )
    return catalogue.merge(results, on=["procedure", "method"])


def _lines(named: pd.DataFrame) -> pd.DataFrame:
    """Over the settings, for each procedure, quantity and size."""
    return named.groupby(["quantity", "label", "default", "size"], sort=False, as_index=False).agg(
        settings=("value", "size"),
        exact=("draws", lambda draws: (draws == 0).sum()),
        mean=("value", "mean"),
        lowest=("value", "min"),
        highest=("value", "max"),
        unanswered=("unanswered", "max"),
    )


def _family(family: Family, named: pd.DataFrame) -> Section:
    lines = _lines(named)
    body = []
    for quantity, heading in QUANTITIES.items():
        own = lines[lines["quantity"] == quantity]
        body += [[heading]] * (not own.empty)
        body += [
            [
                "" if repeated else line.label + "*" * (not line.default),
                line.size,
                f"{line.settings} ({line.exact})",
                *map(numbers.percent, (line.mean, line.lowest, line.highest)),
                numbers.percent(line.unanswered) if line.unanswered >= 0.0005 else "–",
            ]
            for line, repeated in zip(own.itertuples(), own["label"].duplicated(), strict=True)
        ]
    notes = [
        "A sum is of positive and negative patients. "
        * bool(lines["size"].str.count(r"\+").sum())
        + "No result: the largest share of studies, in any setting, without an interval or "
        "p-value. Coverage leaves those out; error rates count them as no rejection."
        + " \\* Not a default."
        * (not lines["default"].all())
    ]
    blocks: list[Block] = [
        family.formulas,
        f"@tbl-{family.name} gives the measured rates. {_weak_spots(named)}",
        Table(
            family.name,
            f"{family.title}: measured rates.",
            ["Procedure", "Patients", "Settings (exact)", "Mean", "Lowest", "Highest", "No result"],
            body,
            [("", 3), ("Studies, %", 4)],
            notes,
        ),
    ]
    if family is PROPORTION:
        blocks.append(
            Figure(
                "proportion",
                "Exact coverage of 95% intervals for one proportion. The lower half of the scale "
                "mirrors the upper; values below the axis are cut off.",
                "Line charts of coverage against the true proportion, for each interval and size.",
                lambda: _proportion_plot(named),
            )
        )
    return Section(family.name, family.title, blocks)


def _weak_spots(named: pd.DataFrame) -> str:
    coverage = named[named["quantity"] == "coverage"]
    worst = coverage.loc[coverage.groupby("label", sort=False)["value"].idxmin()]
    weak = [
        f"{text(row.label)} ({numbers.percent(row.value)}% with {row.size} patients and "
        f"{text(row.scenario)})"
        for row in worst[worst["value"] < LOW_COVERAGE].itertuples()
    ]
    bar = numbers.stated(LOW_COVERAGE)
    if not weak:
        return f"Coverage was at least {bar} in every setting."
    return f"Coverage fell below {bar} in some setting for {listed(weak)}."


def _in_order(values: pd.Series) -> pd.Categorical:
    return pd.Categorical(values, values.unique())


def _defaults_plot(named: pd.DataFrame) -> p9.ggplot:
    data = _lines(named[named["default"] & (named["quantity"] == "coverage")])
    data["study"] = _in_order(data["label"].duplicated().map({False: "Small", True: "Large"}))
    data["label"] = pd.Categorical(data["label"], data["label"].unique()[::-1])
    return (
        p9.ggplot(data, p9.aes("100 * mean", "label"))
        + p9.geom_vline(xintercept=95, color=theme.GREY, linetype="dashed")
        + p9.geom_segment(
            p9.aes(x="100 * lowest", xend="100 * highest", yend="label"), color=theme.COLOURS[0]
        )
        + p9.geom_point(size=1.8, color=theme.COLOURS[0])
        + p9.facet_wrap("study", nrow=1, labeller=lambda study: f"{study} study")
        + p9.labs(x="Coverage, %", y="")
        + theme.journal_theme()
        + p9.theme(panel_spacing_x=0.04)
    )


def _proportion_plot(named: pd.DataFrame) -> p9.ggplot:
    data = named.assign(label=_in_order(named["label"]), size=_in_order("n = " + named["size"]))
    return (
        p9.ggplot(data, p9.aes("100 * truth", "100 * value"))
        + p9.geom_hline(yintercept=95, color=theme.GREY, linetype="dashed")
        + p9.geom_line(color=theme.COLOURS[0], size=0.4)
        + p9.facet_grid("size", "label")
        + p9.scale_x_continuous(breaks=[50, 70, 90])
        + p9.coord_cartesian(ylim=(85, 100))
        + p9.labs(x="True proportion, %", y="Coverage, %")
        + theme.journal_theme()
        + p9.theme(plot_margin_right=0.02)
    )
