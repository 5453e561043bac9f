from spinkernel.jobs.running import running
from spinkernel.learning.grams import save_gram
from spinkernel.own_data.prepared_rows import load_training_angles
from spinkernel.simulation.jobs import join_gram

with running(snakemake):
    params = snakemake.params
    angles = load_training_angles(snakemake.input.rows, params.encoding)
    save_gram(snakemake.output.gram, join_gram(snakemake.input.pieces, params.cut, angles))
