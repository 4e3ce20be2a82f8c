"""Samples of patients to draw in scatter plots."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from vestibstats.cohort.cohort import Cohort
from vestibstats.models.encoding import Floats, Indices
from vestibstats.models.learners import Indicators, imputer
from vestibstats.results import quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Components, Points, Scatter
from vestibstats.results.keys import Family, Key, Patients

MOST_POINTS_A_CLASS = 1500
CLASS_OF = {1: Patients.POSITIVE, 0: Patients.NEGATIVE, -1: Patients.UNLABELLED}


def points(cohort: Cohort, rows: Indices, x: Floats, y: Floats, x_is_risk: bool = False) -> Points:
    """`x` and `y` are of those rows. A patient without both values is left out.

    An extreme value, such as the age of the only child, could point to a patient. So could the
    order of the rows, which a vector file keeps.
    """
    both, fewest = ~(np.isnan(x) | np.isnan(y)), cohort.study.statistics.smallest_group
    x, y, labels = x[both], y[both], cohort.y[rows][both]
    x, y = x if x_is_risk else _pooled_ends(x, fewest), _pooled_ends(y, fewest)
    order = np.lexsort((labels, y, x))
    return Points(x[order], y[order], [CLASS_OF[label] for label in labels[order].tolist()])


def _pooled_ends(values: Floats, fewest: int) -> Floats:
    """The `fewest` lowest values all take the highest of them, and likewise at the top."""
    if len(values) < 2 * fewest:
        return np.full(len(values), np.median(values)) if len(values) else values
    return np.asarray(values.clip(*np.sort(values)[[fewest - 1, -fewest]]))


def scatter(cohort: Cohort, rows: Indices, x_column: str, y_column: str) -> Scatter:
    x, y = (cohort.schema.scores(cohort.X[column])[rows] for column in (x_column, y_column))
    return Scatter(x_column, y_column, points(cohort, rows, x, y))


def scatter_by_class(cohort: Cohort, columns: list[str]) -> Findings:
    """Each class is sampled on its own, so that a rare one stays visible in a large cohort."""
    both = cohort.X[columns].notna().all(axis=1).to_numpy()
    random, rows, drawn = np.random.default_rng(cohort.study.seed), [], []
    for label, patients in CLASS_OF.items():
        candidates = np.flatnonzero((cohort.y == label) & both)
        drawn.append(random.permutation(candidates)[:MOST_POINTS_A_CLASS])
        key = Key(Family.SCATTER, "", quantities.DRAWN, patients=patients)
        rows.append(Row.counted(key, len(drawn[-1]), len(candidates)))
    return Findings(rows, exhibits=[scatter(cohort, np.concatenate(drawn), *columns)])


def principal_components(cohort: Cohort, rows: Indices) -> Findings:
    standard = _standardised(cohort.X.iloc[rows])
    if np.count_nonzero(standard.std(axis=0)) < 2:
        return Findings()
    pca = PCA(2, svd_solver="covariance_eigh").fit(standard)
    shares = [
        Row(Key(Family.PCA, "", measure), float(share), n=len(rows), method="pca")
        for measure, share in zip(quantities.VARIANCES, pca.explained_variance_ratio_, strict=True)
    ]
    return Findings(shares, exhibits=[Components(points(cohort, rows, *pca.transform(standard).T))])


def _standardised(X: pd.DataFrame) -> Floats:
    """Indicators are weighted so that a two-level column counts as much as a numeric one."""
    indicators = Indicators()
    values = indicators.fit_transform(imputer().fit_transform(X))
    n_levels = indicators.encoding_.n_levels
    shares = np.where(np.repeat(n_levels > 0, n_levels.clip(1)), values.mean(axis=0), 0)
    return np.asarray(StandardScaler().fit_transform(values) * np.sqrt(1 - shares))
