import gzip
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from clir_topics.errors import InputError
from clir_topics.formats import read_documents, read_qrels, read_training

FILES = {
    "/qrels.gz": gzip.compress(b"1 0 a 2\n"),
    "/docs.csv": b"a,bijen\n",
    "/nl-en.tsv": b"bijen\tbees\n",
    "/datasets/lab/bees/resolve/v1/data/qrels.txt": b"1 0 a 2\n",
}


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200 if self.path in FILES else 404)
        self.send_header("Content-Length", str(len(FILES.get(self.path, b""))))
        self.send_header("ETag", '"1"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()

    def do_GET(self):
        self.server.fetched.append(self.path)
        self.do_HEAD()
        self.wfile.write(FILES.get(self.path, b"")[: self.server.breaks_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("CLIR_TOPICS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fetched, server.breaks_at, server.url = [], None, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_an_address_is_fetched_once_even_as_a_path(server):
    assert read_qrels(f"{server.url}/qrels.gz") == read_qrels(Path(f"{server.url}/qrels.gz")) == {"1": {"a": 2}}
    assert server.fetched == ["/qrels.gz"]


def test_an_address_keeps_what_its_name_says(server):
    assert next(read_documents(f"{server.url}/docs.csv")).text == "bijen"
    assert next(read_training([("en,nl", f"{server.url}/nl-en.tsv")])["en"]).text == "bees"


def test_a_download_that_breaks_off_leaves_nothing_and_is_tried_again(server, tmp_path):
    server.breaks_at = 4
    with pytest.raises(InputError, match=r"docs\.csv: the download failed"):
        list(read_documents(f"{server.url}/docs.csv"))
    assert not list((tmp_path / "cache").iterdir())
    server.breaks_at = None
    assert next(read_documents(f"{server.url}/docs.csv")).text == "bijen"


def test_a_wrong_address_is_one_line(server):
    with pytest.raises(InputError, match="404"):
        read_qrels(f"{server.url}/absent")
    with pytest.raises(InputError, match="OWNER/NAME"):
        read_qrels("hf://bees")


def test_a_hubs_file_is_fetched_once(server, tmp_path):
    script = "import sys; from clir_topics.formats import read_qrels as r; print(r(sys.argv[1]), r(sys.argv[1]))"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path), "HF_HUB_DISABLE_TELEMETRY": "1"}
    command = [sys.executable, "-c", script, "hf://datasets/lab/bees@v1/data/qrels.txt"]
    assert subprocess.check_output(command, env=environment, text=True) == "{'1': {'a': 2}} {'1': {'a': 2}}\n"
    assert server.fetched == ["/datasets/lab/bees/resolve/v1/data/qrels.txt"]
