from spinkernel.own_data.prepared_rows import load_training_angles
from spinkernel.simulation.pieces import save_gram_piece
from spinkernel.study.jobs import running

with running(snakemake):
    params = snakemake.params
    angles = load_training_angles(snakemake.input.rows, params.encoding)
    save_gram_piece(snakemake.output.piece, params.cut, int(snakemake.wildcards.piece), angles)
