"""Recognising the columns that identify patients, by their names and their values."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from vestibstats.tables.column import Column, Floats
from vestibstats.tables.spelling import name_key, words_of

FEW = 10
SMALLEST_DATE_SERIAL = 10_000  # 1927, as spreadsheets count days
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
_DATE = r"(.*_)?(date|dob|datum|birthdate|birthday|timestamp)(_.*)?"
_PERSON = (
    r"(.*_)?((patient|pat|pt|subject|participant|first|last|middle|maiden|full|given|family|sur"
    r"|fore|nick|f|l)_?name|name_(first|last|middle|given|family)|(vor|nach)name|pr[ée]nom"
    r"|apellidos?|initials|e_?mail|(tele)?phone|address)(_?[0-9]+)?|name|nom|nombre"
)
_PERSONAL = r"(.*_)?(name|post_?code|zip(_?code)?|notes?|comments?|remarks?)(_?[0-9]+)?|name_.*"


def named_like_an_id(name: str) -> bool:
    return bool(re.fullmatch(_ID, name_key(name)) or re.fullmatch(_ID, words_of(name)))


def named_like_a_person(name: str) -> bool:
    """Such a column is never a finding, whatever a study says."""
    return bool(re.fullmatch(_PERSON, words_of(name)))


def named_like_a_name(name: str) -> bool:
    """Any name but a place's, which many patients share."""
    place = r"(.*_)?(site|hospital|cent(er|re)|clinic|ward)_name"
    return words_of(name).endswith("_name") and not re.fullmatch(place, words_of(name))


def named_like_personal_text(name: str) -> bool:
    return bool(re.fullmatch(_PERSONAL, words_of(name)))


def posing_as_measurements(column: Column, numbers: Floats) -> str | None:
    """What a column of numbers holds, if they measure nothing."""
    present = np.isfinite(numbers) & (column.counts > 0)
    values, name = numbers[present], words_of(column.name)
    if len(values) < 3:
        return None
    if re.fullmatch(_DATE, name) and np.median(values) > SMALLEST_DATE_SERIAL:
        return "dates"
    if (values[:FEW] % 1).any() or (values % 1).any():
        return None
    distinct = len(values) / column.counts[present].sum()
    if named_like_an_id(column.name) or named_like_a_person(column.name):
        return "identifiers" if len(values) >= FEW or distinct > 0.5 else None
    if len(values) < FEW or np.median(values) < 100:
        return None
    if _spell_dates(values):
        return "dates"
    low, high = np.quantile(values, [0.05, 0.95])
    # Counts and concentrations vary in length, or end in zeros.
    long_and_even = low >= 10**5 and high < 10 * low and (values % 10 == 0).mean() < 0.5
    numbered = re.fullmatch(r".*_(no|nr|num|number|nummer|code|#)|.*(chart|accession).*", name)
    return "identifiers" if distinct > 0.45 and (numbered or long_and_even) else None


def _spell_dates(values: Floats) -> bool:
    """Such as 19881213, 13121988 or 881213."""
    if not 10**4 < np.median(values) < 10**8:
        return False
    width = 8 if np.median(values) > 10**6 else 6
    digits = pd.Series([f"{value:0{width}.0f}" for value in values[:200]])
    forms = ("%Y%m%d", "%d%m%Y", "%m%d%Y") if width == 8 else ("%y%m%d", "%d%m%y", "%m%d%y")
    years = (pd.to_datetime(digits, format=form, errors="coerce").dt.year for form in forms)
    return any(year.between(1890, 2100).mean() > 0.9 for year in years)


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
    counts, name = column.counts[column.filled], words_of(column.name)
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
