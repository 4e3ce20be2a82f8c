"""The page for R users, followed from top to bottom."""

import re
import subprocess
from pathlib import Path

import docx

from tests.publish.reading import program, quarto_render, squeezed, text_of

PAGE = (Path(__file__).parents[2] / "docs/r.md").read_text("utf-8")


def blocks(fence, language):
    return re.findall(rf"^{fence}{language}\n(.*?)^{fence}$", PAGE, re.MULTILINE | re.DOTALL)


def run_in_r(folder, code):
    """The example ends in a system2() call, whose status becomes R's."""
    (folder / "example.R").write_text(f"quit(status = {{\n{code}}})\n", "utf-8")
    command = [program("Rscript"), "example.R"]
    run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr


def test_a_data_frame_becomes_a_manuscript_with_r_chunks(tmp_path):
    passing, checking = blocks("```", "r")
    run_in_r(tmp_path, passing)
    (tmp_path / "study.yml").write_text(blocks("```", "yaml")[0])
    (tmp_path / "paper.qmd").write_text(blocks("````", "markdown")[0])
    run = quarto_render(tmp_path, "paper.qmd")
    assert run.returncode == 0, run.stderr

    # In pROC's aSAH, 27 of the 41 patients with a poor outcome have a WFNS grade of 3 or more.
    words = text_of(tmp_path / "_output/paper.docx")
    assert squeezed("sensitivity of 65.9%") in words
    assert squeezed("(Figure 1, Table 1)") in words
    assert squeezed("WFNS 0.659") in words
    assert squeezed("Figure 2: Sensitivity with") in words
    assert len(docx.Document(tmp_path / "_output/paper.docx").inline_shapes) == 2
    run_in_r(tmp_path, checking)
