"""Calls for patients from another place: a site that was left out, or an external cohort."""

from dataclasses import replace

import numpy as np

from vestibstats.cohort.cohort import Cohort
from vestibstats.fitting.fits import Fits
from vestibstats.fitting.plan import Round
from vestibstats.fitting.runner import Job, Runner
from vestibstats.results.calls import Calls, Predictions
from vestibstats.results.keys import Family


def left_out_calls(fits: Fits) -> list[Calls]:
    """Each site's calls from models fitted on the other sites; none if those are too few."""
    sites, found = fits.cohort.sites, Predictions()
    if sites is None:
        return []
    here = (sites.codes == code for code in np.unique(sites.codes))
    by_site = Round([(np.flatnonzero(~own), np.flatnonzero(own)) for own in here])
    for own in fits.of_family(Family.ACCURACY):
        if own.procedure.learns:
            runner = Runner(own.procedure, fits.plan, fits.n_jobs)
            found |= runner.run(Job(by_site, optional=True))[0].calls
        else:
            found |= own.apparent
    # One model calls a whole site, so its scores need no folds.
    return [replace(own, folds=None, variant=Family.SITE) for own in _judged(fits, found)]


def external_calls(fits: Fits, cohort: Cohort) -> list[Calls]:
    """From the models fitted on the whole study, which see the cohort's results alone."""
    found = Predictions()
    for own in fits.of_family(Family.ACCURACY):
        found |= own.final.predict(cohort.X)
    return _judged(fits, found)


def _judged(fits: Fits, predictions: Predictions) -> list[Calls]:
    return [predictions[own.model, own.test] for own in fits.judged]
