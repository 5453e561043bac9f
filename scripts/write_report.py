from dataclasses import asdict

from spinkernel.files.storage import checksum
from spinkernel.jobs.running import running
from spinkernel.paper.claims.verdicts import load_claims
from spinkernel.paper.kernel_entries import load_entries
from spinkernel.paper.report_page.captions import captioned
from spinkernel.paper.report_page.main_page import ReportContents, write_report, write_summary
from spinkernel.report.sections import load_section

with running(snakemake):
    params, files = snakemake.params, snakemake.input
    exhibits = zip([*files.figures, *files.tables], files.captions, strict=True)
    config, source = asdict(params.config), params.experiment[0].source
    contents = ReportContents(
        config=params.config,
        experiment=load_entries(params.experiment, files.kernels),
        claims=load_claims(files.claims),
        exhibits=[captioned(path, caption, config, source) for path, caption in exhibits],
        own_tables=[load_section(path) for path in files.own_tables],
        samples=[load_section(path) for path in files.samples],
        acquisitions=[load_section(path) for path in files.acquisitions],
        studies=[load_section(path) for path in files.studies],
        checksums=params.checksums | {path: checksum(path) for path in files.kernels},
    )
    write_report(snakemake.output.report, contents)
    write_summary(snakemake.output.summary, contents)
