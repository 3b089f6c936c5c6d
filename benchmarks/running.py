"""Running a whole command, for its time and its peak memory. Linux only."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

ROOT = Path(__file__).resolve().parent.parent
ONTOKEEL = (sys.executable, "-m", "ontokeel")
EXAMPLE = ROOT / "examples/k200-flight-controls.pdf"
EXTRACT = (*ONTOKEEL, "extract", "--domain", "flight-control", "--max-quarantined", "1")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    printed: str

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.megabytes:6.0f} MB"


def cost_of(*command: object, cores: int | None = None) -> Cost:
    """Exit 1 is a result too. The peak is sampled, since a child inherits its parent's."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with TemporaryFile("w+") as printed, TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0
        pinned = ["taskset", "--cpu-list", ",".join(map(str, allowed)), *map(str, command)]
        with subprocess.Popen(pinned, stdout=printed, stderr=errors) as run:
            while run.poll() is None:
                peak = max(peak, _peak_of(run.pid))
                time.sleep(0.002 + min((time.perf_counter() - started) / 200, 0.05))
        seconds = time.perf_counter() - started
        for file in (printed, errors):
            file.seek(0)
        if "Traceback" in (said := errors.read()) or run.returncode not in (0, 1):
            sys.exit(f"{command} failed: {said}")
        return Cost(seconds, peak / 1e3, printed.read())


def middle(costs: list[Cost]) -> Cost:
    return Cost(median(c.seconds for c in costs), max(c.megabytes for c in costs), costs[0].printed)


def pdf_of(path: Path, sources: list[Path], count: int, skip: int = 0) -> Path:
    import pypdfium2

    files = [pypdfium2.PdfDocument(source) for source in sources]
    pages = cycle((file, index) for file in files for index in range(len(file)))
    pdf = pypdfium2.PdfDocument.new()
    for file, index in islice(pages, skip, skip + count):
        pdf.import_pages(file, [index])
    pdf.save(path)
    return path


def _peak_of(pid: int) -> int:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0)
