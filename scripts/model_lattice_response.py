from spinkernel.config.studies import PulseTrain
from spinkernel.jobs.running import running
from spinkernel.open_questions.responses import save_lattice_response

with running(snakemake):
    train = PulseTrain(int(snakemake.wildcards.cycles), int(snakemake.wildcards.blocks))
    save_lattice_response(snakemake.output.response, snakemake.params.model, train, snakemake.params.rows)
