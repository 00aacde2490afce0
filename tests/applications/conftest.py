import json

import numpy as np
import pytest

from clir_topics.corpus import AlignedCorpus
from clir_topics.training import train

SUBJECTS = {
    "water": {"en": "river stream boat fish lake", "nl": "rivier beek boot vis plas"},
    "money": {"en": "money loan debt cash tax", "nl": "geld lening schuld munt belasting"},
    "animals": {"en": "dog cat horse bird cow", "nl": "hond kat paard vogel koe"},
}


def _writings(seed, count):
    """(subject, {language: text}), the subjects in turn. The languages share no word."""
    random = np.random.default_rng(seed)
    for number in range(count):
        subject, words = list(SUBJECTS)[number % 3], random.choice(random.permutation(5)[:4], 20)
        yield (subject, {code: " ".join(np.array(text.split())[words]) for code, text in SUBJECTS[subject].items()})


@pytest.fixture(scope="session")
def subject_corpus():
    pairs = [texts for _, texts in _writings(0, 90)]
    return AlignedCorpus.from_texts(
        {code: {str(number): texts[code] for number, texts in enumerate(pairs)} for code in ("en", "nl")}
    )


@pytest.fixture(scope="session")
def subject_model(subject_corpus):
    return train(subject_corpus, [3, 5], alpha=0.1, iterations=60)


@pytest.fixture(scope="session")
def new_texts():
    """Twelve texts in each language that are not translations, on water, money, animals, water and so on."""
    return {code: [texts[code] for _, texts in _writings(seed, 12)] for seed, code in enumerate(("en", "nl"), 1)}


@pytest.fixture
def subject_files(tmp_path, subject_model, new_texts, monkeypatch):
    """A working folder with `model`, and the labelled `en.jsonl` and `nl.jsonl`."""
    monkeypatch.chdir(tmp_path)
    subject_model.save("model")
    for code, texts in new_texts.items():
        records = [
            {"id": f"{code}{number}", "contents": text, "label": list(SUBJECTS)[number % 3]}
            for number, text in enumerate(texts)
        ]
        (tmp_path / f"{code}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return tmp_path
