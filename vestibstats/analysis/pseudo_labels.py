"""Which labels did run1 give to the unlabelled patients, and were they right?"""

import numpy as np

from vestibstats.analysis.accuracy import BASIC, accuracy_rows, proportion_row
from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import Design
from vestibstats.analysis.findings import Findings
from vestibstats.models.cotraining.classifier import CoTrainingClassifier
from vestibstats.study.options import OVERALL

MODEL = "pseudo-label"


def pseudo_label_findings(design: Design, final: CoTrainingClassifier, vote: Calls) -> Findings:
    """Audit the fit on the whole cohort, which saw no hidden label.

    `vote` is its run1 call on the patients who trained without a label.
    """
    unlabelled = design.training_labels < 0
    given, ties = final.pseudo_labels_[unlabelled], final.ties_[unlabelled]
    counts = {
        "positive": int((given == 1).sum()),
        "negative": int((given == 0).sum()),
        "tie": int(ties.sum()),
        "no_vote": int(((given < 0) & ~ties).sum()),
    }
    rows = [
        proportion_row(design, ("pseudo-labels", MODEL, OVERALL, outcome), count, len(given))
        for outcome, count in counts.items()
    ]
    flagged = given[vote.values == 1]
    key = ("pseudo-labels", MODEL, OVERALL, "outvoted")
    rows.append(proportion_row(design, key, int((flagged == 0).sum()), len(flagged)))
    values = np.where(unlabelled & (final.pseudo_labels_ >= 0), final.pseudo_labels_, np.nan)
    calls = Calls(MODEL, OVERALL, values)
    if design.hidden.any():
        rows += accuracy_rows(design, calls, "pseudo-labels", (*BASIC, "ppv", "npv"))

    warnings = []
    if not counts["positive"] and not counts["negative"]:
        warnings.append("No unlabelled patient got a pseudo-label, so run2 learnt nothing new.")
    elif not counts["positive"] or not counts["negative"]:
        only = design.cohort.positive if counts["positive"] else design.cohort.negative
        warnings.append(
            f"Every pseudo-label was “{only}”, so run2 gained examples of one class alone."
        )
    return Findings(rows, calls.predictions, warnings=warnings)
