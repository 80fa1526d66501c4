"""Time whole commands beside a script with pandas and hmmlearn, and check start-up, memory and growth.

Usage, from the checkout: python bench/commands/compare.py [ROWS]
"""

import json
import logging
import os
import subprocess
import sys
import tempfile
import time

ROWS = int(sys.argv[1]) if len(sys.argv) == 2 else 5_000_000
MODEL = {
    "start": [0.3, 0.3, 0.4],
    "transitions": [[0.95, 0.03, 0.02], [0.02, 0.95, 0.03], [0.03, 0.02, 0.95]],
    "columns": ["x"],
    "emission": {"type": "gaussian_diag", "means": [[0], [2], [5]], "variances": [[1], [1], [2]]},
}


def peer(job):
    import numpy as np
    import pandas as pd
    from hmmlearn.hmm import GaussianHMM

    logging.disable(logging.WARNING)
    x = pd.read_csv("data.csv", usecols=["x"]).to_numpy()
    model = GaussianHMM(3, n_iter=20, tol=-np.inf, init_params="", implementation="scaling")
    model.n_features, model.startprob_, model.transmat_ = 1, np.array(MODEL["start"]), np.array(MODEL["transitions"])
    model.means_, model.covars_ = (np.array(MODEL["emission"][key], float) for key in ("means", "variances"))
    if job == "fit":
        model.fit(x)
    else:
        pd.DataFrame(model.predict(x) if job == "decode" else model.predict_proba(x)).to_csv("peer.csv", index=False)


def run(*command):
    """Returns the seconds that a command takes, and its peak memory in MB."""
    began = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def hmm(arguments):
    return run("./hmm", *arguments.split())


def save(model, path):
    with open(path, "w") as file:
        json.dump(model, file)


def start_up():
    with open("empty.go", "w") as file:
        file.write("package main\n\nfunc main() {}\n")
    run("go", "build", "empty.go")
    ours, empty = map(min, zip(*((hmm("--version")[0], run("./empty")[0]) for _ in range(300))))
    print(f"--version: {ours * 1e3:.2f} ms, {ours / empty:.1f}x an empty Go program")


def commands():
    hmm(f"sample model.json --steps {ROWS} -o data.csv")
    for job, arguments in {
        "fit": "fit data.csv --init model.json --iterations 20 --tol 0 -o fitted.json",
        "decode": "decode model.json data.csv -o out.csv",
        "posterior": "posterior model.json data.csv -o out.csv",
    }.items():
        theirs = run(sys.executable, SCRIPT, "peer", job)[0]
        one, every = (min(hmm(arguments + flag)[0] for _ in range(3)) for flag in (" --workers 1", ""))
        print(f"{job}: the script {theirs:.1f} s; one core {one:.2f} s, {theirs / one:.1f}x; all cores {every:.2f} s, {theirs / every:.1f}x")


def growth():
    hmm(f"sample model.json --steps {10 * ROWS} -o long.csv")
    for job in ("score", "filter", "decode"):
        short, long = (hmm(f"{job} model.json {data} -o {os.devnull}") for data in ("data.csv", "long.csv"))
        print(f"{job} on ten times the rows: {long[0] / short[0]:.1f}x the time; {short[1]:.0f} MB, then {long[1]:.0f} MB")


def many_states(n=500):
    def row(size, favourite):
        return [0.5 / size + 0.5 * (k == favourite % size) for k in range(size)]

    emission = {"type": "categorical", "probabilities": [row(32, i) for i in range(n)]}
    dense = [row(n, i) for i in range(n)]
    chain = [[{i: 0.9995, i + 1: 0.0005}.get(j, 0) if i < n - 1 else int(i == j) for j in range(n)] for i in range(n)]
    for name, transitions in (("dense", dense), ("left-to-right", chain)):
        save({"start": [1 / n] * n if name == "dense" else [1] + [0] * (n - 1), "transitions": transitions, "emission": emission}, "many.json")
        hmm("sample many.json --steps 1000000 -o many.csv")
        for arguments in ("decode many.json many.csv", "fit many.csv --columns symbol --init many.json --iterations 1"):
            seconds, memory = hmm(arguments + " -o out")
            print(f"{n} states, {name}, a million steps, {arguments.split()[0]}: {seconds:.1f} s, {memory:.0f} MB")


if len(sys.argv) == 3:
    peer(sys.argv[2])
else:
    SCRIPT = os.path.abspath(__file__)
    with tempfile.TemporaryDirectory() as folder:
        run("go", "build", "-o", folder, "./cmd/hmm")
        os.chdir(folder)
        save(MODEL, "model.json")
        for check in (start_up, commands, growth, many_states):
            check()
