"""The campaign as a virtual spectrometer would acquire it, for as long as there is no measured data."""

from spinkernel.errors import InputError
from spinkernel.pulses.sequence import Sequence
from spinkernel.vendors.writing import WRITTEN_FILES

VIRTUAL = config["virtual_spectrometer"]
CYCLE_US = Sequence.from_settings(SPECTROMETER).cycle_us
MODEL_KERNEL = "results/virtual/model/D{components}_N{cycles}.npz"

# Opencore's files have no filter delay.
FILTER_DELAY = VIRTUAL["signal"]["filter_delay_points"] if VIRTUAL["vendor"] == "bruker" else 0
if 2 * FILTER_DELAY > SPECTROMETER["points"]:
    raise InputError(
        f"virtual_spectrometer.signal.filter_delay_points ({FILTER_DELAY}) takes up more than half of "
        f"spectrometer.points ({SPECTROMETER['points']})"
    )

# The part that each virtual acquisition plays, with its components and cycles.
VIRTUAL_PARTS = {
    part.replace("results/pulse_programs", "results/virtual/acquisitions"): (part, components, cycles)
    for components, counts in CAMPAIGN_CYCLES.items()
    for cycles in counts
    for part in campaign_parts(components, cycles)
}


def virtual_acquisitions():
    """Each folder's components and cycles. To depend on one, take its `schedule.csv` and `virtual_files`."""
    return {folder: (components, cycles) for folder, (_, components, cycles) in VIRTUAL_PARTS.items()}


def virtual_files(folder):
    """The vendor's files of a virtual acquisition."""
    return [f"{folder}/{name}" for name in WRITTEN_FILES[VIRTUAL["vendor"]]]


VIRTUAL_DATA = [path for folder in VIRTUAL_PARTS for path in virtual_files(folder)]
VIRTUAL_SCHEDULES = [f"{folder}/schedule.csv" for folder in VIRTUAL_PARTS]
VIRTUAL_MODELS = [MODEL_KERNEL.format(components=d, cycles=n) for d, n in virtual_acquisitions().values()]
remove_strays("results/virtual/model/*", VIRTUAL_MODELS)
remove_strays("results/virtual/acquisitions/*", {str(Path(folder).parent) for folder in VIRTUAL_PARTS})
remove_strays("results/virtual/acquisitions/*/*", list(VIRTUAL_PARTS))
remove_strays("results/virtual/acquisitions/*/*/*", VIRTUAL_DATA + VIRTUAL_SCHEDULES)


rule virtual_spectrometer:
    input:
        VIRTUAL_DATA,


# One job for each number of components, since its values of N share work.
for model_components, model_cycles in CAMPAIGN_CYCLES.items():

    rule:
        name:
            f"model_adamantane_{model_components}d"
        output:
            kernels=expand(MODEL_KERNEL, components=model_components, cycles=model_cycles),
        log:
            f"results/logs/model_adamantane/D{model_components}.log",
        conda:
            ENVIRONMENT
        params:
            settings={
                "components": model_components,
                "cycles": model_cycles,
                "model": {
                    "cycle_us": CYCLE_US,
                    "samples": int(VIRTUAL["model"][f"samples_{model_components}d"]),
                    "cells": int(VIRTUAL["model"]["cells"]),
                    "step_us": VIRTUAL["model"]["step_us"],
                    "seed": int(VIRTUAL["model"]["seed"]),
                },
            },
        script:
            "../../scripts/model_adamantane.py"


rule acquire_virtually:
    input:
        models=VIRTUAL_MODELS,
        schedules=[f"{part}/schedule.csv" for part, _, _ in VIRTUAL_PARTS.values()],
    output:
        data=VIRTUAL_DATA,
        schedules=VIRTUAL_SCHEDULES,
    log:
        "results/logs/acquire_virtually.log",
    conda:
        ENVIRONMENT
    params:
        settings={
            "vendor": VIRTUAL["vendor"],
            "seed": int(VIRTUAL["seed"]),
            "spectrometer": {
                **{key: SPECTROMETER[key] for key in ("frequency_mhz", "scans", "points", "dwell_us", "dead_time_us")},
                **VIRTUAL["signal"],
                "cycle_us": CYCLE_US,
                "filter_delay_points": FILTER_DELAY,
            },
        },
    script:
        "../../scripts/acquire_virtually.py"
