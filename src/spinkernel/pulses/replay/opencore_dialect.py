"""The scans of each row of an Opencore job, with the compiler's rounding of times and phases."""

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
    """A loop. `times` is a number or a variable."""

    times: str
    body: "list[Timeline | Repeat]"


def read_opencore(folder: Path) -> list[list[Scan]]:
    job = ConfigParser(interpolation=None)
    job.read_string((folder / "job.nmrjob").read_text(encoding="utf-8"))
    # The language ignores letter case.
    text = re.sub(r"//.*", "", (folder / job["File"]["ppgFilename"]).read_text(encoding="utf-8")).lower()
    parts = re.fullmatch(r"(.*)^start$(.*)^init$(.*)^relax$\s*", text, re.DOTALL | re.MULTILINE)
    if not parts or not (receiver := re.search(r"^acqphase=(.+);", parts[1], re.MULTILINE)):
        raise ValueError("the program needs acqphase, start, init and relax, in that order")
    if not (to_read_pulse := re.fullmatch(r"(.*_gate.*?\n).*[;,]\s*st\b.*", parts[3], re.DOTALL)):
        raise ValueError("a scan must end in a read pulse and the acquisition trigger, ST")
    declared = {name: evaluate(value, {}) for name, value in DECLARATION.findall(parts[1])}
    if declared["nd"]:
        raise ValueError("ND adds dummy scans to every row")
    phase_lists = {name: _quadrants(entries) for name, entries in PHASE_LIST.findall(parts[1])}
    receiver_deg = _quadrants(receiver[1])
    start, each_scan = (
        _parsed(iter(section.splitlines()), declared, set(phase_lists))
        for section in (parts[2], to_read_pulse[1])
    )
    rows = []
    for arrayed in _arrayed_values(job):
        # The console runs the whole program for each row.
        variables = declared | arrayed
        before, scans = _played(start, variables), []
        for scan in range(int(variables["na"])):
            variables |= {name: phases[scan % len(phases)] for name, phases in phase_lists.items()}
            trains = (*before, *_played(each_scan, variables))
            scans.append(Scan(trains, receiver_deg[scan % len(receiver_deg)]))
            before = []
        rows.append(scans)
    return rows


def _parsed(lines: Iterator[str], declared: dict[str, float], lists: set[str]) -> list[Timeline | Repeat]:
    """Up to the end of the loop or of the section."""
    body: list[Timeline | Repeat] = []
    events: list[tuple[float, str | None]] = []
    for line in filter(None, map(str.strip, lines)):
        if line == "endloop":
            events.append((LOOP_TICKS * TICK_S, None))
            break
        if loop := re.fullmatch(r"loop\((.+)\)", line):
            body += [Timeline(events)] if events else []
            body.append(Repeat(loop[1], _parsed(lines, declared, lists)))
            events = []
        else:
            events.append(_event(line, declared, lists))
    return [*body, Timeline(events)] if events else body


def _event(line: str, declared: dict[str, float], lists: set[str]) -> tuple[float, str | None]:
    """A command's length, and its phase if it transmits."""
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


def _played(body: list[Timeline | Repeat], variables: dict[str, float]) -> list[Train]:
    def phase_deg(name: str) -> float:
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
            trains += _played(item.body, variables) * count
    return trains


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
