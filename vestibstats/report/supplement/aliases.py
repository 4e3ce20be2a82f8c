"""Other names by which a manuscript can place or refer to a table, a figure or a section."""

from vestibstats.render.document import Report

# Each name stands for the first of its targets that the report has.
ALIASES = {
    "tbl-headline": ("tbl-models", "tbl-accuracy"),
    "tbl-accuracy": ("tbl-models",),
    "tbl-stacked": ("tbl-models",),
    "tbl-method": ("tbl-models",),
    "tbl-method-level": ("tbl-models",),
    "tbl-paired": ("tbl-model-pairs",),
    "tbl-stacked-paired": ("tbl-model-pairs",),
    "tbl-stacked-further": ("tbl-paired-further",),
    "tbl-redundancy": ("tbl-agreement",),
    "tbl-batteries": ("tbl-drop-one",),
    "tbl-stability": ("tbl-drop-one",),
    "fig-burden": ("fig-drop-one",),
    "sec-methods-models": ("sec-methods-data",),
    "sec-accuracy": ("sec-each-test",),
    "sec-stacked": ("sec-accuracy",),
    "sec-method-level": ("sec-comparison", "sec-accuracy"),
    "sec-fitted-level": ("sec-cotraining",),
    "sec-stacked-comparisons": ("sec-paired",),
    "sec-characteristics": ("sec-patients",),
    "sec-drop-one": ("sec-battery",),
    "sec-drop-one-counts": ("sec-batteries",),
    "sec-redundancy": ("sec-agreement",),
    "sec-denominators": ("sec-measures",),
    "sec-drivers": ("sec-features",),
}


def aliases(report: Report) -> dict[str, str]:
    named = report.named()
    found = {name: [own for own in targets if own in named] for name, targets in ALIASES.items()}
    return {name: targets[0] for name, targets in found.items() if targets}
