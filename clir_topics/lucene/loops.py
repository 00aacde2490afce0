"""Loops that run inside the JVM, since a call from Python for each token or posting is far slower.

A loop is put together from `java.lang.invoke` method handles, which Java compiles like its own code. Here an
expression is a handle without parameters; wherever one is expected, a constant serves too.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from clir_topics.lucene.jvm import class_object, java_class

Expression = Any

_PRIMITIVES = {"void": "V", "boolean": "Z", "byte": "B", "int": "I", "long": "J", "float": "F"}
_PACKAGES = {
    "java.lang": "CharSequence Class Float Integer Iterable Math Object Runnable String",
    "java.lang.reflect": "Array",
    "java.util": "Arrays Iterator List Objects",
    "java.util.concurrent.atomic": "AtomicInteger AtomicReference",
    "org.apache.lucene.analysis": "Analyzer TokenStream",
    "org.apache.lucene.analysis.tokenattributes": "OffsetAttribute TermToBytesRefAttribute",
    "org.apache.lucene.document": "Field",
    "org.apache.lucene.index": "BinaryDocValues IndexWriter PostingsEnum TermsEnum",
    "org.apache.lucene.search": "DocIdSetIterator FieldDoc ScoreDoc TopDocs",
    "org.apache.lucene.store": "DataOutput",
    "org.apache.lucene.util": "Attribute Bits BytesRef BytesRefBuilder",
}
_CLASSES = {name: f"{package}.{name}" for package, names in _PACKAGES.items() for name in names.split()}


def call(declaration: str, *arguments: Expression) -> Expression:
    """The method or field declared as in "static int Math.min(int, int)". A receiver comes first."""
    handle, parameters = _member(declaration)
    for position in reversed(range(len(parameters))):
        argument = _expression(arguments[position]).asType(_type(parameters[position]))
        handle = _handles().collectArguments(handle, position, argument)
    return handle


def in_turn(*steps: Expression) -> Expression:
    """The steps one after another, with the value of the last."""
    *earlier, handle = steps
    for step in reversed(earlier):
        handle = _handles().foldArguments(handle, _handles().dropReturn(step))
    return handle


def repeat_while(condition: Expression, *steps: Expression) -> Expression:
    body = _handles().dropReturn(in_turn(*steps))
    return _handles().whileLoop(None, _inlined(condition), _inlined(body))


def repeat(times: Expression, *steps: Expression) -> Expression:
    left = Variable(integer=True)
    return in_turn(left.assign(times), repeat_while(is_less(0, left.value), left.add(-1), *steps))


def both(first: Expression, second: Expression) -> Expression:
    """Java's `first && second`."""
    return _handles().guardWithTest(first, second, _handles().empty(_type("boolean")))


def when(condition: Expression, *steps: Expression) -> Expression:
    body = _handles().dropReturn(in_turn(*steps))
    return _handles().guardWithTest(condition, body, _handles().empty(_type("void")))


def is_present(value: Expression) -> Expression:
    return call("static boolean Objects.nonNull(Object)", value)


def is_less(left: Expression, right: Expression) -> Expression:
    sign = call("static int Math.min(int, int)", call("static int Integer.compare(int, int)", left, right), 0)
    return _handles().explicitCastArguments(sign, _type("boolean"))


def as_task(expression: Expression) -> Any:
    """A `Runnable`, for Java's thread pools."""
    proxies = java_class("java.lang.invoke.MethodHandleProxies")
    return proxies.asInterfaceInstance(class_named("Runnable"), _handles().dropReturn(expression))


def class_named(name: str) -> Any:
    """The `java.lang.Class` with that short name."""
    return class_object(_CLASSES[name])


class Variable:
    """A place for an object or, if `integer`, an int. Python sets it through `cell`."""

    def __init__(self, integer: bool = False) -> None:
        self._holder, self._type = ("AtomicInteger", "int") if integer else ("AtomicReference", "Object")
        self.cell = java_class(_CLASSES[self._holder])()
        self.value = call(f"{self._type} {self._holder}.getPlain()", self.cell)

    def assign(self, value: Expression) -> Expression:
        """Store `value`, which is also the value of the assignment."""
        return in_turn(call(f"void {self._holder}.setPlain({self._type})", self.cell, value), self.value)

    def add(self, value: Expression) -> Expression:
        return self.assign(call("static int Integer.sum(int, int)", self.value, value))


def for_each(items: Variable, body: Callable[[Expression], Expression]) -> Expression:
    """`body` of each item of the iterator in `items`."""
    item = Variable()
    return repeat_while(
        call("boolean Iterator.hasNext()", items.value),
        item.assign(call("Object Iterator.next()", items.value)),
        body(item.value),
    )


def java_iterator(items: list[Any]) -> Any:
    return java_class("java.util.Arrays").asList(*items, pass_by_reference=False).iterator()


class Integers:
    """Numbers that a loop collects for Python."""

    def __init__(self) -> None:
        self._buffer = java_class("org.apache.lucene.store.ByteBuffersDataOutput")()

    def append(self, value: Expression) -> Expression:
        return call("void DataOutput.writeInt(int)", self._buffer, value)

    def clear(self) -> None:
        self._buffer.reset()

    def read(self) -> np.ndarray:
        return np.frombuffer(self._buffer.toArrayCopy().tostring() if self._buffer.size() else b"", "<i4")


class Strings:
    """Strings that a loop collects for Python, from Lucene's `BytesRef`s."""

    def __init__(self) -> None:
        self._buffer = java_class(_CLASSES["BytesRefBuilder"])()

    def append(self, value: Expression) -> Expression:
        return in_turn(
            call("void BytesRefBuilder.append(BytesRef)", self._buffer, value),
            # The byte 0xFF ends each string, as it occurs nowhere in UTF-8.
            call("void BytesRefBuilder.append(byte)", self._buffer, call("byte Integer.byteValue()", 0xFF)),
        )

    def clear(self) -> None:
        self._buffer.clear()

    def read(self) -> list[str]:
        data = self._buffer.toBytesRef().bytes.tostring() if self._buffer.length() else b""
        return data.decode("utf-8", "surrogateescape").split("\udcff")[:-1]


def collect(loop: Expression, *outputs: Integers | Strings) -> Any:
    """Run `loop`, and return what it put in each output."""
    for output in outputs:
        output.clear()  # Ctrl-C may have come between an earlier run and the reading of its results
    loop.invokeWithArguments(java_class("java.util.ArrayList")())
    return tuple(output.read() for output in outputs)


def _inlined(expression: Expression) -> Expression:
    """Java specialises a handle, and all that it is made of, only when it is called through an invoker."""
    return _handles().exactInvoker(expression.type()).bindTo(expression)


def _expression(value: Any) -> Expression:
    if hasattr(value, "asType"):
        return value
    return _handles().constant(class_named("Object"), value)


@cache
def _member(declaration: str) -> tuple[Any, list[str]]:
    """The handle, and the types of its arguments."""
    head, is_method, tail = declaration.partition("(")
    *static, returned, name = head.split()
    owner, name = name.split(".")
    parameters = tail.rstrip(")").replace(",", " ").split()
    lookup = _handles().publicLookup()
    if is_method:
        find = lookup.findStatic if static else lookup.findVirtual
        handle = find(class_named(owner), name, _type(returned, *parameters))
    else:
        handle = lookup.unreflectGetter(class_named(owner).getField(name))
    return handle, parameters if static else [owner, *parameters]


@cache
def _type(returned: str, *parameters: str) -> Any:
    descriptor = f"({''.join(map(_descriptor, parameters))}){_descriptor(returned)}"
    return java_class("java.lang.invoke.MethodType").fromMethodDescriptorString(descriptor, None)


def _descriptor(name: str) -> str:
    if name.endswith("[]"):
        return "[" + _descriptor(name[:-2])
    return _PRIMITIVES.get(name) or f"L{_CLASSES[name].replace('.', '/')};"


def _handles() -> Any:
    return java_class("java.lang.invoke.MethodHandles")
