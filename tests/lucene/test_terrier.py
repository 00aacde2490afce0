"""Terrier's jars come from Maven, so one of the test's stands in, and the steps that need them are off."""

import subprocess
import sys
import zipfile

import pytest

pytest.importorskip("pyterrier")

STEPS = {
    "ours": """
from clir_topics.lucene import Analyzer
print(Analyzer("en").tokens("Cats")[0].term)
""",
    "theirs": """
import sys, pyterrier as pt
pt.terrier.java.TerrierJavaInit.condition = lambda self: False
pt.java.set_log_level = lambda level: None
pt.java.set_redirect_io(False)
pt.java.add_jar(sys.argv[1])
pt.java.set_memory_limit(999)
pt.java.init()
found = pt.java.autoclass("java.lang.ClassLoader").getSystemResource("org/slf4j/Logger.class")
print(sys.argv[1] in found.toString())
""",
}


@pytest.mark.parametrize(
    ("order", "printed", "warned"), [("theirs ours", "True cat", False), ("ours theirs ours", "cat True cat", True)]
)
def test_pyterriers_java_and_ours_start_in_either_order_with_its_jars_first(order, printed, warned, tmp_path):
    with zipfile.ZipFile(tmp_path / "terrier.jar", "w") as jar:
        jar.writestr("org/slf4j/Logger.class", "")
    code = "".join(STEPS[step] for step in order.split())
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "terrier.jar"], capture_output=True, text=True)
    assert done.stdout.split() == printed.split(), done.stderr
    assert ("without -Xmx999m" in done.stderr) == warned
