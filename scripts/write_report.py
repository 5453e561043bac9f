from spinkernel.files.checksums import checksum
from spinkernel.kernels.identity import Source
from spinkernel.report.main_page import write_report
from spinkernel.report.sections import load_section
from spinkernel.study.jobs import running

with running(snakemake):
    params, files = snakemake.params, snakemake.input
    write_report(
        snakemake.output.report,
        claims=files.claims,
        trends=files.trends,
        figures=files.figures,
        tables=files.tables,
        further=[load_section(path) for path in files.further],
        quality=[load_section(path) for path in files.quality],
        source=Source(params.source),
        config=params.config,
        checksums=params.checksums | {path: checksum(path) for path in files.kernels},
    )
