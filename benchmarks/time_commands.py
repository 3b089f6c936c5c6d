"""Time whole commands, and measure their peak memory: time_commands.py DATA

Each figure is the median of three runs, or one run for the large inputs. Linux and macOS only.
"""

import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pypdfium2

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples/k200-flight-controls.pdf"
EXTRACT = ("extract", "--domain", "flight-control", "--max-quarantined", "1")


def measure(name: str, *commands: tuple[object, ...]) -> None:
    seconds, peaks = [], []
    for command in commands:
        started = time.perf_counter()
        arguments = [sys.executable, "-m", "ontokeel", *map(str, command)]
        run = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(run.pid, 0)
        if os.waitstatus_to_exitcode(status):
            sys.exit(f"{name}: the command failed")
        seconds.append(time.perf_counter() - started)
        peaks.append(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
    print(f"{name:50} {median(seconds):7.2f} s {max(peaks):6.0f} MB", flush=True)


def pdf_of(path: str, sources: list[Path], count: int, skip: int = 0) -> str:
    files = [pypdfium2.PdfDocument(source) for source in sources]
    pages = cycle((file, index) for file in files for index in range(len(file)))
    pdf = pypdfium2.PdfDocument.new()
    for file, index in islice(pages, skip, skip + count):
        pdf.import_pages(file, [index])
    pdf.save(path)
    return path


def main(data: Path) -> None:
    page = pdf_of("page.pdf", [EXAMPLE], 1, skip=1)
    real = sorted(data.glob("pdf/*/*.pdf"))
    thousand = pdf_of("thousand.pdf", real, 1000)
    query = ("query", ROOT / "examples/elac-controls.rq")

    measure("--help", *[("--help",)] * 3)
    measure("extract, one page", *((*EXTRACT, page, "--store", f"small-{n}") for n in range(3)))
    measure("query, on that", *[(*query, "--store", "small-0")] * 3)
    measure("extract, the real PDFs", (*EXTRACT, *real, "--store", "real"))
    measure("extract, 1,000 pages of those in one file", (*EXTRACT, thousand))
    measure("query, on that", *[query] * 3)
    measure("diagnose, on that", *[("diagnose", "F/CTL L+R ELEV FAULT")] * 3)
    measure("facts, on that", *[("facts", "--format", "json")] * 3)
    measure("extract, one page more", (*EXTRACT, page))


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(folder)
