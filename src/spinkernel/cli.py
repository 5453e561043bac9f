"""The `spinkernel` command."""

import argparse
import re
import shlex
import sys
from pathlib import Path

from spinkernel import __version__
from spinkernel.errors import InputError
from spinkernel.schedules.schedule import write_schedule
from spinkernel.schedules.sweeps import classic_sweep
from spinkernel.study.project import create_project

SCHEDULE_HELP = """\
Write the schedule.csv of a classic spin-counting sweep, for data from your own pulse program.
The schedule has one row for each FID, in the order acquired. No file is overwritten.

For N = 1 to 10, each with 128 phase steps over a full turn:

  spinkernel schedule --cycles 1-10 --steps 128 --span-deg 360 --cycle-us 60

For 33 phases from 0 to 360 degrees, with both ends:

  spinkernel schedule --cycles 1-10 --steps 33 --span-deg 360 --include-end

The phase is the shift between excitation and reconversion, and is 0 where the echo is largest.
The 90 degrees that reverse time are no part of it."""


def main() -> None:
    """Run the command that the arguments name. Bad input ends it with one plain message."""
    arguments = _parser().parse_args()
    try:
        arguments.command(arguments)
    except InputError as error:
        sys.exit(f"spinkernel: {error}")
    except OSError as error:
        sys.exit(f"spinkernel: cannot make {error.filename}: {error.strerror}")


def _parser() -> argparse.ArgumentParser:
    """Build the parser of the `spinkernel` command and its subcommands."""
    parser = argparse.ArgumentParser(
        prog="spinkernel", description="Quantum-kernel learning with nuclear spins."
    )
    parser.add_argument("--version", action="version", version=f"spinkernel {__version__}")
    commands = parser.add_subparsers(required=True)

    init = commands.add_parser("init", help="start a project folder; overwrites nothing")
    init.set_defaults(command=_init)
    init.add_argument("folder", type=Path, help="gets config.yaml, raw_data/, a Snakefile and profiles")

    sweep = commands.add_parser(
        "schedule",
        help="write the schedule of a classic sweep; overwrites nothing",
        description=SCHEDULE_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    sweep.set_defaults(command=_schedule)
    sweep.add_argument(
        "--cycles",
        required=True,
        nargs="+",
        action="extend",
        type=_cycle_counts,
        metavar="N",
        help="the numbers of cycles in the order acquired, such as 1 2 4 8 or 1-10; 0 is a plain FID",
    )
    sweep.add_argument(
        "--steps", required=True, type=int, help="the number of phases, and so of FIDs, for each N"
    )
    sweep.add_argument(
        "--span-deg",
        required=True,
        type=float,
        metavar="DEG",
        help="the angle that the phases cover, such as 180, 360 or several turns; negative if they fall",
    )
    sweep.add_argument(
        "--start-deg", type=float, default=0, metavar="DEG", help="the first phase (default: 0)"
    )
    sweep.add_argument(
        "--include-end",
        "--endpoint",
        action="store_true",
        help="the last phase is the end of the span; otherwise it is one step short of it",
    )
    sweep.add_argument(
        "--orders",
        choices=("even", "all"),
        default="even",
        help="the coherence orders: even for a double-quantum sequence (the default), all for single-quantum",
    )
    sweep.add_argument(
        "--inner",
        choices=("phase", "cycles"),
        default="phase",
        help="the loop that runs faster: all phases for each N (the default), or all N for each phase",
    )
    sweep.add_argument(
        "--cycle-us",
        type=float,
        metavar="US",
        help="the length of one cycle in microseconds, which puts the results on a time axis",
    )
    sweep.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path(),
        metavar="PATH",
        help="a .csv file, or a folder that gets schedule.csv (default: the current folder)",
    )
    return parser


def _cycle_counts(text: str) -> list[int]:
    """Parse numbers and ranges of cycles, such as "1,2,4-6"."""
    counts: list[int] = []
    for entry in text.replace(",", " ").split():
        found = re.fullmatch(r"(\d{1,6})(?:(?:-|–|\.\.)(\d{1,6}))?", entry)
        if not found or (last := int(found[2] or found[1])) < int(found[1]):
            raise argparse.ArgumentTypeError(
                f"{entry!r} is not a number of cycles or a rising range like 1-10"
            )
        counts += range(int(found[1]), last + 1)
    return counts


def _init(arguments: argparse.Namespace) -> None:
    """Run `spinkernel init`: create a project folder, and say which files were written."""
    for path, written in create_project(arguments.folder):
        print(f"wrote {path}" if written else f"kept  {path}, which was already there")
    print(f"Next: cd {shlex.quote(str(arguments.folder))} && snakemake --cores all")


def _schedule(arguments: argparse.Namespace) -> None:
    """Run `spinkernel schedule`: write a sweep's schedule, unless the file exists."""
    cycles = [count for counts in arguments.cycles for count in counts]
    schedule = classic_sweep(
        cycles,
        arguments.steps,
        arguments.span_deg,
        arguments.inner,
        arguments.cycle_us,
        start_deg=arguments.start_deg,
        include_end=arguments.include_end,
        orders=arguments.orders,
    )
    path = arguments.output
    if path.suffix.lower() != ".csv":
        path /= "schedule.csv"
    if not path.parent.is_dir():
        raise InputError(
            f"there is no folder {path.parent}; --output takes a folder or a name ending in .csv"
        )
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise InputError(f"{path} is already there, and was kept; move it or give another --output") from None
    write_schedule(path, schedule)
    step_deg = arguments.span_deg / (arguments.steps - arguments.include_end)
    first, last = schedule.forward_deg[[0, -1], 0]
    print(
        f"wrote {path}: {len(schedule):,} rows, from {first:g} to {last:g} in steps of {step_deg:g} degrees"
    )
    if arguments.steps % 2 and not arguments.include_end:
        print(
            "An odd number of phases often holds both ends. If yours does, write it again with --include-end."
        )
    if path.name != "schedule.csv":
        print("Next: put it beside the data, as schedule.csv")
    elif "raw_data" in path.absolute().parts:
        print("Next: run snakemake --cores all ingest")
    else:
        print("Next: with the data beside it, give its folder to count_spins, or copy that into raw_data/")
