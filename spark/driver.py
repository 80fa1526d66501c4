"""The Spark side of `hmm spark`. It moves rows and bytes; the hmm program does all the arithmetic.

spark-submit starts it with the path of a socket. There it answers one line of JSON with another,
until the other end closes. It needs only PySpark and the standard library.
"""

import base64
import contextlib
import csv
import io
import itertools
import json
import os
import re
import socket
import subprocess
import sys
import tempfile

from pyspark import SparkFiles, StorageLevel, TaskContext
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

CHUNK = 4 << 20  # bytes in an element of an RDD
FAN = 16  # how many sets of statistics one task merges
STRETCH = 5000  # rows that a sample takes of each sequence, before it takes more of any
SAMPLE_ROWS, SAMPLE_CELLS = 200_000, 4_000_000


def run(program, files, arguments, chunks=(), lines=False):
    """Pipes chunks through hmm on an executor, in a folder that holds the files, and yields its output.

    Nothing is yielded unless it succeeds, so that no part of the data can vanish with a crash.
    """
    with tempfile.TemporaryDirectory(prefix="hmm-") as folder, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as log:
        for name, content in files.items():
            with open(os.path.join(folder, name), "wb") as file:
                file.write(content)
        command = [os.path.abspath(SparkFiles.get(program)), *arguments, f"--workers={TaskContext.get().cpus()}"]
        process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=out, stderr=log)
        with contextlib.suppress(BrokenPipeError), process:  # its status tells why it stopped reading
            process.stdin.writelines(chunks)
        log.seek(0)
        messages = log.read().decode(errors="replace").replace("hmm: ", "").strip()
        if process.wait() != 0:
            cause = " ".join(messages.splitlines()[:3])
            raise RuntimeError(cause or f"hmm ended with status {process.returncode} on an executor")
        if messages:
            print(messages, file=sys.stderr)
        out.seek(0)
        while chunk := out.read(CHUNK):
            yield chunk + out.readline() if lines else chunk


def unless_empty(task):
    """Makes a function for mapPartitionsWithIndex that passes over empty partitions."""

    def guarded(index, items):
        items = iter(items)
        for first in items:
            yield from task(index, itertools.chain([first], items))

    return guarded


def text_of(header, rows):
    yield header.encode()
    while batch := [row[0] for row in itertools.islice(rows, 8192)]:
        yield ("\n".join(batch) + "\n").encode()


def csv_line(cells, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerow(cells)
    return text.getvalue()


def column(name):
    return F.col("`" + name.replace("`", "``") + "`")


class Driver:
    def __init__(self):
        self.spark = SparkSession.builder.getOrCreate()
        self.spark.conf.set("spark.sql.session.timeZone", "UTC")  # no hour comes twice
        self.spark.conf.set("spark.sql.csv.parser.columnPruning.enabled", "false")  # which hides ragged rows
        self.spark.conf.set("spark.sql.legacy.parquet.nanosAsLong", "true")  # pandas' times, which are otherwise refused

    def open(self, data, sequence, time, partitions, program, decimal):
        self.spark.sparkContext.addFile(program)
        self.program, self.decimal, self.delimiter = os.path.basename(program), decimal, ","
        self.frame = self.read(data)
        self.types = {name: kind for name, kind in self.frame.dtypes if "<" not in kind}
        self.sequence, self.time = self.find(sequence), time and self.find(time)
        self.partitions = partitions or max(self.spark.sparkContext.defaultParallelism, self.frame.rdd.getNumPartitions())

    def read(self, data):
        first = self.spark.read.text(data).first()
        if first is None:
            raise RuntimeError("the table is empty")
        if first[0].startswith("PAR1"):
            return self.spark.read.parquet(*data)
        self.delimiter = max(",;\t|", key=first[0].count)
        return self.spark.read.csv(data, header=True, sep=self.delimiter, escape='"', mode="FAILFAST", enforceSchema=False)

    def find(self, wanted):
        """Takes a name in any letter case, or a number from 1."""
        names = list(self.types)
        alike = [name for name in names if name.strip().lower() == wanted.strip().lower()]
        numbered = [name for number, name in enumerate(names, 1) if str(number) == wanted]
        for name in alike + numbered:
            return name
        raise RuntimeError(f'there is no column "{wanted}"; the columns are {", ".join(names)}')

    def line(self, names):
        cells = (column(name).cast("double") if self.types[name] == "float" else column(name) for name in names)
        cells = [cell.alias(f"c{i}") for i, cell in enumerate(cells)]
        return F.to_csv(F.struct(*cells), {"sep": self.delimiter, "escape": '"', "timestampFormat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX"})

    def moment(self):
        if not self.time:
            return F.lit(0)
        value = time = column(self.time)
        if self.types[self.time] == "string":
            exact = "decimal(38,9)"
            value = F.coalesce(time.try_cast(exact), time.try_cast("timestamp").try_cast(exact))
        fault = F.format_string('column "%s": "%s" is neither a number nor a time such as 2024-01-31 18:00', F.lit(self.time), time.cast("string"))
        return F.coalesce(value, F.raise_error(fault))

    def rows(self, names):
        """Gives each row as a line of text, with its sequence, and a place that ties of time leave as in the files."""
        place = F.struct(self.moment(), "_metadata.file_path", "_metadata.file_block_start", F.monotonically_increasing_id())
        sequence = F.trim(column(self.sequence).cast("string"))
        return self.frame.select(sequence.alias("sequence"), place.alias("place"), self.line(names).alias("line"))

    def sample(self):
        turn = F.row_number().over(Window.partitionBy("sequence").orderBy("place"))
        rows = self.rows(self.types).withColumn("turn", turn)
        rows = rows.orderBy(F.floor(rows.turn / STRETCH), F.xxhash64("sequence"), "sequence", "turn")
        rows = rows.limit(min(SAMPLE_ROWS, SAMPLE_CELLS // len(self.types))).select("line")
        return csv_line(self.types, self.delimiter) + "".join(row[0] + "\n" for row in rows.collect())

    def distinct(self, name):
        values = self.frame.select(column(self.find(name)).cast("string")).dropna().distinct()
        return "".join(json.dumps({name: row[0]}) + "\n" for row in values.collect())

    def pipe(self, task, model, columns):
        """Gives the observed columns, and what a task makes of each partition of whole, ordered sequences."""
        observed = [self.find(name) for name in columns or ()] or [name for name in self.types if name not in (self.sequence, self.time)]
        carried = [self.time] if self.time and task == "decode" else []
        names = list(dict.fromkeys([self.sequence, *carried, *observed]))
        arguments = ["spark", "task", task, "model", "--header=yes", f"--sequence={self.sequence}", f"--columns={csv_line(observed)[:-1]}"]
        arguments += [f"--delimiter={self.delimiter}".replace("\t", "tab"), *(f"--time={name}" for name in carried)]
        arguments += [f"--decimal={self.decimal}"] if self.decimal else []
        program, header, files = self.program, csv_line(names, self.delimiter), {"model": model.encode()}
        lines = self.rows(names).repartition(self.partitions, "sequence").sortWithinPartitions("sequence", "place").select("line")
        return observed, lines.rdd.mapPartitionsWithIndex(
            unless_empty(lambda _, rows: run(program, files, arguments, text_of(header, rows), lines=task != "pack"))
        )

    def write(self, task, model, columns, folder):
        chunks = self.pipe(task, model, columns)[1].map(lambda chunk: (chunk[:-1].decode(),))
        self.spark.createDataFrame(chunks, "line string").write.text(folder)

    def cache(self, model, columns):
        observed, blocks = self.pipe("pack", model, columns)
        self.blocks = blocks.persist(StorageLevel.MEMORY_AND_DISK)
        return observed

    def expect(self, model):
        """Merges neighbours, level by level, so that the sums never depend on which task ends first."""
        program, files = self.program, {"model": model.encode()}

        def gather(index, chunks):
            yield index, b"".join(run(program, files, ["spark", "task", "estep", "model", f"--shard={index}"], chunks))

        def merge(group):
            parts = {f"{i}.stats": part for i, part in enumerate(group)}
            return b"".join(run(program, {**files, **parts}, ["mstep", "model", *parts, "--sum", "--output=-"]))

        level, count = self.blocks.mapPartitionsWithIndex(unless_empty(gather)), self.partitions
        while count > FAN:
            count = -(-count // FAN)
            level = level.map(lambda pair: (pair[0] // FAN, pair[1])).groupByKey(count, int).mapValues(merge)
        return [base64.b64encode(part).decode() for _, part in sorted(level.collect())]


def cause_of(error):
    """Finds the one line that matters among the stack traces of Python and Java."""
    text = str(error).strip() or repr(error)
    causes = re.findall(r"RuntimeError: (.+)", text) or re.findall(r"\[[A-Z_.]{8,}\] (.+)", text) or re.findall(r"(?:Exception|Error): (.+)", text)
    return re.sub(r" SQLSTATE.*", "", causes[-1] if causes else text.splitlines()[0])


def main():
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(sys.argv[1])
        driver = Driver()
        for line in connection.makefile("rb"):
            request = json.loads(line)
            try:
                answer = {"result": getattr(driver, request["call"])(**request["with"])}
            except Exception as error:  # the caller reports it
                answer = {"error": cause_of(error)}
            connection.sendall(json.dumps(answer).encode() + b"\n")
        driver.spark.stop()


if __name__ == "__main__":
    main()
