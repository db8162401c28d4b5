"""Renew docs/report.png: the top of the report on the example app reviews, in Chromium.

python benchmarks/report_picture.py [FLAGS FOR SUMMARIZE]

The page is set in Inter where that is installed (Debian's fonts-inter).
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
JOB = "app-reviews.csv --compare-by date:quarter --rating-column stars"
OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
WIDTH, MARGIN = 1200, 10


def main(flags: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        report = Path(folder, "report.html")
        command = [sys.executable, ROOT / "summarize.py", *JOB.split(), "--output", report, *flags]
        subprocess.run(command, cwd=ROOT / "examples", check=True)
        program = shutil.which("chromium") or sys.exit("chromium is not on the PATH")
        browser = driver.chromium.launch(executable_path=program, args=OFFLINE.split())
        page = browser.new_page(viewport={"width": WIDTH, "height": 800}, offline=True)
        page.goto(report.as_uri())
        last = page.locator(".ratings").bounding_box()
        top = {"x": 0, "y": 0, "width": WIDTH, "height": last["y"] + last["height"] + MARGIN}
        page.screenshot(path=ROOT / "docs" / "report.png", full_page=True, clip=top)


if __name__ == "__main__":
    main(sys.argv[1:])
