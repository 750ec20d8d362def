"""Inputs beyond each limit, under a cap of 1 GiB."""

import gzip
import shlex
import subprocess
import time
import zipfile
import zlib

from .harness import TARGET, WORK, Bench, table

FIT = "tersely fit --threads 2 --out limited"
ROWS = "seq -f 'a%.0f b' 1e12"
# Each command, and what its message must say.
CASES = {
    "An endless row": (f"yes | tr -d '\\n' | {FIT} -", "16 MiB"),
    "An endless quote": (f"(echo text; echo '\"'; yes) | {FIT} - --text text", "line 2"),
    "A gzipped row of 2 GiB": (f"{FIT} row.txt.gz", "16 MiB"),
    "A zip of 100 GB": (f"{FIT} huge.zip", "200 times its size"),
    "Too many rows for Excel": (
        f"echo jam | {FIT} - && yes '' | head -1048576 | tersely predict limited - --out x.xlsx",
        "1048575 rows",
    ),
    "10,001 topics": (f"{FIT} row.txt.gz --topics 10001", "10000"),
    "Endless rows": (f"yes 'paper jam' | {FIT} - --max-memory 1G", "would need more"),
    "Endless words": (f"{ROWS} | {FIT} - --max-memory 1G", "would need more"),
    "Too large a fit": (
        f"{ROWS} | head -99999 | {FIT} - --topics 10000 --max-memory 1G",
        "would need about",
    ),
}


def write_huge_zip() -> None:
    """One deflated block, many times over. Only its checksum is wrong."""
    block, blocks = b"parcel late\n" * 10**6, 8400
    packer = zlib.compressobj(9, wbits=-zlib.MAX_WBITS)
    packed = packer.compress(block) + packer.flush(zlib.Z_FULL_FLUSH)
    with zipfile.ZipFile(WORK / "huge.zip", "w") as out:
        out.writestr("a.csv", packed * blocks + packer.flush())
        entry = out.getinfo("a.csv")
        entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, len(block) * blocks


def run(bench: Bench) -> None:
    (WORK / "row.txt.gz").write_bytes(gzip.compress(b"a" * (1 << 24)) * 128)
    write_huge_zip()

    def row(name: str) -> list[object]:
        command, words = CASES[name]
        script = (
            f"PATH={shlex.quote(str(TARGET / 'release'))}:$PATH; ulimit -d {1 << 20}; {command}"
        )
        began = time.perf_counter()
        done = subprocess.run(["bash", "-c", script], cwd=WORK, capture_output=True, text=True)
        elapsed = time.perf_counter() - began
        bench.at_least(
            f"{name} is refused: {done.stderr}",
            done.returncode in (1, 2) and words in done.stderr,
            1,
        )
        bench.at_most(f"seconds to refuse {name}", elapsed, 10)
        return [name, elapsed, done.stderr.strip()]

    table("Limits", ["Input", "Seconds", "Message"], map(row, CASES))
