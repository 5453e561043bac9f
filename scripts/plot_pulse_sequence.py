from spinkernel.figures.pulse_sequence import cycle_table, draw_sequence
from spinkernel.figures.style import save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.jobs.running import running

with running(snakemake):
    sequence = snakemake.params.sequence
    save_figure(draw_sequence(sequence), snakemake.output.figure)
    write_table(snakemake.output.numbers, cycle_table(sequence))
