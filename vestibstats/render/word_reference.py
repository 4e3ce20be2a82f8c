"""The Word file from which Pandoc takes the report's styles, paper size, header and footer."""

from pathlib import Path
from xml.sax.saxutils import quoteattr

from docx import Document
from docx.oxml.ns import nsdecls, qn
from docx.oxml.parser import parse_xml
from docx.shared import Mm

from vestibstats.render.document import SIMULATED_MARK
from vestibstats.study.presentation import Presentation

STYLES = Path(__file__).with_name("word_styles.xml")
DEFAULT_FONT = "Times New Roman"
PAPER_MM = {"a4": (210.0, 297.0), "us-letter": (215.9, 279.4)}
MARGIN_MM = 20


def write_reference(presentation: Presentation, simulated: bool, path: Path) -> None:
    document = Document()
    font = quoteattr(presentation.font or DEFAULT_FONT)
    styles = parse_xml(STYLES.read_text("utf-8").replace('"FONT"', font))
    document.styles.element[:] = list(styles)

    # Otherwise Word opens the report in its mode for old files.
    (mode,) = document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), "15")

    page = document.sections[0]
    page.page_width, page.page_height = map(Mm, PAPER_MM[presentation.paper])
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN_MM)
    page.header_distance = page.footer_distance = Mm(MARGIN_MM / 2)
    if simulated:
        page.header.paragraphs[0].text = SIMULATED_MARK
    number = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
    page.footer.paragraphs[0]._p.append(parse_xml(number))
    document.save(str(path))
