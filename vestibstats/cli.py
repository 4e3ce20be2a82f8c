"""The `vestibstats` command. Each subcommand imports what it needs, so `--help` answers at once."""

import argparse
import re
import signal
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

from vestibstats import size_command
from vestibstats.errors import InputError, RenderError
from vestibstats.tuning import tune_interpreter

if TYPE_CHECKING:
    from vestibstats.cohort.cohort import Cohort
    from vestibstats.result import Result

STUDY_FILE = "study.yml"
MOST_SIMULATED_PATIENTS = 5_000_000
# The first lines of the files that `predict` and `simulate` write, and so may replace.
PREDICTIONS_HEADER = re.compile(rb"row,.*,outside_training_range")
SIMULATED_HEADER = re.compile(rb"patient,simulated,.*")
LONGEST_HEADER_BYTES = 1_000_000


class Terminated(KeyboardInterrupt):
    """Another program asked this one to stop."""

    def __init__(self, signal_number: int) -> None:
        self.status = 128 + signal_number


def main(arguments: Sequence[str] | None = None) -> int:
    # Windows would write redirected output in a code page that lacks most letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = _parser().parse_args(arguments)
    tune_interpreter()
    try:
        with _tidy_on_termination():
            options.command(options)
    except InputError as mistake:
        _say(f"vestibstats: {mistake}")
        return 2
    except RenderError as failure:
        _say(f"vestibstats: {failure}")
        return 1
    except OSError as refusal:
        _say(f"vestibstats: {refusal.filename or 'error'}: {refusal.strerror or refusal}")
        return 2
    except KeyboardInterrupt as stop:
        _say("vestibstats: interrupted; earlier outputs are as they were.")
        return stop.status if isinstance(stop, Terminated) else 130
    return 0


@contextmanager
def _tidy_on_termination() -> Iterator[None]:
    """Stop as on Ctrl-C, which ends our processes and removes our drafts."""
    offered = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP")]  # Windows lacks one
    numbers = [number for number in offered if signal.getsignal(number) == signal.SIG_DFL]

    def stop(received: int, _frame: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)  # a second signal would cut the tidying short
        raise Terminated(received)

    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vestibstats",
        description="From a patient-level table of diagnostic tests to a statistical report.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(function: object, name: str, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(command=function)
        return added

    init = command(_init, "init", "draft a study file and a Quarto project for your own table")
    init.add_argument("data", type=Path, metavar="DATA", help="a table with a row for each patient")
    init.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="default: here")
    init.add_argument("--outcome", metavar="COLUMN", help="the column that holds the diagnosis")
    init.add_argument("--positive", metavar="VALUE", help="its value for a patient who is ill")
    init.add_argument("--sheet", help="the sheet of an Excel file")
    init.add_argument("--encoding", help="of a text file that is not Unicode, such as cp1251")

    for function, name, purpose in (
        (_analyze, "analyze", "write estimates.csv and predictions.csv; needs no Quarto or R"),
        (_report, "report", "the same, plus the report and its supplement as HTML, PDF and Word"),
    ):
        run = command(function, name, purpose)
        run.add_argument("study", type=Path, metavar="STUDY", help="the study file")
        run.add_argument("--out", type=Path, default=Path("results"), metavar="DIR")
        run.add_argument("--jobs", type=_positive, metavar="N", help="cores to use; default: all")

    fit = command(_fit, "fit", "save the study's model, with its accuracy and no patient's row")
    fit.add_argument("study", type=Path, metavar="STUDY", help="the study file")
    fit.add_argument("--out", type=Path, required=True, metavar="FILE", help="a JSON file")
    fit.add_argument("--jobs", type=_positive, metavar="N", help="cores to use; default: all")

    predict = command(_predict, "predict", "classify new patients")
    predict.add_argument("model", type=Path, metavar="MODEL", help="a saved model, or a study file")
    predict.add_argument("new", type=Path, metavar="NEW", help="a table with the study's columns")
    predict.add_argument("--out", type=Path, required=True, metavar="FILE", help="a CSV file")

    simulate = command(_simulate, "simulate", "write a simulated vestibular cohort")
    simulate.add_argument("--out", type=Path, required=True, metavar="FILE", help="a CSV file")
    simulate.add_argument("--patients", type=_positive, default=9102, metavar="N")
    simulate.add_argument("--seed", type=_whole, default=0)

    size_command.add_arguments(command(size_command.run, "size", "plan a study's sample size"))

    command(_prepare, "prepare", "bring a Quarto project's results up to date; Quarto calls this")
    command(_deliver, "deliver", "copy the results beside the documents; Quarto calls this too")
    return parser


def _whole(word: str) -> int:
    if not word.isdecimal():
        raise argparse.ArgumentTypeError(f"{word!r} is not a whole number")
    return int(word)


def _positive(word: str) -> int:
    if not (number := _whole(word)):
        raise argparse.ArgumentTypeError("must be at least 1")
    return number


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        _say(f"Warning: {warning}")


def _wrote(paths: Iterable[Path]) -> None:
    for path in paths:
        print(f"Wrote {path}")


def _make_folder(out: Path) -> None:
    if out.is_file():
        raise InputError(f"--out must be a folder, but {out} is a file.")
    out.mkdir(parents=True, exist_ok=True)


def _check_csv_target(out: Path, our_header: re.Pattern[bytes]) -> None:
    """Only an earlier output of the same command may be replaced."""
    from vestibstats.tables.readers import FORMATS

    if out.is_dir() or out.suffix.lower() in set(FORMATS) - {".csv", ".txt"}:
        raise InputError(f"--out must name a CSV file, such as {out.stem or 'out'}.csv, not {out}.")
    if out.exists():
        with out.open("rb") as file:
            header = file.readline(LONGEST_HEADER_BYTES).removeprefix(BOM_UTF8)
        if header and not our_header.fullmatch(header.rstrip()):
            raise InputError(
                f"--out would overwrite {out}, which this command did not write. Name another."
            )


def _refuse_inputs(out: Path, inputs: Iterable[Path]) -> None:
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"--out would overwrite the input {out}. Choose another file.")


def _read(study: Path) -> "Cohort":
    from vestibstats.cohort.load import load_cohort
    from vestibstats.cohort.summary import summary

    cohort = load_cohort(study)
    print(summary(cohort), flush=True)
    _warn(cohort.warnings)
    return cohort


def _run(options: argparse.Namespace) -> "Result":
    from vestibstats.publish.outputs import RESULTS, refuse_inputs

    cohort = _read(options.study)
    _make_folder(options.out)  # these fail now, not after the work
    refuse_inputs(options.out, RESULTS, cohort.study.input_files)

    from vestibstats.evaluate.questions import run_analysis
    from vestibstats.result import Result

    result = Result(run_analysis(cohort, options.jobs))
    _warn(warning for warning in result.warnings if warning not in cohort.warnings)
    return result


def _init(options: argparse.Namespace) -> None:
    from vestibstats.drafting.draft import draft_study
    from vestibstats.publish.project import keep_out_of_git, write_project

    study = options.out / STUDY_FILE
    if study.exists():
        raise InputError(f"{study} exists, and init never overwrites. Choose another --out folder.")
    draft = draft_study(
        options.data,
        options.out,
        options.outcome,
        options.positive,
        options.sheet,
        options.encoding,
    )
    _make_folder(options.out)
    project = write_project(options.out, STUDY_FILE)
    study.write_text(draft, encoding="utf-8")
    ignoring = keep_out_of_git(options.out, options.data)
    _wrote([study, *project])
    if ignoring:
        print(f"{ignoring} keeps {options.data.name} out of git.")
    choose = "" if options.positive else "choose the positive outcome, "
    print(f"Next: open {study}, {choose}check the tests, and run `quarto render` in its folder.")


def _analyze(options: argparse.Namespace) -> None:
    from vestibstats.publish.results import write_results

    _wrote(write_results(_run(options), options.out))


def _report(options: argparse.Namespace) -> None:
    from vestibstats.publish.documents import report_on, require_quarto

    require_quarto()
    _wrote(report_on(lambda: _run(options), options.out, options.jobs))


def _fit(options: argparse.Namespace) -> None:
    from vestibstats.saving.file import check_target
    from vestibstats.saving.model import fitted

    check_target(options.out)
    cohort = _read(options.study)
    options.out.parent.mkdir(parents=True, exist_ok=True)  # this fails now, not after the work
    model, warnings = fitted(cohort, None, options.jobs)
    model.save(options.out)
    _warn(warning for warning in warnings if warning not in cohort.warnings)
    _wrote([options.out])


def _predict(options: argparse.Namespace) -> None:
    from vestibstats.publish.patient_rows import publisher
    from vestibstats.render.csv_files import write_csv
    from vestibstats.saving.model import classified

    out = options.out
    _check_csv_target(out, PREDICTIONS_HEADER)
    if publisher(out):
        raise InputError(
            f"Quarto publishes the folder of {out}, and this file would have a row for "
            "each patient. Choose an --out in another folder."
        )
    _refuse_inputs(out, [options.model, options.new])

    def read(study: Path) -> "Cohort":
        cohort = _read(study)
        _refuse_inputs(out, cohort.study.input_files)
        return cohort

    rows, warnings = classified(options.model, options.new, read)
    write_csv(rows, out)
    _warn(warnings)
    _wrote([out])


def _simulate(options: argparse.Namespace) -> None:
    from vestibstats.cohort.simulator import simulate
    from vestibstats.render.drafts import replacing

    if options.patients > MOST_SIMULATED_PATIENTS:
        raise InputError(f"--patients can be at most {MOST_SIMULATED_PATIENTS:,}.")
    _check_csv_target(options.out, SIMULATED_HEADER)
    with replacing(options.out) as draft:
        simulate(options.patients, options.seed).to_csv(draft, index=False, lineterminator="\n")
    print(f"Wrote {options.patients:,} simulated patients to {options.out}")


def _prepare(_: argparse.Namespace) -> None:
    from vestibstats.publish.prepare import prepare

    prepare()


def _deliver(_: argparse.Namespace) -> None:
    from vestibstats.publish.prepare import deliver

    deliver()
