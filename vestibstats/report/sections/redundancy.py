"""The redundancy matrices: how far the tests make the same calls."""

from dataclasses import dataclass
from itertools import combinations
from math import isnan

from vestibstats.analysis.agreement import GROUPS, pair_name
from vestibstats.analysis.findings import Analysis, Row
from vestibstats.render.document import Block, Figure, Section, Table, text
from vestibstats.report import numbers
from vestibstats.report.heat_map import heat_map
from vestibstats.report.models import RUN_NAMES, flow_count, name_list, voting_models
from vestibstats.report.tables import interval_heading, reasons

FEW = 10
MOST_TESTS_IN_A_GRID = 8
MOST_PAIRS_IN_A_TABLE = 28
MOST_PAIRS_IN_THE_APPENDIX = 10

Pair = tuple[str, str]


@dataclass(frozen=True)
class Matrix:
    """One model's agreement within one group of patients."""

    analysis: Analysis
    model: str
    group: str

    def row(self, pair: Pair, measure: str) -> Row:
        return self.analysis.estimates[
            f"redundancy-{self.group}", self.model, pair_name(*pair), measure
        ]

    @property
    def pairs(self) -> list[Pair]:
        return list(combinations(self.analysis.cohort.tests, 2))

    @property
    def ranked(self) -> list[Pair]:
        """The pairs whose kappa is estimable, highest first."""
        kappas = {pair: self.row(pair, "kappa").estimate for pair in self.pairs}
        return sorted((p for p in kappas if not isnan(kappas[p])), key=lambda p: -kappas[p])

    @property
    def name(self) -> str:
        """Plain text: `run2, unlabelled patients`."""
        cohort = self.analysis.cohort
        who = {"positive": f"“{cohort.positive}”", "negative": f"“{cohort.negative}”"}
        run = f"{self.model}, " * (self.model in RUN_NAMES)
        return f"{run}{who.get(self.group, self.group)} patients"


def _matrices(analysis: Analysis) -> list[Matrix]:
    """The main one first: run2 on the unlabelled patients, as in the paper, if there are any."""
    return [
        Matrix(analysis, model, group)
        for model in reversed(voting_models(analysis))
        for group in GROUPS
        if analysis.estimates.select(f"redundancy-{group}", model=model)
    ]


def sections(analysis: Analysis) -> list[Section]:
    if not (matrices := _matrices(analysis)):
        return []
    main = matrices[0]
    small = len(analysis.cohort.tests) <= MOST_TESTS_IN_A_GRID
    blocks: list[Block] = [
        f"{_findings(main)} Among patients of both classes, two good tests agree simply because "
        "both are right. Agreement within a true class shows whether they also make the same "
        f"mistakes (@fig-kappa{'' if small else ', @sec-agreement'}). Neither shows that a test "
        "can be dropped.",
        *([_grid(main)] if small else []),
        _pairs_table(main),
        _heat_map("kappa", matrices if small else [main]),
    ]
    return [Section("redundancy", "Agreement between tests", blocks)]


def _findings(matrix: Matrix) -> str:
    ranked, total = matrix.ranked, len(matrix.pairs)
    small = len(matrix.analysis.cohort.tests) <= MOST_TESTS_IN_A_GRID
    tables = "@tbl-redundancy and @tbl-kappa give" if small else "@tbl-kappa gives"
    words = f"{tables} the agreement between tests ({text(matrix.name)})."
    if ranked:
        kappa = numbers.in_prose(matrix.row(ranked[0], "kappa"), numbers.coefficient)
        highest = "The highest kappa was" if len(ranked) > 1 else "Kappa was"
        words += f" {highest} {kappa}, between {name_list(ranked[0], most=100)}."
    if len(ranked) < total:
        words += (
            f" Kappa is not estimable for {total - len(ranked)} of {numbers.counted(total, 'pair')}"
            ", because a test made one call for everyone or nobody took both. Raw agreement can "
            "be high there and says nothing about redundancy."
        )
    return words


def _source_note(matrix: Matrix) -> list[str]:
    if matrix.group != "unlabelled" or matrix.model not in RUN_NAMES:
        return []
    notes = []
    if flow_count(matrix.analysis, "unlabelled"):
        notes.append(
            "Unlabelled patients were called by the fit to the whole cohort; run2 had trained on "
            "their pseudo-labels, which draws its tests together."
        )
    if flow_count(matrix.analysis, "hidden"):
        notes.append("Patients with a hidden label count as unlabelled, with out-of-fold calls.")
    return notes


def _grid(matrix: Matrix) -> Table:
    tests = list(matrix.analysis.cohort.tests)
    by_number = max(map(len, tests)) * len(tests) > 70

    def cell(row: int, column: int) -> str:
        if row == column:
            return ""
        pair = (tests[min(row, column)], tests[max(row, column)])
        above = row < column
        found = matrix.row(pair, "agreement" if above else "kappa")
        style = numbers.percent if above else numbers.coefficient
        return "NE" if isnan(found.estimate) else style(found.estimate) + "*" * (found.n < FEW)

    places = range(len(tests))
    sparse = any(0 < matrix.row(pair, "agreement").n < FEW for pair in matrix.pairs)
    return Table(
        "redundancy",
        f"The redundancy matrix ({text(matrix.name)}): raw agreement in per cent above the "
        "diagonal, and Cohen’s kappa below it.",
        ["Test", *(str(i + 1) if by_number else tests[i] for i in places)],
        [[f"{i + 1}. " * by_number + tests[i], *(cell(i, j) for j in places)] for i in places],
        notes=[
            "NE: not estimable." + f" \\* Fewer than {FEW} patients took both." * sparse,
            *_source_note(matrix),
        ],
    )


def _pairs_table(matrix: Matrix) -> Table:
    ranked = matrix.ranked
    pairs = (ranked + [pair for pair in matrix.pairs if pair not in ranked])[:MOST_PAIRS_IN_A_TABLE]
    kappas = [matrix.row(pair, "kappa") for pair in pairs]
    notes = reasons(kappas)
    if len(pairs) < len(matrix.pairs):
        notes.append(f"The first {len(pairs)} of {len(matrix.pairs)} pairs; estimates.csv has all.")
    return Table(
        "kappa",
        f"Agreement of each pair of tests ({text(matrix.name)}), highest kappa first.",
        [
            "Pair",
            "N",
            "First",
            "Second",
            interval_heading(kappas[0]),
            interval_heading(kappas[0], "κ"),
        ],
        [
            [
                pair_name(*pair),
                numbers.count(kappa.n),
                *(_bare(matrix, pair, f"{side}_positive_rate") for side in ("first", "second")),
                numbers.cell(matrix.row(pair, "agreement")),
                numbers.cell(kappa, numbers.coefficient),
            ]
            for pair, kappa in zip(pairs, kappas, strict=True)
        ],
        [("", 2), ("Called positive, %", 2), ("Raw agreement", 1), ("Cohen’s kappa", 1)],
        notes,
    )


def _bare(matrix: Matrix, pair: Pair, measure: str, style: numbers.Format = numbers.percent) -> str:
    return style(matrix.row(pair, measure).estimate)


def _heat_map(name: str, matrices: list[Matrix]) -> Figure:
    analysis = matrices[0].analysis
    within = text(matrices[0].name) if len(matrices) == 1 else "by group of patients"
    return heat_map(
        name,
        f"Cohen’s kappa between tests ({within}). Hatched cells are not estimable.",
        "Heat map of Cohen's kappa for each pair of tests, with the value printed in each cell.",
        list(analysis.cohort.tests),
        {m.name: {pair: m.row(pair, "kappa").estimate for pair in m.pairs} for m in matrices},
        columns=len({matrix.group for matrix in matrices}),
    )


def appendices(analysis: Analysis) -> list[Section]:
    matrices = _matrices(analysis)
    body = []
    for matrix in matrices:
        if pairs := matrix.ranked[:MOST_PAIRS_IN_THE_APPENDIX]:
            body.append([matrix.name])
        for pair in pairs:
            kappa = matrix.row(pair, "kappa")
            body.append(
                [
                    pair_name(*pair),
                    numbers.count(kappa.n),
                    *(_bare(matrix, pair, f"{k}agreement") for k in ("", "positive_", "negative_")),
                    numbers.cell(kappa, numbers.coefficient),
                    *(_bare(matrix, pair, m, numbers.coefficient) for m in ("ac1", "pabak")),
                ]
            )
    blocks: list[Block] = []
    if body:
        level = numbers.stated(analysis.cohort.study.statistics.level)
        blocks += [
            "Kappa falls when one call is rare, so @tbl-agreement sets the other coefficients "
            "beside it. AC1 and PABAK would score two constant classifiers as perfect, and are "
            "shown only where kappa is estimable.",
            Table(
                "agreement",
                "Agreement between tests in each group of patients.",
                ["Pair", "N", "Raw", "Positive", "Negative", f"Kappa ({level} CI)", "AC1", "PABAK"],
                body,
                [("", 2), ("Agreement, %", 3), ("", 3)],
                [
                    f"Up to {MOST_PAIRS_IN_THE_APPENDIX} pairs a group, highest kappa first. "
                    "estimates.csv has every pair, with intervals for every coefficient."
                ],
            ),
        ]
    if len(analysis.cohort.tests) > MOST_TESTS_IN_A_GRID:
        blocks += [_heat_map(f"kappa-{m.model}-{m.group}", [m]) for m in matrices[1:]]
    return [Section("agreement", "Agreement in detail", blocks)] if blocks else []
