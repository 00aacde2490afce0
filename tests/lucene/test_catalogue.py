import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from packaging.version import Version

SCRIPT = """
import logging
from clir_topics.errors import InputError
from clir_topics.formats import read_qrels, read_topics
print(ascii(read_topics("clef2006-fr", language="fr")), read_qrels("clef2006-fr"), logging.root.handlers)
try:
    read_qrels("clef2006-xx")
except InputError as error:
    print(error)
"""


@pytest.mark.skipif(Version(version("pyserini")) >= Version("2"), reason="later Pyserinis fetch their catalogue")
def test_pyserinis_names_are_read_from_its_filled_cache(tmp_path):
    cache = tmp_path / ".cache" / "pyserini" / "topics-and-qrels"
    cache.mkdir(parents=True)
    (cache / "topics.clef06fr.mono.fr.txt").write_text("302-AH\tGuêpes\n301-AH\tAbeilles\n", encoding="utf-8")
    (cache / "qrels.clef06fr.txt").write_text("301-AH 0 a 1\n")
    environment = os.environ | {"JAVA_TOOL_OPTIONS": f"-Duser.home={tmp_path}"}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, text=True)
    assert output.splitlines() == [
        "{'301-AH': 'Abeilles', '302-AH': 'Gu\\xeapes'} {'301-AH': {'a': 1}} []",
        "clef2006-xx: this cannot be read (No such file or directory); check the path",
    ]
