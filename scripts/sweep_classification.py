from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.kernels.series import load_kernel
from spinkernel.open_questions.tau_sweep import sweep_scores

with running(snakemake):
    params, scores = snakemake.params, []
    for kernel in map(load_kernel, snakemake.input.kernels):
        scores += sweep_scores(
            kernel, kernel.settings["tau"], params.swap_test, params.datasets, params.tuning, params.svm
        )
    write_table(snakemake.output.scores, columns_of(scores))
