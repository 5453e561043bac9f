from dataclasses import asdict, replace

import pytest
import yaml
from scratch_project import PROJECT, default_config

from spinkernel import InputError
from spinkernel.config.template import config_text
from spinkernel.config.validation import check_config_files, checked_config
from spinkernel.config.whole import Config


def sections(config, place=()):
    yield place
    for key, value in config.items():
        if isinstance(value, dict) and value:
            yield from sections(value, (*place, key))


def test_config_yaml_is_in_step_with_the_settings():
    advice = "run: python -m spinkernel.config.template > config.yaml"
    assert (PROJECT / "config.yaml").read_text(encoding="utf-8") == config_text(), advice
    assert default_config() == yaml.safe_load(yaml.safe_dump(asdict(Config())))
    assert checked_config(default_config()) == checked_config({}) == Config()


@pytest.mark.parametrize("place", list(sections(default_config())), ids=".".join)
def test_every_section_refuses_unknown_keys(place):
    section = config = default_config()
    for key in place:
        section = section[key]
    last = next(reversed(section))
    section[f"{last}x"] = section.pop(last)
    with pytest.raises(InputError) as refusal:
        checked_config(config)
    assert f"{'.'.join([*place, last])}x: unknown key (did you mean {last}?)" in str(refusal.value)


def test_numbers_are_read_as_people_type_them():
    simulation = checked_config(yaml.safe_load("simulation: {step: 1e-3, spins: 12.0, taus_1d: [2e-2, 1]}"))
    expected = replace(Config().simulation, step=0.001, spins=12, taus_1d=(0.02, 1.0))
    assert repr(simulation.simulation.taus_1d) == "(0.02, 1.0)"
    assert (simulation.simulation, type(simulation.simulation.spins)) == (expected, int)


def test_every_problem_is_named_at_once():
    typed = """
    simulation: {step: .nan, spins: 1.5, taus_1d: [-0.1], taus_2d: [1, 1.0], state: warm, couplings: }
    spectrometer: {campaign: {grids_1d: [{cycles: 1, pints: 32}]}}
    ridge: {floor: 5}
    own_data: {features: width}
    tuning: {svm_penalties: []}
    """
    with pytest.raises(InputError) as refusal:
        checked_config(yaml.safe_load(typed))
    assert [line.strip() for line in str(refusal.value).splitlines()] == [
        "config.yaml is not valid:",
        "own_data.features: 'width' should be a list, such as [a, b]",
        "ridge: the minimum λ 5 is above ridge.ceiling, 1",
        "simulation.couplings: null should be a section of keys and values",
        "simulation.spins: 1.5 should be a valid integer, got a number with a fractional part",
        "simulation.state: 'warm' should be 'pure' or 'thermal'",
        "simulation.step: nan should be a finite number",
        "simulation.taus_1d.0: -0.1 should be greater than or equal to 0",
        "simulation.taus_2d: 1.0 is listed twice",
        "spectrometer.campaign.grids_1d.0.pints: unknown key (did you mean points?)",
        "spectrometer.campaign.grids_1d.0.points: missing",
        "tuning.svm_penalties: [] should have 1 or more entries",
    ]


def test_a_retired_key_still_loads():
    assert checked_config({"ingest": {"top_weight_limit": 0.5, "repair": False}}) == checked_config(
        {"ingest": {"repair": False}}
    )


def test_yes_is_no_number():
    with pytest.raises(InputError, match=r"simulation\.taus_1d\.1: true should be a number"):
        checked_config(yaml.safe_load("simulation: {taus_1d: [0.1, yes]}"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "spectrometer:\n  frequency_mhz: 300.13\nsvm: {}\nspectrometer:\n  scans: 8\n",
            "spectrometer .* 1 and 4",
        ),
        ("ridge:\n  floor: 1\n  'floor': 2\n", r"ridge\.floor .* 2 and 3"),
        ("a:\n  - {cycles: 1,\n     cycles: 2}\n", r"a\.0\.cycles .* 2 and 3"),
    ],
)
def test_a_duplicate_key_is_named_with_both_lines(tmp_path, text, message):
    (path := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.yaml is not valid:\n  {message}"):
        check_config_files([path])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ingest:\n  exclude: [a, 010]\n", 'ingest.exclude.1, line 2: 010 .* number 8; .* quotes: "010"'),
        ("ingest:\n  samples:\n    010: [a]\n", 'ingest.samples, line 3: 010 .* quotes: "010"'),
        ("simulation: {spins: 012}\n", "simulation.spins, line 1: 012 .* number 10"),
        ("jobs: {longest_minutes: 1:30}\n", "1:30 .* number 90"),
    ],
)
def test_a_number_that_yaml_would_change_is_named_as_typed(tmp_path, text, message):
    (path := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        check_config_files([path])


@pytest.mark.parametrize("name", ["10", "1.10", "2024-01-01", "no", "007"])
def test_a_name_that_is_no_text_to_yaml_asks_for_quotes_and_then_stays_as_typed(tmp_path, name):
    with pytest.raises(InputError, match=r"ingest\.exclude\.0: .* it needs quotes"):
        checked_config(yaml.safe_load(f"ingest: {{exclude: [{name}]}}"))
    (path := tmp_path / "mine.yaml").write_text(f'ingest: {{exclude: ["{name}", "010"]}}')
    check_config_files([path])
    assert checked_config(yaml.safe_load(path.read_text())).ingest.exclude == (name, "010")
