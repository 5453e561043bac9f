from spinkernel.config.studies import PulseTrain
from spinkernel.jobs.running import running
from spinkernel.open_questions.pulse_response import save_response

with running(snakemake):
    train = PulseTrain(int(snakemake.wildcards.cycles), int(snakemake.wildcards.blocks))
    save_response(snakemake.output.response, snakemake.params.model, train, snakemake.params.rows)
