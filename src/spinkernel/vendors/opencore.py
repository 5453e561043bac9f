"""Read Opencore's `.opd` and `.sm2d`: complex points with no header, one FID after another.

nmrglue has no reader for them. The console saves a job at several stages (`NAME_array.*` while it runs,
`NAME_unfinished.*` when it is saved early, `NAME.*` at its end), so a folder can hold one run several times.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spinkernel.errors import InputError
from spinkernel.vendors.fids import Fids, Parameters, parameter_text, truncated
from spinkernel.vendors.locating import DataSet

_POINT_TYPES: dict[str, np.dtype] = {".opd": np.dtype("<c16"), ".sm2d": np.dtype("<c8")}
_PROCESSING_OPTIONS = ("FFTCheckBox", "replaceRealWithAbsCheckBox")


@dataclass(frozen=True, eq=False)
class _Stage:
    """The rows of a job as they were saved at one stage."""

    path: Path
    parameters: Parameters
    rows: np.ndarray
    unfinished: bool
    """Its last row lacks scans."""

    @property
    def whole_rows(self) -> np.ndarray:
        """The rows that got all their scans."""
        return self.rows[:-1] if self.unfinished else self.rows


def read(data_set: DataSet) -> Fids:
    """Read the finished FIDs of an Opencore job from its latest stage, or raise `InputError`."""
    jobs = [path for path in data_set.parameter_files if path.suffix.lower() == ".nmrjob"]
    job = _settings(jobs[0]) if len(jobs) == 1 else {}
    stages = [_read_stage(path, data_set) for path in data_set.data_files]
    latest = max(stages, key=lambda stage: (len(stage.whole_rows), not stage.unfinished))
    for option in _PROCESSING_OPTIONS:
        if job.get(option.lower(), "").lower() == "true":
            raise InputError(f"{latest.path.name} holds processed data in place of raw FIDs: {option} was on")
    # A folder that was copied during the run and again after it holds the run's beginning twice.
    for stage in stages:
        if stage is not latest and not _begins_with(latest.whole_rows, stage.whole_rows):
            raise InputError(
                f"2 different data sets ({latest.path.name}, {stage.path.name}); give each its own folder"
            )
    # A lone FID with too few scans has no neighbours to be out of scale with.
    rows = latest.whole_rows if len(latest.rows) > 1 else latest.rows
    # The log of an unfinished file counts the scans of its last row.
    counts = [latest.parameters.values.get("actualna", ""), job.get("na", "")]
    if len(rows) < len(latest.rows):
        counts.reverse()
    return Fids(
        rows.astype(complex, copy=False),
        dwell_s=latest.parameters.positive("dw") / 1e6,
        frequency_mhz=latest.parameters.number("sf1"),
        scans=next((int(count) for count in counts if count.isdecimal()), 1),
    )


def _read_stage(path: Path, data_set: DataSet) -> _Stage:
    """Read one data file with the parameter file of the same name."""
    source = data_set.parameter_file(f"{path.stem}.opp") or data_set.parameter_file(f"{path.stem}.sm2p")
    if source is None:
        raise InputError(f"{path.name} has no parameter file beside it: {path.stem}.opp or .sm2p is missing")
    parameters = Parameters(source, _settings(source))
    axis = parameters.values
    if axis.get("xaxisunitsymbol") in ("Hz", "ppm") and axis.get("iscustom") != "true":
        raise InputError(f"{path.name} holds processed data (a spectrum) in place of raw FIDs")
    points, point_type = parameters.count("point"), _POINT_TYPES[path.suffix.lower()]
    size, row_bytes = path.stat().st_size, points * point_type.itemsize
    if size % row_bytes or not size:
        raise truncated(path, f"but point={points} makes rows of {row_bytes} bytes")
    rows = np.fromfile(path, point_type).reshape(-1, points)
    return _Stage(path, parameters, rows, unfinished=path.stem.lower().endswith("_unfinished"))


def _settings(path: Path) -> dict[str, str]:
    """Read the `key=value` lines of a parameter or job file, with the keys in lower case.

    Where a key occurs twice the first counts, since the user's free text follows the console's values.
    """
    # A file that ends inside its sf1 line was cut there, since a line with # always follows.
    pairs = re.findall(r"^[ \t]*(?!sf1.*\Z)(\w+)[ \t]*=(.*)", parameter_text(path), flags=re.MULTILINE)
    return {key.lower(): value.strip() for key, value in reversed(pairs)}


def _begins_with(rows: np.ndarray, start: np.ndarray) -> bool:
    """Tell whether `start` equals the first rows, to single precision, since either may be an `.sm2d`."""
    return np.array_equal(rows[: len(start)].astype(np.complex64), start.astype(np.complex64))
