"""One run of the workflow, from its config to its last words on the terminal."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spinkernel.config.validation import checked_config, refuse_repeated_keys
from spinkernel.errors import InputError
from spinkernel.jobs import snakemake_internals as internals
from spinkernel.jobs.file_facts import FileFacts
from spinkernel.jobs.fingerprints import Fingerprints
from spinkernel.jobs.leftovers import delete, superseded
from spinkernel.memory import require_memory
from spinkernel.planning import own_data_plan
from spinkernel.planning.ingest_failures import IngestFailures
from spinkernel.planning.ingest_plan import STATE_FILES
from spinkernel.planning.last_words import last_words
from spinkernel.planning.study_plan import StudyPlan
from spinkernel.report.page import mark_outdated
from spinkernel.report.sections import load_section

REPORT = "results/report.html"
SUMMARY = "results/summary.json"


class StudyRun:
    """Made before the rules are read, which take their files and settings from `plan`."""

    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self._workflow = workflow
        with _plain_refusals():
            refuse_repeated_keys(internals.config_files(workflow))
            self.plan = StudyPlan(checked_config(config))
        self._facts = FileFacts(Path(".snakemake/file_facts.json").absolute())
        self._jobs: list[internals.PendingJob] = []
        self._needed: set[str] = set()
        self._replaced: list[Path] = []

    def adopt_rules(self) -> None:
        """Once all rules are read: each one with a script gets a fingerprint, and is held to its receipt."""
        rules = internals.Rules(self._workflow)
        self._fingerprints = Fingerprints(rules, self._facts)
        rules.add_param("fingerprint", self._fingerprints.fingerprint)
        internals.keep_short_jobs_local(self._workflow)
        if internals.is_main_process(self._workflow):
            internals.extend_planning(self._workflow, self._fingerprints.is_done, self._review)

    def further_sections(self, _: Any) -> list[str]:
        """The studies are shown when asked for and while up to date, so the default target runs none."""
        asked = "studies" in internals.targets(self._workflow)
        studies = self.plan.questions.sections
        return [path for path in studies if asked or self._is_current_study(path)]

    def input_checksums(self, _: Any) -> dict[str, str | None]:
        """Those that decide re-runs, so that a long campaign's raw data is not read again."""
        return {path: self._fingerprints.origin(path) for path in self.plan.users_files}

    def start(self) -> None:
        self._failures = IngestFailures(self.plan.ingest)
        # Now, since a run that is killed has no chance to say so later.
        if Path(REPORT).exists() and not self._fingerprints.is_up_to_date(REPORT):
            mark_outdated(Path(REPORT))

    def succeed(self) -> None:
        # Such as a cluster job that an earlier run submitted with other settings, and that this one took up.
        spoilt = [
            job.outputs[0]
            for job in self._jobs
            if job.outputs and self._fingerprints.is_spoilt(job.outputs[0])
        ]
        if spoilt:
            mark_outdated(Path(REPORT))
            sys.exit(
                f"Error: another run's job wrote {', '.join(spoilt)}. Run again to renew all that follows."
            )
        delete(self._replaced)
        _say("Deleted, since new results replace them:", self._replaced)
        self._facts.save()
        self._sum_up()

    def fail(self) -> None:
        """Among the lines of many jobs, the cause is easily missed."""
        causes = self._failures.explain(self._fingerprints.is_up_to_date)
        print(
            "",
            *causes,
            "The run failed. Results that it could not renew are as they were.",
            "",
            sep="\n",
            file=sys.stderr,
        )

    def _sum_up(self) -> None:
        made = [path for job in self._jobs for path in job.outputs]
        headlines = json.loads(Path(SUMMARY).read_bytes())["made"] if SUMMARY in self._needed else []
        sections = {path: load_section(path) for path in self.plan.summary_sections if path in self._needed}
        if own_data := sections.get(own_data_plan.SECTION):
            headlines.append(own_data.paragraphs[0])
        attention = [line for section in sections.values() for line in section.attention]
        pages = REPORT, own_data_plan.SCORES, STATE_FILES["page"]
        page = next((page for page in pages if page in self._needed), None)
        print("", *last_words(made, headlines, attention, page), "", sep="\n", file=sys.stderr)

    def _is_current_study(self, section: str) -> bool:
        return Path(section).exists() and self._fingerprints.is_up_to_date(section)

    def _review(self, jobs: list[internals.PendingJob], outputs: set[str]) -> None:
        """Before any job starts, and in a dry run too."""
        self._jobs, self._needed = jobs, outputs
        self._facts.save()
        if "own_data" in internals.targets(self._workflow) and not self.plan.own_data.sections:
            print("The config names no own_data.file, so the target own_data makes nothing.", file=sys.stderr)
        for note in self.plan.notes:
            print(note, file=sys.stderr)
        with _plain_refusals():
            for job in jobs:
                if job.runs_here:
                    require_memory(job.memory_mb * 10**6, f"the job {job.name}")
        if jobs:
            self._replaced = superseded(self.plan.leftovers, outputs)
            _say("Once it has succeeded, this run deletes what its results replace:", self._replaced)
        elif not internals.is_dry_run(self._workflow):
            # Snakemake calls no handler when there is nothing to do.
            self._sum_up()


@contextmanager
def _plain_refusals() -> Iterator[None]:
    """Snakemake would bury the message in a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")


def _say(heading: str, paths: list[Path]) -> None:
    if paths:
        print(heading, *paths, sep="\n  ", file=sys.stderr)
