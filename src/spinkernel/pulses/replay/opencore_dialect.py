"""An interpreter for the commands of Opencore's language that our programs use.

It rounds times and phases as the console's compiler does. A program has declarations, a section `start` that
runs once for each row, and a section `init` that runs for each scan. The job lists the values that the
arrayed variables take in each row.
"""

import re
from collections.abc import Iterator
from configparser import ConfigParser
from pathlib import Path
from typing import NamedTuple

from spinkernel.pulses.replay.scans import Scan, Timeline, Train, evaluate

TICK_S = 6.25e-9
LOOP_TICKS = 3
QUADRANTS = {"x": 0, "y": 90, "-x": 180, "-y": 270}
DECLARATION = re.compile(r"^(?:const )?(?:freq|amp|phase|time|loop|int|aux) (\w+)=(.+?);", re.MULTILINE)
PHASE_LIST = re.compile(r"^phaselist (\w+)=\(ch\d;(.+?)\);", re.MULTILINE)


class Repeat(NamedTuple):
    """A loop around `body`. `times` is a number or the name of a variable."""

    times: str
    body: "list[Timeline | Repeat]"


def read_opencore(folder: Path) -> list[list[Scan]]:
    """Run `job.nmrjob` with its program, and return the scans of each row.

    Raises `ValueError` for an unknown command, or for one that the console would not play as intended.
    """
    job = ConfigParser(interpolation=None)
    job.read_string((folder / "job.nmrjob").read_text(encoding="utf-8"))
    # The language ignores letter case.
    text = re.sub(r"//.*", "", (folder / job["File"]["ppgFilename"]).read_text(encoding="utf-8")).lower()
    parts = re.fullmatch(r"(.*)^start$(.*)^init$(.*)^relax$\s*", text, re.DOTALL | re.MULTILINE)
    if not parts or not (receiver := re.search(r"^acqphase=(.+);", parts[1], re.MULTILINE)):
        raise ValueError("the program needs acqphase, start, init and relax, in that order")
    # The scan up to its last transmitter gate. The receiver's trigger must follow that.
    if not (to_read_pulse := re.fullmatch(r"(.*_gate.*?\n).*[;,]\s*st\b.*", parts[3], re.DOTALL)):
        raise ValueError("a scan must end in a read pulse and the acquisition trigger, ST")
    declared = {name: evaluate(value, {}) for name, value in DECLARATION.findall(parts[1])}
    # ND is the console's number of dummy scans, and NA its number of scans.
    if declared["nd"]:
        raise ValueError("ND adds dummy scans to every row")
    phase_lists = {name: _quadrants(entries) for name, entries in PHASE_LIST.findall(parts[1])}
    receiver_deg = _quadrants(receiver[1])
    start, each_scan = (
        _parse(iter(section.splitlines()), declared, set(phase_lists))
        for section in (parts[2], to_read_pulse[1])
    )
    rows = []
    for arrayed in _arrayed_values(job):
        # The console runs the whole program for each row.
        variables = declared | arrayed
        before, scans = _play(start, variables), []
        for scan in range(int(variables["na"])):
            variables |= {name: phases[scan % len(phases)] for name, phases in phase_lists.items()}
            trains = (*before, *_play(each_scan, variables))
            scans.append(Scan(trains, receiver_deg[scan % len(receiver_deg)]))
            before = []
        rows.append(scans)
    return rows


def _parse(lines: Iterator[str], declared: dict[str, float], lists: set[str]) -> list[Timeline | Repeat]:
    """Parse lines into timelines and nested loops, up to the end of the current loop or of the section.

    `declared` holds the values of the variables, and `lists` the names of the phase lists.
    """
    body: list[Timeline | Repeat] = []
    events: list[tuple[float, str | None]] = []
    for line in filter(None, map(str.strip, lines)):
        if line == "endloop":
            events.append((LOOP_TICKS * TICK_S, None))
            break
        if loop := re.fullmatch(r"loop\((.+)\)", line):
            body += [Timeline(events)] if events else []
            body.append(Repeat(loop[1], _parse(lines, declared, lists)))
            events = []
        else:
            events.append(_event(line, declared, lists))
    return [*body, Timeline(events)] if events else body


def _event(line: str, declared: dict[str, float], lists: set[str]) -> tuple[float, str | None]:
    """Parse a pulse or delay into its length in seconds, and its phase's name if it transmits.

    It transmits only if a channel's gate, unblanking and amplitude are all set.
    """
    if not (command := re.fullmatch(r"(?:pulse|delay)\(([^;]+)(?:;(.*))?\)", line)):
        raise ValueError(f"{line!r} is not a command that the replay knows")
    if (ticks := round(evaluate(command[1], declared) / TICK_S)) < 4:
        raise ValueError(f"{command[1]} is shorter than 25 ns")
    gates = dict(re.findall(r"(\w+)(?:\((.*?)\))?", command[2] or ""))
    for channel in ("f1", "f2", "f3"):
        if {f"{channel}_gate", f"{channel}_unblank", f"{channel}amp"} <= gates.keys():
            # A phase list stands among the gates by its own name.
            return ticks * TICK_S, gates.get(f"{channel}phase", min(lists & gates.keys(), default="0"))
    return ticks * TICK_S, None


def _play(body: list[Timeline | Repeat], variables: dict[str, float]) -> list[Train]:
    """Return the trains that a parsed section plays with these values of the variables."""

    def phase_deg(name: str) -> float:
        """Return the phase that is played: the compiler takes 1,023 codes to a turn, the hardware 1,024."""
        return round(evaluate(name, variables) % 360 * 1023 / 360) * 360 / 1024

    trains = []
    for item in body:
        if isinstance(item, Timeline):
            trains.append(item.played(phase_deg))
        elif not (count := round(evaluate(item.times, variables))):
            if any(isinstance(inner, Repeat) and not evaluate(inner.times, variables) for inner in item.body):
                raise ValueError("the compiler cannot skip a loop within a skipped loop")
        elif len(item.body) == 1 and isinstance(only := item.body[0], Timeline):
            trains.append(only.played(phase_deg, count))
        else:
            trains += _play(item.body, variables) * count
    return trains


def _arrayed_values(job: ConfigParser) -> list[dict[str, float]]:
    """Return the values of the job's arrayed variables, by name, for each row."""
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
    """Parse a list of phases, as numbers or as x, y, -x and -y, into degrees."""
    return [evaluate(entry, QUADRANTS) for entry in entries.split(",")]
