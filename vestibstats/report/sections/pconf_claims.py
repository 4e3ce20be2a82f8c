"""A publication's claims for PConf, beside what this study finds."""

from collections.abc import Sequence

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Section, Table, text
from vestibstats.report import numbers
from vestibstats.report.models import class_names
from vestibstats.report.sections.pconf_names import (
    NAMES,
    PCONF,
    feature_list,
    final_features,
    row_of,
)
from vestibstats.study.models import PublishedClaims
from vestibstats.study.options import OVERALL

NONE = "–"
OWN_SEARCH = ("apparent", "accuracy")
PUBLISHED_FEATURES = ("published-features-apparent", "published-features")
MATCHED = "published-matched"  # apparent only


def sections(analysis: Analysis) -> list[Section]:
    claims = analysis.cohort.study.pconf.claims
    if claims is None:
        return []
    sentences = [
        f"@tbl-claims sets the claims of {text(claims.source)} beside the results here.",
        *_features(analysis, claims),
        *_f2(analysis, claims),
    ]
    return [Section("claims", "Published claims", [" ".join(sentences), _table(analysis, claims)])]


def _features(analysis: Analysis, claims: PublishedClaims) -> list[str]:
    if not claims.features:
        return []
    final = final_features(analysis)
    ours = "the same" if set(final) == set(claims.features) else feature_list(analysis, final)
    same = row_of(analysis, PCONF, "same_as_published", "selection")
    return [
        f"It reports {feature_list(analysis, claims.features)}. Our search on all labelled "
        f"patients chose {ours}, and the published subset won in {numbers.count(same.k)} of "
        f"{numbers.count(same.n)} training sets."
    ]


def _f2(analysis: Analysis, claims: PublishedClaims) -> list[str]:
    if not (count := claims.true_positives.get(PCONF)):
        return []
    positive, _ = class_names(analysis)
    sentences = []
    ceiling = row_of(analysis, PCONF, "f2_ceiling", "claims").estimate
    # The published figure is rounded, so it must pass the ceiling by more than rounding can.
    if claims.f2 is not None and claims.f2 > ceiling + 0.005:
        total = row_of(analysis, PCONF, "sensitivity").n
        sentences.append(
            f"With {count} of {numbers.count(total)} {positive} patients found, F2 of that class "
            f"cannot pass {numbers.coefficient(ceiling)} even with no false alarm, so the "
            f"published {claims.f2:g} is not that measure on these patients."
        )
    if (MATCHED, PCONF, OVERALL, "f2") in analysis.estimates:
        found, own, weighted = (
            row_of(analysis, PCONF, measure, MATCHED).estimate
            for measure in ("tp", "f2", "weighted_f2")
        )
        sentences.append(
            "With the published measures, scored on the training patients at the highest threshold "
            f"that finds {numbers.count(found)}, F2 is {numbers.coefficient(own)} for the positive "
            f"class and {numbers.coefficient(weighted)} weighted by class."
        )
    return sentences


def _table(analysis: Analysis, claims: PublishedClaims) -> Table:
    def line(label: str, claim: object, model: str, measure: str, of: Sequence[str]) -> list[str]:
        style = numbers.count if measure == "tp" else numbers.coefficient
        ours = (style(row_of(analysis, model, measure, kind).estimate) for kind in of)
        return [label, NONE if claim is None else f"{claim:g}", *ours, NONE][:4]

    def group(heading: str, of: Sequence[str]) -> list[list[str]]:
        return [
            [heading],
            line("True positives", claims.true_positives.get(PCONF), PCONF, "tp", of),
            line("F2, positive class", None, PCONF, "f2", of),
            line("F2, class-weighted", None, PCONF, "weighted_f2", of),
        ]

    body, notes = group("PConf, with its own search", OWN_SEARCH), []
    if claims.f2 is not None:
        body.insert(2, ["F2, of a kind not stated", f"{claims.f2:g}", NONE, NONE])
    if claims.features:
        body += group("PConf, held to the published measures", PUBLISHED_FEATURES)
        notes.append(
            "If the published measures were chosen on these patients, even their nested result "
            "is optimistic."
        )
    if (MATCHED, PCONF, OVERALL, "f2") in analysis.estimates:
        body += group("The same, at the threshold that matches the published count", [MATCHED])
    if others := {model: n for model, n in claims.true_positives.items() if model != PCONF}:
        body.append(["True positives of other models"])
        body += [line(NAMES[model], n, model, "tp", OWN_SEARCH) for model, n in others.items()]
    return Table(
        "claims",
        f"The claims of {text(claims.source)} beside this study’s results.",
        ["Result", "Published", "Apparent", "Nested"],
        body,
        [("", 2), ("This study", 2)],
        notes,
    )
