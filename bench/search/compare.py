"""Compare the default search of `hmm fit` with ten starts of hmmlearn, in CPU time.

Usage: OMP_NUM_THREADS=1 python compare.py HMM SIGNAL
HMM is the built program, and SIGNAL is the folder ../shared/data/signal.
"""

import json
import logging
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time

import numpy as np
import pandas as pd
from hmmlearn.hmm import GaussianHMM, PoissonHMM

program, signal = sys.argv[1:]
logging.disable(logging.WARNING)
quakes, prices = f"{signal}/classic/earthquakes.txt", f"{signal}/markets/sp500.csv.gz"
counts = np.loadtxt(quakes, dtype=int).reshape(-1, 1)
returns = 100 * np.diff(np.log(pd.read_csv(prices)["Adj Close"].to_numpy())).reshape(-1, 1)


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ours(arguments, seed, model):
    """Return the log-likelihood and the time of a whole command, from reading to saving."""
    before = children_cpu()
    command = [program, "fit", *arguments, "--pseudocount", "0", "--seed", str(seed), "--json", "-o", model]
    summary = subprocess.run(command, capture_output=True, check=True).stdout
    return json.loads(summary)["loglik"], children_cpu() - before


def theirs(family, states, data, **options):
    """Return the best log-likelihood of ten starts, and the time of fitting them."""
    family(states).fit(data)  # the first call loads libraries
    before = time.process_time()
    fits = [family(states, random_state=seed, **options).fit(data) for seed in range(10)]
    seconds = time.process_time() - before
    return f"{max(fit.score(data) for fit in fits):.2f} in {1000 * seconds:.0f} ms"


for name, arguments, family, states, data, target in [
    ("earthquakes", [quakes, "--emit", "poisson"], PoissonHMM, 3, counts, -328.53),
    ("earthquakes", [quakes, "--emit", "poisson"], PoissonHMM, 4, counts, -326.45),
    ("S&P 500", [prices, "--columns", "Adj Close", "--transform", "log-return"], GaussianHMM, 3, returns, -6900.8),
]:
    with tempfile.TemporaryDirectory() as folder:
        runs = [ours([*arguments, "--states", str(states)], seed, os.path.join(folder, "m.json")) for seed in range(20)]
    logliks, seconds = zip(*runs)
    print(f"{name}, {states} states: {sum(x >= target for x in logliks)} of 20 seeds reach {target}")
    print(f"  hmm: {statistics.median(logliks):.2f} in {1000 * statistics.median(seconds):.0f} ms")
    print("  hmmlearn, defaults:", theirs(family, states, data))
    print("  hmmlearn, converged:", theirs(family, states, data, n_iter=1000, tol=1e-4, implementation="scaling"))
