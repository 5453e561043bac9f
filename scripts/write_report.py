from dataclasses import asdict

from spinkernel.files.checksums import checksum
from spinkernel.report.main_page import write_report
from spinkernel.report.sections import load_section
from spinkernel.study.jobs import running

with running(snakemake):
    settings, files = snakemake.params.settings, snakemake.input
    write_report(
        snakemake.output.report,
        claims=files.claims,
        trends=files.trends,
        figures=files.figures,
        tables=files.tables,
        further=[load_section(path) for path in files.further],
        quality=[load_section(path) for path in files.quality],
        source=settings["source"],
        config=asdict(settings["config"]),
        checksums=settings["checksums"] | {path: checksum(path) for path in files.kernels},
    )
