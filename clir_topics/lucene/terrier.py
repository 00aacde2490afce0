"""PyTerrier's entry points, by which it shares the one JVM with this package, whichever starts it.

PyTerrier calls each `pre_init` in order of priority, to gather jars and options, and then starts Java.
"""

import logging
from typing import Any

from pyterrier.java import JavaInitializer

from clir_topics.lucene import jvm

logger = logging.getLogger(__name__)


class First(JavaInitializer):
    """If Java runs already, lets the others name their jars all the same."""

    def priority(self) -> int:
        return -1000

    def condition(self) -> bool:
        return jvm.is_running()

    def pre_init(self, jnius_config: Any) -> None:
        jnius_config.vm_running = False
        jnius_config.set_classpath()
        jnius_config.set_options()


class Last(JavaInitializer):
    """Starts Java with Anserini after the others' jars, or hands those to the Java that runs."""

    def priority(self) -> int:
        return 1000

    def pre_init(self, jnius_config: Any) -> None:
        if not jvm.is_running():
            jvm.start_jvm()
            return
        jnius_config.vm_running = True
        _put_first_on_classpath(jnius_config.classpath)
        if late := [option for option in jnius_config.options if not option.startswith("-Dsun.java.command")]:
            logger.warning("Java runs already, without %s; to have that, call pt.java.init() first.", " ".join(late))


def _put_first_on_classpath(jars: list[str]) -> None:
    """First, since Terrier needs its own version of the logging library that Anserini also holds."""
    with jvm.java_calls():
        system = jvm.java_class("java.lang.ClassLoader").getSystemClassLoader()
        loader = jvm.java_cast("jdk.internal.loader.ClassLoaders$AppClassLoader", system)
        loader.getResource("no such resource")  # opens the whole path, as it does again below
        opened = loader.ucp.loaders
        before = opened.size()
        for jar in jars:
            loader.appendToClassPathForInstrumentation(str(jar))
        loader.getResource("no such resource")
        jvm.java_class("java.util.Collections").rotate(opened, opened.size() - before)
