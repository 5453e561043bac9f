from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.kernels.series import load_kernel
from spinkernel.open_questions.tau_sweep import sweep_scores

with running(snakemake):
    kernel, tau = load_kernel(snakemake.input.kernel), float(snakemake.wildcards.tau)
    params = snakemake.params
    scores = sweep_scores(kernel, tau, params.swap_test, params.datasets, params.tuning, params.svm)
    write_table(snakemake.output.trials, columns_of(scores))
