"""The report for a reviewing statistician: each formula, and how it fared in simulation."""

from pathlib import Path

import pandas as pd

from vestibstats.render.document import Block, Callout, Listing, Report, Section, Table, text
from vestibstats.report import numbers
from vestibstats.validation.report import method as validation_method
from vestibstats.validation.report import procedures as validation_procedures


def build(folder: Path) -> Report:
    """`folder` holds the stored results, as data/validation does."""
    method, procedures, battery = (
        pd.read_csv(folder / f"{name}.csv") for name in ("method", "procedures", "battery")
    )
    findings = [
        *validation_method.findings(method),
        *validation_procedures.findings(procedures),
        f"**Battery reduction** met {_targets_met(battery)}, in "
        f"{battery['scenario'].nunique()} variants of one simulated battery (@sec-battery).",
    ]
    summary: list[Block] = [
        Callout(
            "Simulated data",
            "No real patient is behind any figure in this report. Each comes from a simulation or "
            "an enumeration in which the truth is known, and holds for the settings tried.",
            "warning",
        ),
        "A 95% confidence interval should cover the truth in 95% of studies, and a test at 5% "
        "should reject a true hypothesis in no more than 5%. This report gives the formula and "
        "source of each procedure in vestibstats, and the rate that the package's own code "
        "achieved.",
        "\n".join(f"- {finding}" for finding in findings),
        Callout(
            "What this report does not show",
            "Coverage is about chance, not bias. No interval here allows for unverified patients, "
            "for labels that were made from the predictors, or for another clinic's case mix. The "
            "method level was tried on one simulator, for co-training with C4.5 trees and the "
            "default options; not for other learners or for PConf. The bundled vestibular cohort "
            "is an extreme draw of that simulator, and not all of its intervals cover the truths "
            "of @tbl-coverage.",
        ),
    ]
    return Report(
        title="Validation of the statistical methods",
        subtitle="Coverage and error rates on simulated data",
        summary=summary,
        sections=[
            validation_method.section(method),
            validation_procedures.section(procedures),
            _battery(battery),
        ],
        supplement=[validation_method.appendix(method), _commands(method, procedures, battery)],
        simulated=True,
    )


def _targets_met(battery: pd.DataFrame) -> str:
    met = (battery["share"] >= battery["target"]).sum()
    return f"{met} of its {len(battery)} targets for keeping and dropping the right tests"


def _battery(battery: pd.DataFrame) -> Section:
    body = []
    for scenario, outcomes in battery.groupby("scenario", sort=False):
        body.append([scenario.capitalize()])
        body += [
            [
                row.outcome.capitalize(),
                f"{row.successes}/{row.runs}",
                validation_method.with_limits(row.share, row.conf_low, row.conf_high),
                numbers.stated(row.target),
                "yes" if row.share >= row.target else "no",
            ]
            for row in outcomes.itertuples()
        ]
    first = battery.iloc[0]
    return Section(
        "battery",
        "Does battery reduction keep the right tests?",
        [
            f"Each simulated cohort had {numbers.count(first.simulated_patients)} patients and "
            "five tests: a main test, its near duplicate, a test that alone detects a subgroup of "
            "cases, and two of pure noise, one of them taken mostly by the ill. The margin was "
            f"{numbers.margin(float(first.margin))}. The recommendation met "
            f"{_targets_met(battery)} (@tbl-battery).",
            Table(
                "battery",
                "How often the recommended battery was right.",
                ["Outcome", "Cohorts", "% (95% CI)", "Target", "Met"],
                body,
            ),
        ],
    )


def _commands(method: pd.DataFrame, procedures: pd.DataFrame, battery: pd.DataFrame) -> Section:
    seeds = [
        f"{row.first_seed} to {row.last_seed} for the {text(row.stage)} cohorts of "
        f"{numbers.count(row.patients)}"
        for row in method.drop_duplicates(["stage", "patients"]).itertuples()
    ]
    commands = [
        "./run python -m vestibstats.validation pilot final method procedures",
        battery["command"]
        .iloc[0]
        .replace(" --out FILE", " \\\n  --out data/validation/battery.csv"),
    ]
    return Section(
        "commands",
        "Repeating the simulations",
        [
            "Every figure is read from the files in `data/validation`, which hold each setting's "
            "result and the counts of every fold. These commands remake them, with the same result "
            "for any number of processes.",
            Listing("\n".join(commands)),
            f"The seeds are {'; '.join(seeds)}; and {procedures['seed'].iloc[0]} onwards for the "
            "other procedures.",
        ],
    )
