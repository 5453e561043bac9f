# The virtual acquisitions, and the settings of their model and signal.

from spinkernel.errors import InputError
from spinkernel.pulses.sequence import Sequence
from spinkernel.vendors.writing import WRITTEN_FILES

VIRTUAL = config["virtual_spectrometer"]
CYCLE_US = Sequence.from_settings(SPECTROMETER).cycle_us
MODEL_KERNEL = "results/virtual/model/D{components}_N{cycles}.npz"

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


def model_settings(components):
    """Nothing of the schedules or the signal, so that changing those does not repeat the model."""
    model = {key: int(VIRTUAL["model"][key]) for key in ("cells", "seed")}
    model["samples"] = int(VIRTUAL["model"][f"samples_{components}d"])
    model |= {"step_us": VIRTUAL["model"]["step_us"], "cycle_us": CYCLE_US}
    return {"components": components, "cycles": CAMPAIGN_CYCLES[components], "model": model}


def signal_settings():
    # Opencore's files have no filter delay.
    delay = VIRTUAL["signal"]["filter_delay_points"] if VIRTUAL["vendor"] == "bruker" else 0
    if 2 * delay > SPECTROMETER["points"]:
        raise InputError(
            f"virtual_spectrometer.signal.filter_delay_points ({delay}) takes up more than half of "
            f"spectrometer.points ({SPECTROMETER['points']})"
        )
    shared = ("frequency_mhz", "scans", "points", "dwell_us", "dead_time_us")
    console = {key: SPECTROMETER[key] for key in shared}
    return console | VIRTUAL["signal"] | {"cycle_us": CYCLE_US, "filter_delay_points": delay}


VIRTUAL_DATA = [path for folder in VIRTUAL_PARTS for path in virtual_files(folder)]
VIRTUAL_SCHEDULES = [f"{folder}/schedule.csv" for folder in VIRTUAL_PARTS]
VIRTUAL_MODELS = [MODEL_KERNEL.format(components=d, cycles=n) for d, n in virtual_acquisitions().values()]
remove_strays("results/virtual/model/*", VIRTUAL_MODELS)
remove_strays("results/virtual/acquisitions/*", {str(Path(folder).parent) for folder in VIRTUAL_PARTS})
remove_strays("results/virtual/acquisitions/*/*", list(VIRTUAL_PARTS))
remove_strays("results/virtual/acquisitions/*/*/*", VIRTUAL_DATA + VIRTUAL_SCHEDULES)
