"""Intervals, paired tests and agreement, from counts and arrays.

Every statistic takes `level=0.95` and returns an `Estimate`. What cannot be estimated is NaN,
with the reason in `note`.
"""

from vestibstats.stats.accuracy import accuracy, sensitivity, specificity
from vestibstats.stats.agreement import agreement, negative_agreement, pabak, positive_agreement
from vestibstats.stats.auc import auc, auc_difference
from vestibstats.stats.calibration import (
    brier_score,
    calibration_intercept,
    calibration_slope,
)
from vestibstats.stats.calibration_curve import calibration_curve
from vestibstats.stats.call_difference import call_difference
from vestibstats.stats.confusion import Confusion, pair_counts
from vestibstats.stats.cross_table import CrossTable, cross_table
from vestibstats.stats.cut_off import CutOffRule, cut_off
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.f_score import class_weighted, f_score
from vestibstats.stats.groups import group_difference, heterogeneity
from vestibstats.stats.holm import holm
from vestibstats.stats.kappa import ac1, kappa, kappa_from_rates, weighted_kappa
from vestibstats.stats.likelihood_ratio import lr_negative, lr_positive
from vestibstats.stats.mcnemar import mcnemar
from vestibstats.stats.method_level import method_difference, method_proportion
from vestibstats.stats.net_benefit import net_benefit
from vestibstats.stats.non_inferiority import non_inferior
from vestibstats.stats.paired_difference import paired_difference, rate_difference
from vestibstats.stats.paired_range import paired_range
from vestibstats.stats.pooling import Pooled, pool_sites
from vestibstats.stats.predictive import npv, ppv
from vestibstats.stats.predictive_difference import npv_difference, ppv_difference
from vestibstats.stats.proportion import proportion, rate, rate_effect
from vestibstats.stats.recover import Recovery, recover_class_sizes, recover_counts
from vestibstats.stats.roc import average_precision, partial_auc, precision_recall_curve, roc_curve
from vestibstats.stats.sample_size import (
    patients_to_settle,
    size_for_auc,
    size_for_difference,
    size_for_model,
    size_for_precision,
)
from vestibstats.stats.thresholds import interval_likelihood_ratios, threshold_tables
from vestibstats.stats.youden import youden, youden_difference

__all__ = [
    "Confusion",
    "CrossTable",
    "CutOffRule",
    "Estimate",
    "Pooled",
    "Recovery",
    "ac1",
    "accuracy",
    "agreement",
    "auc",
    "auc_difference",
    "average_precision",
    "brier_score",
    "calibration_curve",
    "calibration_intercept",
    "calibration_slope",
    "call_difference",
    "class_weighted",
    "cross_table",
    "cut_off",
    "f_score",
    "group_difference",
    "heterogeneity",
    "holm",
    "interval_likelihood_ratios",
    "kappa",
    "kappa_from_rates",
    "lr_negative",
    "lr_positive",
    "mcnemar",
    "method_difference",
    "method_proportion",
    "negative_agreement",
    "net_benefit",
    "non_inferior",
    "npv",
    "npv_difference",
    "pabak",
    "pair_counts",
    "paired_difference",
    "paired_range",
    "partial_auc",
    "patients_to_settle",
    "pool_sites",
    "positive_agreement",
    "ppv",
    "ppv_difference",
    "precision_recall_curve",
    "proportion",
    "rate",
    "rate_difference",
    "rate_effect",
    "recover_class_sizes",
    "recover_counts",
    "roc_curve",
    "sensitivity",
    "size_for_auc",
    "size_for_difference",
    "size_for_model",
    "size_for_precision",
    "specificity",
    "threshold_tables",
    "weighted_kappa",
    "youden",
    "youden_difference",
]
