"""The scans of each row of a Bruker program, found by running its loops, jumps and phase pointers."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from spinkernel.pulses.replay.scans import Scan, Timeline, Train, evaluate

ACTION = re.compile(r"(ipp|rpp|iu)(\d+)|(wr|if) #0|(zd|ze)|pl(\d):f\5")


@dataclass(eq=False)
class Passage:
    """Pulses and delays that no label interrupts, and the actions that follow them."""

    events: list[tuple[float, str | None]]
    """A length, and a phase program or None for a delay."""
    actions: list[tuple[str, str]] = field(default_factory=list)
    """Such as ("ipp", "31") or ("zd", "")."""
    times: str = "1"
    """The count of a loop around this passage alone."""

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.events)


class Loop(NamedTuple):
    label: str
    times: str


class Jump(NamedTuple):
    counter: str
    value: int
    label: str


class Acquire(NamedTuple):
    receiver: str


Statement = Passage | Loop | Jump | Acquire


def read_bruker(folder: Path, *, zd_resets_phases: bool) -> list[list[Scan]]:
    """`zd_resets_phases` says whether zd and ze put all phase pointers back to their first entries."""
    parameters = (folder / "parameters.txt").read_text(encoding="utf-8")
    settings = dict(re.findall(r"^((?:\d )?\w+) (\S+)$", parameters, re.MULTILINE))
    if settings["digmod"] != "digital":
        raise ValueError(f"digmod {settings['digmod']} changes the dead time")
    if settings["ds"] != "0":
        raise ValueError("ds must be 0, as the program has its own dummy scans")
    variables = {"ns": float(settings["ns"]), "td1": float(settings["1 td"])}
    program = (folder / "program.txt").read_text(encoding="utf-8")
    text = re.sub(r';.*|^#include.*|^define delay.*|^"acqt0=.*', "", program, flags=re.MULTILINE)
    if not (parts := re.fullmatch(r"(.*)^1 ze$(.*)^exit$(.*)", text, re.DOTALL | re.MULTILINE)):
        raise ValueError("the program must run from '1 ze' to 'exit'")
    for name, value in re.findall(r'^"(\w+)=(.+)"$', parts[1], re.MULTILINE):
        variables[name] = evaluate(value, variables)
    phases = {
        name: [int(entry) * 360 / int(divisor or 4) for entry in entries.split()]
        for name, divisor, entries in re.findall(r"^(ph\d+)=(?:\((\d+)\))?([\d\s]+)", parts[3], re.MULTILINE)
    }
    return _Pulser(variables, phases, zd_resets_phases).run(*_compile(parts[2], variables))


def _compile(body: str, variables: dict[str, float]) -> tuple[list[Statement], dict[str, int]]:
    """The statements, and where each label points."""
    code: list[Statement] = []
    labels = {}
    for label, line in re.findall(r"^(?:(\d+) )?[ \t]*(\S.*?)[ \t]*$", body, re.MULTILINE):
        if label:
            labels[label] = len(code)
        last = code[-1] if code and not label else None
        match last, statement := _statement(line, variables):
            case Passage(events, [], "1") as passage, Passage(more, actions):
                passage.events, passage.actions = events + more, actions
            # All passes at once, or finding the rows' phases would take time that grows as the rows squared.
            case Passage(events, actions, "1") as passage, Loop(start, times) if labels[start] == len(
                code
            ) - 1 and not (actions and any(name for _, name in events)):
                passage.times = times
            case _:
                code.append(statement)
    return code, labels


def _statement(line: str, variables: dict[str, float]) -> Statement:
    if found := re.fullmatch(r"\((\S+) (ph\d+)\):f\d", line):
        return Passage([(evaluate(found[1], variables), found[2])])
    if found := re.fullmatch(r"lo to (\d+) times (\w+)", line):
        return Loop(found[1], found[2])
    if found := re.fullmatch(r'if "(l\d+) == (\d+)" goto (\d+)', line):
        return Jump(found[1], int(found[2]), found[3])
    if found := re.fullmatch(r"goscnp (ph\d+)", line):
        return Acquire(found[1])
    delay, _, rest = line.partition(" ")
    if ACTION.sub("", rest).strip():
        raise ValueError(f"{line!r} is not a statement that the replay knows")
    actions = [(step or file or clear, number) for step, number, file, clear, _ in ACTION.findall(rest)]
    return Passage([(evaluate(delay, variables), None)], actions)


class _Pulser:
    """The console's counters, phase pointers, memory and disk while a program runs."""

    def __init__(self, variables: dict[str, float], phases: dict[str, list[float]], zd_resets: bool) -> None:
        self.variables, self.phases, self.zd_resets = variables, phases, zd_resets
        self.pointers: dict[str, int] = dict.fromkeys(phases, 0)
        self.memory: list[Scan] = []
        self.disk: dict[int, list[Scan]] = {}
        self.row = 0

    def run(self, code: list[Statement], labels: dict[str, int]) -> list[list[Scan]]:
        passes = [0] * len(code)
        trains: list[Train] = []
        place = 0
        while place < len(code):
            statement, following = code[place], place + 1
            match statement:
                case Passage():
                    count = self._count(statement.times)
                    trains.append(statement.timeline.played(self._phase, count))
                    self._act(statement.actions, count)
                case Loop(label, times):
                    passes[place] = (passes[place] + 1) % self._count(times)
                    following = labels[label] if passes[place] else following
                case Jump(counter, value, label) if self.variables[counter] == value:
                    if (following := labels[label]) <= place:
                        raise ValueError(f"the jump back to {label} would never end")
                case Acquire(receiver):
                    self.memory.append(Scan(tuple(trains), self._phase(receiver)))
                    trains = []
            place = following
        return list(self.disk.values())

    def _count(self, times: str) -> int:
        """A loop runs at least once."""
        return 1 if times == "1" else max(1, int(evaluate(times, self.variables)))

    def _phase(self, name: str) -> float:
        entries = self.phases[name]
        return entries[self.pointers[name] % len(entries)]

    def _act(self, actions: list[tuple[str, str]], times: int) -> None:
        for action, number in actions:
            match action:
                case "ipp":
                    self.pointers[f"ph{number}"] += times
                case "rpp":
                    self.pointers[f"ph{number}"] = 0
                case "iu":
                    self.variables[f"l{number}"] += times
                case "wr":
                    self.disk[self.row] = list(self.memory)
                case "if":
                    self.row += times
                case "zd" | "ze":
                    self.memory = []
                    if self.zd_resets:
                        self.pointers = dict.fromkeys(self.phases, 0)
