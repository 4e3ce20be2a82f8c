import re
from pathlib import Path

from vestibstats.published.report import build
from vestibstats.render.document import Figure, Section, Table, walk


def test_the_report_states_its_findings_and_refers_only_to_what_it_holds():
    report = build(Path(__file__).parents[2] / "reports" / "published.yml")
    blocks = list(walk([*report.summary, *report.sections]))
    prose = " ".join(block for block in blocks if isinstance(block, str))
    prose = prose.replace("\\", "")  # Markdown's escapes
    for finding in (
        "95.6% (717/750; 95% CI 93.9 to 96.9)",
        "added 131 false positives (p < 0.001 however",
        "p from 0.25 to 0.81",
        "not estimable for 15 of the 21 pairs",
        "about 0.69, for SVAR and VVI",
        "750 abnormal and 5,900 normal",
    ):
        assert finding in prose
    assert {"tbl-accuracy", "fig-kappa"} <= set(report.named())  # extras
    kinds = {Section: "sec", Table: "tbl", Figure: "fig"}
    held = {f"{kinds[type(block)]}-{block.name}" for block in blocks if type(block) in kinds}
    referred = set(re.findall(r"@((?:sec|tbl|fig)-[a-z-]+)", prose))
    assert {name for name in held if not name.startswith("sec")} <= referred <= held
