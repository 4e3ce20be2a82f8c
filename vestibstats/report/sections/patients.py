"""The patients: how many there were, what they were like, and which tests they lacked."""

from vestibstats.analysis.findings import Analysis
from vestibstats.analysis.patients import FLOW
from vestibstats.render.document import Block, Section, Table, listed, text
from vestibstats.report import numbers
from vestibstats.report.models import class_names, flow_count
from vestibstats.report.sections import characteristics, flow, missingness, scatter

LONGEST_MAIN_TABLE = 36  # lines; about a page


def section(analysis: Analysis) -> Section:
    table, points = characteristics.table(analysis), scatter.figure(analysis)
    words = _flow_paragraph(analysis)
    if table:
        where = "" if _is_short(table) else ", in @sec-characteristics,"
        words += f" @tbl-characteristics{where} describes the patients."
    if points:
        words += " @fig-scatter places them on two of the measures."
    blocks: list[Block] = [words, flow.figure(analysis)]
    if table and _is_short(table):
        blocks.append(table)
    if points:
        blocks.append(points)
    return Section("patients", "Patients", [*blocks, *missingness.blocks(analysis)])


def appendices(analysis: Analysis) -> list[Section]:
    """The table of characteristics, when it is too long for the main text."""
    table = characteristics.table(analysis)
    if table is None or _is_short(table):
        return []
    return [Section("characteristics", "Patient characteristics", [table])]


def _is_short(table: Table) -> bool:
    return len(table.rows) <= LONGEST_MAIN_TABLE


def _flow_paragraph(analysis: Analysis) -> str:
    def count(measure: str) -> str:
        return numbers.count(flow_count(analysis, measure))

    cohort, (positive, negative) = analysis.cohort, class_names(analysis)
    patients = f"{count('patients')} {'simulated ' * cohort.simulated}patients"
    if excluded := flow_count(analysis, "excluded"):
        reasons = {text(r[:1].lower() + r[1:]): n for r, n in cohort.excluded.items() if n}
        parts = [f"{r}, {numbers.count(n)}" if len(reasons) > 1 else r for r, n in reasons.items()]
        sentences = [
            f"Of {count('rows_read')} rows read, {_were(excluded)} excluded ({'; '.join(parts)}), "
            f"leaving {patients} (@fig-flow)."
        ]
    else:
        sentences = [f"The study had {patients}, and no row was excluded (@fig-flow)."]

    classes = listed([f"{count('positive')} as {positive}", f"{count('negative')} as {negative}"])
    prevalence = numbers.in_prose(analysis.estimates[(*FLOW, "prevalence")])
    sentences.append(f"The reference standard classed {classes}, a prevalence of {prevalence}.")
    if unlabelled := flow_count(analysis, "unlabelled"):
        sentences.append(
            f"It left {numbers.counted(unlabelled, 'patient')} unlabelled, and so outside "
            "the estimates of accuracy."
        )
    if hidden := flow_count(analysis, "hidden"):
        sentences.append(
            f"The class of {numbers.counted(hidden, 'patient')}, drawn at random, was hidden from "
            "training but used in scoring."
        )
    if no_call := flow.steps(analysis)[-2].leaving:
        sentences.append(
            f"Among the labelled patients, {numbers.count(no_call.count)} got no index call and "
            f"{'is' if no_call.count == 1 else 'are'} counted as neither positive nor negative."
        )
    return " ".join(sentences)


def _were(count: int) -> str:
    return f"{numbers.count(count)} {'was' if count == 1 else 'were'}"
