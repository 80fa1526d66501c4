"""Measures hmm speech and hmm wake, beside hmmlearn and PocketSphinx.

    python measure.py SIGNAL WORK PART...

SIGNAL has fsdd/*.tar.gz and wakeword/clips.tar.gz. WORK is a scratch folder, and may be used again.
The parts are the functions marked @part. They need Go, numpy and sox; the peers' parts need hmmlearn,
or Debian's pocketsphinx and pocketsphinx-en-us. Times are CPU seconds of the whole process.
"""
import csv
import io
import os
import random
import resource
import subprocess
import sys
import tarfile
import time
import wave
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
DIGITS = "zero one two three four five six seven eight nine".split()
SPHINX = Path("/usr/share/pocketsphinx/model/en-us")
PARTS = {}


def part(function):
    PARTS[function.__name__] = function
    return function


def run(*command):
    """Returns what a command prints, and its CPU time."""
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    before = spent()
    out = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True, check=True).stdout
    return out, spent() - before


def hmm(*arguments):
    out, seconds = run("./hmm", *arguments, "--workers", 1)
    return list(csv.DictReader(io.StringIO(out))), seconds


class Clip:
    def __init__(self, path):
        digit, self.speaker, take = path.stem.split("_")
        self.path, self.word, self.test = path, DIGITS[int(digit)], int(take) < 5


def clips(keep=lambda clip: True):
    return [clip for clip in map(Clip, sorted(Path().glob("?_*_*.wav"))) if keep(clip)]


def speakers():
    return sorted({clip.speaker for clip in clips()})


def samples(path):
    with wave.open(str(path)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2")


def join(name, paths, pause, rate=8000):
    """Writes clips end to end, each followed by pause() seconds of silence. Returns their times."""
    pieces, spans, now = [], [], 0
    for path in paths:
        pieces += [samples(path), np.zeros(int(pause() * rate), "<i2")]
        spans.append((now / rate, (now + len(pieces[-2])) / rate))
        now += len(pieces[-2]) + len(pieces[-1])
    with wave.open(name, "w") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.concatenate(pieces).tobytes())
    return spans


def write_list(name, rows):
    Path(name).write_text("file,text\n" + "".join(f"{path},{text}\n" for path, text in rows))
    return name


def listed(name, keep):
    return write_list(name, [(clip.path, clip.word) for clip in clips(keep)])


def train(keep, *flags):
    return hmm("speech", "train", listed("train.csv", keep), "-o", "digits.hmm", *flags)[1]


def accuracy(keep, *flags):
    return 100 * float(hmm("speech", "eval", "digits.hmm", listed("test.csv", keep), *flags)[0][0]["accuracy"])


@part
def split():
    seconds = train(lambda c: not c.test)
    print(f"official split: {accuracy(lambda c: c.test):.1f}%; training takes {seconds:.2f} s")


@part
def new_speaker():
    plain, adapted = {}, {}
    for speaker in speakers():
        train(lambda c: c.speaker != speaker)
        plain[speaker], adapted[speaker] = (round(accuracy(lambda c: c.speaker == speaker, *flags), 1) for flags in ([], ["--adapt"]))
    for name, scores in ("one speaker left out", plain), ("with --adapt", adapted):
        print(f"{name}: {np.mean(list(scores.values())):.2f}%", scores)


def digit_strings(pause):
    """Makes 200 strings of one speaker's test takes each. Returns the times of all their words."""
    tests, rows, spans = clips(lambda c: c.test), [], []
    for i, speaker in enumerate(speakers() * 40):
        chosen = random.choices([c for c in tests if c.speaker == speaker], k=random.randint(3, 7))
        spans += join(f"string{i}.wav", [c.path for c in chosen], pause)
        rows.append((f"string{i}.wav", " ".join(c.word for c in chosen)))
    write_list("strings.csv", rows)
    return spans


@part
def strings():
    train(lambda c: not c.test)
    for name, pause in ("with pauses", lambda: random.uniform(0.05, 0.5)), ("without pauses", lambda: 0):
        spans = digit_strings(pause)
        (result,), _ = hmm("speech", "eval", "digits.hmm", "strings.csv", "--connected")
        words, _ = hmm("speech", "align", "digits.hmm", "strings.csv")
        inside = [start <= (float(w["start"]) + float(w["end"])) / 2 <= end for w, (start, end) in zip(words, spans, strict=True)]
        print(f"strings {name}: word error rate {100 * float(result['wer']):.2f}%; {100 * np.mean(inside):.1f}% aligned in their clip")


@part
def phonemes():
    lexicon = ROOT / "speech/words/testdata/digits.dict"
    train(lambda c: not c.test, "--lexicon", lexicon)
    print(f"phonemes: {accuracy(lambda c: c.test):.1f}%")
    train(lambda c: not c.test and c.word != "nine", "--lexicon", lexicon)
    print(f"nine, never recorded: {accuracy(lambda c: c.test and c.word == 'nine'):.1f}% of its test takes,",
          f"{accuracy(lambda c: c.word == 'nine'):.1f}% of all")


@part
def hmmlearn():
    from hmmlearn.hmm import GMMHMM
    states, models = 8, []
    run("./features", *[clip.path for clip in clips()])
    features = {clip.path: np.fromfile(f"{clip.path}.f64").reshape(-1, 39) for clip in clips()}
    ours, began = train(lambda c: not c.test), time.process_time()
    for word in DIGITS:
        sequences = [features[c.path] for c in clips(lambda c: c.word == word and not c.test)]
        model = GMMHMM(states, 4, covariance_type="diag", init_params="mcw", random_state=0, min_covar=1e-4)
        model.startprob_, model.transmat_ = np.eye(states)[0], (np.eye(states) + np.eye(states, k=1)) / 2
        model.transmat_[-1, -1] = 1
        models.append(model.fit(np.concatenate(sequences), [len(s) for s in sequences]))
    theirs = time.process_time() - began
    right = [DIGITS[np.argmax([m.score(features[c.path]) for m in models])] == c.word for c in clips(lambda c: c.test)]
    print(f"hmmlearn: {100 * np.mean(right):.1f}% in {theirs:.1f} s; hmm: {accuracy(lambda c: c.test):.1f}% in {ours:.2f} s")


def middles(detections):
    return [(float(d["start"]) + float(d["end"])) / 2 for d in detections]


def count(times, spans, wanted):
    """Counts the wanted clips that were found, and the alarms at any other time."""
    hit = [next((i for i, (start, end) in enumerate(spans) if wanted[i] and start <= t <= end), None) for t in times]
    return np.array([len(set(hit) - {None}), sum(wanted), hit.count(None), len(wanted) - sum(wanted)])


def report(name, counts):
    found, wanted, false, others = counts
    print(f"{name}: found {found} of {wanted} ({100 * found / wanted:.1f}%); {false} false alarms on {others} ({100 * false / others:.2f}%)")


def digit_stream(speaker):
    heard = clips(lambda c: c.speaker == speaker)
    random.Random(1).shuffle(heard)
    return heard, join("stream.wav", [c.path for c in heard], lambda: 0.3)


@part
def spotting():
    counts = dict.fromkeys(speakers(), 0)
    for speaker in speakers():
        heard, spans = digit_stream(speaker)
        for word in DIGITS:
            others = [f"--other={c.path}" for c in clips(lambda c: c.speaker != speaker and c.word != word)]
            hmm("wake", "train", *[c.path for c in clips(lambda c: c.speaker != speaker and c.word == word)], *others, "-o", "digit.hmm")
            detections, _ = hmm("wake", "listen", "digit.hmm", "stream.wav")
            counts[speaker] += count(middles(detections), spans, [c.word == word for c in heard])
        report(speaker, counts[speaker])
    report("spotting digits", sum(counts.values()))


def enrol():
    """Trains on 15 clips, and joins the rest into wake.wav."""
    computer, jarvis = sorted(Path("computer").glob("*.wav")), sorted(Path("jarvis").glob("*.wav"))
    _, seconds = hmm("wake", "train", *computer[:15], "-o", "computer.hmm")
    return seconds, join("wake.wav", computer[15:] + jarvis, lambda: 0, 16000), [True] * len(computer[15:]) + [False] * len(jarvis)


@part
def enrolment():
    seconds, spans, wanted = enrol()
    report(f"computer, trained in {seconds:.2f} s", count(middles(hmm("wake", "listen", "computer.hmm", "wake.wav")[0]), spans, wanted))
    for noise, volume in ("whitenoise", 0), ("whitenoise", 0.0001), ("whitenoise", 0.5), ("pinknoise", 0.1), ("brownnoise", 0.1):
        run("sox", "-R", "-D", "-r", 16000, "-n", "-b", 16, "noise.wav", "synth", 600, noise, "vol", volume)
        print(f"ten minutes of {noise} at {volume}: {len(hmm('wake', 'listen', 'computer.hmm', 'noise.wav')[0])} alarms")


def sphinx(*arguments):
    return run("pocketsphinx_continuous", "-logfn", os.devnull, *arguments)


@part
def pocketsphinx_wake():
    _, spans, wanted = enrol()
    detections, seconds = hmm("wake", "listen", "computer.hmm", "wake.wav")
    report(f"hmm, {spans[-1][1] / seconds:.0f}x real time", count(middles(detections), spans, wanted))
    Path("word.dict").write_text("computer K AH M P Y UW T ER\n")
    for threshold in "1e-30", "1e-40", "1e-50":
        out, seconds = sphinx("-infile", "wake.wav", "-dict", "word.dict", "-keyphrase", "computer", "-kws_threshold", threshold, "-time", "yes", "-remove_silence", "no")
        rows = [line.split() for line in out.splitlines()]
        times = [(float(r[1]) + float(r[2])) / 2 for r in rows if len(r) == 4 and r[1] != "computer"]
        report(f"PocketSphinx at {threshold}, {spans[-1][1] / seconds:.0f}x real time", count(times, spans, wanted))


@part
def pocketsphinx_digits():
    tests = clips(lambda c: c.test)
    train(lambda c: not c.test)
    (result,), seconds = hmm("speech", "eval", "digits.hmm", listed("test.csv", lambda c: c.test))
    print(f"hmm: {100 * float(result['accuracy']):.1f}% in {seconds:.2f} s")
    Path("wide").mkdir(exist_ok=True)
    for clip in tests:  # its model takes 16 kHz, and needs quiet around a word
        run("sox", "-R", clip.path, "-r", 16000, "-t", "raw", f"wide/{clip.path.stem}.raw", "gain", -3, "pad", 0.2, 0.2)
    Path("ids").write_text("".join(f"{clip.path.stem}\n" for clip in tests))
    Path("digits.gram").write_text(f"#JSGF V1.0;\ngrammar digits;\npublic <digit> = {' | '.join(DIGITS)};\n")
    _, seconds = run("pocketsphinx_batch", "-logfn", os.devnull, "-hmm", SPHINX / "en-us", "-dict", ROOT / "speech/words/testdata/digits.dict",
                     "-jsgf", "digits.gram", "-adcin", "yes", "-cepdir", "wide", "-cepext", ".raw", "-ctl", "ids", "-hyp", "found")
    right = [line.split()[0] == clip.word for line, clip in zip(Path("found").read_text().splitlines(), tests, strict=True)]
    print(f"PocketSphinx: {100 * np.mean(right):.1f}% in {seconds:.2f} s")


@part
def listening_speed():
    enrol()
    hmm("wake", "train", *sorted(Path("computer").glob("*.wav"))[:15], *[f"--other={c.path}" for c in clips()], "-o", "fillers.hmm")
    for rate in 8000, 16000, 48000:
        run("sox", "-R", "-V1", "wake.wav", "wake.wav", "wake.wav", "-r", rate, "long.wav")
        speeds = [len(samples("long.wav")) / rate / hmm("wake", "listen", model, "long.wav")[1] for model in ("computer.hmm", "fillers.hmm")]
        print(f"listening at {rate} Hz: {speeds[0]:.0f}x real time; with fillers {speeds[1]:.0f}x")


def main():
    if len(sys.argv) < 4 or not set(sys.argv[3:]) <= set(PARTS):
        sys.exit(f"{__doc__}\nParts: {' '.join(PARTS)}")
    signal, work = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
    if not (work / "computer").exists():
        for archive in [*signal.glob("fsdd/*.tar.gz"), signal / "wakeword/clips.tar.gz"]:
            tarfile.open(archive).extractall(work, filter="data")
    os.chdir(work)
    subprocess.run(["go", "build", "-o", f"{work}/", "./cmd/hmm", "./bench/speech/features"], cwd=ROOT, check=True)
    for name in sys.argv[3:]:
        random.seed(0)
        PARTS[name]()


main()
