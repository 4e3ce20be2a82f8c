"""Running Quarto, and reading what it renders."""

import os
import re
import shutil
import subprocess

import docx
import lxml.html
import pypdf
import pytest

FORMATS = ["html", "pdf", "docx"]


def program(name):
    """A missing program skips the test, except in CI, where that would hide a fault."""
    if path := shutil.which(name):
        return path
    stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
    return stop(f"{name} is not on the PATH")


def quarto_render(folder, *arguments):
    command = [program("quarto"), "render", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def squeezed(words):
    """Without white space, since a PDF breaks its lines where it likes."""
    return "".join(words.split())


def pages(path):
    return [squeezed(page.extract_text()) for page in pypdf.PdfReader(path).pages]


def web_page(path):
    return lxml.html.fromstring(path.read_text("utf-8"))


def text_of(path):
    if path.suffix == ".pdf":
        return "".join(re.sub(r"^Simulateddata|\d(of\d)?$", "", page) for page in pages(path))
    if path.suffix == ".docx":
        return squeezed("".join(docx.Document(path).element.xpath("//w:t/text()")))
    return squeezed(web_page(path).find(".//main").text_content())


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
