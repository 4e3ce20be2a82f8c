"""A whole new kind of model, in one file."""

from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from vestibstats.fitting import baselines
from vestibstats.fitting.procedure import Lineup, Output, Procedure
from vestibstats.models.learners import imputer


def lineup(study):
    toy = Procedure(make_pipeline(imputer(), GaussianNB()), [Output("toy", risks=True)])
    return Lineup([toy, baselines.logistic(study)]).comparing("toy")
