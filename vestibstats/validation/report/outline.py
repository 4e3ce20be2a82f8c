"""The report for a reviewing statistician: each formula, and how it fared in simulation."""

from pathlib import Path

import pandas as pd

from vestibstats.render.cells import Fraction, Group, Number
from vestibstats.render.document import Callout, Listing, Report, Section, Table
from vestibstats.units import PERCENT, STATED_PERCENT
from vestibstats.validation.report import method, procedures
from vestibstats.validation.report.wording import say


def build(folder: Path) -> Report:
    """`folder` holds the stored results, as data/validation does."""
    intervals = method.prepared(pd.read_csv(folder / "method.csv"))
    rates = procedures.prepared(pd.read_csv(folder / "procedures.csv"))
    battery = pd.read_csv(folder / "battery.csv").eval("met = share >= target")
    sizes = {"smallest": intervals["patients"].min(), "largest": intervals["patients"].max()}
    findings = [method.findings(intervals), procedures.findings(rates), _battery_finding(battery)]
    return Report(
        title="Validation of the statistical methods",
        subtitle="Coverage and error rates where the truth is known",
        summary=[
            Callout("Simulated data", say("simulated"), "warning"),
            say("opening"),
            "\n\n".join(findings),
            Callout("What this report does not show", say("limits", **sizes)),
        ],
        sections=[method.section(intervals), _battery(battery), _commands(battery)],
        supplement=[procedures.section(rates)],
        simulated=True,
    )


def _battery_finding(battery: pd.DataFrame) -> str:
    met, scenarios = battery["met"].sum(), battery["scenario"].nunique()
    return say("battery-finding", met=met, targets=len(battery), scenarios=scenarios)


def _battery(battery: pd.DataFrame) -> Section:
    body = [
        Group(
            str(scenario).capitalize(),
            [
                [
                    row["outcome"].capitalize(),
                    Fraction(row["successes"], row["runs"]),
                    Number(row["share"], PERCENT, row["conf_low"], row["conf_high"]),
                    Number(row["target"], STATED_PERCENT),
                    "yes" if row["met"] else "no",
                ]
                for _, row in outcomes.iterrows()
            ],
        )
        for scenario, outcomes in battery.groupby("scenario", sort=False)
    ]
    first = battery.iloc[0]
    header = ["Outcome", "Cohorts", "% (95% CI)", "Target, %", "Met"]
    blocks = (
        say("battery", patients=first["simulated_patients"], margin=first["margin"]),
        Table("battery", "How often the recommended battery was right.", header, body),
    )
    return Section("battery", "Does battery reduction keep the right tests?", blocks)


def _commands(battery: pd.DataFrame) -> Section:
    commands = [
        "./run python -m vestibstats.validation method procedures",
        battery["command"]
        .iloc[0]
        .replace(" --out FILE", " \\\n  --out data/validation/battery.csv"),
    ]
    blocks = (say("commands"), Listing("\n".join(commands)))
    return Section("commands", "Repeating the simulations", blocks)
