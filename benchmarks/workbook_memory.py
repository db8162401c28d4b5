"""Peak memory of coding a large export and writing its workbook, in one command.

python benchmarks/workbook_memory.py [ROWS]
"""

import csv
import random
import resource
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import openpyxl

from centrosum.system.files import shipped


def write_export(path: Path, rows: int) -> None:
    """Pairs of the synthetic app reviews. An order number makes a sentence of each row distinct."""
    with shipped("examples", "app-reviews.csv").open(encoding="utf-8") as stream:
        reviews = list(csv.DictReader(stream))
    draw = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["order", "date", "platform", "stars", "review"])
        for row in range(rows):
            first, second = draw.sample(reviews, 2)
            day = date(2026, 1, 1) + timedelta(draw.randrange(365))
            text = f"{first['review']} Order {row}: {second['review']}"
            writer.writerow([f"{row:08}", day, first["platform"], first["stars"], text])


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        export, workbook = Path(folder, "export.csv"), Path(folder, "coded.xlsx")
        write_export(export, rows)
        flags = ["--compare-by", "date:month", "--rating-column", "stars", "--output", workbook]
        script = Path(__file__).parents[1] / "summarize.py"
        subprocess.run([sys.executable, script, export, *flags], check=True)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        sheet = openpyxl.load_workbook(workbook, read_only=True)["Coded rows"]
        written, size = sum(1 for _ in sheet.values) - 1, workbook.stat().st_size / 2**20
    print(f"{written:,} of {rows:,} rows written in {size:.1f} MiB; peak memory {peak:,.0f} MiB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
