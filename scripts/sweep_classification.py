from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.kernels.series import load_kernel
from spinkernel.open_questions.sweep_trials import sweep_trials

with running(snakemake):
    kernel, tau = load_kernel(snakemake.input.kernel), float(snakemake.wildcards.tau)
    params = snakemake.params
    trials = sweep_trials(kernel, tau, params.swap_test, params.datasets, params.tuning, params.svm)
    write_table(snakemake.output.trials, columns_of(trials))
