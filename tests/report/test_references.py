import re
from pathlib import Path

import vestibstats

PACKAGE = Path(vestibstats.__file__).parent
BIBLIOGRAPHY = (PACKAGE / "render" / "references.bib").read_text("utf-8")
KEYS = re.findall(r"^@\w+\{(\w+),$", BIBLIOGRAPHY, re.MULTILINE)


def test_the_bibliography_holds_what_the_package_cites_and_no_more():
    sources = "".join(
        path.read_text("utf-8") for kind in ("py", "md") for path in PACKAGE.rglob(f"*.{kind}")
    )
    assert sorted(KEYS) == sorted(set(re.findall(r"@([a-z]+\d{4}[a-z]*)", sources)))


def test_each_entry_has_the_first_author_and_year_of_its_key():
    for key, entry in zip(KEYS, BIBLIOGRAPHY.split("\n\n"), strict=True):
        fields = dict(re.findall(r"^  (\w+) = \{(.+)\},$", entry, re.MULTILINE))
        surname = re.sub(r"\W", "", re.split(",| and ", fields["author"])[0]).lower()
        assert key.startswith(surname + fields["year"])
        assert fields["title"]
