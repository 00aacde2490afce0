import json

import numpy as np
import pytest

from clir_topics.corpus import AlignedCorpus

SUBJECTS = {
    "en": ["river stream boat fish", "money loan debt cash", "dog cat horse bird"],
    "nl": ["rivier beek boot vis", "geld lening schuld munt", "hond kat paard vogel"],
}


@pytest.fixture(scope="session")
def texts():
    """Sixty translated pairs on three subjects. Every document holds "linux", and the first one a rarity."""
    random = np.random.default_rng(0)
    texts = {language: {} for language in SUBJECTS}
    for number in range(60):
        subject, words = random.integers(3), random.choice(random.permutation(4)[:3], 12)
        for language, subjects in SUBJECTS.items():
            text = [subjects[subject].split()[word] for word in words]
            texts[language][f"d{number}"] = " ".join([*text, "linux", *(["zebra"] if number == 0 else [])])
    return texts


@pytest.fixture(scope="session")
def corpus(texts):
    return AlignedCorpus.from_texts(texts)


@pytest.fixture
def sources(texts, tmp_path):
    (tmp_path / "corpus").mkdir()
    paths = {language: tmp_path / "corpus" / f"{language}.jsonl" for language in texts}
    for language, path in paths.items():
        path.write_text(
            "".join(json.dumps({"id": id, "contents": text}) + "\n" for id, text in texts[language].items())
        )
    return paths


@pytest.fixture(scope="session")
def bytes_of():
    return lambda folder: {file.name: file.read_bytes() for file in folder.iterdir()}
