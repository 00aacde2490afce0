import json
import os
import subprocess
import sys

# Later Pyserinis fetch the catalogue itself, so those are given one in a folder.
SCRIPT = """
import pathlib
from clir_topics.errors import InputError
from clir_topics.formats import read_qrels, read_topics
from clir_topics.lucene import start_jvm
start_jvm()
import pyserini.search._base as catalogue
catalogue.EVAL_BASE_URL = pathlib.Path.cwd().as_uri() + "/"
print(ascii(read_topics("clef2006-fr", language="fr")), read_qrels("clef2006-fr"))
try:
    read_qrels("clef2006-xx")
except InputError as error:
    print(error)
"""
TOPICS, QRELS = "topics.clef06fr.mono.fr.txt", "qrels.clef06fr.txt"


def test_pyserinis_names_are_read_from_its_filled_cache(tmp_path):
    cache = tmp_path / ".cache" / "pyserini"
    for folder in ("topics-and-qrels", "topics", "qrels"):
        (cache / folder).mkdir(parents=True)
        (cache / folder / TOPICS).write_text("302-AH\tGuêpes\n301-AH\tAbeilles\n", encoding="utf-8")
        (cache / folder / QRELS).write_text("301-AH 0 a 1\n")
    topics = {"path": TOPICS, "reader_class": "io.anserini.search.topicreader.TsvStringTopicReader"}
    for name, entry in {"topics": topics, "qrels": QRELS}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps({"clef2006-fr": entry}))
        (tmp_path / f"{name}-aliases.json").write_text("{}")
    environment = os.environ | {"JAVA_TOOL_OPTIONS": f"-Duser.home={tmp_path}", "PYSERINI_CACHE": str(cache)}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, text=True)
    assert output.splitlines() == [
        "{'301-AH': 'Abeilles', '302-AH': 'Gu\\xeapes'} {'301-AH': {'a': 1}}",
        "clef2006-xx: this cannot be read (No such file or directory); check the path",
    ]
