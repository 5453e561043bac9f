# Which kernel goes where in the paper's figures and tables.

from itertools import zip_longest

from spinkernel.errors import InputError

SOURCES = [EXPERIMENT_SOURCE, "simulated"]
TASK_COMPONENTS = {"regression": 1, "classification": 2}
DATASETS, RIDGE, SVM = config["datasets"], config["ridge"], config["svm"]

if (highest_floor := max([RIDGE["floor"], *RIDGE["other_floors"]])) > RIDGE["ceiling"]:
    raise InputError(f"config.yaml: the floor {highest_floor:g} is above ridge.ceiling, {RIDGE['ceiling']:g}")

for stale_source in {"measured", "virtual"} - {EXPERIMENT_SOURCE}:
    for stale_folder in ("grams", "fits", "logs/learning"):
        remove_strays(f"results/{stale_folder}/{stale_source}_*", [])


def kernel_slots(kind, *sources):
    """Every τ or N that a figure has a place for, with its kernel file where there is one."""
    components = TASK_COMPONENTS[kind]
    planned = dict.fromkeys(CAMPAIGN_CYCLES[components])
    paths = {
        "simulated": simulated_kernels(components),
        EXPERIMENT_SOURCE: planned | experimental_kernels(components),
    }
    return [
        {"source": source, "time": time, "path": path}
        for source in sources
        for time, path in sorted(paths[source].items())
    ]


def kernel_files(kind, *sources):
    return [slot["path"] for slot in kernel_slots(kind, *sources) if slot["path"]]


def figure_files(*names):
    return [f"results/figures/{name}.{suffix}" for name in names for suffix in ("pdf", "png", "csv")]


def slice_figures(source):
    """The slot that each figure of slices shows. The paper has three a side; more take the last one's name."""
    numbers, symbol = ("789", "tau") if source == "simulated" else ("456", "N")
    slots = kernel_slots("classification", source)
    names = [f"figS{number}" for number in numbers]
    names += [f"{names[-1]}_{symbol}{slot['time']}" for slot in slots[len(names) :]]
    return dict(zip_longest(names, slots))
