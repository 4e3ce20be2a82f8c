"""The order that ECMA-376 (wml.xsd) gives the children of Word's elements. Word can insist."""

import zipfile

from lxml import etree

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
SIDES = "top start left bottom end right"
ORDER = {
    "pPr": """pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr
        suppressLineNumbers pBdr shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct
        topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind
        contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment
        textboxTightWrap outlineLvl divId cnfStyle rPr sectPr pPrChange""",
    "rPr": """rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint
        noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u
        effect bdr shd fitText vertAlign rtl cs em lang eastAsianLayout specVanish oMath""",
    "tblPr": """tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW
        jc tblCellSpacing tblInd tblBorders shd tblLayout tblCellMar tblLook tblCaption
        tblDescription""",
    "tcPr": """cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection
        tcFitText vAlign hideMark""",
    "sectPr": """headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc
        pgBorders lnNumType pgNumType cols formProt vAlign noEndnote titlePg textDirection bidi
        rtlGutter docGrid""",
    "style": """name aliases basedOn next link autoRedefine hidden uiPriority semiHidden
        unhideWhenUsed qFormat locked personal personalCompose personalReply rsid pPr rPr tblPr
        trPr tcPr tblStylePr""",
    "styles": "docDefaults latentStyles style",
    "tbl": "tblPr tblGrid tr",
    "tr": "tblPrEx trPr tc",
    "tblBorders": f"{SIDES} insideH insideV",
    "tcBorders": f"{SIDES} insideH insideV tl2br tr2bl",
    "pBdr": "top left bottom right between bar",
    "tblCellMar": SIDES,
}
REPEATED = {"headerReference", "footerReference", "style", "tblStylePr", "tr", "tc"}
# These hold their properties first, once, and then content in any order.
PROPERTIES = {"p": "pPr", "r": "rPr", "tc": "tcPr"}


def out_of_order(path):
    """Each element of a .docx file whose children are unknown, doubled or in the wrong order."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".xml")]
        parts = {name: etree.fromstring(archive.read(name)) for name in names}
    faults = []
    for part, root in parts.items():
        for element in root.iter(f"{{{WORD}}}*"):
            name = etree.QName(element).localname
            children = [etree.QName(child).localname for child in element.iterfind(f"{{{WORD}}}*")]
            if not _in_order(name, children):
                faults.append((part, name, children))
    return faults


def _in_order(name, children):
    if name in PROPERTIES:
        return PROPERTIES[name] not in children[1:]
    if name not in ORDER:
        return True
    expected = [
        child
        for child in ORDER[name].split()
        for _ in range(children.count(child) if child in REPEATED else child in children)
    ]
    return children == expected
