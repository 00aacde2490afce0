"""Loops that run inside the JVM, since a call from Python for each token or posting is far slower.

A loop is written as it would be in Java, but running that Python only builds it:

    words, lengths = Variable("java.util.Iterator"), Integers()
    loop = for_each(words, "java.lang.String", lambda word: lengths.append(word.length()))
    words.set(java_iterator(["one", "three"]))
    run(loop, lengths)  # (array([3, 5]),)

What is built is a `java.lang.invoke` method handle, which Java compiles like its own code. So the package needs no
Java compiler and ships no Java code. Build and run loops within `jvm.java_calls`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

from clir_topics.lucene.jvm import call_unlocked, java_class

Loop = TypeVar("Loop")

OBJECT, STRING = "java.lang.Object", "java.lang.String"
_PRIMITIVES = {"void": "V", "boolean": "Z", "int": "I"}
_CONSTRUCTOR = "<init>"
_idle: dict[type, list[Any]] = defaultdict(list)


class Expression:
    """Java code with a type, yet to run. `expression.name(*arguments)` is the code that calls its method `name`.

    An argument is an expression, an int or a str. It is cast to the parameter's type, unless the method is
    overloaded: then it must have exactly that type.
    """

    def __init__(self, handle: Any) -> None:
        self.handle = handle

    def __getattr__(self, name: str) -> Callable[..., "Expression"]:
        return partial(_call, self.descriptor, name, self)

    @property
    def descriptor(self) -> str:
        """The type as the JVM spells it, such as "I" or "Ljava/lang/String;"."""
        return self.handle.type().toMethodDescriptorString().removeprefix("()")

    def field(self, name: str) -> "Expression":
        owner = _class(self.descriptor)
        getter = _handles().publicLookup().findGetter(owner, name, owner.getField(name).getType())
        return Expression(_handles().filterReturnValue(self.handle, getter))

    def cast(self, type_name: str) -> "Expression":
        return Expression(self.handle.asType(_signature(_descriptor(type_name))))


class Variable(Expression):
    """A place for a value of the named type. A loop changes it by `assign`; between runs, Python can `set` it."""

    def __init__(self, type_name: str) -> None:
        holder = "java.util.concurrent.atomic." + ("AtomicInteger" if type_name == "int" else "AtomicReference")
        self._cell = java_class(holder)()
        self._place = constant(self._cell, holder)
        super().__init__(self._place.getPlain().cast(type_name).handle)

    def set(self, value: Any) -> None:
        self._cell.set(value)

    def assign(self, value: Expression) -> Expression:
        """Java's `variable = value`, which has that value."""
        return in_turn(self._place.setPlain(value), self)

    def increase(self, value: Expression | int) -> Expression:
        return self.assign(static("java.lang.Integer", "sum", self, value))


def constant(value: Any, type_name: str) -> Expression:
    return Expression(_handles().constant(_class(_descriptor(OBJECT)), value)).cast(type_name)


def class_literal(name: str) -> Expression:
    """Java's `Name.class`."""
    return constant(_class(_descriptor(name)), "java.lang.Class")


def static(owner: str, name: str, *arguments: Expression | int | str) -> Expression:
    """Java's `Owner.name(arguments)`."""
    return _call(_descriptor(owner), name, None, *arguments)


def new(type_name: str, *arguments: Expression | int | str) -> Expression:
    return _call(_descriptor(type_name), _CONSTRUCTOR, None, *arguments)


def is_less(left: Expression | int, right: Expression | int) -> Expression:
    sign = static("java.lang.Math", "min", static("java.lang.Integer", "compare", left, right), 0)
    return Expression(_handles().explicitCastArguments(sign.handle, _signature("Z")))


def is_present(value: Expression) -> Expression:
    """Java's `value != null`."""
    return static("java.util.Objects", "nonNull", value)


def in_turn(*steps: Expression) -> Expression:
    """The steps one after another, with the value of the last."""
    handle = steps[-1].handle
    for step in reversed(steps[:-1]):
        handle = _handles().foldArguments(handle, step.cast("void").handle)
    return Expression(handle)


def when(condition: Expression, *steps: Expression) -> Expression:
    """The steps, if the condition holds. Otherwise the value is false, 0 or null: with one step, Java's `&&`."""
    body = in_turn(*steps).handle
    return Expression(_handles().guardWithTest(condition.handle, body, _handles().empty(body.type())))


def repeat_while(condition: Expression, *steps: Expression) -> Expression:
    # Java specialises a handle, and all that it is made of, only when it is called through an invoker.
    parts = condition.handle, in_turn(*steps).cast("void").handle
    return Expression(_handles().whileLoop(None, *(_handles().exactInvoker(p.type()).bindTo(p) for p in parts)))


def repeat(times: Expression, *steps: Expression) -> Expression:
    left = Variable("int")
    return in_turn(left.assign(times), repeat_while(is_less(0, left), left.increase(-1), *steps))


def for_each(iterator: Expression, type_name: str, body: Callable[[Expression], Expression]) -> Expression:
    items, item = Variable("java.util.Iterator"), Variable(type_name)
    return in_turn(items.assign(iterator), repeat_while(items.hasNext(), item.assign(items.next()), body(item)))


def java_iterator(items: list[Any]) -> Any:
    return java_class("java.util.Arrays").asList(*items, pass_by_reference=False).iterator()


class Integers:
    """Numbers that a loop collects for Python."""

    def __init__(self) -> None:
        self._buffer = java_class("org.apache.lucene.store.ByteBuffersDataOutput")()
        self.append = constant(self._buffer, "org.apache.lucene.store.DataOutput").writeInt

    def clear(self) -> None:
        self._buffer.reset()

    def read(self) -> np.ndarray:
        return np.frombuffer(self._buffer.toArrayCopy().tostring() if self._buffer.size() else b"", "<i4")


class Strings:
    """Strings that a loop collects for Python, from Lucene's `BytesRef`s."""

    def __init__(self) -> None:
        self._buffer = java_class("org.apache.lucene.util.BytesRefBuilder")()

    def append(self, value: Expression) -> Expression:
        buffer = constant(self._buffer, "org.apache.lucene.util.BytesRefBuilder")
        end = constant(0xFF, "java.lang.Integer").byteValue()  # a byte that occurs nowhere in UTF-8
        return in_turn(buffer.append(value.cast("org.apache.lucene.util.BytesRef")), buffer.append(end))

    def clear(self) -> None:
        self._buffer.clear()

    def read(self) -> list[str]:
        data = self._buffer.toBytesRef().bytes.tostring() if self._buffer.length() else b""
        return data.decode("utf-8", "surrogateescape").split("\udcff")[:-1]


def run(loop: Expression, *outputs: Integers | Strings) -> Any:
    """Run `loop`, and return what it put in each output. Other threads may run other loops meanwhile."""
    for output in outputs:
        output.clear()  # Ctrl-C may have come between an earlier run and the reading of its results
    call_unlocked(loop.handle)
    return tuple(output.read() for output in outputs)


@contextmanager
def borrowed(kind: type[Loop]) -> Iterator[Loop]:
    """An object of a class that holds a loop. Building one is slow, and two threads cannot share its variables."""
    idle = _idle[kind]
    loop = idle.pop() if idle else kind()
    yield loop
    idle.append(loop)


def as_task(loop: Expression) -> Any:
    """A `Runnable`, for Java's thread pools."""
    proxies = java_class("java.lang.invoke.MethodHandleProxies")
    return proxies.asInterfaceInstance(java_class("java.lang.Runnable"), loop.cast("void").handle)


def _call(owner: str, name: str, receiver: Expression | None, *arguments: Expression | int | str) -> Expression:
    given = list(map(_expression, arguments))
    overloads = {types: returned for types, returned in _methods(owner, name) if len(types) == len(given)}
    types = next(iter(overloads)) if len(overloads) == 1 else tuple(argument.descriptor for argument in given)
    if types not in overloads:
        raise TypeError(f"{owner} has no method {name}({''.join(types)})")
    lookup, signature = _handles().publicLookup(), _signature(overloads[types], *types)
    if name == _CONSTRUCTOR:
        handle = lookup.findConstructor(_class(owner), signature)
    elif receiver is None:
        handle = lookup.findStatic(_class(owner), name, signature)
    else:
        handle = lookup.findVirtual(_class(owner), name, signature)
        given, types = [receiver, *given], (owner, *types)
    for place in reversed(range(len(given))):
        handle = _handles().collectArguments(handle, place, given[place].handle.asType(_signature(types[place])))
    return Expression(handle)


def _expression(value: Expression | int | str) -> Expression:
    return value if isinstance(value, Expression) else constant(value, "int" if isinstance(value, int) else STRING)


@cache
def _methods(owner: str, name: str) -> list[tuple[tuple[str, ...], str]]:
    """The descriptors of the parameters and the result of each public method of that name."""
    from jnius.reflect import get_signature

    if name == _CONSTRUCTOR:
        return [(tuple(map(get_signature, one.getParameterTypes())), "V") for one in _class(owner).getConstructors()]
    return [
        (tuple(map(get_signature, method.getParameterTypes())), get_signature(method.getReturnType()))
        for method in _class(owner).getMethods()
        if method.getName() == name
    ]


def _descriptor(type_name: str) -> str:
    return _PRIMITIVES.get(type_name) or f"L{type_name.replace('.', '/')};"


@cache
def _signature(returned: str, *parameters: str) -> Any:
    descriptor = f"({''.join(parameters)}){returned}"
    return java_class("java.lang.invoke.MethodType").fromMethodDescriptorString(descriptor, None)


@cache
def _class(descriptor: str) -> Any:
    from jnius import find_javaclass

    return find_javaclass(descriptor[1:-1])


def _handles() -> Any:
    return java_class("java.lang.invoke.MethodHandles")
