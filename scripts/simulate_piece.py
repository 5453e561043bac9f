from spinkernel.simulation.pieces import save_series_piece
from spinkernel.study.jobs import running

with running(snakemake):
    save_series_piece(snakemake.output.piece, snakemake.params.cut, int(snakemake.wildcards.piece))
