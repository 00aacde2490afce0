"""The size of the evaluation report for many runs and topics, and how soon it answers in Chromium.

Each topic has 50 relevant documents among 500 candidates with 36-character ids, which each run ranks with noise of
its own. The documents are random words, which compress worse than prose.
"""

import argparse
import shutil
import time
import uuid
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

from clir_topics.evaluation import compare, evaluate
from clir_topics.evaluation.report import write_report
from clir_topics.evaluation.topic_details import Insight


def write(path: Path, runs: int, topics: int) -> None:
    random = np.random.default_rng(0)
    docids = {str(topic): [str(uuid.UUID(bytes=random.bytes(16))) for _ in range(500)] for topic in range(topics)}
    merit = np.linspace(3, 0, 500)
    qrels = {topic: dict.fromkeys(ids[:150:3], 1) for topic, ids in docids.items()}
    found = {
        f"run{run}": {
            topic: dict(zip(ids, (merit + random.normal(0, 0.5 + run / 20, 500)).tolist(), strict=True))
            for topic, ids in docids.items()
        }
        for run in range(runs)
    }
    words = ["".join(random.choice(list("абвгдеиклмнопрст"), 7)) for _ in range(20_000)]

    def text(length: int) -> str:
        return " ".join(words[number] for number in random.integers(len(words), size=length))

    comparison, queries = compare(evaluate(qrels, found)), {topic: text(15) for topic in docids}
    started = time.process_time()
    write_report(comparison, path, insight=Insight(dict.fromkeys(found, queries), lambda _: text(100)))
    print(f"written in {time.process_time() - started:.1f} s of CPU; {path.stat().st_size / 1e6:.1f} MB")


def browse(path: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        actions = {
            "load": lambda: page.goto(path.as_uri()),
            "open a topic": lambda: (page.locator("#rows a").last.click(), page.wait_for_selector("#topic")),
            "choose another run": lambda: page.select_option("#run", index=1),
            "list all topics": lambda: page.click("#all"),
        }
        for name, action in actions.items():
            started = time.perf_counter()
            action()
            page.evaluate("new Promise(requestAnimationFrame)")
            print(f"{name}: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--topics", type=int, default=1000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        write(Path(folder, "report.html"), arguments.runs, arguments.topics)
        browse(Path(folder, "report.html"))
