from pandas import read_csv

from spinkernel.files.spreadsheet import write_table
from spinkernel.jobs.running import running
from spinkernel.paper.claims.judging import claims_table, gather_evidence, judge_claims, trends_table
from spinkernel.paper.claims.published_checks import with_aliasing_remark
from spinkernel.paper.claims.verdicts import save_claims
from spinkernel.paper.kernel_entries import load_entries
from spinkernel.paper.score_files import read_scores

with running(snakemake):
    entries = load_entries(snakemake.params.kernels, snakemake.input.kernels)
    scores = {kind: read_scores(snakemake.input[kind]) for kind in ("regression", "classification")}
    evidence = gather_evidence(entries, scores)
    aliasing = read_csv(snakemake.input.aliasing, dtype=str)
    claims = [
        with_aliasing_remark(each, aliasing) for each in judge_claims(evidence, snakemake.params.stated)
    ]
    write_table(snakemake.output.trends, trends_table(evidence))
    write_table(snakemake.output.claims, claims_table(claims))
    save_claims(snakemake.output.evidence, claims)
