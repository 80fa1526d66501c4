"""peers.py f1 GOLD < CUT: the F1 of a peer's words, by other code than "hmm seg eval".
peers.py crfsuite CORPUS MODEL: the CPU time that CRFsuite takes to train on a window of characters.
"""

import itertools
import sys
import time


def spans(lines):
    found = set()
    for number, line in enumerate(lines):
        ends = list(itertools.accumulate(map(len, line.split())))
        found.update(zip(itertools.repeat(number), [0] + ends, ends))
    return found


def f1(gold):
    right, cut = spans(open(gold, encoding="utf-8")), spans(sys.stdin)
    print(f"{200 * len(right & cut) / (len(right) + len(cut)):.2f}")


def crfsuite(corpus, model):
    import pycrfsuite

    began = time.process_time()
    trainer = pycrfsuite.Trainer(verbose=False, params={"c1": 0.1, "c2": 0.01, "max_iterations": 100})
    for words in map(str.split, open(corpus, encoding="utf-8")):
        text = "^^" + "".join(words) + "$$"
        windows = [text[i : i + 5] for i in range(len(text) - 4)]
        states = "".join("S" if len(w) == 1 else "B" + "M" * (len(w) - 2) + "E" for w in words)
        trainer.append([[f"{k}{w[k : k + n]}" for n in (1, 2) for k in range(6 - n)] for w in windows], list(states))
    trainer.train(model)
    print(f"CRFsuite\t{time.process_time() - began:.1f} s")


if __name__ == "__main__":
    {"f1": f1, "crfsuite": crfsuite}[sys.argv[1]](*sys.argv[2:])
