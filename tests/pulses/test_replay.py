import itertools
import re
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm

from spinkernel.errors import InputError
from spinkernel.pulses.campaign import Grid, SamplingPlan, plan_campaign
from spinkernel.pulses.limits import check_hardware
from spinkernel.pulses.replay import spins
from spinkernel.pulses.replay.bruker_dialect import read_bruker
from spinkernel.pulses.replay.scans import segments_of
from spinkernel.pulses.row_order import plan_schedules
from spinkernel.schedules.schedule import Schedule

PPG, JOB = "opencore/program.ppg", "opencore/job.nmrjob"
BRUKER, PARAMETERS = "bruker/program.txt", "bruker/parameters.txt"
DIFFERS, CANCEL = "differ from Eq. 11", "do not cancel T₁ recovery and ring-down"


@pytest.mark.parametrize("share", [0, 0.1])
def test_the_expected_kernel_is_equation_11(share):
    count = len(spins.POSITIONS)
    x, y, z = (
        [np.kron(np.kron(np.eye(2**n), pauli / 2), np.eye(2 ** (count - 1 - n))) for n in range(count)]
        for pauli in spins.PAULI
    )
    couplings = {}
    for i, j in itertools.combinations(range(count), 2):
        r = spins.POSITIONS[i] - spins.POSITIONS[j]
        couplings[i, j] = (r @ r - 3 * r[2] ** 2) / (r @ r) ** 2.5
    h = sum(
        d * ((1 - 2 * share) * y[i] @ y[j] - x[i] @ x[j] + 2 * share * z[i] @ z[j])
        for (i, j), d in couplings.items()
    )
    h, iz = h * spins.STRENGTH / max(map(abs, couplings.values())), sum(z)

    def feature(angles_deg):
        first, second = (
            expm(-1j * expm(-1j * a * iz) @ h @ expm(1j * a * iz)) for a in np.radians(angles_deg)
        )
        return second @ first @ iz @ (second @ first).conj().T

    forward, backward = np.random.default_rng(0).uniform(-90, 90, (2, 6, 2))
    expected = [np.trace(feature(a) @ feature(b)).real / 40 for a, b in zip(forward, backward, strict=True)]
    assert np.ptp(expected) > 0.2
    assert spins.Spins(tau_s=1e-4, pulse_s=1e-6, dipolar_share=share).kernel(
        forward, backward
    ) == pytest.approx(expected)


@pytest.mark.slow
@given(st.integers(1, 2), st.integers(1, 10), st.integers(8, 400), st.integers(40, 400), st.integers(1, 3))
def test_playable_timings_pass(
    spectrometer, write_part, replay, tmp_path_factory, components, cycles, pulse, gap, channel
):
    settings = spectrometer(pulse_us=pulse / 80, gap_us=gap / 40, opencore={"channel": channel})
    folder = write_part(tmp_path_factory.mktemp("part"), settings, components=components, cycles=cycles)
    assert all(0 < error < 0.005 for error in replay(folder, settings).values())


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        *({"pattern": pattern} for pattern in ["++++----", "++--++--", "--++++--", "++----++--++++--"]),
        *({"dipolar_share": share} for share in [0.0025, 0.05, 0.125]),
        {"dipolar_share": 0.1, "pattern": "++++--------++++"},
        {"dipolar_share": 0.2, "gap_us": 19, "pulse_us": 1},
        {"gap_us": 9, "z_filter_us": 20},
        {"scans": 10, "dummy_scans": 0},
        {"dummy_scans": 1},
    ],
    ids=str,
)
@pytest.mark.parametrize("components", [1, 2])
def test_other_sequences_pass(spectrometer, write_part, replay, tmp_path, changes, components):
    settings = spectrometer(**changes)
    check_hardware(settings, plan_campaign(settings))
    folder = write_part(tmp_path, settings, components=components, cycles=1)
    assert max(replay(folder, settings).values()) < 0.005


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (PPG, r"\(tBackward", "(tForward"),
        (BRUKER, r"(?<= )bwd(?=\w+\n  [(bl])", "fwd"),
    ],
)
def test_a_dipolar_share_is_not_undone_by_the_forward_cycle(
    spectrometer, write_part, replay, tmp_path, path, old, new
):
    settings = spectrometer(dipolar_share=0.1)
    program = write_part(tmp_path, settings) / path
    program.write_text(re.sub(old, new, program.read_text()))
    with pytest.raises(InputError, match=f"{path.split('/')[0]} fails its replay.*{DIFFERS}"):
        replay(tmp_path, settings)


@pytest.mark.parametrize(
    ("angles", "cause"),
    [
        (np.arange(-64, 64, 2), "0 of its first 24 points have x − x′ from 0° to 45°"),
        (np.random.default_rng(0).permutation(np.arange(1, 64)), "from -90° to -45°"),
        (np.arange(2, 128) // 2 * (-1) ** np.arange(126), "from -90° to -45°"),
    ],
    ids=["rising", "one sign", "small angles first"],
)
def test_rows_in_a_lopsided_order_fail(spectrometer, write_part, replay, tmp_path, angles, cause):
    degrees = angles[:, None] * 90 / 64
    write_part(tmp_path, spectrometer(), schedule=Schedule(np.ones(len(angles), int), degrees, 0 * degrees))
    with pytest.raises(InputError, match=f"schedule.csv fails its replay.*{cause}"):
        replay(tmp_path, spectrometer())


def test_two_component_rows_in_the_order_of_their_grid_fail(spectrometer, write_part, replay, tmp_path):
    [schedule] = plan_schedules(SamplingPlan(2, 1, Grid(8, 8, 0), 20, 0)).values()
    write_part(tmp_path, spectrometer(), schedule=schedule[np.argsort(schedule.backward_deg[:, 0])])
    with pytest.raises(InputError, match=r"schedule.csv fails its replay.*a stopped run would miss"):
        replay(tmp_path, spectrometer())


@pytest.fixture(scope="module")
def good_part(spectrometer, write_part, replay, tmp_path_factory):
    folder = write_part(tmp_path_factory.mktemp("good"), spectrometer())
    replay(folder, spectrometer())
    return folder


def shift_seventh(by):
    return lambda match: f"{match[1]}{type(by)(match[2]) + by}"


FAULTS = {
    "one row's phase": [
        (JOB, r"(\[forward1\].*?values=(?:[\d.]+, ){6})([\d.]+)", shift_seventh(30.0), DIFFERS),
        (BRUKER, r"(ph1=\(1024\)(?: \d+){6} )(\d+)", shift_seventh(85), DIFFERS),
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
        (PPG, "acqphase=x,-x,", "acqphase=y,-y,", DIFFERS),
        (BRUKER, "ph31=0 2", "ph31=1 3", DIFFERS),
    ],
    "long gap without the pulse's length": [
        (PPG, "Long=8.5u", "Long=7u", DIFFERS),
        (BRUKER, "long=8.5u", "long=7u", DIFFERS),
    ],
    "short gap": [
        (PPG, "Short=3.5u", "Short=3.55u", "gap of 3.55"),
        (BRUKER, "short=3.5u", "short=3.55u", "gap of 3.55"),
    ],
    "pulse length": [(PPG, "tPulse=1.5u", "tPulse=1.6u", DIFFERS), (BRUKER, "p1=1.5u", "p1=1.6u", DIFFERS)],
    "recovery": [
        (PPG, "tRecovery=5s", "tRecovery=5m", "recovery delay"),
        (BRUKER, "d1=5s", "d1=5m", "recovery"),
    ],
    "z-filter": [(PPG, "tFilter=490u", "tFilter=49u", "z-filter"), (BRUKER, "=500u", "=50u", "z-filter")],
    "order of the backward blocks": [
        (PPG, r"(// Backward, component 2.*?)(// Backward, component 1.*?)(?=// Z)", r"\2\1", DIFFERS),
        (BRUKER, r"(12 fwd.*?)(13 bwd.*?)(14 bwd.*?)(?=;Z)", r"\1\3\2", DIFFERS),
    ],
    "order of the forward blocks": [
        (PPG, r"(// Forward, component 1.*?)(// Forward, component 2.*?)(?=// Back)", r"\2\1", DIFFERS),
        (BRUKER, r"(;Forward, component 1.*?)(;Forward, component 2.*?)(?=;Back)", r"\2\1", DIFFERS),
    ],
    "cycles": [
        (PPG, r"loop\(nCycles\)", "loop(3)", DIFFERS),
        (BRUKER, r"(lo to 1\d times) l1", r"\1 3", DIFFERS),
    ],
    "list not stepped": [(JOB, "nCycles, forward1, ", "nCycles, ", DIFFERS), (BRUKER, " ipp7", "", DIFFERS)],
    "rows": [
        (JOB, r"arrayCount0=\d+", "arrayCount0=9", "arrayCount0"),
        (PARAMETERS, r"1 td \d+", "1 td 9", "9 FIDs"),
    ],
    "scans": [(PPG, "NA=2", "NA=8", "sums 8 scans"), (BRUKER, " zd", "", "row 2 sums 4 scans")],
    "no RF": [(PPG, ", F3_Unblank", "", "read pulse"), (BRUKER, r"\(p1 ph\d+\):f1", "p1", "read pulse")],
    "the read pulse cycled in place of the sign": [
        (
            PPG,
            r"(signPhase=)(.*?\n)(phaselist readPhase=)(.*?\n)",
            r"\1(ch3; 180.18);\n\3(ch3; 0, 180.18);\n",
            CANCEL,
        ),
        (BRUKER, r"ph9=.*?ph31", "ph9=2\nph10=0 2\nph31", CANCEL),
    ],
    "receiver not cycled": [(PPG, "acqphase=x,-x,", "acqphase=x,x,", CANCEL), (BRUKER, " ipp31", "", CANCEL)],
    "sign not cycled": [(PPG, "; signPhase", "; F3Phase(0)", DIFFERS), (BRUKER, " ipp9", "", DIFFERS)],
    "no z-filter after the sign": [
        (PPG, r"delay\(tFilter\)(\s*pulse\(tUnblank; F3_)", r"delay(20u)\1", "z-filter is 30 µs"),
        (BRUKER, r"(ph9\):f1\s*)zfilter", r"\g<1>30u", "z-filter is 30 µs"),
    ],
    "too few dummy scans": [
        (JOB, "values=2, 0, 0", "values=0, 0, 0", "row 1 has 0 dummy scans, not 2"),
        (BRUKER, "l2=2", "l2=1", "row 1 has 1 dummy"),
    ],
    "dummy scans in later rows": [
        (JOB, "values=2, 0, 0", "values=2, 0, 2", "row 3 has 2 dummy scans, not 0"),
        (BRUKER, "lo to 2 times td1", "lo to 30 times td1", "row 2 has 2 dummy scans, not 0"),
    ],
    "other pulses in the dummy scans": [
        (PPG, r"loop\(2\)", "loop(1)", "dummy scans do not have"),
        (BRUKER, "lo to 31 times l1", "", "dummy scans do not have"),
    ],
    "no recovery in the dummy scans": [
        (PPG, r"(loop\(nDummy\)\s*delay\()tRecovery", r"\g<1>1s", "recovery delay is 1 s"),
        (BRUKER, "30 d1", "30 1s", "recovery delay is 1 s"),
    ],
    "the console's own dummy scans": [
        (PPG, "ND=0", "ND=2", "every row"),
        (PARAMETERS, "ds 0", "ds 2", "ds must be 0"),
    ],
    "a quirk of the console": [
        (PPG, r"loop\(2\)", "loop(nCycles)", "cannot skip a loop within a skipped loop"),
        (PARAMETERS, "digmod digital", "digmod baseopt", "dead time"),
    ],
    "unknown statement": [
        (PPG, r"delay\(tFilter", "wait(tFilter", "knows"),
        (BRUKER, "ipp10", "dpp10", "knows"),
    ],
    "undeclared name": [
        (PPG, "time tForwardHalf", "time tHalve", "tforwardhalf"),
        (BRUKER, "ph10=", "ph19=", "ph10"),
    ],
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
            tuple(phase for _, phase in segments_of(row[-1].trains) if phase is not None)[2:-1]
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
