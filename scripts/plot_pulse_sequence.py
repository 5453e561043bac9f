from spinkernel.figures.pulse_sequence import cycle_table, draw_sequence
from spinkernel.figures.style import save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.pulses.sequence import Sequence
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    sequence = Sequence(**snakemake.params.settings)
    save_figure(draw_sequence(sequence), snakemake.output.figure)
    write_table(snakemake.output.numbers, cycle_table(sequence))
