"""The validation report's account of the method-level intervals, from method.csv."""

import pandas as pd
import plotnine as p9

from vestibstats.evaluate.method_level import ALL
from vestibstats.render.cells import Cell, Group, Number
from vestibstats.render.document import Block, Figure, Section, Table
from vestibstats.report.figures import theme
from vestibstats.results.measures import AUC, SENSITIVITY
from vestibstats.stats import resampled
from vestibstats.units import COEFFICIENT, POINTS
from vestibstats.validation.method_coverage import LEAST_COVERAGE
from vestibstats.validation.report.wording import percent, say
from vestibstats.validation.scoring import ALPHA, LEVEL
from vestibstats.validation.settings import NO_DIFFERENCE, NOISE
from vestibstats.validation.trials import FRESH_MODELS, FRESH_PATIENTS

SMALLEST_DIFFERENCE = 0.05  # in sensitivity, for a line in the table of power
WIDEST_DRAWN = 16
RESULTS = ["Quantities", "Mean", "Lowest", "Median"]
SPANNERS = [("Coverage, %", 2), ("Width ÷ ideal", 1)]


def prepared(stored: pd.DataFrame) -> pd.DataFrame:
    is_difference = stored["versus"].notna()
    return stored.assign(
        is_difference=is_difference,
        subject=stored["model"].mask(is_difference, stored["model"] + " − " + stored["versus"]),
        width=stored["median_width"] / stored["ideal_width"],  # infinite if no estimate erred
    )


def findings(results: pd.DataFrame) -> str:
    differences = results[results["is_difference"]]
    return say(
        "method-findings",
        coverage=results["coverage"].mean(),
        quantities=len(results),
        settings=results["setting"].nunique(),
        shortfall=_shortfall(results),
        width=results["width"].median(),
        difference_coverage=differences["coverage"].mean(),
        difference_width=differences["width"].median(),
    )


def section(results: pd.DataFrame) -> Section:
    design = say(
        "method-design",
        models=FRESH_MODELS,
        fresh=FRESH_PATIENTS,
        least=LEAST_COVERAGE,
        alpha=ALPHA,
    )
    formulas = say("method-formulas", auc=resampled.AUC)
    return Section(
        "method",
        "The method level",
        [
            say("method-opening"),
            Section("method-formulas", "Formulas", [formulas]),
            Section("method-design", "The simulation", [design]),
            Section("method-coverage", "Coverage and width", _coverage(results)),
            Section("method-power", "False alarms and power", _power(results)),
        ],
    )


def _shortfall(results: pd.DataFrame) -> str:
    labels = {measure.name: measure.label for measure in ALL}
    short = [
        f"{labels[row['measure']]} of {row['subject']} ({row['label']}: {row['coverage']:.0%})"
        for _, row in results[results["p_below_least"] < ALPHA].iterrows()
    ]
    return say("shortfall", short=short, least=LEAST_COVERAGE)


def _coverage(results: pd.DataFrame) -> list[Block]:
    on_noise = results[(results["setting"] == NOISE) & (results["measure"] == AUC.name)]
    noise = [
        f"{AUC.unit(row['mean_estimate'])} for {row['model']}"
        for _, row in on_noise[~on_noise["is_difference"]].iterrows()
    ]
    by_setting = [
        [own["label"].iloc[0], *map(Number, own[["patients", "cohorts"]].iloc[0]), *_results(own)]
        for _, own in results.groupby("setting", sort=False)
    ]
    by_model = [
        Group(
            heading,
            [
                [str(name), *_results(own)]
                for name, own in [*kind.groupby("subject", sort=False), ("All", kind)]
            ],
        )
        for heading, kind in (
            ("One method", results[~results["is_difference"]]),
            ("A difference", results[results["is_difference"]]),
        )
    ]
    return [
        say("method-coverage", shortfall=_shortfall(results), noise=noise),
        Table(
            "coverage",
            "Coverage and width of the 95% method-level intervals, by setting.",
            ["Setting", "Patients", "Cohorts", *RESULTS],
            by_setting,
            [("", 4), *SPANNERS],
            ["A quantity is one measure of one model, or of one difference between two."],
        ),
        Table(
            "models",
            "The same, by model.",
            ["Model", *RESULTS],
            by_model,
            [("", 2), *SPANNERS],
            [say("models-note")],
        ),
        Figure(
            "coverage",
            "Coverage against width. Each point is one quantity in one setting; the lines mark "
            f"nominal coverage and the ideal width. Ratios above {WIDEST_DRAWN} are drawn there.",
            "Scatter plot of coverage against relative width; the two tables summarise it.",
            lambda: _plot(results),
            height_inches=2.6,
        ),
    ]


def _results(rows: pd.DataFrame) -> list[Cell]:
    coverage, width = rows["coverage"], Number(rows["width"].median(), COEFFICIENT)
    return [Number(len(rows)), percent(coverage.mean()), percent(coverage.min()), width]


def _power(results: pd.DataFrame) -> list[Block]:
    differences = results[results["is_difference"]]
    error_rate = differences.loc[differences["setting"] == NO_DIFFERENCE, "excludes_zero"].mean()
    real = differences[
        (differences["measure"] == SENSITIVITY.name)
        & (differences["truth"].abs() >= SMALLEST_DIFFERENCE)
    ]
    body = [
        [
            row["label"],
            row["subject"],
            Number(row["truth"], POINTS),
            *map(percent, row[["excludes_zero", "ideal_excludes_zero"]]),
        ]
        for _, row in real.iterrows()
    ]
    return [
        say("method-power", error_rate=error_rate, smallest=SMALLEST_DIFFERENCE),
        Table(
            "power",
            "Cohorts in which the interval for a real difference in sensitivity excluded zero.",
            ["Setting", "Difference", "Truth, points", "This interval", "Ideal interval"],
            body,
            [("", 3), ("Cohorts, %", 2)],
            text_columns=2,
        ),
    ]


def _plot(results: pd.DataFrame) -> p9.ggplot:
    kinds = ["One method", "A difference"]
    data = results.assign(
        kind=pd.Categorical.from_codes(results["is_difference"] * 1, kinds),
        width=results["width"].clip(upper=WIDEST_DRAWN),
    )
    return (
        p9.ggplot(data, p9.aes("width", "100 * coverage"))
        + p9.geom_hline(yintercept=100 * LEVEL, color=theme.GREY, linetype="dashed")
        + p9.geom_vline(xintercept=1, color=theme.GREY, linetype="dashed")
        + p9.geom_point(size=1.2, alpha=0.5, color=theme.BLUE, stroke=0)
        + p9.facet_wrap("kind")
        + p9.scale_x_log10(breaks=[0.5, 1, 2, 4, 8, 16], labels=lambda at: [f"{x:g}" for x in at])
        + p9.labs(x="Median width over the ideal", y="Coverage, %")
        + theme.journal_theme()
    )
