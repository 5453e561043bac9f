from spinkernel.files.spreadsheet import write_table
from spinkernel.jobs.running import running
from spinkernel.kernels.series import load_kernel
from spinkernel.open_questions.lattice import sweep_values

with running(snakemake):
    kernels = [load_kernel(path) for path in snakemake.input.kernels]
    write_table(snakemake.output.scores, sweep_values(snakemake.input.sweeps, kernels))
