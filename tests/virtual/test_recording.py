from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import expm

from spinkernel import SpinKernel, random_couplings
from spinkernel.config.virtual_spectrometer import SignalSettings
from spinkernel.kernels.series import FourierKernel
from spinkernel.schedules.schedule import Schedule
from spinkernel.virtual.recording import Receiver, VirtualSpectrometer

COSINE = FourierKernel(np.array([0.5, 0, 0.5]))
ANGLES_DEG = np.linspace(0, 180, 300)[:, None]
SCHEDULE = Schedule(np.array([0] + [5] * 299), ANGLES_DEG, 0 * ANGLES_DEG)
ECHOES = Schedule(np.full(300, 5), ANGLES_DEG, ANGLES_DEG)
RECEIVER = Receiver(frequency_mhz=400, scans=4, points=256, dwell_us=2, dead_time_us=0)
FLAWLESS = SignalSettings(
    line_width_khz=4,
    offset_hz=0,
    echo_half_life_us=300,
    receiver_phase_deg=0,
    gain_drift=0,
    phase_drift_deg=0,
    noise=0,
    turn_per_cycle_deg=0,
    mobile_share=0,
    bad_fid_share=0,
    filter_delay_points=0,
)


def record(schedule=SCHEDULE, scans=4, kernel=COSINE, **flaws):
    spectrometer = VirtualSpectrometer(replace(RECEIVER, scans=scans), replace(FLAWLESS, **flaws), 60)
    return spectrometer.acquire(kernel, schedule, np.random.default_rng(0))


def acquire(*arguments, **flaws):
    return record(*arguments, **flaws).fids


def test_rows_are_the_signed_kernel_times_the_echo_at_the_receivers_phase():
    fids = acquire(receiver_phase_deg=90)
    first = fids.data[:, 0]
    np.testing.assert_allclose(
        first[1:] / first[0], np.cos(np.radians(2 * ANGLES_DEG[1:, 0])) / 2, atol=1e-12
    )
    assert np.angle(first[0], deg=True) == pytest.approx(90)
    assert fids.virtual


def test_the_line_has_its_width_and_offset():
    fid = acquire(offset_hz=1500).data[0]
    fid[0] /= 2
    spectrum, hz = np.fft.fft(fid, 4096).real, np.fft.fftfreq(4096, 2e-6)
    centre = np.average(hz, weights=spectrum)
    assert centre == pytest.approx(1500, rel=0.01)
    assert np.sqrt(np.average((hz - centre) ** 2, weights=spectrum)) == pytest.approx(4000, rel=0.01)


def test_drift_spans_what_was_asked_for():
    first = acquire(ECHOES, gain_drift=0.04, phase_drift_deg=5).data[:, 0]
    assert np.ptp(np.abs(first / acquire(ECHOES).data[:, 0])) == pytest.approx(0.04)
    assert np.ptp(np.angle(first, deg=True)) == pytest.approx(5)


@pytest.mark.parametrize(("scans", "noise"), [(4, 0.002), (16, 0.001)])
def test_noise_averages_down_with_scans(scans, noise):
    clean, noisy = acquire(scans=scans).data, acquire(scans=scans, noise=0.004).data
    assert np.std((noisy - clean).real) / abs(clean[0, 0]) == pytest.approx(noise, rel=0.02)


def test_the_filter_delay_keeps_its_fraction():
    fid = acquire(filter_delay_points=67.5).data[0].real / acquire().data[0, 0].real
    seconds = (np.arange(80, 110) - 67.5) * 2e-6
    # A mean of neighbours takes the ringing away.
    smooth = np.convolve(fid, [0.25, 0.5, 0.25], "same")
    np.testing.assert_allclose(smooth[80:110], np.exp(-((2 * np.pi * 4000 * seconds) ** 2) / 2), atol=0.002)
    assert np.abs(fid[:50]).max() < 0.02


@pytest.mark.parametrize("components", [1, 2])
def test_the_shift_is_that_of_a_turn_about_z_after_every_block(components):
    """Against dense matrices of three spins."""
    couplings, turn = random_couplings(3), np.radians(2 * 4)
    paulis = np.array([[[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]]) / 2
    x, y, z = ([np.kron(np.kron(np.eye(2**i), each), np.eye(4 >> i)) for i in range(3)] for each in paulis)
    step = expm(-2j * sum(couplings[i, j] * (y[i] @ y[j] - x[i] @ x[j]) for i in range(3) for j in range(i)))
    forward, backward = np.random.default_rng(0).uniform(-90, 90, (2, 5, components))
    expected = []
    for phases in np.radians(np.c_[forward, backward[:, ::-1] + 90]):
        state = sum(z)
        for phase in phases:
            block = expm(1j * (turn - phase) * sum(z)) @ step @ expm(1j * phase * sum(z))
            state = block @ state @ block.conj().T
        expected.append(np.vdot(sum(z), state).real / np.vdot(sum(z), sum(z)).real)
    kernel = SpinKernel(couplings, 2, state="thermal").series(components)
    schedule = Schedule(np.full(5, 4), forward, backward)
    first = acquire(schedule, kernel=kernel, turn_per_cycle_deg=2, echo_half_life_us=1e9).data[:, 0]
    np.testing.assert_allclose(first / acquire().data[0, 0], expected, atol=1e-9)


def test_mobile_protons_add_one_long_lived_fid_to_every_row():
    added = (acquire(mobile_share=0.02).data - acquire().data) / acquire().data[0, 0]
    np.testing.assert_allclose(added - added[0], 0, atol=1e-12)
    np.testing.assert_allclose(np.abs(added[0, [0, 250]]), [0.02, 0.02 / np.e])


def test_the_bad_fids_are_those_that_are_named():
    clean, (fids, faults) = acquire(ECHOES, noise=0.004), record(ECHOES, noise=0.004, bad_fid_share=0.1)
    changes = (fids.data - clean.data) / acquire(ECHOES).data[0, 0]
    assert np.flatnonzero(changes.any(axis=1)).tolist() == list(faults)
    assert 15 < len(faults) < 45
    assert set(faults.values()) == {"a lost scan", "a spike"}
    for row, fault in faults.items():
        if fault == "a spike":
            assert np.sum(np.abs(changes[row]) > 1e-9) == 1
        else:
            assert changes[row, 0] == pytest.approx(-1 / 4)
