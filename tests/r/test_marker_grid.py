"""Markers against pROC: on its aSAH data, and on a grid of small samples with many ties."""

import io
import subprocess
from itertools import product

import numpy as np
import pandas as pd
import pytest

from tests.cohorts import Rows
from vestibstats import analyze, stats

pytestmark = pytest.mark.usefixtures("needs_r")

RULES = {
    "youden": stats.CutOffRule(),
    "cost": stats.CutOffRule(cost_ratio=4, prevalence=0.1),
    "sensitive": stats.CutOffRule(sensitivity=0.9),
    "specific": stats.CutOffRule(specificity=0.8),
}
# Of equally good thresholds, pROC lists all and we take the lowest.
EACH_SAMPLE = """
    d <- read.csv(file("stdin"))
    one <- function(d) {
      fit <- function(x) pROC::roc(d$y, x, levels = 0:1, direction = "<", quiet = TRUE)
      a <- fit(d$a); test <- pROC::roc.test(a, fit(d$b), "delong")
      all <- pROC::coords(a, "all")
      best <- function(...) min(pROC::coords(a, "best", ...)$threshold)
      first <- function(met, ...) all$threshold[met][order(...)[1]]
      se <- all$sensitivity; sp <- all$specificity
      hit <- se >= 0.9 - 1e-9; spare <- sp >= 0.8 - 1e-9
      data.frame(
        auc = c(a$auc), high = c(pROC::auc(a, partial.auc = c(1, 0.8))),
        middle = c(pROC::auc(a, partial.auc = c(0.85, 0.3))), p = test$p.value,
        low = test$conf.int[1], youden = best(), cost = best(best.weights = c(4, 0.1)),
        sensitive = first(hit, -sp[hit], -se[hit]), specific = first(spare, -se[spare], -sp[spare]),
        curve = paste(rev(all$threshold), rev(se), rev(sp), collapse = " ")
      )
    }
    write.csv(do.call(rbind, lapply(split(d, d$sample), one)))"""


def in_r(code, table=None):
    text = None if table is None else table.to_csv(index=False)
    shown = subprocess.check_output(["Rscript", "-e", code], text=True, input=text)
    return pd.read_csv(io.StringIO(shown), index_col=0)


def test_a_grid_with_ties():
    rng, samples = np.random.default_rng(0), []
    for cases, others, shift, step in product((7, 20, 53), (11, 40), (0, 1.2), (0.1, 0.5, 1.5)):
        y = np.repeat([1, 0], [cases, others])
        a, b = (step * np.round(rng.normal(own * y) / step) for own in (shift, 0.5))
        samples.append(pd.DataFrame({"sample": len(samples), "y": y, "a": a, "b": b}).round(1))
    theirs = in_r(EACH_SAMPLE, pd.concat(samples))
    for d, (_, expected) in zip(samples, theirs.iterrows(), strict=True):
        difference = stats.auc_difference(d.y, d.a, d.b)
        ours = {
            "auc": stats.auc(d.y, d.a).estimate,
            "high": stats.partial_auc(d.y, d.a).estimate,
            "middle": stats.partial_auc(d.y, d.a, (0.3, 0.85)).estimate,
            "p": difference.p_value,
            "low": difference.conf_low,
            **{n: stats.cut_off(d.y, d.a, rule, draws=0).estimate for n, rule in RULES.items()},
        }
        assert ours == pytest.approx(expected.drop("curve").to_dict())
        curve = stats.roc_curve(d.y, d.a)[["threshold", "sensitivity", "specificity"]]
        assert curve.to_numpy().ravel() == pytest.approx(np.array(expected.curve.split(), float))


def test_a_study_of_asah():
    table = in_r("write.csv(pROC::aSAH)").reset_index(drop=True)
    study = {
        "outcome": {"column": "outcome", "positive": "Poor"},
        "model": "given",
        "tests": ["s100b", "ndka", "wfns"],
        "repeats": 1,
        "given": {"cut_off": {"s100b": "youden"}, "partial_auc": [0.8, 1]},
    }
    result = analyze(study, table, n_jobs=1)
    found = Rows(result.analysis.estimates)
    theirs = in_r(
        """d <- cbind(pROC::aSAH, read.csv(file("stdin")))
        fit <- function(x, rows = TRUE) {
          pROC::roc(d$outcome[rows], x[rows], direction = "<", quiet = TRUE)
        }
        best <- function(rows) min(pROC::coords(fit(d$s100b, rows), "best")$threshold)
        r <- fit(d$s100b)
        write.csv(data.frame(
          auc = c(r$auc), part = c(pROC::auc(r, partial.auc = c(1, 0.8))), best = best(TRUE),
          p = pROC::roc.test(r, fit(d$wfns))$p.value,
          held_out = +(d$s100b >= sapply(d$fold, function(own) best(d$fold != own)))))""",
        result.predictions[["fold"]],
    )
    assert result.predictions["given:s100b"].tolist() == theirs.held_out.tolist()
    assert [
        found["accuracy", "given", "s100b", "auc"].estimate,
        found["marker", "given", "s100b", "partial_auc"].estimate,
        found["cut-off", "given", "s100b", "threshold"].estimate,
        found["auc-pairs", "given", "s100b vs wfns", "auc"].p_value,
    ] == pytest.approx(theirs.iloc[0, :4].tolist())
