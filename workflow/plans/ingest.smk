# Which acquisitions there are, measured or virtual, and the kernels and pages that they give.

from dataclasses import replace

from snakemake.logging import logger

from spinkernel.ingest.catalogue import catalogue
from spinkernel.ingest.folders import Entry

INGEST = config["ingest"]
RAW_DATA = catalogue(Path("raw_data"), include=INGEST["include"], exclude=INGEST["exclude"])
EXPERIMENT_SOURCE = RAW_DATA.source
ACQUISITION = "results/acquisitions/{acquisition}.npz"
QUALITY = "results/quality/acquisitions/{acquisition}"
FITTED_KERNEL = f"results/kernels/{EXPERIMENT_SOURCE}/D{{components}}_N{{cycles}}.npz"

if workflow.is_main_process:
    for note in RAW_DATA.notes:
        logger.warning(note)


RAW_DATA = replace(
    RAW_DATA, entries=[replace(entry, files=list(map(declarable, entry.files))) for entry in RAW_DATA.entries]
)


def virtual_entries():
    for folder, kernel in virtual_acquisitions().items():
        schedule = f"{folder}/schedule.csv"
        yield Entry(folder, folder, schedule, [*virtual_files(folder), schedule], [kernel], virtual=True)


ACQUISITIONS = {entry.name: entry for entry in RAW_DATA.entries or virtual_entries()}
# The files of the acquisitions that feed each (components, cycles).
POOLS = {}
for acquisition_name, acquisition_entry in ACQUISITIONS.items():
    for fed_kernel in acquisition_entry.kernels:
        POOLS.setdefault(fed_kernel, []).append(ACQUISITION.format(acquisition=acquisition_name))


def experimental_kernels(components):
    """The kernel file of each N that has data. A kernel may be incomplete."""
    counts = sorted(cycles for fed, cycles in POOLS if fed == components)
    return {cycles: FITTED_KERNEL.format(components=components, cycles=cycles) for cycles in counts}


def quality_pages():
    """The report's sections on the data: the state of all kernels, then each acquisition."""
    return ["results/quality/kernels.json", *expand(f"{QUALITY}.json", acquisition=ACQUISITIONS)]


def ingest_settings(wildcards):
    entry = ACQUISITIONS[wildcards.acquisition]
    return {
        "folder": entry.label,
        **{key: getattr(entry, key) for key in ("data_folder", "schedule", "problem")},
        **{key: INGEST[key] for key in ("dead_time_us", "window_us", "residual_limit")},
    }


FITTED_KERNELS = [*experimental_kernels(1).values(), *experimental_kernels(2).values()]
remove_strays(
    "results/kernels/virtual" if EXPERIMENT_SOURCE == "measured" else "results/kernels/measured", []
)
if EXPERIMENT_SOURCE == "measured":
    remove_strays("results/virtual", [])
remove_strays(f"results/kernels/{EXPERIMENT_SOURCE}/*", FITTED_KERNELS)
remove_strays("results/acquisitions/*", expand(ACQUISITION, acquisition=ACQUISITIONS))
remove_strays(
    "results/quality/acquisitions/*",
    expand(f"{QUALITY}.{{suffix}}", acquisition=ACQUISITIONS, suffix=["png", "csv", "json", "html"]),
)
