from math import nan

import pytest

from vestibstats.render.cells import Group, Number
from vestibstats.report.prose import Prose
from vestibstats.report.tables import table


@pytest.fixture
def say(tmp_path):
    (tmp_path / "own.md").write_text(
        "## one\nOf {{ n }}.\n## one-note\nAll {{ n }}.\n## two\nBare.\n"
    )
    return Prose("own", tmp_path)


def test_the_caption_and_the_note_come_from_the_passages_of_its_name(say):
    made = table(say, "one", ["A"], [["a"]], notes=["More."], n=3)
    assert (made.caption, made.notes, made.spanners) == ("Of 3.", ["All 3.", "More."], [])
    assert table(say, "two", ["A"], [["a"]]).notes == []
    assert table(say, "one", ["A"], []) is None


def test_spanners_cover_every_column(say):
    made = table(say, "two", ["A", "B", ("Cases", ["n", "%"]), "C"], [["a"]])
    assert made.header == ["A", "B", "n", "%", "C"]
    assert made.spanners == [("", 2), ("Cases", 2), ("", 1)]


def test_neighbouring_spanners_of_one_name_stay_apart(say):
    made = table(say, "two", [("Vote", ["n"]), ("Vote", ["n"])], [["a"]])
    assert made.spanners == [("Vote", 1), ("Vote", 1)]


def test_each_reason_is_given_once(say):
    cells = [Number(nan, reason=own) for own in ("no cases", "no cases", "no result")]
    made = table(say, "two", list("ABC"), [Group("All", [cells])], explain=True)
    assert made.notes == [r"Not estimable: no cases\, or no result."]
