from spinkernel.files.archives import load_archive
from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.open_questions.gaussian_trials import real_data_trials
from spinkernel.study.jobs import running

with running(snakemake):
    params = snakemake.params
    description, arrays = load_archive(snakemake.input.grams)
    grams = dict(zip(description["taus"], arrays["grams"], strict=True))
    trials = real_data_trials(
        snakemake.wildcards.dataset, grams, params.splits, params.test_fraction, params.tuning
    )
    write_table(snakemake.output.trials, columns_of(trials))
