from spinkernel.files.spreadsheet import write_table
from spinkernel.jobs.running import running
from spinkernel.paper.claims.losses import loss_table
from spinkernel.paper.claims.verdicts import Evidence
from spinkernel.paper.kernel_entries import load_entries
from spinkernel.paper.score_files import read_scores

with running(snakemake):
    entries = load_entries(snakemake.params.kernels, snakemake.input.kernels)
    evidence = Evidence(entries[0].source, "classification", entries, read_scores([snakemake.input.scores]))
    write_table(snakemake.output.table, loss_table(evidence, snakemake.params.penalty))
