"""What was read, for the user to check before the analysis starts."""

from vestibstats.cohort.cohort import Cohort
from vestibstats.tables.spelling import counted, quoted


def summary(cohort: Cohort) -> str:
    """Patients, labels, tests and what was left out. Warnings are in `cohort.warnings`."""
    data = cohort.study.data
    positive, negative, unlabelled = ((cohort.y == label).sum() for label in (1, 0, -1))
    patients = counted(len(cohort.y), "simulated patient" if cohort.simulated else "patient")
    lines = [
        f"Read {patients}{f' from {data.name}' if data else ''}.",
        f"Outcome: {positive:,} positive ({cohort.positive}), {negative:,} negative "
        f"({cohort.negative}), {unlabelled:,} unlabelled.",
        "Tests:",
    ]
    width = max(map(len, cohort.tests))
    for test, columns in cohort.tests.items():
        nominal = sum(cohort.X[name].dtype != float for name in columns)
        lines.append(
            f"  {test:<{width}}  {counted(len(columns), 'column')}"
            f"{f' ({nominal} nominal)' if nominal else ''}, taken by {cohort.taken[test].sum():,}"
        )
    lines += [
        f"Rows left out: {count:,} ({why.lower()})." for why, count in cohort.excluded.items()
    ]
    if cohort.unused_columns:
        lines.append(f"Columns left out: {quoted(cohort.unused_columns, 20)}.")
    return "\n".join(lines)
