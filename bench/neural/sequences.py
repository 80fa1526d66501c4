"""Measures the LSTM and attention models beside a plain HMM, on simulated tasks and on parts of speech.

    python sequences.py parity
    python sequences.py ewt ../shared/data/text/ewt

It needs hmm on the PATH, or in $HMM.
"""
import csv
import gzip
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path


def hmm(*arguments):
    call = [os.environ.get("HMM", "hmm"), *arguments, "--sequence", "sequence", "--columns", "symbol"]
    return list(csv.DictReader(subprocess.run(call, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()))


def write(path, sequences):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([("sequence", "symbol", "label")] + [(i, *row) for i, s in enumerate(sequences) for row in s])


def compare(title, train, test, networks):
    known = {symbol for sequence in train for symbol, _ in sequence}
    write("train.csv", train)
    write("test.csv", [[(symbol if symbol in known else "", label) for symbol, label in s] for s in test])
    truth = [label for sequence in test for _, label in sequence]
    for flags in [None, *networks]:
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        hmm(*(["fit"] if flags is None else ["neural", "train", *flags.split()]), "train.csv", "--label", "label", "-o", "model")
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        rows = hmm(*(["decode"] if flags is None else ["neural", "run"]), "model", "test.csv")
        right = sum(row["state"] == label for row, label in zip(rows, truth, strict=True))
        name = "plain HMM" if flags is None else flags or "perceptron"
        print(f"{title}, {name}: {100 * right / len(truth):.1f}% right; training takes {seconds:.0f} s of CPU", flush=True)


def parities(count, distances, length=48, zeros=4):
    """Each label is the parity of the random bits at some distances. A sequence begins with zeros."""
    for _ in range(count):
        bits = [0] * zeros + random.choices([0, 1], k=length - zeros)
        parity = lambda t: sum(bits[t + d] for d in distances if 0 <= t + d < length) % 2
        yield [("ab"[bit], ["even", "odd"][parity(t)]) for t, bit in enumerate(bits)]


def parity():
    for distances, networks in ((-4, 4), ["--lstm --layers 2 --hidden 32 --epochs 12"]), ((-3, -2, -1, 0), ["--attention --layers 1 --hidden 32 --epochs 12"]):
        compare(f"parity of the bits at {distances}", list(parities(1000, distances)), list(parities(500, distances)), networks)


def ewt(folder):
    def read(part):
        text = (gzip.open if part.endswith(".gz") else open)(folder / part, "rt").read()
        # The prefix keeps words such as "na" from being read as missing.
        return [[("w:" + line.split("\t")[0].lower(), line.split("\t")[1]) for line in block.splitlines()] for block in text.strip().split("\n\n")]
    compare("EWT", read("train.tsv.gz"), read("test.tsv"), ["--lstm", "--attention --layers 1 --epochs 2"])


random.seed(1)
folders = [Path(path).resolve() for path in sys.argv[2:]]
with tempfile.TemporaryDirectory() as work:
    os.chdir(work)
    {"parity": parity, "ewt": ewt}[sys.argv[1]](*folders)
