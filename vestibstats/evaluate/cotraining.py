"""What did co-training do: its classifiers, its pseudo-labels and the paper's experiments."""

from dataclasses import replace

import numpy as np
import pandas as pd

from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits, Trained
from vestibstats.models.c45 import C45Classifier
from vestibstats.results import measures, quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import PSEUDO_LABEL, RUN1, RUNS, Calls
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import TreeRules, Voters
from vestibstats.results.keys import Family, Key
from vestibstats.study.options import OVERALL


def findings(fits: Fits, inference: Inference) -> Findings:
    if not (vote := fits.of(RUN1)):
        return Findings()
    return Findings.joined(
        [
            _classifiers(fits, vote),
            _pseudo_labels(fits, inference, vote),
            _experiments(fits, inference),
        ]
    )


def _classifiers(fits: Fits, vote: Trained) -> Findings:
    """How often each classifier was constant, and the rules of the trees fitted on everyone."""
    final, found = vote.final.estimator, Findings()
    found.exhibits.append(Voters(tuple(final.votes_[RUN1].voters)))
    in_folds: pd.DataFrame = sum(model.constant_.astype(int) for model in vote.fold_models)
    for run in RUNS:
        for test, learner in final.learners_[run].items():
            key = Key(Family.CLASSIFIERS, run, quantities.CONSTANT_FOLDS, test)
            found.rows.append(Row.counted(key, int(in_folds.loc[test, run]), len(vote.fold_models)))
            voted = sum(test in model.votes_[run].voters for model in vote.fold_models)
            voting = replace(key, measure=quantities.VOTING_FOLDS)
            found.rows.append(Row.counted(voting, voted, len(vote.fold_models)))
            constant = int(final.constant_.loc[test, run])
            found.rows.append(Row.counted(replace(key, measure=quantities.CONSTANT), constant))
            if isinstance(learner, C45Classifier):
                leaves = len(learner.rules())
                found.rows.append(Row.counted(replace(key, measure=quantities.LEAVES), leaves))
                found.exhibits.append(TreeRules(run, test, learner))
    return found


def _pseudo_labels(fits: Fits, inference: Inference, vote: Trained) -> Findings:
    """Audit the fit on the whole cohort, which saw no hidden label."""
    unlabelled, final = fits.plan.labels < 0, vote.final.estimator
    if not unlabelled.any():
        return Findings()
    given = final.pseudo_labels_
    flagged = unlabelled & (vote.apparent.overall(RUN1).values == 1)
    shares = {
        quantities.LABELLED_POSITIVE: (given == 1, unlabelled),
        quantities.LABELLED_NEGATIVE: (given == 0, unlabelled),
        quantities.TIE: (final.ties_, unlabelled),
        quantities.NO_VOTE: ((given < 0) & ~final.ties_, unlabelled),
        quantities.OUTVOTED: (given == 0, flagged),
    }
    rows = [
        inference.share(Key(Family.PSEUDO_LABELS, PSEUDO_LABEL, measure), *masks)
        for measure, masks in shares.items()
    ]
    calls = Calls(PSEUDO_LABEL, OVERALL, np.where(given >= 0, given, np.nan))
    if fits.plan.hidden.any():
        wanted = (*measures.BASIC, measures.PPV, measures.NPV)
        rows += inference.measure(Family.PSEUDO_LABELS, calls, wanted)

    warnings, classes = [], np.unique(given[given >= 0])
    if not len(classes):
        warnings.append("No unlabelled patient got a pseudo-label, so run2 learnt nothing new.")
    elif len(classes) == 1:
        only = fits.cohort.positive if classes[0] else fits.cohort.negative
        warnings.append(
            f"Every pseudo-label was “{only}”, so run2 gained examples of one class alone."
        )
    return Findings(rows, [calls], warnings=warnings)


def _experiments(fits: Fits, inference: Inference) -> Findings:
    def held_out(family: Family) -> list[Calls]:
        return [calls for own in fits.of_family(family) for calls in own.repeats[0].values()]

    options, found = fits.cohort.study.cotraining, Findings()
    single_trees = [replace(own, scores=None) for own in held_out(Family.MISSING_STRATEGIES)]
    # Each kind of resampling was fitted once. Its score is the number of positive tests.
    sweep = [
        Calls(
            f"{own.model}-{needed}", OVERALL, (np.asarray(own.scores) >= needed).astype(float)
        ).only(own.made)
        for own in held_out(Family.RESAMPLING)
        for needed in range(1, len(fits.cohort.tests) + 1)
    ]
    for family, asked, candidates in (
        (
            Family.MISSING_STRATEGIES,
            options.missing_strategies,
            [*single_trees, fits.calls.overall(RUN1)],
        ),
        (Family.RESAMPLING, options.resampling_sweep, single_trees[:1] + sweep),
    ):
        for calls in candidates if asked else []:
            found.rows += inference.measure(family, calls, measures.BASIC)
    found.calls += single_trees + sweep
    return found
