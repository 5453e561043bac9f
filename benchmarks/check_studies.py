"""Check the figures that README.md and docs/studies.md quote against the results of the target `studies`.

Every passage that is missing is printed as it should read, and the exit status is then 1.
"""

import argparse
import json
import sys
from pathlib import Path

import pandas as pd

from spinkernel.config.whole import Config
from spinkernel.open_questions.results import largest_gaps, value_range
from spinkernel.planning.questions_plan import QuestionsPlan
from spinkernel.report.typesetting import number, typeset

PROJECT = Path(__file__).parents[1]
STUDIES = list(QuestionsPlan(Config()).trials)


def rows(lines):
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def signed(value):
    return f"{round(100 * value, 1) + 0:+.1f}".replace("-", "−")


def score(row, value):
    return f"{value:.1%}" if row.measure == "accuracy" else f"{value:#.3g}"


def contrast(row):
    if row.measure == "accuracy":
        return f"{signed(row.contrast)} ({signed(row.low)} to {signed(row.high)})"
    return f"× {row.contrast:.2f} ({row.low:.2f} to {row.high:.2f})"


def documented_tables(tables):
    yield rows(
        [
            row.dataset,
            row.measure,
            *(score(row, each) for each in (row.linear, row.gaussian, row.spin)),
            contrast(row),
        ]
        for row in tables["gaussian"].itertuples()
    )
    yield rows(
        [cycles, blocks, *(f"{row.spin:.3f} ({row.ratio:.2f})" for row in train.itertuples())]
        for (cycles, blocks), train in tables["pulse_response"].groupby(["cycles", "blocks"])
    )
    marks = {"level": "{}", "depends on the minimum λ": "{} †"}
    yield rows(
        [name, *(marks.get(row.verdict, "**{}**").format(contrast(row)) for row in task.itertuples())]
        for name, task in tables["hamiltonians"].groupby("dataset", sort=False)
    )
    yield rows(
        [task, *(f"{100 * value:.1f}" for value in sweep.accuracy)]
        for task, sweep in tables["best_tau"].groupby("task")
    )
    yield rows(
        [
            row.task + ", with noise" * (row.noise > 0),
            f"{signed(row.gain)} ({signed(row.low)} to {signed(row.high)})",
            row.breakdowns_plain,
            row.breakdowns_signed,
        ]
        for row in tables["swap_test"].itertuples()
    )
    line = tables["shortcuts"].query("components == 1")
    yield rows(
        [name, *(number(value, digits) for value in values)]
        for name, values, digits in [
            ("Width of the pure kernel (°)", line.pure_width_deg, 3),
            ("Largest difference in k at the same τ", line.thermal_deviation, 2),
            ("τ of the thermal kernel that is as wide", line.matched_tau, 2),
            ("Largest difference in k at the same width", line.matched_deviation, 2),
        ]
    )
    yield rows(tables["robustness"].fillna("").map(typeset).to_numpy())


def headlines(tables, folder):
    """The README's figures, each with the words that say what it is."""
    gaussian, response, shortcuts = (tables[name] for name in ("gaussian", "pulse_response", "shortcuts"))
    decided = gaussian.better.isin(["spin", "Gaussian"]).sum() or "none"
    yield f"clearly better on {decided} of {len(gaussian)} datasets"
    yield f"at most {largest_gaps(gaussian)}"
    one_cycle = response.query("cycles == 1 and blocks >= 6")
    yield f"{value_range(one_cycle.ratio)} times the error of the best classical kernel"
    line = shortcuts.query("components == 1")
    yield f"by up to {line.thermal_deviation.max():.2f}"
    yield f"by {line.matched_deviation.max():.2f} at matched widths"
    curves = pd.read_csv(folder / "trials/lattice.csv")
    yield f"within {((curves.virtual - curves.measured) ** 2).mean() ** 0.5:.3f}"


def missing(page, passages):
    text = " ".join((PROJECT / page).read_text(encoding="utf-8").split())
    return [
        f"{page} should say:\n{passage}\n" for passage in passages if " ".join(passage.split()) not in text
    ]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--results", type=Path, default=PROJECT / "results/studies")
folder = parser.parse_args().results
if absent := [name for name in STUDIES if not (folder / f"{name}.json").is_file()]:
    sys.exit(f"{folder} lacks {', '.join(absent)}: run the target `studies` with the default config first")
tables = {name: pd.read_csv(folder / f"{name}.csv") for name in STUDIES}
findings = [typeset(json.loads((folder / f"{name}.json").read_bytes())["paragraphs"][0]) for name in STUDIES]
faults = missing("docs/studies.md", [*findings, *documented_tables(tables)]) + missing(
    "README.md", headlines(tables, folder)
)
print("\n".join(faults) or "README.md and docs/studies.md agree with the results.")
sys.exit(bool(faults))
