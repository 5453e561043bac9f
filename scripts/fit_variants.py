from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.open_questions.variant_trials import variant_trials
from spinkernel.study.jobs import running

with running(snakemake):
    settings = snakemake.params.settings
    write_table(snakemake.output.trials, columns_of(variant_trials(settings["variants"], settings)))
