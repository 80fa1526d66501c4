#!/usr/bin/python3
"""Compare `hmm profile` with HMMER: the same answers, and the time they take.

    bench/profile/compare.py HMM DATA [search] [scan] [align] [dna] [build] [null] [speed] [others] [memory]

HMM is the built program. DATA is a folder with pfam30.hmm.gz, proteomes as *.faa.gz and seeds/*.sto.gz.
It needs the Debian packages hmmer, hmmer-examples, python3-biopython and time.
"""

import gzip
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from Bio import AlignIO, SearchIO, SeqIO

TUTORIAL = Path("/usr/share/doc/hmmer/examples/tutorial")


def run(*command):
    """Returns wall seconds and CPU seconds."""
    start = time.perf_counter()
    child = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def programs(verb):
    return ["hmm" + verb], [HMM, "profile", verb]


def hits(program, *arguments):
    """Maps each query and target to its row, and its domains' envelopes."""
    run(*program, "--noali", "--tblout", "hits.tbl", "--domtblout", "domains.tbl", *arguments)
    kind = "hmmscan3-domtab" if program[-1].endswith("scan") else "hmmsearch3-domtab"
    envelopes = {(q.id, h.id): [(d.env_start, d.env_end) for d in h] for q in SearchIO.parse("domains.tbl", kind) for h in q}
    return {(q.id, h.id): (h, envelopes.get((q.id, h.id), [])) for q in SearchIO.parse("hits.tbl", "hmmer3-tab") for h in q}


def part(flags):
    flags = list(flags)
    return f"{sum(flags)}/{len(flags)}"


def found(these, among):
    return part(pair in among for pair, (hit, _) in these.items() if hit.evalue <= 1e-5)


def agree(label, verb, *arguments):
    theirs, ours = (hits(program, *arguments) for program in programs(verb))
    both = [(theirs[pair], ours[pair]) for pair in theirs if pair in ours]
    plain = [(a, b) for a, b in both if a[0].cluster_num == 0]
    sampled = [(a, b) for a, b in both if a[0].cluster_num > 0]

    def within(pairs, bits):
        return part(abs(a[0].bitscore - b[0].bitscore) <= bits + 1e-9 for a, b in pairs)

    def envelopes(pairs):
        return part(any(abs(s - t) <= 3 and abs(e - f) <= 3 for t, f in b[1]) for a, b in pairs for s, e in a[1])

    print(f"{verb} {label}: {len(theirs)} and {len(ours)} hits; at E <= 1e-5 found {found(theirs, ours)}, the reverse {found(ours, theirs)}")
    print(f"  clu 0: within 0.2 bit {within(plain, 0.2)}, envelopes within 3 {envelopes(plain)}")
    print(f"  others: within 2 bits {within(sampled, 2)}, within 0.2 bit {within(sampled, 0.2)}, envelopes {envelopes(sampled)}")


def search():
    for proteome in PROTEOMES:
        agree(proteome, "search", "pfam30.hmm", proteome)


def scan():
    run("hmmpress", "-f", "pfam30.hmm")
    for proteome in PROTEOMES:
        agree(proteome, "scan", "pfam30.hmm", proteome)


def dna():
    """The tutorial's transposon, against overlapping pieces of its chromosome on both strands."""
    bases = SeqIO.read(TUTORIAL / "dna_target.fa", "fasta").seq
    with open("pieces.fa", "w") as pieces:
        for strand, text in ("f", bases), ("r", bases.reverse_complement()):
            for at in range(0, len(text), 200):
                print(f">{strand}{at}\n{text[at:at + 2000]}", file=pieces)
    agree("MADE1", "search", TUTORIAL / "MADE1.hmm", "pieces.fa")


def align():
    for seed in SEEDS:
        run("hmmbuild", "seed.hmm", seed)
        Path("members.fa").write_text("".join(f">{r.id}\n{str(r.seq).replace('-', '').replace('.', '')}\n" for r in rows(seed)))
        results = []
        for program in programs("align"):
            run(*program, "-o", "aligned.sto", "seed.hmm", "members.fa")
            results.append([str(row.seq) for row in AlignIO.read("aligned.sto", "stockholm")])
        print(f"align {seed}: identical rows {part(a == b for a, b in zip(*results))}")


def rows(seed):
    """Biopython refuses some of the old seeds' markup, so it is dropped."""
    lines = [line for line in Path(seed).read_text().splitlines() if not line.startswith("#=")]
    Path("bare.sto").write_text("\n".join(lines) + "\n")
    return AlignIO.read("bare.sto", "stockholm")


def build_all(program, path):
    with open(path, "w") as profiles:
        for seed in SEEDS:
            run(*program, "seed.hmm", seed)
            profiles.write(Path("seed.hmm").read_text())


def build():
    for program, path in zip(programs("build"), ["theirs.hmm", "ours.hmm"]):
        build_all(program, path)
    Path("all.fa").write_text("".join(Path(p).read_text() for p in [*PROTEOMES, TUTORIAL / "globins45.fa"]))
    theirs, ours = (hits(["hmmsearch"], path, "all.fa") for path in ["theirs.hmm", "ours.hmm"])
    print(f"build: with our profiles, hmmsearch finds {part(pair in ours for pair in theirs)} of its hits with hmmbuild's")


def null():
    """With E <= 10, ten hits are expected of each profile, if no filter drops them first."""
    build_all(programs("build")[1], "ours.hmm")
    shuffler = random.Random(1)
    with open("shuffled.fa", "w") as shuffled:
        for record in SeqIO.parse(PROTEOMES[0], "fasta"):
            print(f">{record.id}\n{''.join(shuffler.sample(str(record.seq), len(record)))}", file=shuffled)
    for flags in [], ["--max"]:
        for program in programs("search")[len(flags):]:
            queries = [query for query, _ in hits(program, *flags, "ours.hmm", "shuffled.fa")]
            print("null", Path(program[0]).name, *flags, {query: queries.count(query) for query in sorted(set(queries))})


def race(label, verb, *arguments, rounds=3):
    """Prints the best of a few rounds, taken by turns."""
    times = [[run(*program, *arguments) for program in programs(verb)] for _ in range(rounds)]
    (wall, cpu), (our_wall, our_cpu) = ([min(t[side][kind] for t in times) for kind in (0, 1)] for side in (0, 1))
    print(f"{verb} {label}: CPU {cpu:.3f} s and {our_cpu:.3f} s, {cpu / our_cpu:.1f}x; wall {wall:.3f} s and {our_wall:.3f} s, {wall / our_wall:.1f}x")


def speed():
    for proteome in PROTEOMES:
        for cores in 0, 2:
            race(f"{proteome} --cpu {cores}", "search", "--cpu", cores, "--noali", "pfam30.hmm", proteome)


def others():
    """The speed of the other commands."""
    run("hmmpress", "-f", "pfam30.hmm")
    race(PROTEOMES[0], "scan", "--cpu", 0, "--noali", "pfam30.hmm", PROTEOMES[0])
    Path("seeds.sto").write_text("".join(Path(seed).read_text() for seed in SEEDS if "#=GF ID" in Path(seed).read_text()))
    race("the named seeds", "build", "--cpu", 0, "seeds.hmm", "seeds.sto")
    run("hmmbuild", "seed.hmm", SEEDS[2])
    Path("some.fa").write_text(">" + ">".join(Path(PROTEOMES[0]).read_text().split(">")[1:501]))
    race(f"500 proteins to {SEEDS[2]}", "align", "seed.hmm", "some.fa")


def memory():
    proteins = Path(PROTEOMES[0]).read_text()
    run("hmmbuild", "seed.hmm", SEEDS[0])
    for copies in 1, 10, 100:
        with open("many.fa", "w") as many:
            many.writelines([proteins] * copies)
        # A child's peak includes that of the process that forks it, so time(1) stands between.
        peak = subprocess.run(["time", "-f", "%M", HMM, "profile", "search", "-o", os.devnull, "seed.hmm", "many.fa"], capture_output=True, check=True)
        print(f"memory with {copies} copies of {PROTEOMES[0]}: {int(peak.stderr) / 1024:.0f} MB")
    joined = "".join(str(record.seq) for record in SeqIO.parse(PROTEOMES[0], "fasta"))
    Path("long.fa").write_text(f">long\n{joined[:35000]}\n")
    agree("35,000 residues", "search", "pfam30.hmm", "long.fa")
    race("35,000 residues", "search", "--cpu", 0, "--noali", "pfam30.hmm", "long.fa")


def unpack(pattern):
    paths = sorted(DATA.glob(pattern))
    for path in paths:
        Path(path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return [path.stem for path in paths]


if __name__ == "__main__":
    jobs = {job.__name__: job for job in [search, scan, align, dna, build, null, speed, others, memory]}
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= set(jobs):
        sys.exit(__doc__)
    HMM, DATA = os.path.abspath(shutil.which(sys.argv[1])), Path(sys.argv[2]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        unpack("pfam30.hmm.gz")
        PROTEOMES, SEEDS = unpack("*.faa.gz"), unpack("seeds/*.sto.gz")
        for name in sys.argv[3:] or jobs:
            jobs[name]()
