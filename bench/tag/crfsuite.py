"""Train and time CRFsuite, with the features of a usual baseline.

    crfsuite.py train TRAIN.tsv MODEL [COLUMN]
    crfsuite.py run MODEL TEST.tsv [COLUMN] > TAGGED.tsv

Times are CPU seconds, on standard error, and leave out reading the file.
"""

import gzip
import re
import sys
import time

import pycrfsuite


def read(path, column):
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        blocks = [[line.split("\t") for line in block.split("\n") if line] for block in file.read().split("\n\n")]
    return [([row[0] for row in rows], [row[column - 1] for row in rows]) for rows in blocks if rows]


def shape(word):
    marks = "".join("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", marks)


def features(words):
    lower = ["<s>"] * 2 + [word.lower() for word in words] + ["</s>"] * 2
    shapes = ["<s>"] + [shape(word) for word in words] + ["</s>"]
    return [
        ["bias"]
        + [f"w{k}={lower[i + k]}" for k in range(5)]
        + [f"s{k}={shapes[i + k]}" for k in range(3)]
        + [f"p{k}={lower[i + 2][:k]}" for k in (1, 2, 3)]
        + [f"e{k}={lower[i + 2][-k:]}" for k in (1, 2, 3)]
        for i in range(len(words))
    ]


def train(path, model, column=2):
    sentences = read(path, int(column))
    began = time.process_time()
    trainer = pycrfsuite.Trainer(verbose=False, params={"c1": 0.1, "c2": 0.01, "max_iterations": 100})
    for words, tags in sentences:
        trainer.append(features(words), tags)
    trainer.train(model)
    print(f"trained in {time.process_time() - began:.2f} s", file=sys.stderr)


def run(model, path, column=2):
    sentences = read(path, int(column))
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    began = time.process_time()
    items = [features(words) for words, _ in sentences]
    described = time.process_time()
    found = [tagger.tag(item) for item in items]
    ended = time.process_time()
    millions = sum(map(len, found)) / 1e6
    print(f"{millions / (ended - began):.3f} M tokens/s; {millions / (ended - described):.3f} with features ready", file=sys.stderr)
    for (words, _), tags in zip(sentences, found):
        print("".join(f"{word}\t{tag}\n" for word, tag in zip(words, tags)))


if __name__ == "__main__":
    {"train": train, "run": run}[sys.argv[1]](*sys.argv[2:])
