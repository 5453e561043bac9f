from spinkernel.jobs.running import running
from spinkernel.open_questions.responses import save_cluster_response

with running(snakemake):
    params = snakemake.params
    for path, train in zip(snakemake.output.responses, params.trains, strict=True):
        save_cluster_response(path, params.model, params.cluster, train, params.rows)
