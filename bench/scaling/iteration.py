#!/usr/bin/env python3
"""Times an iteration of hmm fit in memory, from the system's cache and from the disk itself.

    bench/scaling/iteration.py MODEL DATA [FLAGS...]

The checkpoint marks the end of each iteration. To empty the cache, this needs Linux and root.
"""

import glob
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time

ITERATIONS = 5


def updates(path):
    try:
        with open(path) as file:
            return max(len(climb["history"]) for climb in json.load(file)["climbs"].values())
    except FileNotFoundError:
        return 0


def evict(path):
    with open(path, "rb") as file:
        os.fsync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def read_cold(path):
    evict(path)
    began, block = time.time(), bytearray(1 << 20)
    with open(path, "rb", buffering=0) as file:
        while file.readinto(block):
            pass
    return time.time() - began


def iterate(memory, cold):
    """Gives the median time of an iteration, and if cold that of reading its data twice."""
    with tempfile.TemporaryDirectory() as folder:
        model, times, reads, done, began = folder + "/model.json", [], [], 0, None
        fit = [os.environ.get("HMM", "hmm"), "fit", "--init", *sys.argv[1:], "--tol", "0", "--iterations", "20", "--memory", memory, "-o", model]
        with subprocess.Popen(fit) as process:
            while len(times) < ITERATIONS and process.poll() is None:
                time.sleep(0.005)
                if (now := updates(model + ".checkpoint")) == done:
                    continue
                if began and (now == done + 1 or not cold):
                    times.append((time.time() - began) / (now - done))
                if cold:
                    process.send_signal(signal.SIGSTOP)
                    maps = [path for path in glob.glob(f"/proc/{process.pid}/map_files/*") if os.readlink(path).endswith("(deleted)")]
                    reads.append(2 * sum(map(read_cold, maps)))
                    list(map(evict, maps))
                    process.send_signal(signal.SIGCONT)
                done, began = now, time.time()
            process.kill()
    return statistics.median(times), statistics.median(reads or [0])


print("in memory       %.3f s" % iterate("1TB", False)[0])
print("from the cache  %.3f s" % iterate("300MB", False)[0])
print("from the disk   %.3f s, and reading the data twice %.3f s" % iterate("300MB", True))
