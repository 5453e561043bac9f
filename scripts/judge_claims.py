from spinkernel.files.spreadsheet import write_table
from spinkernel.jobs.running import running
from spinkernel.paper.claims.judged import save_claims
from spinkernel.paper.claims.judging import claims_table, gather_evidence, judge_claims, trends_table
from spinkernel.paper.claims.loss_tables import loss_table
from spinkernel.paper.score_files import read_scores
from spinkernel.paper.slots import load_slots

with running(snakemake):
    params = snakemake.params
    slots = {kind: load_slots(entries) for kind, entries in params.places.items()}
    evidence = gather_evidence(slots, {kind: read_scores(snakemake.input[kind]) for kind in slots})
    for source, kinds in evidence.items():
        path = snakemake.output.table1 if source.is_experimental else snakemake.output.table2
        write_table(path, loss_table(kinds["classification"], params.penalty))
    write_table(snakemake.output.trends, trends_table(evidence))
    claims = judge_claims(evidence, params.stated)
    write_table(snakemake.output.claims, claims_table(claims))
    save_claims(snakemake.output.evidence, claims)
