from spinkernel.files.spreadsheet import write_table
from spinkernel.own_data.records import columns_of
from spinkernel.studies.variant_trials import variant_trials
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    write_table(snakemake.output.trials, columns_of(variant_trials(settings["variants"], settings)))
