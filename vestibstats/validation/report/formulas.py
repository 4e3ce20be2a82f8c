"""Each fitted-model procedure's formula and source, and its name in procedures.csv."""

from typing import NamedTuple


class Procedure(NamedTuple):
    name: str
    method: str
    label: str
    default: bool = True


class Family(NamedTuple):
    name: str
    title: str
    formulas: str
    procedures: list[Procedure]


PROPORTION = Family(
    "proportion",
    "One proportion",
    r"""
Sensitivity, specificity, accuracy and the other shares are $k$ of $n$ patients. With
$z = z_{1 - \alpha / 2}$, Wilson's limits [@wilson1927] are

$$\frac{k + z^2 / 2 \pm z \sqrt{k (n - k) / n + z^2 / 4}}{n + z^2}.$$

Clopper and Pearson's lower limit [@clopper1934] solves $P(X \ge k) = \alpha / 2$ for a binomial
$X$; the mid-p limit counts only half of $P(X = k)$ [@newcombe1998single]; and Jeffreys' limits are
quantiles of $\mathrm{Beta}(k + 1/2,\, n - k + 1/2)$ [@brown2001]. Wald's interval, $\hat p \pm z
\sqrt{\hat p (1 - \hat p) / n}$, is not offered and is here for comparison. Coverage swings with the
true proportion, because counts are whole (@fig-proportion).
""",
    [
        Procedure("proportion", "wilson", "Wilson"),
        Procedure("proportion", "clopper-pearson", "Clopper–Pearson", default=False),
        Procedure("proportion", "jeffreys", "Jeffreys", default=False),
        Procedure("proportion", "mid-p", "Mid-p", default=False),
        Procedure("proportion", "wald", "Wald", default=False),
    ],
)

ONE_TEST = Family(
    "one-test",
    "Measures of one test",
    r"""
A likelihood ratio is $\rho = p_1 / p_2$, from $x_1$ of $n_1$ positive and $x_2$ of $n_2$ negative
patients. Koopman's interval [@koopman1984] holds each $\rho$ for which

$$\frac{\left(\hat p_1 - \rho \hat p_2\right)^2}{\tilde p_1 (1 - \tilde p_1) / n_1
+ \rho^2 \tilde p_2 (1 - \tilde p_2) / n_2} \le z^2,$$

where $\tilde p_1$ and $\tilde p_2$ maximise the likelihood under that ratio. The log method
[@simel1991] gives $\log \hat\rho$ the variance $1 / x_1 - 1 / n_1 + 1 / x_2 - 1 / n_2$, and gives
no interval at an empty cell. At a stated prevalence $\pi$, the logit of the positive predictive
value is $\log \rho + \log(\pi / (1 - \pi))$ with the same variance [@mercaldo2007]; at an empty
cell Koopman's limits stand in. The negative predictive value follows by swapping the classes.

Youden's $J = p_1 - p_2$ [@youden1950] squares and adds the distances to the Wilson limits
$(l_i, u_i)$ [@newcombe1998independent]. The upper limit mirrors the lower, which is

$$\hat J - \sqrt{\left(\hat p_1 - l_1\right)^2 + \left(u_2 - \hat p_2\right)^2}.$$

The F-score is
$F_\beta = (1 + \beta^2) \mathrm{TP} / ((1 + \beta^2) \mathrm{TP} + \beta^2 \mathrm{FN}
+ \mathrm{FP})$. Its interval holds each value that Pearson's test of those three cells does not
reject. Class-weighted averages have a Jeffreys–Dirichlet interval: the central quantiles of the
statistic over seeded draws from a Dirichlet distribution whose parameters are the counts plus one
half.

The settings cross sensitivities of 60%, 80% and 95% with specificities of 70%, 90% and 98%.
""",
    [
        Procedure("lr_positive", "koopman", "LR+, Koopman"),
        Procedure("lr_negative", "koopman", "LR−, Koopman"),
        Procedure("lr_positive", "log", "LR+, log method", default=False),
        Procedure("lr_negative", "log", "LR−, log method", default=False),
        Procedure("ppv", "wilson", "PPV, Wilson"),
        Procedure("npv", "wilson", "NPV, Wilson"),
        Procedure("ppv", "mercaldo", "PPV at a stated prevalence"),
        Procedure("npv", "mercaldo", "NPV at a stated prevalence"),
        Procedure("youden", "newcombe", "Youden’s J"),
        Procedure("f1", "score", "F1"),
        Procedure("f2", "score", "F2"),
        Procedure("weighted_precision", "jeffreys-dirichlet", "Class-weighted precision"),
        Procedure("weighted_f2", "jeffreys-dirichlet", "Class-weighted F2"),
    ],
)

PAIRED = Family(
    "paired",
    "Two tests on the same patients",
    r"""
Among $n$ patients of one class, let only the first test be right in $b$ and only the second in
$c$. McNemar's test [@mcnemar1947] takes $X$ as binomial with $b + c$ trials and probability one
half. Its mid-p value [@fagerland2013] is

$$2 P(X > \max(b, c)) + P(X = \max(b, c)),$$

and 1 if $b = c$. The exact test counts the last term twice, and the asymptotic test refers
$(b - c) / \sqrt{b + c}$ to the normal distribution. Tango's interval [@tango1998] holds each
difference $\delta$ for which

$$\frac{\left(b - c - n \delta\right)^2}{n (2 \tilde q + \delta (1 - \delta))} \le z^2,$$

where $\tilde q$ is the maximum-likelihood estimate, under $\delta$, of the probability behind $c$.
Newcombe's interval squares and adds Wilson limits, allowing for their correlation
[@newcombe1998paired; @fagerland2014]. Non-inferiority is claimed when the lower
limit lies above minus the margin. That is a one-sided test at 2.5%, tried here at a true loss of
exactly the margin.

Two predictive values are compared by Kosinski's weighted score test [@kosinski2013],

$$Z = \frac{(\hat p_1 - \hat p_2) \sqrt{m_1 m_2}}
{\sqrt{r \left(1 - \bar p\right)^2 + w \bar p^2}},$$

where $m_i$ counts each test's calls, $\bar p$ is their pooled predictive value, and $r$ and $w$
count the right and wrong calls that one test made alone. The interval squares and adds Wilson
limits as Newcombe's does. A difference in Youden's $J$ squares and adds the two classes' Tango
limits, and its test sums their McNemar variances. Holm's adjustment [@holm1979] turns the $i$th
smallest of $m$ p-values into $\min(1, \max_{j \le i} (m - j + 1) p_{(j)})$; its error is any
rejection in a family of true hypotheses.
""",
    [
        Procedure("paired_difference", "tango", "Difference, Tango"),
        Procedure("paired_difference", "newcombe", "Difference, Newcombe", default=False),
        Procedure("mcnemar", "mid-p", "McNemar, mid-p"),
        Procedure("mcnemar", "exact", "McNemar, exact", default=False),
        Procedure("mcnemar", "asymptotic", "McNemar, asymptotic", default=False),
        Procedure("non_inferior", "tango", "Non-inferiority (at 2.5%)"),
        Procedure("ppv_difference", "kosinski", "Difference in PPV"),
        Procedure("npv_difference", "kosinski", "Difference in NPV"),
        Procedure("youden_difference", "square-and-add", "Difference in Youden’s J"),
        Procedure("holm", "holm", "Holm"),
    ],
)

AGREEMENT = Family(
    "agreement",
    "Agreement",
    r"""
Let two tests both be positive in $a$ patients, both negative in $d$, and differ in $b + c$. Raw
agreement is $p_o = (a + d) / n$, and PABAK is $2 p_o - 1$ [@byrt1993]. Positive agreement,
$2a / (2a + b + c)$ [@cicchetti1990], rises with the proportion $a / (a + b + c)$, and likewise
negative agreement; all four transform a Wilson interval. Kappa [@cohen1960] and AC1 [@gwet2008] are

$$\frac{p_o - p_e}{1 - p_e},$$

where, from the two positive rates and their mean $\bar r$, $p_e = r_1 r_2 + (1 - r_1)(1 - r_2)$ for
kappa and $p_e = 2 \bar r (1 - \bar r)$ for AC1. Their large-sample variance is the delta method's
at the estimate, which for kappa is that of Fleiss, Cohen and Everitt [@fleiss1969]. By default, a
table with any cell under 5 gets a Jeffreys–Dirichlet interval instead, and no p-value. Kappa is not
estimable when either test is constant.
Where positive calls are rare, the very few small studies that do get a p-value are those with
unusually many joint positives, so they often reject.

The settings cross three pairs of positive rates, from 10% to 50%, with three degrees of overlap,
where 0 is independence and 1 means that one test's positive calls include the other's.
""",
    [
        Procedure("kappa", "auto", "Kappa"),
        Procedure("kappa", "fleiss-cohen-everitt", "Kappa, large-sample only", default=False),
        Procedure("ac1", "auto", "AC1"),
        Procedure("agreement", "wilson", "Raw agreement"),
        Procedure("positive_agreement", "wilson", "Positive agreement"),
        Procedure("negative_agreement", "wilson", "Negative agreement"),
        Procedure("pabak", "wilson", "PABAK"),
    ],
)

SCORES = Family(
    "scores",
    "Scores and probabilities",
    r"""
The AUC, $A$, is the share of pairs of a positive and a negative patient that the score orders
rightly, ties counting a half. If $s_1^2$ and $s_0^2$ are the variances of that share over the $n_1$
positive and the $n_0$ negative patients, its variance is $V = s_1^2 / n_1 + s_0^2 / n_0$
[@delong1988], and the limits are

$$\mathrm{logit}\, A \pm \frac{z \sqrt{V}}{A (1 - A)}$$

on the logit scale. Perfect separation gets the exact bound
$\left(\alpha / 2\right)^{1 / \min(n_1, n_0)}$.
A difference of two AUCs has the same variance, taken over each patient's difference, and a normal
interval and test. The simulated scores were normal in each class, with AUCs from 0.60 to 0.97.

The calibration slope is $\beta$ in
$\mathrm{logit}\, P(y = 1) = \gamma + \beta\, \mathrm{logit}\, \hat p$, and the intercept is
$\gamma$ when $\beta$ is held at 1 [@cox1958; @vancalster2019]. Both have Wald intervals, whose
tests err exactly when they miss. The Brier score, the mean of
$\left(y - \hat p\right)^2$, has a normal
interval on the logit scale. The simulated probabilities were the true ones.
""",
    [
        Procedure("auc", "delong-logit", "AUC"),
        Procedure("auc_difference", "delong", "Difference in AUC"),
        Procedure("calibration_slope", "wald", "Calibration slope"),
        Procedure("calibration_intercept", "wald", "Calibration intercept"),
        Procedure("brier_score", "logit", "Brier score"),
    ],
)

FAMILIES = [PROPORTION, ONE_TEST, PAIRED, AGREEMENT, SCORES]
