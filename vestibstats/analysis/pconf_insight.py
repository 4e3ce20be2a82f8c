"""What do the PConf models rest on? Their settings, their drivers and the points to plot."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from vestibstats.analysis.design import Design
from vestibstats.analysis.findings import Findings, Row
from vestibstats.analysis.pconf_fits import EXTENDED, PCONF, training_labels, value_text
from vestibstats.cohort.cohort import Cohort
from vestibstats.errors import InputError, did_you_mean
from vestibstats.models.learners import Indicators, imputer
from vestibstats.models.pconf.classifier import PConfClassifier
from vestibstats.models.pconf.extended import ExtendedPConfClassifier
from vestibstats.study.options import OVERALL

MOST_POINTS = 2_000
MOST_EXPLAINED = 50_000
SMALLEST_GROUP = 5  # a smaller one would come close to printing a patient's row
MOST_GROUPS = 6


def check_figure_columns(cohort: Cohort) -> None:
    options = cohort.study.pconf
    numeric = [c for c in cohort.X.select_dtypes("number") if cohort.X[c].notna().any()]
    named = {
        "figure_pairs": [column for pair in options.figure_pairs for column in pair],
        "confidence_against": options.confidence_against,
    }
    for option, columns in named.items():
        if strangers := [column for column in columns if column not in numeric]:
            raise InputError(
                f"pconf.{option} names {strangers[0]!r}, which is not a numeric column of `tests` "
                f"with values.{did_you_mean(strangers[0], numeric)}"
            )


def insight_findings(
    design: Design, pconf: PConfClassifier, extended: ExtendedPConfClassifier, ranked: Sequence[str]
) -> Findings:
    """The models are those fitted on everyone; `ranked` lists PConf's favourite features first."""
    settings = {
        PCONF: {"threshold": pconf.threshold_, "k": pconf.k_},
        EXTENDED: {
            "threshold": extended.threshold_,
            "k": extended.k_,
            "shrinkage": extended.shrinkage_,
            "baseline": extended.baseline_,
        },
    }
    rows = [
        Row("fitted", model, OVERALL, name, value, method="fitted")
        for model, values in settings.items()
        for name, value in values.items()
    ]
    choices = {
        "features": pconf.features_,
        "exhaustive": len(pconf.medians_) <= pconf.max_exhaustive,
        "plotted": len(_sample(design, MOST_POINTS)),
        "scale": extended.scale_,
        "pooling": extended.pooling_,
    }
    return (
        Findings(rows, details={"pconf-choices": pd.DataFrame([choices])})
        + Findings(_drivers(extended, design.cohort.X.iloc[_sample(design, MOST_EXPLAINED)]))
        + _points(design, pconf, ranked)
    )


def _sample(design: Design, most: int) -> np.ndarray:
    trained = np.flatnonzero(training_labels(design) >= 0)
    return np.sort(np.random.default_rng(design.study.seed).permutation(trained)[:most])


def _drivers(model: ExtendedPConfClassifier, X: pd.DataFrame) -> list[Row]:
    """Each feature's mean contribution by value, the strongest feature first."""
    added = model.contributions(X)[model.features_]
    rows = []
    for feature, size in added.abs().mean().sort_values(ascending=False, kind="stable").items():
        rows.append(Row("drivers", EXTENDED, feature, "size", size, n=len(X), method="mean"))
        rows += [
            Row("drivers-by-value", EXTENDED, feature, name, own.mean(), n=len(own), method="mean")
            for name, group in _groups(X[feature].dropna()).items()
            if len(own := added[feature][group]) >= SMALLEST_GROUP
        ]
    return rows


def _groups(values: pd.Series) -> dict[str, pd.Index]:
    """The patients at each of the commonest values, or in each third of a continuous measure."""
    if isinstance(values.dtype, pd.CategoricalDtype) or values.nunique() <= 3:
        commonest = values.value_counts().head(MOST_GROUPS).sort_index().index
        return {value_text(value): values.index[values == value] for value in commonest}
    low, high = values.quantile([1 / 3, 2 / 3], interpolation="lower")
    groups = {
        f"≤ {value_text(low)}": values <= low,
        f"> {value_text(low)} to {value_text(high)}": (values > low) & (values <= high),
        f"> {value_text(high)}": values > high,
    }
    return {name: values.index[chosen] for name, chosen in groups.items()}


def _standardised(X: pd.DataFrame) -> np.ndarray:
    """Indicators are weighted so that a two-level column counts as much as a numeric one."""
    indicators = Indicators()
    values = indicators.fit_transform(imputer().fit_transform(X))
    n_levels = indicators.encoding_.n_levels
    shares = np.where(np.repeat(n_levels > 0, n_levels.clip(1)), values.mean(axis=0), 0)
    return np.asarray(StandardScaler().fit_transform(values) * np.sqrt(1 - shares))


def _points(design: Design, pconf: PConfClassifier, ranked: Sequence[str]) -> Findings:
    """A line for each point of each scatter plot. A patient without both values is left out."""
    options, chosen = design.study.pconf, _sample(design, MOST_POINTS)
    X, truth = design.cohort.X.iloc[chosen], design.cohort.y[chosen]
    pairs = options.figure_pairs or list(zip(ranked[0:4:2], ranked[1:4:2], strict=False))
    plots = [("pair", x, y, X[x], X[y]) for x, y in dict.fromkeys(pairs)]
    confidence = pconf.confidence(X)
    against = dict.fromkeys(options.confidence_against or ranked[:2])
    plots += [("confidence", "", column, confidence, X[column]) for column in against]
    rows = []
    standard = _standardised(X)
    if np.count_nonzero(standard.std(axis=0)) > 1:
        pca = PCA(2, svd_solver="covariance_eigh").fit(standard)
        components = pca.transform(standard)
        plots.append(("pca", "", "", components[:, 0], components[:, 1]))
        rows = [
            Row("pca", "cohort", OVERALL, f"variance_{number}", share, n=len(X), method="pca")
            for number, share in enumerate(pca.explained_variance_ratio_.tolist(), start=1)
        ]
    points = pd.concat(
        pd.DataFrame(
            {"kind": kind, "x_column": across, "y_column": up, "x": x, "y": y, "truth": truth}
        )
        for kind, across, up, x, y in plots
    )
    return Findings(rows, details={"pconf-points": points.dropna().reset_index(drop=True)})
