"""Train, score and time CRFsuite, with the features of a usual baseline.

    crfsuite.py TRAIN.tsv TEST.tsv COLUMN

Times are CPU seconds, and leave out reading the files.
"""

import gzip
import re
import sys
import tempfile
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


def answers(tags, entities):
    """Each token with its tag, or else each entity of IOB2 with its type."""
    if not entities:
        return set(enumerate(tags))
    spans = []
    for i, tag in enumerate(tags):
        if tag[0] == "I" and spans and spans[-1][1:] == (i, tag[2:]):
            spans[-1] = (spans[-1][0], i + 1, tag[2:])
        elif tag != "O":
            spans.append((i, i + 1, tag[2:]))
    return set(spans)


def main(training, test, model):
    began = time.process_time()
    trainer = pycrfsuite.Trainer(verbose=False, params={"c1": 0.1, "c2": 0.01, "max_iterations": 100})
    for words, tags in training:
        trainer.append(features(words), tags)
    trainer.train(model)
    print(f"trained in {time.process_time() - began:.2f} s", end="; ")

    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    began = time.process_time()
    items = [features(words) for words, _ in test]
    described = time.process_time()
    found = [tagger.tag(item) for item in items]
    ended = time.process_time()

    entities = any(tag.startswith("B-") for tag in tagger.labels())
    pairs = [(answers(got, entities), answers(want, entities)) for got, (_, want) in zip(found, test)]
    f1 = 200 * sum(len(got & want) for got, want in pairs) / sum(len(got) + len(want) for got, want in pairs)
    print(f"{'entities' if entities else 'tokens'} {f1:.2f}", end="; ")
    millions = sum(map(len, found)) / 1e6
    print(f"{millions / (ended - began):.3f} M tokens/s, or {millions / (ended - described):.3f} with features ready")


if __name__ == "__main__":
    with tempfile.NamedTemporaryFile() as file:
        main(*(read(path, int(sys.argv[3])) for path in sys.argv[1:3]), file.name)
