from spinkernel.jobs.running import running
from spinkernel.learning.model_file import save_model
from spinkernel.own_data.families import load_search, save_predictions
from spinkernel.own_data.models import predict
from spinkernel.own_data.prepared_rows import load_rows
from spinkernel.own_data.user_tables import read_new_rows

with running(snakemake):
    params, rows = snakemake.params, load_rows(snakemake.input.rows)
    searches = dict(zip(params.families, map(load_search, snakemake.input.tunings), strict=True))
    new = [read_new_rows(path, rows.features)[1] for path in snakemake.input.new]
    predictions, estimator = predict(searches, rows, params.tuning, new)
    save_predictions(snakemake.output.predictions, predictions)
    save_model(snakemake.output.model, estimator)
