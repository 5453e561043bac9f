import itertools
import re
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm

from spinkernel.errors import InputError
from spinkernel.pulses.campaign import plan_campaign
from spinkernel.pulses.limits import check_hardware
from spinkernel.pulses.replay import spins
from spinkernel.pulses.replay.bruker_dialect import read_bruker

PPG, JOB = "opencore/program.ppg", "opencore/job.nmrjob"
BRUKER, PARAMETERS = "bruker/program.txt", "bruker/parameters.txt"
DIFFERS = "differ from Eq. 11"


def test_the_expected_kernel_is_equation_11():
    count = len(spins.POSITIONS)
    x, y, z = (
        [np.kron(np.kron(np.eye(2**n), pauli / 2), np.eye(2 ** (count - 1 - n))) for n in range(count)]
        for pauli in spins.PAULI
    )
    couplings = {}
    for i, j in itertools.combinations(range(count), 2):
        r = spins.POSITIONS[i] - spins.POSITIONS[j]
        couplings[i, j] = (r @ r - 3 * r[2] ** 2) / (r @ r) ** 2.5
    h = sum(d * (y[i] @ y[j] - x[i] @ x[j]) for (i, j), d in couplings.items())
    h, iz = h * spins.STRENGTH / max(map(abs, couplings.values())), sum(z)

    def feature(angles_deg):
        first, second = (
            expm(-1j * expm(-1j * a * iz) @ h @ expm(1j * a * iz)) for a in np.radians(angles_deg)
        )
        return second @ first @ iz @ (second @ first).conj().T

    forward, backward = np.random.default_rng(0).uniform(-90, 90, (2, 6, 2))
    expected = [np.trace(feature(a) @ feature(b)).real / 40 for a, b in zip(forward, backward, strict=True)]
    assert np.ptp(expected) > 0.2
    assert spins.Spins(tau_s=1e-4, pulse_s=1e-6).kernel(forward, backward) == pytest.approx(expected)


@given(st.integers(1, 2), st.integers(1, 10), st.integers(8, 400), st.integers(40, 400), st.integers(1, 3))
def test_playable_timings_pass(
    spectrometer, write_part, replay, tmp_path_factory, components, cycles, pulse, gap, channel
):
    settings = spectrometer(pulse_us=pulse / 80, gap_us=gap / 40, opencore={"channel": channel})
    folder = write_part(tmp_path_factory.mktemp("part"), settings, components=components, cycles=cycles)
    assert all(0 < error < 0.005 for error in replay(folder, settings).values())


@pytest.mark.parametrize("pattern", ["++++----", "++--++--", "--++++--"])
def test_other_patterns_pass(spectrometer, write_part, replay, tmp_path, pattern):
    settings = spectrometer(pattern=pattern)
    check_hardware(settings, plan_campaign(settings))
    assert max(replay(write_part(tmp_path, settings, cycles=1), settings).values()) < 0.005


@pytest.fixture(scope="module")
def good_part(spectrometer, write_part, replay, tmp_path_factory):
    folder = write_part(tmp_path_factory.mktemp("good"), spectrometer())
    replay(folder, spectrometer())
    return folder


def shift_seventh(by):
    return lambda match: f"{match[1]}{type(by)(match[2]) + by}"


FAULTS = {
    "one row's phase": [
        (JOB, r"(\[forward1\].*?values=(?:[\d.]+, ){6})([\d.]+)", shift_seventh(10.0), DIFFERS),
        (BRUKER, r"(ph1=\(1024\)(?: \d+){6} )(\d+)", shift_seventh(28), DIFFERS),
    ],
    "no time reversal": [
        (PPG, r"Phase\(backward", "Phase(forward", DIFFERS),
        (BRUKER, r"p1 ph([78])\)", lambda match: f"p1 ph{int(match[1]) - 6})", DIFFERS),
    ],
    "X for X-bar": [
        (PPG, r"Bar\)", ")", "pattern"),
        (BRUKER, r"p1 ph([2468])\)", lambda match: f"p1 ph{int(match[1]) - 1})", "pattern"),
    ],
    "receiver phase": [
        (PPG, "acqphase=x,y,-x,-y", "acqphase=x,-y,-x,y", DIFFERS),
        (BRUKER, "ph31=0 1 2 3", "ph31=0 3 2 1", DIFFERS),
    ],
    "long gap without the pulse's length": [
        (PPG, "tLong=8.5u", "tLong=7u", DIFFERS),
        (BRUKER, "gaplong=8.5u", "gaplong=7u", DIFFERS),
    ],
    "short gap": [
        (PPG, "tShort=3.5u", "tShort=3.55u", "gap of 3.55"),
        (BRUKER, "short=3.5u", "short=3.55u", "gap of 3.55"),
    ],
    "pulse length": [(PPG, "tPulse=1.5u", "tPulse=1.6u", DIFFERS), (BRUKER, "p1=1.5u", "p1=1.6u", DIFFERS)],
    "recovery": [(PPG, r"delay\(tRecovery\)", "", "recovery delay"), (BRUKER, "d1=5s", "d1=5m", "recovery")],
    "z-filter": [(PPG, "tFilter=490u", "tFilter=49u", "z-filter"), (BRUKER, "=500u", "=50u", "z-filter")],
    "order of the backward blocks": [
        (PPG, r"(// Backward, component 2.*)(// Backward, component 1.*)(?=// Z)", r"\2\1", DIFFERS),
        (BRUKER, r"(;Backward, component 2.*)(;Backward, component 1.*)(?=;Z)", r"\2\1", DIFFERS),
    ],
    "order of the forward blocks": [
        (PPG, r"(// Forward, component 1.*)(// Forward, component 2.*?)(?=// Back)", r"\2\1", DIFFERS),
        (BRUKER, r"(;Forward, component 1.*)(;Forward, component 2.*?)(?=;Back)", r"\2\1", DIFFERS),
    ],
    "cycles": [(PPG, r"loop\(nCycles\)", "loop(3)", DIFFERS), (BRUKER, "l1=2", "l1=3", DIFFERS)],
    "list not stepped": [(JOB, "nCycles, forward1, ", "nCycles, ", DIFFERS), (BRUKER, " ipp5", "", DIFFERS)],
    "rows": [
        (JOB, r"arrayCount0=\d+", "arrayCount0=9", "arrayCount0"),
        (PARAMETERS, r"1 td \d+", "1 td 9", "9 FIDs"),
    ],
    "scans": [(PPG, "NA=4", "NA=8", "sums 8 scans"), (BRUKER, " zd", "", "row 2 sums 8 scans")],
    "no RF": [(PPG, ", F3_Unblank", "", DIFFERS), (BRUKER, r"\(p1 ph\d+\):f1", "p1", DIFFERS)],
    "unknown statement": [
        (PPG, r"delay\(tFilter", "wait(tFilter", "knows"),
        (BRUKER, "ipp10", "dpp10", "knows"),
    ],
    "undeclared name": [(PPG, "time tHalf", "time tHalve", "thalf"), (BRUKER, "ph10=", "ph9=", "ph10")],
}


@pytest.mark.parametrize("console", [0, 1], ids=["opencore", "bruker"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_the_text_fails(spectrometer, replay, good_part, tmp_path, fault, console):
    path, old, new, cause = FAULTS[fault][console]
    folder = shutil.copytree(good_part, tmp_path / "part")
    text, changes = re.subn(old, new, (folder / path).read_text(), flags=re.DOTALL)
    assert changes
    (folder / path).write_text(text)
    with pytest.raises(InputError, match=f"part/{path.split('/')[0]} fails its replay.*{cause}"):
        replay(folder, spectrometer())


def test_pointers_that_are_carried_across_zd_fail_if_it_resets_them(
    spectrometer, replay, good_part, tmp_path
):
    def phases(folder, resets):
        rows = read_bruker(folder / "bruker", zd_resets_phases=resets)
        return [
            tuple(s.phase_deg for t in row[-1].trains for s in t.segments if s.phase_deg is not None)
            for row in rows
        ]

    folder = shutil.copytree(good_part, tmp_path / "part")
    text = (folder / BRUKER).read_text()
    finding, steps = re.search(
        r"^2 3m rpp.*?^3 10u (ipp.*?)$.*?times l0", text, re.DOTALL | re.MULTILINE
    ).group(0, 1)
    (folder / BRUKER).write_text(text.replace(finding, "2 3m").replace("iu0", f"iu0 {steps}"))
    assert phases(folder, False) == phases(good_part, False) == phases(good_part, True)
    # Only the echo and the reference are left.
    assert len(set(phases(folder, True))) == 2
    with pytest.raises(InputError, match=f"bruker fails its replay.*{DIFFERS}"):
        replay(folder, spectrometer())
