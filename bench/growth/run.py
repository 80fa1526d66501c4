#!/usr/bin/env python3
"""Time each job of the command line on a small input, a large one and ten times that.

Usage: bench/growth/run.py PROGRAM [PATTERN]

Prints CPU seconds and peak MB on one core, for the jobs that match PATTERN and those on the same input. The last column is
the time of the largest input over that of the large one: well above 10, a job grows too fast. All inputs
are simulated, in a temporary folder. It needs Linux, and only Python's own library.
"""

import array
import itertools
import json
import math
import multiprocessing
import os
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import wave
import zlib

AMINO = "ACDEFGHIKLMNPQRSTVWY"
RATE = 8000


def hmm(call):
    """Returns the CPU seconds and the peak MB of a call."""
    with open("errors.txt", "w+") as errors:
        child = subprocess.Popen([PROGRAM, *call.split(), "--workers", "1"], stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"hmm {call}: {errors.read()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def write(path, lines):
    with open(path, "w") as file:
        file.writelines(line + "\n" for line in lines)


def table(columns=1, length=None):
    """Makes rows of four states, in one sequence or in several of a length. No columns means symbols."""

    def make(rows):
        if columns:
            means = [[(state + k) % 4 * 2 for k in range(columns)] for state in range(4)]
            emission = {"type": "gaussian_diag", "means": means, "variances": [[1] * columns] * 4}
        else:
            weights = [[0.15 if symbol // 5 == state else 0.25 / 15 for symbol in range(20)] for state in range(4)]
            emission = {"type": "categorical", "symbols": list(AMINO), "probabilities": weights}
        moves = [[0.991 if i == j else 0.003 for j in range(4)] for i in range(4)]
        write("model.json", [json.dumps({"start": [0.25] * 4, "transitions": moves, "emission": emission})])
        hmm(f"sample model.json -o data.csv --steps {length or rows}" + (f" --sequences {rows // length}" if length else ""))

    return make


def gestures(takes):
    def rows(take):
        length, turns = random.randint(40, 60), take % 3 + 1
        for t in range(length):
            angle = turns * 2 * math.pi * t / length
            yield f"{take},{random.gauss(math.cos(angle), 0.5):.3f},{random.gauss(math.sin(angle), 0.5):.3f},{turns}"

    write("data.csv", itertools.chain(["sequence,x,y,label"], *map(rows, range(takes))))


def fleet(units):
    def rows(unit):
        life = random.randint(80, 160)
        for t in range(life):
            yield f"{unit}," + ",".join(f"{random.gauss((t / life) ** power, 0.1):.3f}" for power in (1, 2, 3))

    write("data.csv", itertools.chain(["sequence,a,b,c"], *map(rows, range(units))))


def exercise(frames):
    phases = itertools.accumulate(random.uniform(0.1, 0.2) for _ in range(frames))
    write("data.csv", (",".join(f"{random.gauss(40 * math.sin(phase + k), 3):.1f}" for k in range(3)) for phase in phases))


def sentences(words, letters):
    """Gives lists of words by Zipf's law, so that the vocabulary grows with the text."""
    vocabulary = ["".join(random.choices(letters, k=random.randint(1, 3 if len(letters) > 99 else 9))) for _ in range(100_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    return (random.choices(vocabulary, cum_weights=weights, k=20) for _ in range(words // 20))


def chinese(words):
    lines = list(sentences(words, [chr(0x4E00 + 7 * i) for i in range(2500)]))
    write("corpus.txt", (" ".join(line) + " 。" for line in lines))
    write("text.txt", ("".join(line) + "。" for line in lines))


def tagged(words):
    def tagged_word(word):
        return f"{word}\tT{(ord(word[-1]) + (random.random() < 0.1)) % 17}\n"

    write("data.tsv", ("".join(map(tagged_word, line)) for line in sentences(words, AMINO.lower())))


def proteins(count):
    family = random.choices(AMINO, k=200)

    def member():
        return "".join(residue if random.random() < 0.6 else random.choice(AMINO) for residue in family)

    write("family.afa", (f">m{i}\n{member()}" for i in range(max(count // 10, 5))))
    write("data.faa", (f">p{i}\n{member() if i % 100 == 0 else ''.join(random.choices(AMINO, k=300))}" for i in range(count)))


def genome(bases):
    codons = [c for c in map("".join, itertools.product("ACGT", repeat=3)) if c not in ("TAA", "TAG", "TGA")]
    weights = [random.expovariate(1) for _ in codons]

    def gene():
        dna = "".join([*random.choices("ACGT", k=90), "AGGAGGTTAACAATG", *random.choices(codons, weights, k=random.randint(100, 500)), "TAA"])
        return dna if random.random() < 0.5 else dna[::-1].translate(str.maketrans("ACGT", "TGCA"))

    write("data.fna", [">chromosome", *(gene() for _ in range(bases // 1000))])


def picture(pixels):
    side, greys = math.isqrt(pixels), [bytes(low + i // 2 for i in range(256)) for low in (20, 80)]
    rows = (b"".join(random.randbytes(50).translate(greys[(x + y // 50) % 2]) for x in range(side // 50 + 1)) for y in range(side))
    chunks = [b"IHDR" + struct.pack(">IIB4x", side, side, 8), b"IDAT" + zlib.compress(b"".join(b"\0" + row[:side] for row in rows), 1), b"IEND"]
    with open("data.png", "wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks))


def sounds(seconds):
    """Makes a clip for each second, of five "words" of three notes each, and all of them in a row."""

    def say(word):
        pitch, notes = random.uniform(0.97, 1.03), [0, 300 + 170 * word, 1900 - 230 * word, 700 + 410 * (word % 3), 0]
        waves = (6000 * math.sin(2 * math.pi * pitch * note * t / RATE) for note in notes for t in range(RATE // 5))
        return array.array("h", (int(random.gauss(x, 100)) for x in waves)).tobytes()

    def save(path, samples):
        with wave.open(path, "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples)

    takes = [say(take % 5) for take in range(50)]
    for folder in range(5):
        shutil.rmtree(f"word{folder}", ignore_errors=True)
        os.mkdir(f"word{folder}")
    for i in range(seconds):
        save(f"word{i % 5}/{i}.wav", takes[i % 50])
    write("list.csv", ["file,text", *(f"word{i % 5}/{i}.wav,{'abcde'[i % 5]}" for i in range(seconds))])
    save("all.wav", b"".join(takes[i % 50] for i in range(seconds)))


# A kind of input, its unit, the small and the large size, and its jobs in order. A job may use a model
# from an earlier one; those marked "*" only prepare, and are run on the small input alone.
JOBS = [
    (table(), "rows", 1000, 300_000, {
        "fit": "fit data.csv --states 4 -o fitted.json",
        "score": "score model.json data.csv",
        "decode": "decode model.json data.csv",
        "decode --live": "decode model.json data.csv --live",
        "posterior": "posterior model.json data.csv",
        "filter": "filter model.json data.csv",
        "forecast": "forecast model.json data.csv --steps 10",
        "residuals": "residuals model.json data.csv",
        "sample": "sample model.json --steps {size}",
        "estep": "estep model.json data.csv -o 0.stats",
        "fit --online": "fit data.csv --init model.json --online -o fitted.json",
        "anomaly watch, 1 column": "anomaly watch data.csv",
    }),
    (table(), "rows", 1000, 20_000, {
        "decode --best 5": "decode model.json data.csv --best 5",
        "posterior --lag 20": "posterior model.json data.csv --lag 20",
        "filter --refit-window": "filter model.json data.csv --refit-every 1000 --refit-window 2000",
        "fit --durations 10": "fit data.csv --states 4 --durations 10 -o fitted.json",
        "fit --lags 2": "fit data.csv --states 4 --lags 2 -o fitted.json",
    }),
    (table(0, length=10), "rows in tens", 1000, 200_000, {
        "fit, symbols": "fit data.csv --columns symbol --states 4 -o fitted.json",
        "decode, symbols": "decode model.json data.csv",
        "filter, symbols": "filter model.json data.csv",
        "forecast, symbols": "forecast model.json data.csv --steps 1",
    }),
    (table(8), "rows of 8", 1000, 50_000, {
        "fit, 8 columns": "fit data.csv --states 4 -o fitted.json",
        "anomaly watch, 8 columns": "anomaly watch data.csv",
        "anomaly train": "anomaly train data.csv -o normal.json",
        "activity train": "activity train data.csv --label state -o activity.json",
        "activity run": "activity run activity.json data.csv",
    }),
    (gestures, "takes", 15, 150, {"classify train": "classify train data.csv -o classes.json"}),
    (gestures, "takes", 15, 1000, {
        "*": "classify train data.csv -o classes.json",
        "classify run": "classify run classes.json data.csv",
    }),
    (fleet, "units", 10, 50, {
        "health train": "health train data.csv -o wear.json",
        "health predict": "health predict wear.json data.csv",
    }),
    (exercise, "frames", 500, 20_000, {"reps": "reps data.csv"}),
    (exercise, "frames", 200, 1500, {"reps --live": "reps data.csv --live"}),
    (chinese, "words", 1000, 100_000, {
        "seg train": "seg train corpus.txt -o fast.seg",
        "seg cut": "seg cut text.txt",
        "seg words": "seg words text.txt",
    }),
    (chinese, "words", 1000, 30_000, {"seg train --accurate": "seg train corpus.txt --accurate -o accurate.seg"}),
    (tagged, "words", 1000, 100_000, {
        "tag train": "tag train data.tsv -o fast.tag",
        "tag run": "tag run fast.tag data.tsv",
    }),
    (tagged, "words", 1000, 20_000, {"tag train --accurate": "tag train data.tsv --accurate -o accurate.tag"}),
    (sounds, "seconds", 50, 200, {
        "speech train": "speech train list.csv -o words.hmm",
        "speech eval": "speech eval words.hmm list.csv",
        "speech run --connected": "speech run words.hmm all.wav --connected",
        "wake train": "wake train word0 -o wake.hmm",
        "wake listen": "wake listen wake.hmm all.wav",
    }),
    (proteins, "proteins", 100, 5000, {
        "profile build": "profile build family.hmm family.afa",
        "profile search": "profile search family.hmm data.faa",
        "profile scan": "profile scan family.hmm data.faa",
        "profile align": "profile align family.hmm family.afa",
    }),
    (genome, "bases", 50_000, 500_000, {"gene find": "gene find data.fna"}),
    (picture, "pixels", 10_000, 500_000, {"image segment": "image segment data.png -o labels.png"}),
]


def simulate(make, size):
    """Works in another process, since a command's peak memory counts that of its parent."""

    def seeded():
        random.seed(1)
        make(size)

    child = multiprocessing.get_context("fork").Process(target=seeded)
    child.start()
    child.join()
    if child.exitcode:
        sys.exit(child.exitcode)


def main(pattern):
    print("| job | small; large input | small | large | 10 x large | growth |\n" + "| --- " * 6 + "|")
    for make, unit, small, large, jobs in JOBS:
        if not any(re.search(pattern, name) for name in jobs):
            continue
        costs = {name: [] for name in jobs}
        for size in (small, large, 10 * large):
            simulate(make, size)
            for name, call in jobs.items():
                if name != "*" or size == small:
                    costs[name].append(hmm(call.format(size=size)))
        costs.pop("*", None)
        for name, cost in costs.items():
            cells = " | ".join(f"{seconds:.2f} s, {peak:.0f} MB" for seconds, peak in cost)
            print(f"| {name} | {small:,}; {large:,} {unit} | {cells} | {cost[2][0] / cost[1][0]:.1f} |", flush=True)


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    PROGRAM = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main("".join(sys.argv[2:]))
