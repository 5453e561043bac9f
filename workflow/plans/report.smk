# What the report shows and vouches for.

from spinkernel.paper.claims.printed import STATED_KEYS
from spinkernel.report.settings import setting_at

ALL_KERNELS = [path for kind in TASK_COMPONENTS for path in kernel_files(kind, *SOURCES)]
USERS_FILES = [
    *filter(None, [SIMULATION["couplings"]["file"], OWN_DATA["file"], *NEW_FILES]),
    *(path for entry in RAW_DATA.entries for path in entry.files),
]


def further_sections(wildcards):
    """The studies are shown when asked for and while they are up to date, so the default target never runs them."""
    asked = "studies" in workflow.dag_settings.targets
    return [*own_data_sections(), *(path for path in study_sections() if asked or is_up_to_date(path))]
