"""Reports made by hand, and a small study."""

from math import nan

import pandas as pd
import plotnine as p9
import yaml

from tests import cohorts
from vestibstats.render.cells import Fraction, Group, Markdown, Number
from vestibstats.render.document import (
    Abstract,
    Callout,
    Figure,
    Listing,
    Report,
    Section,
    Table,
    text,
)
from vestibstats.study.presentation import Author, Presentation
from vestibstats.units import P_VALUE, PERCENT

AWKWARD = [
    "<0.001",
    "[6-7)",
    "- a",
    "1. a",
    "// x",
    "= b",
    "/ term: x",
    "{{< env HOME >}}",
    "{{<pagebreak>}}",
    "*a* _b_ `c` $d$ ~e~ ^f^",
    "<b>bold</b> &amp; <br>",
    "</td></table><script>alert(1)</script>",
    '#panic("x") ] @tbl-none \\ \\n',
    "[a](b) ![c](d) ::: |",
    'it\'s "so" -- a --- b ... -1 /* c',
    "$title$ %s https://example.org",
    "Ménière κάππα Тест",
    "=1+1",
]
ALL_AWKWARD = " ".join(AWKWARD)
LONG_TABLE_ROWS = 90
INTERVAL = Number(0.956, PERCENT, 0.939, 0.969)


def scatter():
    data = pd.DataFrame({"x": [1, 2, 3], "y": [2, 1, 3]})
    return p9.ggplot(data, p9.aes("x", "y")) + p9.geom_point() + p9.theme_bw(base_size=9)


def rate(k, n, low, high):
    return [Fraction(k, n), Number(k / n, PERCENT, low, high)]


def accuracy_table():
    return Table(
        "accuracy",
        "Accuracy of each test",
        ["Test", "n/N", "% (95% CI)", "n/N", "% (95% CI)"],
        [
            Group(
                "First run",
                [
                    ["Caloric", Fraction(717, 750), INTERVAL, *rate(5001, 5825, 0.849, 0.867)],
                    Group(
                        ["Gaze", *rate(7, 75, 0.046, 0.18), *rate(80, 80, 0.954, 1)],
                        [["Lying down", Fraction(0, 0), Number(nan), *rate(8, 80, 0.052, 0.185)]],
                    ),
                ],
            )
        ],
        [("", 1), ("Sensitivity", 2), ("Specificity", 2)],
        ["Wilson intervals [@wilson1927]; see @sec-methods and @fig-scatter."],
    )


def awkward_report():
    """Every kind of block, with awkward text wherever a user's words can reach."""
    said = text(ALL_AWKWARD)
    long_table = Table(
        "long",
        "A table over several pages",
        ["Serial", "Repeated heading", "Where"],
        [[f"row {n}", INTERVAL, Markdown("@tbl-accuracy")] for n in range(LONG_TABLE_ROWS)],
        text_columns=3,
    )
    awkward_table = Table(
        "awkward",
        f"Caption {said}",
        ["Header {{< env HOME >}} *a*", "Ω"],
        [Group(f"Group {ALL_AWKWARD}", [[words, Number(1e-5, P_VALUE)] for words in AWKWARD])],
        [("Spanner #x <i>", 2)],
        [f"Note {said}"],
    )
    figure = Figure("scatter", f"Legend {said}", f"Alt {ALL_AWKWARD}", scatter, "single", 2)
    return Report(
        title=f"Title {ALL_AWKWARD}",
        subtitle="Subtitle {{< env HOME >}} *a*",
        summary=[
            Abstract(
                [
                    ("Aim *a*", "The main result is in @tbl-headline; @sec-extra has more."),
                    ("Results", "They are in @tbl-long and @fig-panels."),
                ]
            ),
            Callout("Cautions", f"- Callout {said}\n- Another", "warning"),
        ],
        sections=[
            Section(
                "methods",
                "Methods",
                [
                    "Intervals are Wilson's [@wilson1927], and $F_2 = \\frac{5PR}{4P + R}$.",
                    *map(text, AWKWARD),
                    Section("inner", f"Heading {said}", [f"Prose {said}"]),
                ],
            ),
            Section("results", "Results", [accuracy_table(), awkward_table, figure]),
        ],
        supplement=[
            Section("extra", "Extra", [long_table, Listing("\n".join(["Listing", *AWKWARD]))]),
            Section(
                "more",
                "More",
                [
                    "As McNemar did [@mcnemar1947]: see @fig-panels, @sec-extra and @sec-methods.",
                    Figure(
                        "panels", "Two panels", "Two", lambda: scatter() | scatter(), "middle", 2
                    ),
                ],
            ),
        ],
        aliases={"tbl-headline": "tbl-accuracy", "tbl-gone": "tbl-absent"},
        extras=[Table("spare", "In neither document", ["Spare", "n"], [["a", Number(1234)]])],
        simulated=True,
        presentation=Presentation(
            authors=[
                Author(
                    name="A. *Müller* {{< env HOME >}}", affiliations=["Clinic #1 <b>", "Ωmega"]
                ),
                Author(name='Б. "Иванов"', affiliations=["Ωmega"]),
            ],
            font="New Computer Modern",  # Typst brings it
            paper="us-letter",
        ),
        values={"accuracy/Caloric test/sensitivity": "95.6% (717/750)", "odd": ALL_AWKWARD},
    )


def write_study(folder, found=30):
    """study.yml and its data, in which test A finds `found` of 40 ill patients."""
    study, table = cohorts.given(
        {
            ("ill", "ill", "ill"): found - 5,
            ("ill", "ill", "well"): 5,
            ("ill", "well", "well"): 40 - found,
            ("well", "well", "well"): 50,
            ("well", "well", "ill"): 7,
            ("well", "ill", "well"): 3,
        }
    )
    folder.mkdir(parents=True, exist_ok=True)
    table.to_csv(folder / "calls.csv", index=False)
    (folder / "study.yml").write_text(yaml.safe_dump({**study, "data": "calls.csv"}))
    return folder / "study.yml"
