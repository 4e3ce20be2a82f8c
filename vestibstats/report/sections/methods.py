"""The Methods section, written from the options that the study really used."""

from collections.abc import Sequence

from vestibstats.analysis.findings import Analysis
from vestibstats.analysis.method_level import HALVINGS
from vestibstats.render.document import Block, Section, text
from vestibstats.report import numbers
from vestibstats.report.models import class_names, flow_count, voting_models

PROPORTION = {
    "wilson": "Wilson’s score method [@wilson1927]",
    "clopper-pearson": "the exact method of Clopper and Pearson [@clopper1934]",
    "jeffreys": "Jeffreys’ method [@brown2001]",
    "mid-p": "the mid-p method [@newcombe1998single]",
}
MCNEMAR = {
    "mid-p": "McNemar’s mid-p test [@mcnemar1947; @fagerland2013]",
    "exact": "McNemar’s exact test [@mcnemar1947]",
    "asymptotic": "McNemar’s asymptotic test [@mcnemar1947]",
}
DIFFERENCE = {
    "tango": "Tango’s score interval [@tango1998]",
    "newcombe": "Newcombe’s interval for paired data (method 10) [@newcombe1998paired]",
}
LIKELIHOOD_RATIO = {
    "koopman": "Koopman’s score method [@koopman1984]",
    "log": "the log method [@simel1991]",
}


def section(analysis: Analysis, models: Sequence[Block]) -> Section:
    fitted = analysis.cohort.study.model != "given"
    statistics = [_intervals(analysis), *_comparisons(analysis), *_agreement(analysis)]
    return Section(
        "methods",
        "Methods",
        [
            Section("methods-data", "Data and reference standard", [_data(analysis)]),
            Section("methods-models", "Classifiers" if fitted else "Index tests", models),
            *[Section("methods-validation", "Validation", [_validation(analysis)])] * fitted,
            Section("methods-statistics", "Statistical analysis", [*statistics, _software(fitted)]),
        ],
    )


def _data(analysis: Analysis) -> str:
    cohort = analysis.cohort
    positive, negative = class_names(analysis)
    sentences = [
        f"The reference standard is the column “{text(cohort.study.outcome.column)}” of the "
        f"{'simulated ' * cohort.simulated}data, with {positive} as the positive class and "
        f"{negative} as the negative."
    ]
    if definition := cohort.study.report.about.get("reference_standard"):
        sentences.append(text(definition).removesuffix(r"\.") + ".")
    if flow_count(analysis, "unlabelled"):
        sentences.append("Patients in neither class are unlabelled and are not scored.")
    if voting_models(analysis):
        sentences.append(
            "A test counts as taken if any of its measures was recorded, and a test that was not "
            "taken makes no call."
        )
    sentences.append("A patient with no result at all gets no call and is never counted negative.")
    return " ".join(sentences)


def _validation(analysis: Analysis) -> str:
    study = analysis.cohort.study
    sentences = [
        f"The labelled patients were divided at random into {study.folds} folds, stratified by "
        f"class (seed {study.seed}). Each fold was called by models fitted without it, and every "
        "step that learns from data was repeated inside the training folds. All models share the "
        "same folds. Unless a result is marked otherwise, it pools these out-of-fold calls."
    ]
    if hidden := flow_count(analysis, "hidden"):
        sentences.append(
            f"A random {numbers.stated(study.cotraining.hide_labels)} of the labels "
            f"({numbers.counted(hidden, 'patient')}) were hidden from all training: these patients "
            "trained as unlabelled, and were scored against their true label when held out. In the "
            "results they count among the labelled patients."
        )
    return " ".join(sentences)


def _intervals(analysis: Analysis) -> str:
    options = analysis.cohort.study.statistics
    sentences = [
        f"Intervals are two-sided {numbers.stated(options.level)} confidence intervals (CI), not "
        f"adjusted for multiplicity. Those of proportions use {PROPORTION[options.proportion]}, "
        f"and those of likelihood ratios {LIKELIHOOD_RATIO[options.likelihood_ratio]}. Youden’s J "
        "[@youden1950] is sensitivity plus specificity minus one."
    ]
    if analysis.estimates.select("accuracy", measure="auc"):
        sentences.append(
            "The area under the ROC curve (AUC) has DeLong’s variance [@delong1988], with its "
            "interval on the logit scale."
        )
    if options.prevalence:
        sentences.append(
            f"Predictive values are also given at a prevalence of "
            f"{numbers.stated(options.prevalence)} [@mercaldo2007]."
        )
    return " ".join(sentences)


def _comparisons(analysis: Analysis) -> list[str]:
    study = analysis.cohort.study
    if study.model == "given" and len(analysis.cohort.tests) == 1:
        return []
    options = study.statistics
    positive, negative = class_names(analysis)
    paired = (
        f"Two sets of calls on the same patients were compared by {MCNEMAR[options.mcnemar]}, "
        f"separately among {positive} and {negative} patients, with "
        f"{DIFFERENCE[options.difference]} for the difference."
    )
    if any(row.second and row.measure == "ppv" for row in analysis.estimates):
        paired += (
            " Predictive values were compared by Kosinski’s weighted score test [@kosinski2013]."
        )
    if study.model == "cotraining":
        paired += (
            " Overall sensitivity and specificity are primary; each table’s comparisons of single "
            "tests are adjusted together by Holm’s method [@holm1979]."
        )
    else:
        paired += " Holm’s method [@holm1979] adjusts the p-values of each table of comparisons."
    if options.margin and study.model != "pconf":
        paired += (
            " Non-inferiority means that the lower limits for both sensitivity and specificity "
            f"lie above −{numbers.margin(options.margin)}."
        )
    return [paired] if study.model == "given" else [paired, _two_levels(analysis)]


def _two_levels(analysis: Analysis) -> str:
    study = analysis.cohort.study
    times = {1: "once", 2: "twice on new folds"}.get(
        analysis.repeats, f"{analysis.repeats} times on new folds"
    )
    rows = analysis.estimates.select("method")
    halves = (
        f"As folds share most of their patients, the cohort was also halved at random {HALVINGS} "
        "times, each half training a model that was scored on the other, and the larger of the "
        "two variances was used."
        if any(row.method.startswith("half-sample") for row in rows)
        else "The cohort was too small to halve as a check, so these intervals may be too narrow."
    )
    as_validated = (
        study.model == "cotraining"
        and all(study.cotraining.learner_of(test) == "c45" for test in analysis.cohort.tests)
        and (study.cotraining.resampling, study.cotraining.min_votes) == ("none", 1)
        and study.cotraining.pseudo_label == "informative-majority"
    )
    return (
        "Inference is given at two levels. The intervals and tests above answer **how good are "
        "these fitted models?** They treat the models as fixed. To answer **how good is the "
        "method?**, the variation between training sets must count too [@bates2024]. For that, "
        f"cross-validation was run {times}, and the variance between folds was corrected for "
        f"their overlapping training sets [@nadeau2003; @bouckaert2004]. {halves} That variance "
        "widens Wilson’s and Tango’s intervals, with Student’s t, and never leaves them narrower "
        "than for the fitted models. The sample size remains the number of patients. This "
        "construction is vestibstats’ own; its coverage was checked by simulation for co-training "
        "with C4.5 trees and the default "
        f"options{'' if as_validated else ', not for the models used here'}."
    )


def _agreement(analysis: Analysis) -> list[str]:
    if not voting_models(analysis) or len(analysis.cohort.tests) == 1:
        return []
    return [
        "Agreement between two tests was measured on the patients who took both, as raw, positive "
        "and negative agreement [@cicchetti1990] and as Cohen’s kappa [@cohen1960]. Kappa’s "
        "interval uses the non-null variance [@fleiss1969] or, if a cell of the table is under "
        "five, the posterior under a Jeffreys prior. Kappa is not estimable when either test "
        "makes one call for everyone. AC1 [@gwet2008] and the prevalence- and bias-adjusted kappa "
        "(PABAK) [@byrt1993] are secondary."
    ]


def _software(fitted: bool) -> str:
    libraries = "scikit-learn [@pedregosa2011] and " * fitted + "statsmodels [@seabold2010]"
    return (
        f"The analysis was done with vestibstats, which builds on {libraries}. @sec-r-check says "
        "whether R recomputed the statistics, and @sec-provenance gives versions and settings."
    )
