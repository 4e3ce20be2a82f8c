"""A co-training study's share of each part of the report."""

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Section, listed
from vestibstats.report.models import RUN_NAMES, flow_count, name_list, vote_rule
from vestibstats.report.sections import (
    accuracy,
    audit,
    comparison,
    diagram,
    experiments,
    redundancy,
)
from vestibstats.report.tables import sensitivity_specificity_table
from vestibstats.study.options import OVERALL

LEARNERS = {
    "c45": "a pruned C4.5 decision tree [@quinlan1993] with the defaults of Weka’s J48 [@hall2009]",
    "logistic": "a logistic regression",
    "random-forest": "a random forest [@breiman2001]",
    "boosting": "gradient-boosted trees [@friedman2001]",
    "svm": "a support vector machine [@cortes1995]",
    "naive-bayes": "a naive Bayes classifier",
    "knn": "a nearest-neighbours classifier",
}
PSEUDO_LABEL_RULES = {
    "informative-majority": "the majority vote of the tests that they took, leaving out "
    "classifiers that make one call for everyone (our change to the paper’s plain majority, which "
    "such classifiers would decide); a tie stayed unlabelled",
    "majority": "the majority vote of all the tests that they took; a tie stayed unlabelled",
}
RESAMPLING = {
    "none": "The classes were not resampled.",
    "over": "Within each training set the smaller class was oversampled to the size of the larger.",
    "under": "Within each training set the larger class was undersampled to that of the smaller.",
}


def headline(analysis: Analysis) -> list[Block]:
    names = {f"Vote, {name}": run for run, name in RUN_NAMES.items()}
    names["Stacked combiner"] = "stacked"
    result = (
        "Co-training (run2) retrains these classifiers after guessing the missing labels. Its "
        f"vote had {accuracy.both_rates(analysis, 'run2')}"
    )
    if comparison.verdict_of(analysis) == "identical":
        del names[f"Vote, {RUN_NAMES['run2']}"]
        result = f"The vote had {accuracy.both_rates(analysis, 'run1')}"
    return [
        "**Main result.** Each test has its own classifier, trained on the labelled patients "
        f"(run1), and {vote_rule(analysis)}. {result} (@tbl-headline).",
        sensitivity_specificity_table(
            analysis.estimates,
            "headline",
            "Accuracy of the fitted models on held-out patients, in the first division into folds.",
            "Overall call",
            [(name, ("accuracy", model, OVERALL)) for name, model in names.items()],
        ),
        f"**Verdict.** {comparison.first_page_verdict(analysis)}",
    ]


def methods(analysis: Analysis) -> list[Block]:
    options = analysis.cohort.study.cotraining
    first = (
        "We used per-test co-training [@cao2011], a variant of co-training [@blum1998] for "
        "batteries in which whole tests are missing (@fig-method). In **run1**, each test had its "
        f"own classifier, fitted to the labelled patients who took it: {_learners(analysis)}."
    )
    rule = PSEUDO_LABEL_RULES.get(
        str(options.pseudo_label),
        f"a count of votes: positive with at least {options.pseudo_label}, otherwise negative",
    )
    second = (
        f"Unlabelled patients were then given a pseudo-label by {rule}. In **run2** the "
        "classifiers were fitted once more, to the labelled and the pseudo-labelled patients."
    )
    if not flow_count(analysis, "unlabelled") and not flow_count(analysis, "hidden"):
        second = (
            "**run2** would add pseudo-labelled patients, but no patient was unlabelled, so it "
            "equals run1."
        )
    last = f"For the overall call, {vote_rule(analysis)}. {RESAMPLING[options.resampling]}"
    return [f"{first} {second} {last}", diagram.figure(analysis)]


def _learners(analysis: Analysis) -> str:
    tests_of: dict[str, list[str]] = {}
    for test in analysis.cohort.tests:
        tests_of.setdefault(analysis.cohort.study.cotraining.learner_of(test), []).append(test)
    if len(tests_of) == 1:
        return LEARNERS[next(iter(tests_of))]
    return listed([f"{LEARNERS[name]} for {name_list(of, 100)}" for name, of in tests_of.items()])


def results(analysis: Analysis) -> list[Section]:
    opening = f"The overall call had {accuracy.both_rates(analysis, 'run1')} in run1"
    if comparison.verdict_of(analysis) == "identical":
        opening += ", and the same in run2."
    else:
        opening += f", and {accuracy.both_rates(analysis, 'run2')} in run2."
    return [
        accuracy.section(analysis, opening),
        *comparison.sections(analysis),
        audit.section(analysis),
        *redundancy.sections(analysis),
    ]


def appendices(analysis: Analysis) -> list[Section]:
    return [
        accuracy.denominators(analysis),
        *redundancy.appendices(analysis),
        *experiments.appendices(analysis),
        *audit.trees(analysis),
    ]
