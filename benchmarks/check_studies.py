"""Check the figures that README.md and docs/studies.md quote against the results of the target `studies`.

Every passage that is missing is printed as it should read, and the exit status is then 1.
"""

import argparse
import json
import sys
from pathlib import Path

import pandas as pd

from spinkernel.open_questions.comparison import rms
from spinkernel.open_questions.results import DEPENDS_ON_MINIMUM, largest_gaps, value_range
from spinkernel.planning.questions_plan import STUDIES
from spinkernel.report.typesetting import number, typeset

PROJECT = Path(__file__).parents[1]
MARKS = {"level": "{}", "neither": "{}", DEPENDS_ON_MINIMUM: "{} †"}
"""How a contrast is printed for each verdict. Any other verdict is a clear difference, and is bold."""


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


def ratio(value, low, high):
    """In bold if its interval excludes a tie."""
    return f"{value:.2f}" if low <= 1 <= high else f"**{value:.2f}**"


def documented_tables(tables):
    by_dataset = (list(each.itertuples()) for _, each in tables["gaussian"].groupby("dataset", sort=False))
    yield rows(
        [
            ours.dataset,
            ours.measure,
            *(score(ours, each) for each in (ours.linear, ours.gaussian)),
            *(MARKS.get(row.better, "**{}**").format(contrast(row)) for row in (ours, papers)),
        ]
        for ours, papers in by_dataset
    )
    responses = tables["pulse_response"].groupby(["system", "cycles", "blocks"])
    yield rows(
        [
            *key,
            *(
                f"{row.spin:.3f} ({ratio(row.over_tops, row.tops_low, row.tops_high)})"
                for row in each.itertuples()
            ),
        ]
        for key, each in responses
    )
    yield rows(
        [*key, *(ratio(row.over_gaussian, row.gaussian_low, row.gaussian_high) for row in each.itertuples())]
        for key, each in responses
    )
    yield rows(
        [name, *(MARKS.get(row.verdict, "**{}**").format(contrast(row)) for row in task.itertuples())]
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
    sweeps = tables["lattice_sweeps"]
    yield rows(
        [name, *(f"{value:{form}}".replace("-0.000", "0.000").replace("-", "−") for value in values)]
        for name, values, form in [
            ("RMS difference", sweeps.rms, ".3f"),
            ("Cluster size, measured", sweeps.measured_cluster_size, ".1f"),
            ("Cluster size, lattice", sweeps.virtual_cluster_size, ".1f"),
            ("Order 10, measured", sweeps.measured_order_10, ".3f"),
            ("Order 10, lattice", sweeps.virtual_order_10, ".3f"),
        ]
    )


def headlines(tables):
    """The README's figures, each with the words that say what it is."""
    ours, papers = (tables["gaussian"].query(f"encoding == '{name}'") for name in ("estimators", "paper"))
    yield f"at most {largest_gaps(ours)}"
    yield f"clearly worse on {(papers.better == 'Gaussian').sum()} of {len(papers)}"
    for _, response in tables["pulse_response"].groupby("system"):
        yield f"{value_range(response.over_tops)} times"
    line = tables["shortcuts"].query("components == 1")
    yield f"by up to {line.thermal_deviation.max():.2f}"
    yield f"by {line.matched_deviation.max():.2f} at matched widths"
    sweeps = tables["lattice_sweeps"]
    yield f"within {rms(sweeps.rms):.3f}"
    yield f"{sweeps.virtual_cluster_size.iloc[-1]:.0f} for {sweeps.measured_cluster_size.iloc[-1]:.0f}"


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
answers = [typeset(json.loads((folder / f"{name}.json").read_bytes())["paragraphs"][0]) for name in STUDIES]
faults = missing("docs/studies.md", [*answers, *documented_tables(tables)]) + missing(
    "README.md", headlines(tables)
)
print("\n".join(faults) or "README.md and docs/studies.md agree with the results.")
sys.exit(bool(faults))
