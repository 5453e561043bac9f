from pandas import concat

from spinkernel.figures.published import plot_published_sweeps
from spinkernel.files.spreadsheet import write_table
from spinkernel.jobs.running import running
from spinkernel.kernels.series import load_kernel
from spinkernel.paper.claims.published_checks import (
    comparison_table,
    lattice_entries,
    lattice_scores,
    read_sweeps,
)
from spinkernel.paper.datasets import load_draws
from spinkernel.paper.kernel_entries import load_entries
from spinkernel.paper.score_files import read_scores

with running(snakemake):
    files, ridge = snakemake.input, snakemake.params.ridge
    published, sweeps = load_entries(snakemake.params.kernels, files.kernels), read_sweeps(files.sweeps)
    lattice = lattice_entries(published, [load_kernel(path) for path in files.lattice])
    scores = concat([read_scores([files.scores]), lattice_scores(lattice, load_draws(files.datasets), ridge)])
    scores = scores[scores.floor == ridge.floor]
    output = snakemake.output
    plot_published_sweeps(published, lattice, sweeps, scores).save([output.png, output.pdf, output.numbers])
    write_table(output.table, comparison_table([*published, *lattice], sweeps, scores))
