"""Recognising the columns that identify patients, by their names and their values."""

import re

import numpy as np
import pyarrow.compute as pc

from vestibstats.tables.column import Column
from vestibstats.tables.spelling import name_key

FEW = 10
_NUMBER = r"[_.]?(id|no\.?|nr\.?|num|number|nummer|code|#)"
_PATIENT = (
    rf"(.*_)?(mrn|ssn)|(.*_)?(patient(en)?|pat|pt|subject|subj|participant|person|chart|nhs"
    rf"|medical_record){_NUMBER}|patient|subject|participant|pid|chart|u?subjid"
    r"|(n°|no\.?|nr\.?|id)_?(patient|dossier)|dossier"
)
_ID = rf"{_PATIENT}|(.*[_.])?id|(record|case|study|hospital|accession){_NUMBER}|record"
# What several patients share.
_GROUP = (
    r"(.*[_.])?(site|cent(er|re)|ward|clinic|unit|department|dept|practice|facility|region|county"
    r"|district|village|school|lab|doctor|physician|surgeon|provider|nurse|reader|rater|operator"
    r"|examiner|device|scanner|batch|plate|run|lot|kit|group|arm|pair|set|match|stratum|family"
    r"|household|visit|event|instance|diagnosis|icd[0-9]*|drug|procedure|zip|day|week|age)([_.].*)?"
)


def named_like_an_id(name: str) -> bool:
    return bool(re.fullmatch(_ID, name_key(name)))


def numbers_the_patients(column: Column) -> bool:
    """Whole numbers that seldom repeat and leave hardly a gap, as no measurement does."""
    return 4 * len(column.filled) > 3 * len(column.codes) and _consecutive(column)


def _consecutive(column: Column) -> bool:
    values = column.numbers[column.filled]
    return bool(
        len(values) >= 2 * FEW
        and (values % 1 == 0).all()
        and len(values) > 0.95 * (np.ptp(values) + 1)
    )


def tells_patients_apart(column: Column) -> bool:
    """Whether a column with repeated values looks like the patients' ids, not a ward's code."""
    counts, name = column.counts[column.filled], name_key(column.name)
    if len(counts) < FEW / 2 or counts.max() == 1:
        return False
    if re.fullmatch(_PATIENT, name):
        return True
    few_rows_each = len(counts) >= FEW and np.median(counts) <= 4 and counts.mean() <= 5
    if re.fullmatch(_GROUP, name):
        return False
    if name in ("id", "record_id"):
        return len(counts) >= FEW
    if not few_rows_each:
        return False
    if name == "hospital_id":  # the hospital's own, or the number that it gave the patient
        return bool(counts.mean() <= 2)
    evenly_repeated = counts.max() == 2 or counts.min() == counts.max()
    return bool(
        named_like_an_id(name)
        or numbers_the_patients(column)
        or (evenly_repeated and _consecutive(column))
        or _serial_codes(column)
    )


def _serial_codes(column: Column) -> bool:
    """Such as K-0001: the same few letters before a number."""
    if len(column.filled) < 2 * FEW:
        return False
    if not column.matches(r"\pL{1,6}[-_ ]?[0-9]{3,}")[column.filled].all():
        return False
    letters = pc.replace_substring_regex(column.text.take(column.filled), "[0-9]", "")
    return len(letters.unique()) == 1
