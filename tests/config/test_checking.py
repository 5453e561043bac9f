import json

import numpy as np
import pytest
import yaml
from scratch_study import PROJECT, Study, default_config, jobs_in, merged
from spinkernel.study.config import check_config

from spinkernel import InputError, SpinKernel, load_kernel
from spinkernel.hamiltonian import dipolar_couplings

SCHEMAS = PROJECT / "workflow/schemas"


def sections(config, place=()):
    yield place
    for key, value in config.items():
        if isinstance(value, dict) and value:
            yield from sections(value, (*place, key))


@pytest.mark.parametrize("place", list(sections(default_config())), ids=".".join)
def test_every_section_refuses_unknown_keys_and_names_missing_ones(place):
    section = config = default_config()
    for key in place:
        section = section[key]
    last = next(reversed(section))
    section[f"{last}x"] = section.pop(last)
    with pytest.raises(InputError, match=rf"{last}x: unknown key \(did you mean {last}\?\)") as refusal:
        check_config(config, SCHEMAS)
    assert f"{'.'.join([*place, last])}: missing" in str(refusal.value)


def test_numbers_are_read_as_people_type_them():
    typed = yaml.safe_load("simulation: {step: 1e-3, spins: 12.0, taus_1d: [2e-2, 1]}")
    check_config(config := merged(default_config(), typed), SCHEMAS)
    simulation = config["simulation"]
    assert json.dumps([simulation[key] for key in ("step", "spins", "taus_1d")]) == "[0.001, 12, [0.02, 1]]"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"spinz": 4}, "simulation.spinz: unknown key (did you mean spins?)"),
        ({"taus_1d": [0.1, -0.1]}, "simulation.taus_1d.1: -0.1 is less than"),
        ({"step": float("nan")}, "simulation.step: nan is not a finite number"),
        ({"engine": "qulacs", "step": None}, "needs a Trotter step"),
        ({"couplings": {"kind": "matrix", "file": "absent.csv"}}, "absent.csv: cannot be read"),
        ({"spins": 44}, "GiB of memory"),
    ],
)
def test_a_wrong_setting_is_named_before_any_job_starts(tmp_path, change, message):
    output = Study(tmp_path, {"simulation": change}).run(succeeds=False)
    assert message in output
    assert not jobs_in(output)


@pytest.mark.parametrize("options", [{"engine": "qulacs", "step": 0.1}, {"state": "thermal", "step": None}])
def test_engine_state_and_couplings_follow_the_config(tmp_path, options):
    positions = np.random.default_rng(0).uniform(0, 2, (5, 3))
    couplings = {"kind": "dipolar", "file": "spins {a}.csv", "scale": 0.5}
    study = Study(tmp_path, {"simulation": {"spins": 5, "couplings": couplings, **options}})
    X, target = np.random.default_rng(1).uniform(-1, 1, (4, 2)), "results/kernels/simulated/D2_tau0.3.npz"
    for stretch in (1, 1.2):
        np.savetxt(
            tmp_path / couplings["file"], stretch * positions, delimiter=",", header="x,y,z", comments=""
        )
        study.run(target)
        stored = load_kernel(tmp_path / target)
        assert stored.settings.items() >= options.items()
        expected = SpinKernel(0.5 * dipolar_couplings(stretch * positions), 0.3, **options)
        np.testing.assert_allclose(stored(X), expected(X), atol=1e-12)
