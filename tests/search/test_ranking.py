from dataclasses import replace

import pytest

from quoth.documents import parse_text
from quoth.search.loading import as_library
from quoth.search.ranking import rank
from quoth.search.terms import key_terms, terms
from tests.texts import FILLER


def library(texts):
    return as_library([replace(parse_text(text, name), title=None) for name, text in texts.items()])


def sources(question, documents):
    return list(dict.fromkeys(documents.passage(n)[0].source for n, _ in rank(question, documents)))


def test_terms_ignore_case_accents_endings_and_wraps_but_keep_numbers_whole():
    assert terms("CAFÉS termi-\nnated GPL3 2.0") == terms("cafe terminates gpl 3 2")
    assert len(terms("2.1")) == 1
    assert terms("2.1") != terms("2.2")
    assert key_terms("what is the rent") == terms("rent")


def test_a_rare_term_outranks_common_ones():
    documents = as_library(FILLER * 30 + "The wall hides a telescope. " + FILLER * 30)
    best, _ = next(rank("stone wall telescope", documents))
    assert "telescope" in documents.view(best).text


TERMS = "Notice must be given within 3 days. The fee is due monthly."
PLANS = dict.fromkeys(
    ["plan-2.txt", "plan-3.txt", "rider-3.txt", "acme_2024.pdf", "5_1_0.html"], TERMS
)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("fee in plan 3", ["plan-3.txt"]),
        ("fee in version 2 of the plan", ["plan-2.txt"]),
        ("fee in PLANv3", ["plan-3.txt"]),
        ("fee in the plan", ["plan-2.txt", "plan-3.txt"]),
        ("What is Acme's fee?", ["acme_2024.pdf"]),
        ("fee in 5.1.0", ["5_1_0.html"]),
    ],
)
def test_a_question_that_names_a_document_is_put_to_it_alone(question, expected):
    assert sources(question, library(PLANS)) == expected


@pytest.mark.parametrize("question", ["what is due within 3 days", "fee in section 2", "fee"])
def test_a_passing_number_names_no_document(question):
    assert len(sources(question, library(PLANS))) == len(PLANS)


def test_a_party_names_the_contract_that_opens_with_it():
    parties = {"scan1": "Wrenfield Ltd", "scan2": "Okapi Ltd"}
    documents = library({name: f"Made with {party}. {TERMS}" for name, party in parties.items()})
    assert sources("fee for okapi", documents) == ["scan2"]


def test_a_file_named_after_a_common_subject_hides_no_other():
    texts = {
        f"{name}.md": f"Make a backup of the {name}."
        for name in ("disk", "mail", "keys", "logs", "wiki")
    }
    documents = library(texts | {"backup.md": "Run it nightly."})
    assert len(sources("where is the backup kept", documents)) == 6


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("fee in contract A", ["contract-a.txt", "contract-b.txt"]),
        ("fee in the 2023 minutes", ["minutes_2023_05.txt", "minutes_2024_05.txt"]),
        ("fee in the acme lease", ["AcmeLease.txt", "BoltLease.txt"]),
        ("fee in the acme lease", ["acme/2023/lease.txt", "bolt/2023/lease.txt"]),
        ("fee in invoice 7", ["invoice-007.txt", "invoice-008.txt"]),
        ("fee in chapter 2", ["chapter-2.txt", "chapter-3.txt"]),
    ],
)
def test_documents_are_named_in_many_ways(question, names):
    assert sources(question, library(dict.fromkeys(names, TERMS))) == names[:1]


@pytest.mark.parametrize(
    ("question", "name", "text"),
    [
        ("What is the notice period?", "NOTICE", "Copyright holders keep their rights."),
        ("What was the rent in 2019?", "photos-2019.txt", "Beach, hills, birthday."),
        ("What is due within 100 days?", "invoice-100.txt", "One spanner, due now."),
        ("How much is the rent in London?", "diary.txt", "We flew to London yesterday."),
        ("Who signed the text?", "text", "Something pasted."),
        ("How much is the rent?", "rent.txt", ""),
    ],
)
def test_a_chance_match_with_a_name_hides_nothing(question, name, text):
    lease = "Mira signed. The rent is 900, due within 100 days. The notice period is a month."
    assert "lease.txt" in sources(question, library({name: text, "lease.txt": lease}))


def test_a_named_contract_that_is_silent_does_not_borrow_from_its_fellows():
    documents = library({"acme.txt": TERMS, "bolt.txt": TERMS + " Scots law governs."})
    assert sources("governing law for acme", documents) == ["acme.txt"]
