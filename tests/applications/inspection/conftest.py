"""Three planted subjects in English and Dutch. "bank" belongs to two of them."""

import json

import numpy as np
import pytest

from clir_topics.training import train_and_save

SUBJECTS = [
    ("money loans bank savings mortgage credit", "geld leningen bank sparen hypotheek krediet"),
    ("river streams bank fishing water boats", "rivier beken oever vissen water boten"),
    ("music singing piano violin orchestra café", "muziek zingen piano viool orkest café"),
]
MARKUP = "</script><img src=x onerror=document.title='run'> {{ 7*7 }} \x1b[31m"


def write_corpus(folder, name, size, seed):
    random = np.random.default_rng(seed)
    sources = {}
    for side, language in enumerate(("en", "nl")):
        sources[language] = folder / f"{name}.{language}.jsonl"
        with open(sources[language], "w", encoding="utf-8") as stream:
            for number in range(size):
                words = " ".join(random.choice(SUBJECTS[number % 3][side].split(), 40))
                contents = f"{MARKUP} {words}" if name == "test" else words
                print(json.dumps({"id": f"<b>{name}-{number % 3}-{number}", "contents": contents}), file=stream)
    return sources


@pytest.fixture(scope="session")
def subject_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("subjects")


@pytest.fixture(scope="session")
def training_corpus(subject_folder):
    return write_corpus(subject_folder, "train", 90, seed=0)


@pytest.fixture(scope="session")
def new_corpus(subject_folder):
    return write_corpus(subject_folder, "test", 30, seed=1)


@pytest.fixture(scope="session")
def train_subjects(subject_folder, training_corpus):
    def train(name, **settings):
        train_and_save(training_corpus, subject_folder / name, **{"num_topics": 3} | settings)
        return subject_folder / name

    return train


@pytest.fixture(scope="session")
def subjects_model(train_subjects):
    return train_subjects("model", alpha=0.1, chains=2, iterations=100)
