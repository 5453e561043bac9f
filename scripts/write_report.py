from spinkernel.files.storage import checksum
from spinkernel.jobs.running import running
from spinkernel.paper.claims.judged import load_claims
from spinkernel.paper.report_page.main_page import ReportContents, write_report, write_summary
from spinkernel.paper.slots import load_slots
from spinkernel.report.sections import load_section

with running(snakemake):
    params, files = snakemake.params, snakemake.input
    contents = ReportContents(
        config=params.config,
        experiment=load_slots(params.experiment),
        claims=load_claims(files.claims),
        figures=files.figures,
        tables=files.tables,
        own_tables=[load_section(path) for path in files.own_tables],
        samples=[load_section(path) for path in files.samples],
        acquisitions=[load_section(path) for path in files.acquisitions],
        studies=[load_section(path) for path in files.studies],
        checksums=params.checksums | {path: checksum(path) for path in files.kernels},
    )
    write_report(snakemake.output.report, contents)
    write_summary(snakemake.output.summary, contents)
