"""The files to carry to the spectrometer for one part of a campaign."""

import hashlib
from functools import cache

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from spinkernel.pulses.campaign import BUNDLE_FILES, PHASE_STEPS
from spinkernel.pulses.sequence import (
    DIRECTIONS,
    READ_PHASES,
    RECEIVER_PHASES,
    SIGN_PHASES,
    Block,
    Console,
    Sequence,
    blocks,
    loading_seconds,
    part_hours,
)
from spinkernel.schedules.schedule import Schedule


def render_bundle(part: str, schedule: Schedule, sequence: Sequence, console: Console) -> dict[str, str]:
    """Fill in the templates of one part, and return each file's text by its path in the part's folder.

    `part` is a name such as D1_N3/part01, and `schedule` holds its rows. The paths are `BUNDLE_FILES`.
    """
    context = vars(console) | {
        "part": part,
        "schedule": schedule,
        "sequence": sequence,
        "gaps_us": {direction: sequence.gaps_us(direction) for direction in DIRECTIONS},
        "blocks": [(block, _phase_codes(schedule, block)) for block in blocks(schedule.components)],
        "phase_steps": PHASE_STEPS,
        "sign_phases": SIGN_PHASES,
        "read_phases": READ_PHASES,
        "receiver_phases": RECEIVER_PHASES,
        "reference_rows": np.flatnonzero(schedule.is_reference).tolist(),
        "hours": part_hours(schedule, sequence, console),
        "loading_minutes": loading_seconds(schedule, sequence).sum() / 60,
        "job": "<job>",
    }
    texts = {
        path: _templates().get_template(f"{path.replace('/', '_')}.j2").render(context)
        for path in BUNDLE_FILES
    }
    # Opencore deletes a job's data when a changed job is saved under its name, so the name has a digest.
    digest = hashlib.sha256("".join(texts.values()).encode()).hexdigest()[:8]
    job = f"{part.replace('/', '_')}_{digest}"
    return {path: text.replace("<job>", job) for path, text in texts.items()}


def _phase_codes(schedule: Schedule, block: Block) -> list[list[int]]:
    """Return two lists with an entry for each row: a block's phase of X and of X̄, in 1/1024 turns."""
    angles = schedule.forward_deg if block.direction == "forward" else schedule.backward_deg
    codes = np.rint((angles[:, block.component - 1] + block.shift_deg) * PHASE_STEPS / 360).astype(int)
    return [((codes + offset) % PHASE_STEPS).tolist() for offset in (0, PHASE_STEPS // 2)]


def _opencore_degrees(code: int) -> str:
    """Write the degrees that Opencore's compiler turns into this phase code.

    The compiler rounds degrees × 1023/360. It wraps 360 to 0, so the last code is written as a little less.
    """
    return f"{min(code * 360 / (PHASE_STEPS - 1), 359.95):.2f}"


@cache
def _templates() -> Environment:
    """Return the Jinja environment of the templates, with the filters that format their numbers."""
    environment = Environment(
        loader=PackageLoader("spinkernel.pulses"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["opencore_degrees"] = _opencore_degrees
    # Neither console reads an exponent before a unit.
    environment.filters["decimal"] = lambda value: np.format_float_positional(float(value), 9, trim="-")
    return environment
