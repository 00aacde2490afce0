import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clir_topics.lucene import loops
from clir_topics.lucene.jvm import java_calls, java_class
from clir_topics.lucene.loops import Integers, Strings, Variable, for_each, in_turn, is_less, run

INTS = st.integers(-(2**31), 2**31 - 1)
quick = settings(derandomize=True, deadline=None, max_examples=20)


@pytest.fixture(autouse=True, scope="module")
def in_java():
    with java_calls():
        yield


def test_a_loop_runs_only_when_asked_and_again_on_new_input():
    words, lengths = Variable("java.util.Iterator"), Integers()
    loop = for_each(words, loops.STRING, lambda word: lengths.append(word.length()))
    assert lengths.read().tolist() == []
    for given_words in (["one", "three"], [], ["a"]):
        words.set(loops.java_iterator(given_words))
        assert run(loop, lengths)[0].tolist() == list(map(len, given_words))


@quick
@given(INTS, INTS)
def test_a_comparison_is_pythons(left, right):
    seen = Integers()
    loop = in_turn(loops.when(is_less(left, right), seen.append(left)), seen.append(right))
    assert run(loop, seen)[0].tolist() == [left] * (left < right) + [right]


def test_nested_loops_count_as_pythons_do():
    outer, total, seen = Variable("int"), Variable("int"), Integers()
    loop = loops.repeat_while(
        is_less(outer.increase(1), 500), loops.repeat(outer, total.increase(outer)), seen.append(total)
    )
    assert run(loop, seen)[0].tolist() == [sum(k * k for k in range(n + 1)) for n in range(1, 500)]


def test_a_condition_guards_the_next_as_javas_and_does():
    word, seen = Variable(loops.STRING), Integers()
    loop = loops.when(loops.when(loops.is_present(word), word.isEmpty()), seen.append(1))
    for value, expected in ((None, []), ("a", []), ("", [1])):
        word.set(value)
        assert run(loop, seen)[0].tolist() == expected


@quick
@given(st.lists(st.text(max_size=5), max_size=4))
def test_strings_come_back_whole(texts):
    items, strings = Variable("java.util.Iterator"), Strings()
    builder = "org.apache.lucene.util.BytesRefBuilder"
    scratch = loops.constant(java_class(builder)(), builder)
    loop = for_each(items, loops.STRING, lambda text: in_turn(scratch.copyChars(text), strings.append(scratch.get())))
    items.set(loops.java_iterator(texts))
    assert run(loop, strings) == (texts,)


def test_an_overloaded_method_is_chosen_by_its_arguments_and_a_missing_one_is_named():
    text, seen = loops.constant("a-b-c", loops.STRING), Integers()
    point = loops.constant(java_class("org.apache.lucene.search.ScoreDoc")(7, 0.5), "org.apache.lucene.search.ScoreDoc")
    loop = in_turn(*map(seen.append, [text.indexOf("b"), text.indexOf(ord("c")), point.field("doc")]))
    assert run(loop, seen)[0].tolist() == [2, 4, 7]
    with pytest.raises(TypeError, match="no method lenght"):
        text.lenght()


def test_a_task_runs_on_a_java_thread():
    seen = Integers()
    pool = java_class("java.util.concurrent.Executors").newFixedThreadPool(1)
    pool.submit(loops.as_task(seen.append(5)), None).get()
    pool.close()
    assert seen.read().tolist() == [5]


def test_a_failed_run_raises_its_cause_and_leaves_nothing_for_the_next():
    words, seen = Variable("java.util.Iterator"), Integers()
    loop = for_each(words, loops.STRING, lambda word: seen.append(loops.static("java.lang.Integer", "parseInt", word)))
    words.set(loops.java_iterator(["1", "two"]))
    with pytest.raises(ValueError, match="two"), java_calls(ValueError):
        run(loop, seen)
    words.set(loops.java_iterator(["3"]))
    assert run(loop, seen)[0].tolist() == [3]
