"""Reports made by hand, and a small study."""

import pandas as pd
import plotnine as p9
import yaml

from tests import cohorts
from vestibstats.render.document import Callout, Figure, Listing, Report, Section, Table, text
from vestibstats.report import theme
from vestibstats.study.presentation import Author, Presentation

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


def scatter():
    data = pd.DataFrame({"x": [1, 2, 3], "y": [2, 1, 3]})
    return p9.ggplot(data, p9.aes("x", "y")) + p9.geom_point() + theme.journal_theme()


def accuracy_table():
    return Table(
        "accuracy",
        "Accuracy of each test",
        ["Test", "n/N", "% (95% CI)", "n/N", "% (95% CI)"],
        [
            ["First run"],
            ["Caloric", "717/750", "95.6 (93.9 to 96.9)", "5,001/5,825", "85.9 (84.9 to 86.7)"],
            ["Gaze", "7/75", "9.3 (4.6 to 18.0)", "80/80", "100.0 (95.4 to 100.0)"],
            ["  Lying down", "0/0", "not estimable", "8/80", "10.0 (5.2 to 18.5)"],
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
        [[f"row {n}", "95.6 (93.9 to 96.9)", "@tbl-accuracy"] for n in range(LONG_TABLE_ROWS)],
        text_columns=3,
        markdown_columns=[2],
    )
    awkward_table = Table(
        "awkward",
        f"Caption {said}",
        ["Header {{< env HOME >}} *a*", "Ω"],
        [[f"Group {ALL_AWKWARD}"], *([words, "<0.001"] for words in AWKWARD)],
        [("Spanner #x <i>", 2)],
        [f"Note {said}"],
    )
    figure = Figure("scatter", f"Legend {said}", f"Alt {ALL_AWKWARD}", scatter, "single", 2)
    return Report(
        title=f"Title {ALL_AWKWARD}",
        subtitle="Subtitle {{< env HOME >}} *a*",
        summary=[
            "The main result is in @tbl-accuracy; @sec-extra has more.",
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
        appendices=[
            Section("extra", "Extra", [long_table, Listing("\n".join(["Listing", *AWKWARD]))])
        ],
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
