"""Run a command beside a one-machine SLURM: `python one_node_slurm.py LOG_FOLDER COMMAND…`.

It must be the first process of new network, host name, mount and process namespaces. SLURM then sees only
a loopback device of its own, leaves nothing on the machine, and ends when this process does.
"""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

# Jobs lose SLURM_CONF, so the config goes where Debian's SLURM looks for it.
HOME = Path("/etc/slurm")
CONFIG = f"""\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={HOME}/munge.sock
StateSaveLocation={HOME}/state
SlurmdSpoolDir={HOME}/spool
SlurmctldPidFile={HOME}/slurmctld.pid
SlurmdPidFile={HOME}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={{jobs}}
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SchedulerParameters=batch_sched_delay=0
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
"""


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"{what} did not start")
        time.sleep(0.1)


def start(folder):
    socket.sethostname("localhost")
    for command in (
        "ip link set lo up",
        # The resolver offers IPv4 only where there is an address besides 127.0.0.1.
        "ip address add 127.0.0.2/8 dev lo",
        f"mount -t tmpfs -o mode=755 tmpfs {HOME}",
        f"mungekey --keyfile {HOME}/munge.key",
    ):
        subprocess.run(command.split(), check=True)
    (HOME / "slurm.conf").write_text(CONFIG.format(jobs=folder / "jobs.txt"))
    log = (folder / "daemons.log").open("w")
    munge_files = [f"--{name}-file={HOME}/munge.{name}" for name in ("key", "pid", "seed")]
    subprocess.Popen(["munged", "--foreground", f"--socket={HOME}/munge.sock", *munge_files], stderr=log)
    wait_until((HOME / "munge.sock").exists, "munged")
    for daemon in ("slurmctld", "slurmd"):
        subprocess.Popen([daemon, "-D"], stdout=log, stderr=log)
    wait_until(lambda: b"idle" in subprocess.run(["sinfo"], capture_output=True).stdout, "SLURM")


if __name__ == "__main__":
    if os.getpid() != 1:
        sys.exit("this would change the machine itself; run it inside namespaces of its own")
    # Settings from a real cluster must not lead the commands there.
    for name in [name for name in os.environ if name.startswith(("SLURM", "SBATCH"))]:
        del os.environ[name]
    start(Path(sys.argv[1]))
    sys.exit(subprocess.run(sys.argv[2:]).returncode)
