"""The items of STARD 2015 and TRIPOD+AI under their own numbers, in our words."""

from typing import NamedTuple


class Item(NamedTuple):
    number: str
    wording: str
    labels: str = ""  # the parts of a report that bear on it, where the report has them
    topic: str = ""  # the key of `report.about` under which the authors give their part
    remark: str = ""


STARD = {
    "Title, abstract and introduction": [
        Item(
            "1",
            "Named as a study of diagnostic accuracy, with a measure of it",
            remark="First page",
        ),
        Item("2", "Structured summary", remark="First page; the manuscript needs its own abstract"),
        Item("3", "Clinical background, and the index test’s intended role", topic="background"),
        Item("4", "Aims and hypotheses", topic="objectives"),
    ],
    "Methods": [
        Item("5", "Prospective or retrospective data collection", topic="design"),
        Item("6", "Who was eligible", topic="eligibility"),
        Item("7", "How possible participants were found", topic="identification"),
        Item("8", "Setting, places and dates", topic="setting"),
        Item("9", "Consecutive, random or convenience series", topic="sampling"),
        Item(
            "10a",
            "The index test, in enough detail to repeat it",
            "sec-methods-models",
            "index_tests",
        ),
        Item(
            "10b",
            "The reference standard, in enough detail to repeat it",
            "sec-methods-data",
            "reference_standard",
        ),
        Item("11", "Why that reference standard", topic="reference_rationale"),
        Item(
            "12a",
            "The index test’s cut-offs, and whether set in advance",
            "sec-methods-models",
            "cut_offs",
        ),
        Item(
            "12b",
            "The reference standard’s cut-offs, and whether set in advance",
            topic="reference_cut_offs",
        ),
        Item(
            "13a", "What the index test’s readers knew", "sec-methods-validation", "index_blinding"
        ),
        Item("13b", "What the reference standard’s assessors knew", topic="reference_blinding"),
        Item("14", "How accuracy was estimated and compared", "sec-methods-statistics"),
        Item("15", "Handling of indeterminate results", "tbl-bounds", "indeterminate"),
        Item(
            "16",
            "Handling of missing results",
            "sec-methods-data sec-methods-models tbl-missing sec-denominators",
        ),
        Item(
            "17",
            "Analyses of variation in accuracy, planned or exploratory",
            "sec-method-level tbl-tests-taken sec-missing-strategies sec-resampling",
            "prespecified",
        ),
        Item("18", "Intended sample size, and its basis", topic="sample_size"),
    ],
    "Results": [
        Item("19", "Flow diagram", "fig-flow"),
        Item(
            "20", "Demographic and clinical characteristics", "tbl-characteristics", "demographics"
        ),
        Item("21a", "Severity in those with the condition", topic="severity"),
        Item("21b", "Other diagnoses in those without it", topic="other_diagnoses"),
        Item(
            "22", "Time and treatment between index test and reference standard", topic="interval"
        ),
        Item(
            "23",
            "Index results against the reference standard",
            "fig-flow tbl-two-by-two tbl-overall",
        ),
        Item("24", "Accuracy, with its precision", "tbl-headline tbl-accuracy tbl-overall"),
        Item("25", "Adverse events", topic="adverse_events"),
    ],
    "Discussion and other information": [
        Item(
            "26", "Limitations: bias, uncertainty and generalisability", "sec-bias", "limitations"
        ),
        Item("27", "Implications for practice", topic="implications"),
        Item("28", "Registry and registration number", topic="registration"),
        Item("29", "Where to find the protocol", topic="protocol"),
        Item("30", "Funding, and the funders’ role", topic="funding"),
    ],
}

TRIPOD = {
    "Methods": [
        Item(
            "5a",
            "Sources of the data, and how representative they are",
            "sec-provenance",
            "data_source",
        ),
        Item(
            "7", "Preparation and checking of the data", "sec-methods-data fig-flow", "preparation"
        ),
        Item("9a", "Choice of the candidate predictors", "sec-provenance", "predictor_choice"),
        Item("10", "Why the sample is large enough to develop a model", topic="sample_size"),
        Item("11", "Handling of missing data", "sec-methods-data sec-methods-models tbl-missing"),
        Item("12a", "How the data were divided", "sec-methods-validation"),
        Item("12b", "How predictors entered the model", "sec-methods-models"),
        Item(
            "12c",
            "Type of model, its building and tuning, and internal validation",
            "sec-methods-models sec-methods-validation fig-method",
        ),
        Item(
            "12d",
            "Methods for differences between centres or other clusters",
            remark="Not done: patients are treated as independent",
        ),
        Item("12e", "Measures of performance, and comparison of models", "sec-methods-statistics"),
        Item("13", "Handling of class imbalance", "sec-methods-models sec-resampling"),
        Item("14", "Steps towards fairness", topic="fairness", remark="Not done in this analysis"),
        Item("15", "The model’s output, and how its thresholds were set", "sec-methods-models"),
        Item(
            "16",
            "Differences between training and evaluation data",
            "sec-methods-validation",
            remark="both come from one data set",
        ),
    ],
    "Results and discussion": [
        Item("21", "Patients and events in each analysis", "fig-flow fig-method tbl-pseudo-labels"),
        Item(
            "22",
            "The full model, for others to apply",
            "sec-trees sec-drivers sec-provenance",
            remark="not printed in full, but `vestibstats predict` refits it from the data",
        ),
        Item(
            "23a",
            "Performance with intervals, also in key subgroups",
            "tbl-headline tbl-accuracy tbl-overall",
            remark="not done for demographic subgroups",
        ),
        Item("23b", "Differences in performance between clusters", remark="Not done"),
        Item("27a", "Poor or missing inputs when the model is in use", topic="poor_inputs"),
        Item("27b", "What users must do and know", topic="users"),
    ],
}
