# Which jobs the user's data needs, and what they cost. Its files are checked here, before any job starts.

from snakemake.logging import logger

from spinkernel.own_data.forecast import forecast, prediction_cost, tuning_cost
from spinkernel.own_data.user_tables import read_data, read_new_rows

OWN_DATA, TUNING = config["own_data"], config["tuning"]
UNUSED_BY_NATIVE = ["spinkernel.engines.qulacs"]
OWN_ROWS = "results/own_data/rows.npz"
OWN_GRAM = "results/own_data/grams/{model}_{setting}.npz"
OWN_TUNING = "results/own_data/tuning/{model}.npz"
OWN_SECTION = "results/own_data/section.json"
OWN_TAUS = sorted(map(float, OWN_DATA["taus"]))
NEW_FILES = users_file(OWN_DATA["file"] and OWN_DATA["predict"])
NEW_PREDICTIONS = ["results/own_data/predictions.csv"] * len(NEW_FILES)


def own_data_sections():
    return [OWN_SECTION] if OWN_DATA["file"] else []


def system_of(spins):
    """The simulation's couplings on this many spins, unless a file fixes their number."""
    return SPIN_SYSTEM if COUPLINGS_FILE else SPIN_SYSTEM | {"spins": spins}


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
    model = model_of(OWN_SYSTEM, wildcards["tau"])
    cost = model.cost(OWN_COMPONENTS, OWN_TRAINING_ROWS)
    return cost if OWN_COMPONENTS > 2 else cost._replace(seconds=model.file_cost(OWN_COMPONENTS).seconds)


def own_gram_count(model):
    return {"rbf": len(OWN_TAUS), "linear": 1}.get(model, len(OWN_KERNELS[model]))


def own_tuning_cost(wildcards):
    return tuning_cost(OWN_TRAINING_ROWS, OWN_DATA["task"], TUNING, own_gram_count(wildcards["model"]))


def own_prediction_cost(wildcards):
    """At the longest τ, since the choice is not known yet."""
    return prediction_cost(
        model_of(OWN_SYSTEM, OWN_TAUS[-1]), OWN_COMPONENTS, OWN_TRAINING_ROWS, OWN_OTHER_ROWS
    )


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
