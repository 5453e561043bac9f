"""The scans of each row of a Bruker program, found by running its loops, jumps and phase pointers."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from spinkernel.pulses.replay.scans import Scan, Segment, Train, evaluate

# A kind and its arguments. Those of "play" are pairs: a length, and a phase program or None for a delay.
Instruction = tuple[Any, ...]
ACTION = re.compile(r"(ipp|iu)(\d+)|(wr|if) #0|(zd)|pl(\d):f\5")


def read_bruker(folder: Path) -> list[list[Scan]]:
    parameters = (folder / "parameters.txt").read_text(encoding="utf-8")
    settings = dict(re.findall(r"^((?:\d )?\w+) (\S+)$", parameters, re.MULTILINE))
    variables = {"ns": float(settings["ns"]), "td1": float(settings["1 td"])}
    program = (folder / "program.txt").read_text(encoding="utf-8")
    text = re.sub(r";.*|^#include.*|^define delay.*", "", program, flags=re.MULTILINE)
    if not (parts := re.fullmatch(r"(.*)^1 ze$(.*)^exit$(.*)", text, re.DOTALL | re.MULTILINE)):
        raise ValueError("the program must run from '1 ze' to 'exit'")
    for name, value in re.findall(r'^"(\w+)=(.+)"$', parts[1], re.MULTILINE):
        variables[name] = evaluate(value, variables)
    phases = {
        name: [int(entry) * 360 / int(divisor or 4) for entry in entries.split()]
        for name, divisor, entries in re.findall(r"^(ph\d+)=(?:\((\d+)\))?([\d\s]+)", parts[3], re.MULTILINE)
    }
    return _run(*_compile(parts[2], variables), variables, phases)


def _compile(body: str, variables: dict[str, float]) -> tuple[list[Instruction], dict[str, int]]:
    """The instructions, and where each label points. Pulses and delays in a row become one instruction."""
    code: list[Instruction] = []
    labels = {}
    for label, line in re.findall(r"^(?:(\d+) )?[ \t]*(\S.*?)[ \t]*$", body, re.MULTILINE):
        if label:
            labels[label] = len(code)
        for instruction in _instructions(line, variables):
            if instruction[0] == "play" and code and code[-1][0] == "play" and not label:
                code[-1] += instruction[1:]
            else:
                code.append(instruction)
    return code, labels


def _instructions(line: str, variables: dict[str, float]) -> list[Instruction]:
    if found := re.fullmatch(r"\((\S+) (ph\d+)\):f\d", line):
        return [("play", (evaluate(found[1], variables), found[2]))]
    if found := re.fullmatch(r"lo to (\d+) times (\w+)", line):
        return [("loop", found[1], evaluate(found[2], variables))]
    if found := re.fullmatch(r'if "(l\d+) == (\d+)" goto (\d+)', line):
        return [("jump", found[3], found[1], int(found[2]))]
    if found := re.fullmatch(r"goscnp (ph\d+)", line):
        return [("acquire", found[1])]
    delay, _, actions = line.partition(" ")
    if ACTION.sub("", actions).strip():
        raise ValueError(f"{line!r} is not a statement that the replay knows")
    return [("play", (evaluate(delay, variables), None))] + [
        (step or file or clear, number)
        for step, number, file, clear, power in ACTION.findall(actions)
        if not power
    ]


def _run(
    code: list[Instruction],
    labels: dict[str, int],
    variables: dict[str, float],
    phases: dict[str, list[float]],
) -> list[list[Scan]]:
    @cache
    def train(place: int, *phases_deg: float) -> Train:
        phase_of = dict(zip(used[place], phases_deg, strict=True))
        return Train(tuple(Segment(seconds, phase_of.get(name)) for seconds, name in code[place][1:]))

    used = [sorted({name for _, name in rest if name}) if kind == "play" else [] for kind, *rest in code]
    now = {name: entries[0] for name, entries in phases.items()}
    pointers: Counter[str] = Counter()
    passes = [0] * len(code)
    trains: list[Train] = []
    summed: list[Scan] = []
    written: dict[int, list[Scan]] = {}
    place = row = 0
    while place < len(code):
        instruction = code[place]
        if instruction[0] == "play":
            trains.append(train(place, *map(now.__getitem__, used[place])))
        match instruction:
            case "loop", label, count:
                passes[place] = (passes[place] + 1) % max(1, int(count))
                if passes[place]:
                    place = labels[label]
                    continue
            case "jump", label, counter, value if variables[counter] == value:
                if labels[label] <= place:
                    raise ValueError(f"the jump back to {label} would never end")
                place = labels[label]
                continue
            case "acquire", receiver:
                summed.append(Scan(tuple(trains), now[receiver]))
                trains = []
            case "ipp", number:
                name = f"ph{number}"
                pointers[name] += 1
                now[name] = phases[name][pointers[name] % len(phases[name])]
            case "iu", number:
                variables[f"l{number}"] += 1
            case "wr", _:
                written[row] = list(summed)
            case "if", _:
                row += 1
            case "zd", _:
                summed = []
        place += 1
    return list(written.values())
