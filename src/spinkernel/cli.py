"""The `spinkernel` command."""

import argparse
import shlex
import sys
from pathlib import Path

from spinkernel import __version__
from spinkernel.study.creation import create_study


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="spinkernel", description="Quantum-kernel learning with nuclear spins."
    )
    parser.add_argument("--version", action="version", version=f"spinkernel {__version__}")
    init = parser.add_subparsers(required=True).add_parser("init", help="start a study; overwrites nothing")
    init.add_argument("folder", type=Path, help="gets config.yaml, raw_data/, a Snakefile and profiles")
    folder = parser.parse_args().folder
    try:
        for path, written in create_study(folder):
            print(f"wrote {path}" if written else f"kept  {path}, which was already there")
    except OSError as error:
        sys.exit(f"spinkernel: cannot make {error.filename}: {error.strerror}")
    print(f"Next: cd {shlex.quote(str(folder))} && snakemake --cores all")
