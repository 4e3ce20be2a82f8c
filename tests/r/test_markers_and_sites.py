"""Markers, weighted kappa, clusters and pooling against pROC, psych, sandwich and metafor."""

import io
import subprocess

import numpy as np
import pandas as pd
import pytest

from tests.ears import ears
from vestibstats import stats

pytestmark = pytest.mark.usefixtures("needs_r")


def from_r(code):
    return subprocess.check_output(["Rscript", "-e", code], text=True)


def test_markers_agree_with_proc_on_asah():
    shown = from_r("""
        d <- pROC::aSAH; y <- +(d$outcome == "Poor"); x <- d$s100b
        r <- pROC::roc(y, x, levels = 0:1, direction = "<", quiet = TRUE)
        write.csv(data.frame(y, x, part = c(pROC::auc(r, partial.auc = c(1, 0.8))),
          best = pROC::coords(r, "best")$threshold, area = c(r$auc)))""")
    d = pd.read_csv(io.StringIO(shown))
    curve = stats.roc_curve(d.y, d.x)
    assert np.trapezoid(curve.sensitivity, 1 - curve.specificity) == pytest.approx(d.area[0])
    assert stats.partial_auc(d.y, d.x).estimate == pytest.approx(d.part[0])
    assert stats.partial_auc(d.y, d.x, (0, 1)).conf_low == pytest.approx(
        stats.auc(d.y, d.x).conf_low
    )
    found = stats.cut_off(d.y, d.x)
    assert found.conf_low < found.estimate == pytest.approx(d.best[0])


def test_pooling_weighted_kappa_and_clusters_agree_with_r():
    shown = from_r("""
        k <- c(20, 12, 35, 9); n <- c(20, 25, 40, 15); p <- sum(k) / sum(n)
        m <- metafor::rma(k / n, p * (1 - p) / n, method = "DL")
        w <- psych::cohen.kappa(matrix(c(20, 4, 1, 5, 15, 5, 0, 6, 24), 3))
        i <- 0:1999; g <- i %/% 4; y <- +(g %% 3 == 0 | i %% 7 == 0)
        v <- sandwich::vcovCL(lm(y ~ 1), cluster = g, type = "HC0", cadjust = FALSE)
        cat(m$b, m$tau2, w$confid[2, 1:2], v / (mean(y) * (1 - mean(y)) / 2000))""")
    mean, tau2, low, kappa, effect = map(float, shown.split())
    calls = np.repeat([1, 0] * 4, [20, 0, 12, 13, 35, 5, 9, 6])
    pooled = stats.pool_sites(
        "sensitivity", [1] * 100, calls, np.repeat(range(4), [20, 25, 40, 15])
    )
    assert (pooled.summary.estimate, pooled.tau2) == pytest.approx((mean, tau2), abs=1e-6)
    found = stats.weighted_kappa(
        [[20, 5, 0], [4, 15, 6], [1, 5, 24]], "quadratic", "fleiss-cohen-everitt"
    )
    assert (found.conf_low, found.estimate) == pytest.approx((low, kappa), abs=1e-6)
    rows = np.arange(2000)
    hits = (rows // 4 % 3 == 0) | (rows % 7 == 0)
    assert stats.rate_effect(hits, rows // 4) == pytest.approx(effect, rel=0.01)


def test_sizes_agree_with_pmsampsize():
    shown = from_r("""invisible(capture.output(found <- pmsampsize::pmsampsize(
        "b", cstatistic = 0.8, parameters = 20, prevalence = 0.2))); cat(found$sample_size)""")
    # pmsampsize simulates the R squared that an AUC implies.
    assert stats.size_for_model(20, 0.2, 0.8) == pytest.approx(float(shown), rel=0.02)


def test_clustered_and_pooled_calibration_agree_with_sandwich_and_metafor(tmp_path):
    table = ears(1200, sites=4, rows=(1, 2, 6))
    y, site = (table.diagnosis == "ill") * 1, table.hospital.str[1].astype(int)
    risks = 1 / (1 + np.exp(-table.a * (0.8 + 0.2 * site) + 0.4 * site))
    pd.DataFrame({"y": y, "p": risks, "site": site, "g": table.patient}).to_csv(tmp_path / "d.csv")
    shown = from_r(f"""
        d <- read.csv("{(tmp_path / "d.csv").as_posix()}"); d$x <- qlogis(d$p)
        last <- function(m, v) c(tail(coef(m), 1), tail(diag(v), 1))
        for (model in c(y ~ x, y ~ offset(x))) {{
          m <- glm(model, binomial, d)
          v <- sandwich::vcovCL(m, d$g, "HC0", cadjust = FALSE) / sandwich::sandwich(m) * vcov(m)
          cat(last(m, v), "")
          e <- sapply(split(d, d$site), function(s) last(m <- glm(model, binomial, s), vcov(m)))
          pooled <- metafor::rma(e[1, ], e[2, ], method = "DL", test = "adhoc")
          cat(pooled$b, pooled$ci.lb, pooled$tau2, predict(pooled)$pi.lb, "")
        }}""")
    answers = np.array(shown.split(), float).reshape(2, 6)
    for name, (value, variance, *summary, new) in zip(("slope", "intercept"), answers, strict=True):
        found = getattr(stats, f"calibration_{name}")(y, risks, clusters=table.patient)
        assert found.estimate == pytest.approx(value, abs=1e-5)
        assert value - found.conf_low == pytest.approx(1.96 * variance**0.5, rel=0.02)
        pooled = stats.pool_sites(name, y, risks, site)
        ours = [pooled.summary.estimate, pooled.summary.conf_low, pooled.tau2]
        assert ours == pytest.approx(summary, abs=1e-3)
        assert pooled.prediction.conf_low <= new + 1e-3
