"""Renew docs/review.png: the largest complaint in the example app reviews, on the review page.

python benchmarks/review_picture.py [FLAGS FOR REVIEW]

The page is set in Inter where that is installed (Debian's fonts-inter).
"""

import shutil
import subprocess
import sys
import tempfile

from playwright.sync_api import sync_playwright
from report_picture import OFFLINE, ROOT

EXPORT = ROOT / "examples" / "app-reviews.csv"
SIZE = {"width": 1200, "height": 740}


def main(flags: list[str]) -> None:
    command = [sys.executable, "-m", "centrosum", "review", EXPORT, "--rating-column", "stars"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [*command, "--no-browser", *flags], cwd=folder, stdout=subprocess.PIPE, text=True
        ) as server,
    ):
        try:
            photograph(server.stdout.readline().strip() or sys.exit(1))
        finally:
            server.terminate()


def photograph(address: str) -> None:
    with sync_playwright() as driver:
        program = shutil.which("chromium") or sys.exit("chromium is not on the PATH")
        browser = driver.chromium.launch(executable_path=program, args=OFFLINE.split())
        page = browser.new_page(viewport=SIZE)
        page.goto(address)
        complaints = page.locator("#themes .negative a").all()
        largest = max(complaints, key=lambda link: int(link.locator(".count").inner_text()))
        page.goto(largest.evaluate("link => link.href"))
        page.screenshot(path=ROOT / "docs" / "review.png")


if __name__ == "__main__":
    main(sys.argv[1:])
