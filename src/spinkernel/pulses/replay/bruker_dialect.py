"""An interpreter for the statements of Bruker's pulse programming language that our programs use.

Beside pulses, delays, loops and jumps, those are: `ippN` and `rppN`, which step and reset the pointer of
phase program N; `iuN`, which adds 1 to the counter lN; `goscnp`, which acquires a scan into memory; `wr #0`,
which writes the memory to the current row on disk; `if #0`, which moves to the next row; and `zd` and `ze`,
which clear the memory.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from spinkernel.pulses.replay.scans import Scan, Timeline, Train, evaluate

ACTION = re.compile(r"(ipp|rpp|iu)(\d+)|(wr|if) #0|(zd|ze)|pl(\d):f\5")


@dataclass(eq=False)
class BasicBlock:
    """Pulses and delays with no label among them, and the actions that follow them."""

    events: list[tuple[float, str | None]]
    """Each is a length in seconds, and the name of a phase program or None for a delay."""
    actions: list[tuple[str, str]] = field(default_factory=list)
    """Such as ("ipp", "31") or ("zd", "")."""
    times: str = "1"
    """The count of a loop around this block alone."""

    @cached_property
    def timeline(self) -> Timeline:
        """The events, ready to be played with any phases."""
        return Timeline(self.events)


class Loop(NamedTuple):
    """The statement `lo to LABEL times COUNT`."""

    label: str
    times: str


class Jump(NamedTuple):
    """The statement `if "COUNTER == VALUE" goto LABEL`."""

    counter: str
    value: int
    label: str


class Acquire(NamedTuple):
    """The statement `goscnp`, with the name of the receiver's phase program."""

    receiver: str


Statement = BasicBlock | Loop | Jump | Acquire


def read_bruker(folder: Path, *, zd_resets_phases: bool) -> list[list[Scan]]:
    """Run `program.txt` with the settings of `parameters.txt`, and return the scans of each stored row.

    `zd_resets_phases` says whether `zd` and `ze` put all phase pointers back to their first entries, which
    Bruker's manual leaves open. Raises `ValueError` for an unknown statement or a wrong setting.
    """
    parameters = (folder / "parameters.txt").read_text(encoding="utf-8")
    # Commands such as `ns 2`, or `1 td 70` with the number of a dimension.
    settings = dict(re.findall(r"^((?:\d )?\w+) (\S+)$", parameters, re.MULTILINE))
    if settings["digmod"] != "digital":
        raise ValueError(f"digmod {settings['digmod']} changes the dead time")
    if settings["ds"] != "0":
        raise ValueError("ds must be 0, as the program has its own dummy scans")
    variables = {"ns": float(settings["ns"]), "td1": float(settings["1 td"])}
    program = (folder / "program.txt").read_text(encoding="utf-8")
    # Comments, includes, declarations and the time origin for processing play nothing.
    text = re.sub(r';.*|^#include.*|^define delay.*|^"acqt0=.*', "", program, flags=re.MULTILINE)
    if not (parts := re.fullmatch(r"(.*)^1 ze$(.*)^exit$(.*)", text, re.DOTALL | re.MULTILINE)):
        raise ValueError("the program must run from '1 ze' to 'exit'")
    header, body, footer = parts.groups()
    # Assignments such as "p1=1.5u".
    for name, value in re.findall(r'^"(\w+)=(.+)"$', header, re.MULTILINE):
        variables[name] = evaluate(value, variables)
    # Phase programs such as `ph1=(1024) 0 512`, whose entries are quarter turns if there is no divisor.
    phases = {
        name: [int(entry) * 360 / int(divisor or 4) for entry in entries.split()]
        for name, divisor, entries in re.findall(r"^(ph\d+)=(?:\((\d+)\))?([\d\s]+)", footer, re.MULTILINE)
    }
    return _Interpreter(variables, phases, zd_resets_phases).run(*_compile(body, variables))


def _compile(body: str, variables: dict[str, float]) -> tuple[list[Statement], dict[str, int]]:
    """Parse the program's body into statements, and return them with the index of each label.

    Consecutive pulses and delays are merged into one basic block.
    """
    code: list[Statement] = []
    labels = {}
    for label, line in re.findall(r"^(?:(\d+) )?[ \t]*(\S.*?)[ \t]*$", body, re.MULTILINE):
        if label:
            labels[label] = len(code)
        last = code[-1] if code and not label else None
        match last, statement := _statement(line, variables):
            case BasicBlock(events, [], "1") as block, BasicBlock(more, actions):
                block.events, block.actions = events + more, actions
            # A loop around one block becomes its repeat count. Stepping through it would take time that grows
            # as the square of the rows, since each row steps the phase pointers from their start.
            case BasicBlock(events, actions, "1") as block, Loop(start, times) if (
                labels[start] == len(code) - 1
                # Actions could change the phases of pulses from one pass to the next.
                and not (actions and any(name for _, name in events))
            ):
                block.times = times
            case _:
                code.append(statement)
    return code, labels


def _statement(line: str, variables: dict[str, float]) -> Statement:
    """Parse one line, without its label: a pulse, a loop, a jump, an acquisition, or a delay with actions."""
    if found := re.fullmatch(r"\((\S+) (ph\d+)\):f\d", line):
        return BasicBlock([(evaluate(found[1], variables), found[2])])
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
    return BasicBlock([(evaluate(delay, variables), None)], actions)


class _Interpreter:
    """The console's counters, phase pointers, memory and disk while a program runs."""

    def __init__(self, variables: dict[str, float], phases: dict[str, list[float]], zd_resets: bool) -> None:
        self.variables, self.phases, self.zd_resets = variables, phases, zd_resets
        self.pointers: dict[str, int] = dict.fromkeys(phases, 0)
        self.memory: list[Scan] = []
        self.disk: dict[int, list[Scan]] = {}
        self.row = 0

    def run(self, code: list[Statement], labels: dict[str, int]) -> list[list[Scan]]:
        """Execute the statements to their end, and return the scans in each row on disk."""
        passes = [0] * len(code)
        trains: list[Train] = []
        place = 0
        while place < len(code):
            statement, following = code[place], place + 1
            match statement:
                case BasicBlock():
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
        """Evaluate a loop's count. On Bruker's consoles a loop runs at least once."""
        return 1 if times == "1" else max(1, int(evaluate(times, self.variables)))

    def _phase(self, name: str) -> float:
        """Return the current entry of a phase program, in degrees."""
        entries = self.phases[name]
        return entries[self.pointers[name] % len(entries)]

    def _act(self, actions: list[tuple[str, str]], times: int) -> None:
        """Carry out a block's actions as if it had run `times` times."""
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
