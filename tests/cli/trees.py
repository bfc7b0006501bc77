"""Small sources, and ways to look at a tree."""

import os
import stat
import subprocess

CUDA = "#include <cuda_runtime.h>\nvoid release(void *block) { cudaFree(block); }\n"
HIP = "#include <hip/hip_runtime.h>\nvoid release(void *block) { hipFree(block); }\n"
NEEDS_SUPPORT = "__global__ void meet(int *out) { *out = __shfl_down_sync(0xffffffff, *out, 16); }\n"
BLOCKED = "#include <cuda_runtime.h>\nvoid endPhase() { cudaVDPAUGetDevice(0, 0, 0); }\n"
JOURNAL = ".hipls-undo"
RECORDS = [JOURNAL, ".hipls-written"]


def snapshot(folder, without=()):
    """Every entry below `folder`: a file's bytes and mode, a link's target, or None."""
    entries = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in (".git", *without)]
        for name in folders + [name for name in files if name not in without]:
            path = os.path.join(parent, name)
            mode = os.lstat(path).st_mode
            entry = os.readlink(path) if stat.S_ISLNK(mode) else None
            if stat.S_ISREG(mode):
                with open(path, "rb") as file:
                    entry = (file.read(), stat.S_IMODE(mode))
            entries[os.path.relpath(path, folder)] = entry
    return entries


def git(folder, *arguments, stdin=None):
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "core.autocrlf=false"]
    done = subprocess.run(["git", *settings, *arguments], cwd=folder, input=stdin, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode()


def without_privileges():
    """The start of a command line under which file modes hold, even for root."""
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
