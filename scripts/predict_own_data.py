import numpy as np

from spinkernel.files.archives import save_archive
from spinkernel.learning.tuning import load_tuning
from spinkernel.own_data.predicting import predict
from spinkernel.own_data.prepared_rows import load_rows
from spinkernel.own_data.spin_kernels import chosen_kernel, incomplete_notes
from spinkernel.own_data.user_tables import read_new_rows
from spinkernel.study.jobs import running

with running(snakemake):
    settings, rows = snakemake.params.settings, load_rows(snakemake.input.rows)
    new = [read_new_rows(path, rows.features)[1] for path in snakemake.input.new]
    values = np.vstack([rows.values[~rows.training], *new])
    predicted = {}
    for model, path in settings["tunings"]:
        # A source whose kernels are all incomplete had nothing to tune.
        if len((tuning := load_tuning(path)).settings):
            kernel = chosen_kernel(model, tuning.setting, settings)
            predicted[model] = predict(model, rows, tuning, kernel, values, settings["tuning"])
    save_archive(
        snakemake.output.predictions, {"left_out": incomplete_notes(snakemake.input.kernels)}, **predicted
    )
