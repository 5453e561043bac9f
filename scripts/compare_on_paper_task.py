from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.kernels.storage import load_kernel
from spinkernel.open_questions.gaussian_trials import paper_task_trials
from spinkernel.study.jobs import running

with running(snakemake):
    params = snakemake.params
    kernels = {kernel.settings["tau"]: kernel for kernel in map(load_kernel, snakemake.input.kernels)}
    trials = paper_task_trials(snakemake.wildcards.dataset, kernels, params.datasets, params.tuning)
    write_table(snakemake.output.trials, columns_of(trials))
