# The user's own data, from a CSV file to held-out scores and predictions.

from snakemake.logging import logger

from spinkernel.own_data.costs import forecast, prediction_cost, tuning_cost
from spinkernel.own_data.reading import read_data, read_new_rows
from spinkernel.simulation.model import Model
from spinkernel.simulation.settings import couplings_from_settings

OWN_DATA, TUNING = config["own_data"], config["tuning"]
UNUSED_BY_NATIVE = ["spinkernel.engines.qulacs"]
OWN_ROWS = "results/own_data/rows.npz"
OWN_GRAM = "results/own_data/grams/{model}_{setting}.npz"
OWN_TUNING = "results/own_data/tuning/{model}.npz"
OWN_SECTION = "results/own_data/section.json"
OWN_TAUS = sorted(map(float, OWN_DATA["taus"]))
NEW_FILES = [OWN_DATA["predict"]] if OWN_DATA["file"] and OWN_DATA["predict"] else []
NEW_PREDICTIONS = ["results/own_data/predictions.csv"] * len(NEW_FILES)


def own_data_sections():
    return [OWN_SECTION] if OWN_DATA["file"] else []


def system_of(spins):
    """The simulation's couplings on this many spins, unless a file fixes their number."""
    return SPIN_SYSTEM if COUPLINGS_FILE else SPIN_SYSTEM | {"spins": spins}


def model_of(settings, tau):
    couplings = couplings_from_settings(settings["couplings"], settings["spins"])
    return Model.checked(couplings, tau=float(tau), **settings["kernel"])


def native_options(state, step=None):
    return {"kernel": KERNEL_OPTIONS | {"engine": "native", "state": state, "step": step}}


OWN_SYSTEM = system_of(OWN_DATA["spins"]) | native_options(OWN_DATA["state"], OWN_DATA["step"])
# The kernel file of each model and τ or N. More than two features have none, and are simulated row by row.
OWN_KERNELS = {"spin": dict.fromkeys(OWN_TAUS), "rbf": {}, "linear": {}}
OWN_COMPONENTS = OWN_TRAINING_ROWS = OWN_OTHER_ROWS = 0

if OWN_DATA["file"]:
    own_table = read_data(OWN_DATA)
    OWN_COMPONENTS = len(own_table.features)
    OWN_TRAINING_ROWS = round((1 - OWN_DATA["test_fraction"]) * len(own_table.values))
    OWN_OTHER_ROWS = len(own_table.values) - OWN_TRAINING_ROWS
    OWN_OTHER_ROWS += sum(len(read_new_rows(path, own_table.features)[1]) for path in NEW_FILES)
    if OWN_COMPONENTS <= 2:
        OWN_KERNELS["spin"] = {
            tau: f"results/own_data/kernels/D{OWN_COMPONENTS}_tau{tau}.npz" for tau in OWN_TAUS
        }
        if experimental_kernels(OWN_COMPONENTS):
            OWN_KERNELS[EXPERIMENT_SOURCE] = experimental_kernels(OWN_COMPONENTS)

OWN_STORED = [[model, *each] for model, paths in OWN_KERNELS.items() for each in paths.items() if each[1]]
OWN_TUNINGS = [[model, OWN_TUNING.format(model=model)] for model in OWN_KERNELS]


def own_grams(*models):
    return [
        OWN_GRAM.format(model=model, setting=setting) for model in models for setting in OWN_KERNELS[model]
    ]


def own_gram_cost(wildcards):
    return model_of(OWN_SYSTEM, wildcards["tau"]).cost(OWN_COMPONENTS, OWN_TRAINING_ROWS)


def own_gram_count(model):
    return {"rbf": len(OWN_TAUS), "linear": 1}.get(model, len(OWN_KERNELS[model]))


def own_tuning_cost(wildcards):
    return tuning_cost(OWN_TRAINING_ROWS, OWN_DATA["task"], TUNING, own_gram_count(wildcards["model"]))


def own_prediction_cost(wildcards):
    """At the longest τ, since the choice is not known yet."""
    return prediction_cost(
        model_of(OWN_SYSTEM, OWN_TAUS[-1]), OWN_COMPONENTS, OWN_TRAINING_ROWS, OWN_OTHER_ROWS
    )


def own_tuning_settings(wildcards):
    return TUNING | {"count": own_gram_count(wildcards.model), "bytes": own_tuning_cost(wildcards).bytes}


if OWN_DATA["file"]:
    own_jobs = [own_gram_cost({"tau": tau}) for tau in OWN_TAUS]
    own_jobs += [own_tuning_cost({"model": model}) for model in OWN_KERNELS] + [own_prediction_cost({})]
    if workflow.is_main_process:
        logger.warning(f"From the start, {OWN_DATA['file']} takes {forecast(own_jobs)}.")
    remove_strays("results/own_data/kernels/*", [path for *_, path in OWN_STORED])
    remove_strays("results/own_data/grams/*", own_grams(*OWN_KERNELS))
    remove_strays("results/own_data/tuning/*", [path for _, path in OWN_TUNINGS])
    remove_strays("results/own_data/predictions.csv", NEW_PREDICTIONS)
else:
    remove_strays("results/own_data", [])


rule own_data:
    input:
        own_data_sections(),


rule prepare_own_data:
    input:
        table=OWN_DATA["file"] or [],
    output:
        rows=OWN_ROWS,
    log:
        "results/logs/own_data/prepare.log",
    # What cannot be learnt from, or cannot fit, is refused before the paper's jobs have run.
    priority: 1
    conda:
        ENVIRONMENT
    params:
        settings={
            key: OWN_DATA[key]
            for key in OWN_DATA
            if key not in ("predict", "taus", "spins", "step", "state")
        },
    script:
        "../../scripts/prepare_own_data.py"


use rule simulate_kernel as simulate_own_kernel with:
    output:
        kernel="results/own_data/kernels/D{components}_tau{tau}.npz",
    log:
        "results/logs/own_data/kernel_D{components}_tau{tau}.log",
    threads: threads_for(own_gram_cost)
    resources:
        mem_mb=memory_for(own_gram_cost),
        runtime=runtime_for(own_gram_cost),
    params:
        settings=OWN_SYSTEM,
        unused_code=UNUSED_BY_NATIVE,


rule assemble_own_gram:
    input:
        rows=OWN_ROWS,
        kernel=lambda wildcards: OWN_KERNELS[wildcards.model][float(wildcards.setting)],
    output:
        gram=OWN_GRAM,
    log:
        "results/logs/own_data/gram_{model}_{setting}.log",
    wildcard_constraints:
        model="spin|measured|virtual" if OWN_COMPONENTS <= 2 else "measured|virtual",
    conda:
        ENVIRONMENT
    script:
        "../../scripts/assemble_own_gram.py"


rule simulate_own_gram:
    input:
        rows=OWN_ROWS,
        couplings=COUPLINGS_FILE,
    output:
        gram="results/own_data/grams/spin_{tau}.npz",
    log:
        "results/logs/own_data/simulate_gram_{tau}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: threads_for(own_gram_cost)
    resources:
        mem_mb=memory_for(own_gram_cost),
        runtime=runtime_for(own_gram_cost),
    params:
        settings=OWN_SYSTEM,
        unused_code=UNUSED_BY_NATIVE,
    script:
        "../../scripts/simulate_own_gram.py"


ruleorder: assemble_own_gram > simulate_own_gram


rule tune_own_model:
    input:
        rows=OWN_ROWS,
        grams=lambda wildcards: own_grams(wildcards.model),
    output:
        tuning=OWN_TUNING,
    log:
        "results/logs/own_data/tune_{model}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_for(own_tuning_cost),
        runtime=runtime_for(own_tuning_cost),
    params:
        settings=own_tuning_settings,
    script:
        "../../scripts/tune_own_model.py"


rule predict_own_data:
    input:
        rows=OWN_ROWS,
        new=NEW_FILES,
        tunings=[path for _, path in OWN_TUNINGS],
        kernels=[path for *_, path in OWN_STORED],
        couplings=COUPLINGS_FILE,
    output:
        predictions="results/own_data/predicted.npz",
    log:
        "results/logs/own_data/predict.log",
    conda:
        ENVIRONMENT
    threads: threads_for(own_prediction_cost)
    resources:
        mem_mb=memory_for(own_prediction_cost),
        runtime=runtime_for(own_prediction_cost),
    params:
        settings=OWN_SYSTEM | {"tuning": TUNING, "tunings": OWN_TUNINGS, "stored": OWN_STORED},
        unused_code=UNUSED_BY_NATIVE,
    script:
        "../../scripts/predict_own_data.py"


rule summarise_own_data:
    input:
        rows=OWN_ROWS,
        new=NEW_FILES,
        tunings=[path for _, path in OWN_TUNINGS],
        predictions=rules.predict_own_data.output.predictions,
    output:
        section=OWN_SECTION,
        scores="results/own_data/scores.csv",
        tuning="results/own_data/tuning.csv",
        test="results/own_data/test_rows.csv",
        new=NEW_PREDICTIONS,
        tuning_figures=expand("results/own_data/tuning.{suffix}", suffix=["png", "pdf"]),
        test_figures=expand("results/own_data/test_rows.{suffix}", suffix=["png", "pdf"]),
    log:
        "results/logs/own_data/summarise.log",
    conda:
        ENVIRONMENT
    params:
        settings={"tunings": OWN_TUNINGS, "system": {"spins": OWN_SYSTEM["spins"], **OWN_SYSTEM["kernel"]}},
    script:
        "../../scripts/summarise_own_data.py"
