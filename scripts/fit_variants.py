from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.open_questions.variant_trials import variant_trials
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    write_table(snakemake.output.trials, columns_of(variant_trials(settings["variants"], settings)))
