"""`vestibstats size`: a sample size, as a sentence for a protocol."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    aims = parser.add_subparsers(dest="aim", required=True)
    for aim in ("sensitivity", "specificity", "auc", "model"):
        one = aims.add_parser(aim, help=f"the size for a study's {aim}")
        one.add_argument("expected", type=float, help="the expected value; for a model, its AUC")
        one.add_argument("--prevalence", type=float, required=True)
        one.add_argument("--rows", type=float, default=1, help="rows for each patient")
        one.add_argument("--icc", type=float, default=1, help="their correlation; default: 1")
        if aim == "model":
            one.add_argument("--parameters", type=int, required=True)
            continue
        goal = one.add_mutually_exclusive_group(required=True)
        goal.add_argument("--half-width", type=float, help="of the 95%% interval")
        if aim != "auc":
            goal.add_argument("--versus", type=float, help="the value of another test, paired")
            one.add_argument("--margin", type=float, default=0, help="for non-inferiority")
            one.add_argument("--power", type=float, default=0.8)


def run(options: argparse.Namespace) -> None:
    from vestibstats import stats

    aim, expected, prevalence = options.aim, options.expected, options.prevalence
    rows = {"rows": options.rows, "icc": options.icc}
    share = 1 - prevalence if aim == "specificity" else prevalence
    if aim == "model":
        n = stats.size_for_model(options.parameters, prevalence, expected, **rows)
        goal = f"develop a model with {options.parameters} parameters and an AUC of {expected:g}"
    elif options.half_width is not None:
        size = stats.size_for_auc if aim == "auc" else stats.size_for_precision
        n = size(expected, options.half_width, share, **rows)
        name = "an AUC" if aim == "auc" else f"a {aim}"
        goal = (
            f"estimate {name} of {expected:g} with a 95% interval of about ±{options.half_width:g}"
        )
    else:
        n = stats.size_for_difference(
            expected, options.versus, share, options.margin, power=options.power, **rows
        )
        claim = f"is at most {options.margin:g} below" if options.margin else "differs from"
        goal = (
            f"show with {options.power:.0%} power that a {aim} of {expected:g} {claim} one of "
            f"{options.versus:g} in the same patients (95% interval; independent errors)"
        )
    assumed = f"a prevalence of {100 * prevalence:g}%"
    if options.rows > 1:
        assumed += f" and {options.rows:g} observations a patient correlated at {options.icc:g}"
    print(f"Assuming {assumed}, {n:,} patients are needed to {goal}.")
