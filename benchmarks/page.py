"""How long Chromium takes to open the page of a whole novel, and to follow an entity in it.

coref predict novel.txt -o novel.html
python benchmarks/page.py novel.html
"""

import argparse
import json
import shutil
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    args = parser.parse_args()
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        tab = browser.new_page(offline=True)
        steps = {
            "open": lambda: tab.goto(args.page.resolve().as_uri()),
            "follow": lambda: tab.evaluate("document.querySelector('nav button').click()"),
        }
        report = {}
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            tab.evaluate(PAINTED)
            report[f"seconds to {name}"] = round(time.perf_counter() - start, 1)
        print(json.dumps(report | {"mentions": tab.locator(".coref-mention").count()}))


if __name__ == "__main__":
    main()
