"""Indexing the same text from each kind of input, and exporting a million words in each format."""

import csv
import gzip
import json
import math
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import zstandard

import harness
import measure
from corpus import pieces
from harness import Bench
from measure import Measurement
from taoci import FORMATS


def inputs(bench: Bench) -> None:
    kinds = {
        kind: [path]
        for kind, path in write_inputs(spread_text(bench, bench.options.mb), bench.fresh("inputs"), bench.options.files)
    }
    plain, *_, many = kinds
    kinds[f"{plain}, --join none"] = [*kinds[plain], "--join", "none"]  # without the search for wrapped lines
    kinds[f"{many}, --encoding utf-8"] = [*kinds[many], "--encoding", "utf-8"]

    def index(arguments: list[object]) -> Measurement:
        indexed = bench.heavy("index", bench.fresh("input.idx"), *arguments)
        return replace(indexed, output=measure.taoci("info", bench.work / "input.idx", "--format", "jsonl").output)

    times = bench.in_turns(*(partial(index, arguments) for arguments in kinds.values()))
    for kind, indexed in zip(kinds, times, strict=True):
        characters = json.loads(indexed.output)["characters"]
        note = f"{indexed.seconds / times[0].seconds:.2f} × UTF-8; {characters:,} characters"
        bench.record(f"taoci index, {kind}", indexed, note)


def documents(bench: Bench) -> None:
    """Each format against its library alone, and against the same text as a plain file."""
    sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
    from documents import WRITERS
    from extractors import EXTRACTORS
    from taoci.reading import ReadOptions, find_inputs, readers

    def read(path: Path) -> str:
        (source,) = find_inputs([path]).inputs
        return "".join(run.text for reader in readers(source, ReadOptions()) for run in reader.runs())

    # Whole sentences with no sign that some format would take for markup, so that every copy holds the same text.
    paragraphs = re.findall(r"[一-鿿][一-鿿，、。]{6,}。", spread_text(bench, bench.options.document_mb))
    (folder := bench.fresh("documents")).mkdir()
    for suffix, extract in EXTRACTORS.items():
        some = paragraphs[: len(paragraphs) // 10] if suffix == "pdf" else paragraphs  # slow to write
        (path := folder / f"text.{suffix}").write_bytes(WRITERS[suffix](some))
        same = re.findall(r"\w+", read(path)) == re.findall(r"\w+", "\n".join(some))
        library, reading = least_cpu_time(partial(extract, path)), least_cpu_time(partial(read, path))
        indexed = bench.repeated(lambda path=path: bench.heavy("index", bench.fresh("input.idx"), path))
        note = (
            f"{harness.size_text(len(''.join(some).encode()))} of text, {'the same' if same else 'NOT the same'}; "
            f"its library takes {harness.time_text(library)}, and taoci's reader {harness.time_text(reading)}: "
            f"{library / reading:.2f} × the library's speed to read, {library / indexed.seconds:.2f} × to index"
        )
        bench.record(f"taoci index, .{suffix}", indexed, note)


def least_cpu_time(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once(), once())


def exports(bench: Bench) -> None:
    store, output = bench.store(), bench.work / "words.dict.yaml"  # Rime needs this ending
    every = ("--all", "--min-count", 10)  # low enough for 250 MB to have a million candidates
    bench.heavy("words", store, *every, "--top", 1)
    for form in FORMATS:
        command = ("words", store, *every, "--top", 1_000_000, "--format", form, "-o", output)
        exported = bench.repeated(lambda command=command: measure.taoci(*command))
        lines = output.read_bytes().count(b"\n")
        bench.record(f"taoci words --all --top 1000000 --format {form}", exported, f"{lines:,} lines")


def spread_text(bench: Bench, megabytes: float) -> str:
    """About so many megabytes, from all over the corpus."""
    step = math.ceil(bench.size / (megabytes * 1e6) - 0.5) or 1
    return b"".join(islice(pieces(bench.corpus, 1 << 18), 0, None, step)).decode()


def write_inputs(text: str, folder: Path, files: int) -> Iterator[tuple[str, Path]]:
    lines = text.removesuffix("\n").split("\n")
    (folder / "many").mkdir(parents=True)

    def saved(name: str, content: bytes) -> Path:
        (folder / name).write_bytes(content)
        return folder / name

    def json_lines(escaped: bool) -> bytes:
        records = ({"id": number, "text": line} for number, line in enumerate(lines))
        return "".join(json.dumps(record, ensure_ascii=escaped) + "\n" for record in records).encode()

    yield f"{harness.size_text(len(text.encode()))} of UTF-8", saved("utf-8.txt", text.encode())
    yield "JSON Lines", saved("text.jsonl", json_lines(escaped=False))
    yield "JSON Lines with \\u escapes", saved("escaped.jsonl", json_lines(escaped=True))
    with (folder / "text.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("id", "text"), *enumerate(lines)])
    yield "CSV", folder / "text.csv"
    yield "GB18030", saved("gb18030.txt", text.encode("gb18030"))
    yield ".gz", saved("text.txt.gz", gzip.compress(text.encode(), compresslevel=6))
    yield ".zst", saved("text.txt.zst", zstandard.compress(text.encode()))
    cuts = [len(lines) * number // files for number in range(files + 1)]
    for number, (start, stop) in enumerate(pairwise(cuts)):
        saved(f"many/{number:05}.txt", "".join(line + "\n" for line in lines[start:stop]).encode())
    yield f"{files:,} files", folder / "many"


if __name__ == "__main__":
    parser = harness.options_parser(__doc__)
    parser.add_argument("--mb", type=float, default=50, help="how much of the corpus the inputs hold")
    parser.add_argument("--document-mb", type=float, default=6, help="the same, for the documents")
    parser.add_argument("--files", type=int, default=20_000, help="how many small files to cut it into")
    harness.main(parser, [inputs, documents, exports])
