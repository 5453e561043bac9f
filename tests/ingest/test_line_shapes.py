"""Lines of every width, a drifting field, and samples of several components, as far as the values."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from acquisitions import SETTINGS

from spinkernel import read_fids
from spinkernel.ingest.projection.acquisition import load_acquisition, save_acquisition
from spinkernel.ingest.projection.values import kernel_values
from spinkernel.schedules.sweeps import classic_sweep
from spinkernel.vendors.fids import Fids

SWEEP = classic_sweep([1], 48, 360)
TIMES_US = 5.0 * np.arange(1024)
CORPUS = os.environ.get("SPINKERNEL_FID_CORPUS")


def signal(size):
    """Of a Gaussian multiple-quantum spectrum."""
    orders = np.arange(-60, 61, 2)
    weights = np.exp(-(orders**2) / size)
    return np.cos(np.radians(SWEEP.forward_deg) * orders) @ weights / weights.sum()


def peak(offset_khz, decay_us=700):
    return np.exp(TIMES_US * (2e-3j * np.pi * offset_khz - 1 / decay_us))


def broad(decay_us, top_us=0):
    return np.exp(-(((TIMES_US - top_us) / decay_us) ** 2)) + 0j


def ingest(clean, noise=0.002, seed=0, regions=None, **settings):
    """`noise` is that of one row under the best filter, over the echo."""
    rng = np.random.default_rng(seed)
    data = clean * np.exp(1j * seed) + rng.normal(0, noise * np.linalg.norm(clean[0]), (*clean.shape, 2)) @ [
        1,
        1j,
    ]
    settings = replace(SETTINGS, dead_time_us=0, **settings)
    return kernel_values(Fids(data, 5e-6, 162, 4), SWEEP, "run", settings, regions)


def scatter(acquisition, truth):
    """About the truth, but for the scale, which the fit sets."""
    values = acquisition.values
    return np.sqrt(np.mean((values * (truth @ truth) / (values @ truth) - truth) ** 2))


@pytest.mark.parametrize("noise", [0.001, 0.03])
@pytest.mark.parametrize(
    "line",
    [broad(20), broad(20, top_us=300), peak(3), peak(-40, 3000), peak(0, 1e5), peak(2) + peak(-9) / 2],
    ids=["rigid", "late echo", "spinning", "cut short", "spin lock", "two peaks of one size"],
)
def test_any_one_line_shape_gives_values_near_the_least_possible_noise(line, noise):
    acquisition = ingest(np.outer(signal(12), line), noise, seed=1)
    assert (acquisition.findings, acquisition.withheld, acquisition.spiked.any()) == ([], "", False)
    assert acquisition.errors.mean() == pytest.approx(noise, rel=0.2)
    assert scatter(acquisition, signal(12)) < 1.35 * noise


def test_a_set_window_counts_from_the_top_of_the_line_and_says_what_it_costs():
    assert scatter(ingest(np.outer(signal(12), broad(20, 300)), window_us=60), signal(12)) < 0.003
    narrow = ingest(np.outer(signal(12), peak(3)), window_us=60)
    assert narrow.examples.window_us[1] <= 60
    assert "cuts the line short, which makes the values 2.5 times as noisy" in narrow.findings[0]


@pytest.mark.parametrize("course", [np.linspace(0, 1, 48), np.arange(48) > 20], ids=["drift", "jump"])
def test_a_field_that_moves_by_a_line_width_is_followed(course):
    turning = np.exp(2e-6j * np.pi * np.outer(500 * course, TIMES_US))
    acquisition = ingest(np.outer(signal(4), peak(3)) * turning)
    assert scatter(acquisition, signal(4)) < 0.003
    [finding] = acquisition.findings
    assert float(finding.split()[4]) == pytest.approx(500, rel=0.1)
    assert (acquisition.withheld, acquisition.spiked.any()) == ("", False)


@pytest.mark.parametrize(
    "parts",
    [
        [(0.6 * peak(3), 5), (0.4 * peak(-4), 25)],
        [(0.7 * broad(16), 80), (0.3 * broad(60), 8)],
        [(0.9 * broad(20), 50), (0.1 * broad(200), 2)],
        [(0.5 * broad(18), 80), (0.5 * broad(32), 30)],
    ],
)
@pytest.mark.parametrize("window_us", [None, 60])
def test_a_second_component_is_not_taken_for_background(parts, window_us):
    acquisition = ingest(sum(np.outer(signal(size), line) for line, size in parts), window_us=window_us)
    assert "line shape changes with the phase" in acquisition.withheld
    assert not [finding for finding in acquisition.findings if "background" in finding]


def test_each_region_gives_its_own_site_and_the_page_shows_the_components(tmp_path):
    clean = np.outer(signal(5), 0.6 * peak(3)) + np.outer(signal(25), 0.4 * peak(-1))
    regions = {"a": [(2, 4)], "b/c.d": [(-2, 0)], "between": [(6, 8)], "beyond": [(500, 600)]}
    save_acquisition(tmp_path / "run.npz", ingest(clean, 0.0005, regions=regions))
    acquisition = load_acquisition(tmp_path / "run.npz")
    assert scatter(acquisition.regions["a"], signal(5)) < 0.004
    assert scatter(acquisition.regions["b/c.d"], signal(25)) < 0.004
    assert acquisition.regions["between"] is acquisition.regions["beyond"] is None
    tallest = acquisition.examples.frequencies_khz[acquisition.examples.spectra.argmax(axis=1)]
    assert tallest == pytest.approx([3, -1, 3], abs=0.1)


def test_a_shape_that_grows_into_the_fid_is_withheld_unless_the_window_ends_before_it():
    """As without a z-filter: many-spin terms start from zero, and here do not vary with the phase."""
    clean = np.outer(signal(6), broad(200)) + 0.3 * (TIMES_US / 200) ** 2 * broad(200)
    assert "z-filter" in ingest(clean, 0.0005).withheld
    early = ingest(clean, 0.0005, window_us=15)
    assert early.withheld == ""
    assert scatter(early, signal(6)) < 0.004


@pytest.mark.slow
@pytest.mark.skipif(not CORPUS, reason="SPINKERNEL_FID_CORPUS names no folder")
def test_a_real_narrow_line_gives_the_values_of_its_integral():
    fids = read_fids(Path(CORPUS, "bruker-satrec-17o"))
    # A saturation recovery, reversed so that it falls like a sweep.
    fids = replace(fids, data=fids.data[::-1])
    acquisition = kernel_values(fids, classic_sweep([1], 15, 90), "run", SETTINGS)
    decayed = fids.data[:, 68:] * np.exp(-np.arange(fids.data.shape[1] - 68) / 400)
    spectra = np.fft.fft(decayed)
    heights = np.abs(spectra[:, np.abs(spectra[0]).argmax()])
    assert acquisition.withheld == ""
    assert scatter(acquisition, heights / heights[0]) < 0.01
    assert acquisition.errors.max() < 0.02
