"""The scans of each row of an Opencore job, with the compiler's rounding of times and phases."""

import re
from configparser import ConfigParser
from pathlib import Path

from spinkernel.pulses.replay.scans import Scan, Segment, Train, evaluate

TICK_S = 6.25e-9
LOOP_TICKS = 3
QUADRANTS = {"x": 0, "y": 90, "-x": 180, "-y": 270}
DECLARATION = re.compile(r"^(?:const )?(?:freq|amp|phase|time|loop|int|aux) (\w+)=(.+?);", re.MULTILINE)
PHASE_LIST = re.compile(r"^phaselist (\w+)=\(ch\d;(.+?)\);", re.MULTILINE)


def read_opencore(folder: Path) -> list[list[Scan]]:
    job = ConfigParser(interpolation=None)
    job.read_string((folder / "job.nmrjob").read_text(encoding="utf-8"))
    # The language ignores letter case.
    text = re.sub(r"//.*", "", (folder / job["File"]["ppgFilename"]).read_text(encoding="utf-8")).lower()
    parts = re.fullmatch(r"(.*)^start$.*^init$(.*)^relax$\s*", text, re.DOTALL | re.MULTILINE)
    if not parts or not (receiver := re.search(r"^acqphase=(.+);", parts[1], re.MULTILINE)):
        raise ValueError("the program needs acqphase, start, init and relax, in that order")
    declared = {name: evaluate(value, {}) for name, value in DECLARATION.findall(parts[1])}
    phase_lists = {name: _quadrants(entries) for name, entries in PHASE_LIST.findall(parts[1])}
    receiver_deg = _quadrants(receiver[1])
    stretches = _stretches(parts[2])
    rows = []
    for arrayed in _arrayed_values(job):
        variables = declared | arrayed
        scans = []
        for scan in range(int(variables["na"])):
            variables |= {name: phases[scan % len(phases)] for name, phases in phase_lists.items()}
            trains = [train for stretch in stretches for train in stretch.play(variables)]
            scans.append(Scan(tuple(trains), receiver_deg[scan % len(receiver_deg)]))
        rows.append(scans)
    return rows


class Stretch:
    """Commands between loop marks. `count` names how often they run, and is None outside a loop."""

    def __init__(self, text: str, count: str | None) -> None:
        self.commands = [_command(line.strip()) for line in text.splitlines() if line.strip()]
        self.count = count
        self.words = sorted(set(re.findall(r"\w+", f"{text} {count}")))
        self.played: dict[tuple[float | None, ...], list[Train]] = {}

    def play(self, variables: dict[str, float]) -> list[Train]:
        key = tuple(map(variables.get, self.words))
        if key not in self.played:
            segments = [_segment(length, gates, variables) for length, gates in self.commands]
            if self.count is None:
                self.played[key] = [Train(tuple(segments))]
            else:
                train = Train((*segments, Segment(LOOP_TICKS * TICK_S)))
                self.played[key] = [train] * round(evaluate(self.count, variables))
        return self.played[key]


def _stretches(body: str) -> list[Stretch]:
    """Up to the end of the read pulse."""
    if not (scan := re.fullmatch(r"(.*_gate.*?\n).*[;,]\s*st\b.*", body, re.DOTALL)):
        raise ValueError("a scan must end in a read pulse and the acquisition trigger, ST")
    first, *rest = re.split(r"^\s*loop\((.+?)\)(.*?)endloop", scan[1], flags=re.DOTALL | re.MULTILINE)
    stretches = [Stretch(first, None)]
    for count, inside, behind in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        stretches += [Stretch(inside, count), Stretch(behind, None)]
    return [stretch for stretch in stretches if stretch.commands]


def _command(line: str) -> tuple[str, dict[str, str]]:
    """Its length, and the argument of each gate."""
    if not (command := re.fullmatch(r"(?:pulse|delay)\(([^;]+)(?:;(.*))?\)", line)):
        raise ValueError(f"{line!r} is not a command that the replay knows")
    return command[1], dict(re.findall(r"(\w+)(?:\((.*?)\))?", command[2] or ""))


def _segment(length: str, gates: dict[str, str], variables: dict[str, float]) -> Segment:
    if (ticks := round(evaluate(length, variables) / TICK_S)) < 4:
        raise ValueError(f"{length} is shorter than 25 ns")
    for channel in ("f1", "f2", "f3"):
        if {f"{channel}_gate", f"{channel}_unblank", f"{channel}amp"} <= gates.keys():
            # A phase list stands among the gates by its own name.
            listed = next((gate for gate in gates if gate in variables), "0")
            code = round(evaluate(gates.get(f"{channel}phase", listed), variables) % 360 * 1023 / 360)
            return Segment(ticks * TICK_S, code * 360 / 1024)
    return Segment(ticks * TICK_S)


def _arrayed_values(job: ConfigParser) -> list[dict[str, float]]:
    names = [name.strip() for name in job["Array"]["arrayVariables"].split(",")]
    if not job["Array"].getboolean("arrayCheckBox") or any(
        (job[name]["dimension"], job[name]["mode"]) != ("1", "1") for name in names
    ):
        raise ValueError("the job must step all its lists together, in one dimension")
    columns = [[float(value) for value in job[name]["values"].split(",")] for name in names]
    if {len(column) for column in columns} != {job["Array"].getint("arrayCount0")}:
        raise ValueError("the job's lists must all have arrayCount0 values")
    return [dict(zip(map(str.lower, names), row, strict=True)) for row in zip(*columns, strict=True)]


def _quadrants(entries: str) -> list[float]:
    return [evaluate(entry, QUADRANTS) for entry in entries.split(",")]
