"""What one run of the workflow costs."""

import resource
import time

from scratch_project import jobs_in


def timed(name, project, *targets):
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    jobs = jobs_in(project.run(*targets)).total()
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{name}: {seconds:.1f} s, {cpu:.1f} CPU s, {jobs} jobs", flush=True)
    return seconds
