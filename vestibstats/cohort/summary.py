"""What was read, for the user to check before the analysis starts."""

from collections import Counter

from vestibstats.cohort.cohort import Cohort
from vestibstats.tables.spelling import counted, quoted


def summary(cohort: Cohort) -> str:
    """Patients, labels, tests and what was left out. Warnings are in `cohort.warnings`."""
    data = cohort.study.data
    positive, negative, unlabelled = ((cohort.y == label).sum() for label in (1, 0, -1))
    people = len(cohort.y) if cohort.clusters is None else int(cohort.clusters.max()) + 1
    patients = counted(people, "simulated patient" if cohort.simulated else "patient")
    if cohort.clusters is not None:
        patients = f"{counted(len(cohort.y), cohort.study.row_name)} of {patients}"
    lines = [
        f"Read {patients}{f' from {data.name}' if data else ''}.",
        f"Outcome: {positive:,} positive ({cohort.positive}), {negative:,} negative "
        f"({cohort.negative}), {unlabelled:,} unlabelled.",
        "Tests:",
    ]
    width = max(map(len, cohort.tests))
    for test, columns in cohort.tests.items():
        kinds = Counter(cohort.schema.columns[name].kind for name in columns)
        levels = ", ".join(
            f"{kinds[kind]} {kind}" for kind in ("ordered", "nominal") if kinds[kind]
        )
        lines.append(
            f"  {test:<{width}}  {counted(len(columns), 'column')}"
            f"{f' ({levels})' if levels else ''}, taken by {cohort.taken[test].sum():,}"
        )
    lines += [
        f"Indeterminate: {counted(count, 'result')} of {test}."
        for test, count in cohort.indeterminate.sum().items()
        if count
    ]
    lines += [
        f"Beyond the range, and ranked so: {beyond.below:,} below and {beyond.above:,} above in "
        f"{name} ({quoted(beyond.limits)})."
        for name, beyond in cohort.beyond_range.items()
    ]
    lines += [
        f"Undefined, and so missing: {counted(count, 'value')} of {name}."
        for name, count in cohort.undefined.items()
    ]
    lines += [
        f"External: {counted(len(other.y), other.study.row_name)} in {name}."
        for name, other in cohort.external.items()
    ]
    for why, count in cohort.excluded.items():
        start = why[0].lower() if why[1].islower() else why[0]  # a name such as BMI stays as it is
        lines.append(f"Rows left out: {count:,} ({start}{why[1:]}).")
    if cohort.unused_columns:
        lines.append(f"Columns left out: {quoted(cohort.unused_columns, 20)}.")
    return "\n".join(lines)
