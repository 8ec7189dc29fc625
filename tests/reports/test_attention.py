import re

import numpy as np
import pytest
import torch
import transformers
from playwright.sync_api import expect

from quoth.errors import QuothWarning
from quoth.reports import attention
from quoth.reports.attention import write_attention
from tests.browser import browser, page  # noqa: F401
from tests.tiny import make_model

QUESTION, TEXT = "Who organised it?", "Nadia Fenwick organised the fair."
MARKUP = "</script><!--<script>document.title='ran'</script><img src=x>"
SHARP = {"initializer_range": 0.3}  # so that heads differ by far more than any tolerance
EVERY_SHOWN_WEIGHT = """() => [...document.querySelectorAll("#from button")].map((token) => {
    token.click();
    const shown = [...document.querySelectorAll("#to data")].map((d) => [+d.value, +d.textContent]);
    token.click();
    return shown;
})"""


def own_weights(folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(folder, attn_implementation="eager")
    typed = getattr(model.config, "type_vocab_size", 0) > 1
    inputs = tokenizer(QUESTION, TEXT, return_tensors="pt", return_token_type_ids=typed)
    with torch.no_grad():
        return torch.cat(model(**inputs, output_attentions=True).attentions).numpy()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return make_model(tmp_path_factory.mktemp("model"), **SHARP)


@pytest.fixture
def show(page, tmp_path):  # noqa: F811
    out, requests = tmp_path / "attention.html", []
    page.on("request", lambda request: requests.append(request.url))

    def show(folder, question=QUESTION, text=TEXT):
        write_attention(question, text, out, str(folder))
        page.goto(out.as_uri())
        return page

    yield show
    assert requests == [out.as_uri()]


def toggle(view, *heads):
    for head in heads:
        view.get_by_label(f"Head {head}", exact=True).click()


def drawing(view, size):
    """The thickness of each line, as (head, from, to)."""
    widths = np.zeros((4, size, size))
    for head, moves, width in view.locator("#lines path").evaluate_all(
        """all => all.map(p =>
            [+p.dataset.head, p.getAttribute("d"), +p.getAttribute("stroke-width")])"""
    ):
        for start, end in re.findall(r"M0 (\d+)\.5L1 (\d+)\.5", moves):
            widths[head - 1, int(start), int(end)] = width
    return widths


@pytest.mark.parametrize(
    ("family", "task"),
    [
        ("bert", "QuestionAnswering"),
        ("roberta", "MaskedLM"),
        ("distilbert", ""),
        ("albert", "SequenceClassification"),
    ],
)
def test_the_weights_shown_are_transformers_own(show, tmp_path, family, task):
    settings = {"type_vocab_size": 1} if family == "roberta" else {}
    folder = make_model(tmp_path / "model", family, task, **SHARP, **settings)
    expected, view = own_weights(folder), show(folder)
    first = np.array(view.evaluate(EVERY_SHOWN_WEIGHT))
    np.testing.assert_allclose(first[..., 0], expected[0, 0], atol=2e-5)
    np.testing.assert_allclose(first[..., 1], expected[0, 0], atol=6e-4)
    view.get_by_label("Layer").select_option(label="Layer 2")
    toggle(view, 1, 2, 4)
    later = np.array(view.evaluate(EVERY_SHOWN_WEIGHT))
    np.testing.assert_allclose(later[..., 0], expected[1, [1, 3]].mean(0), atol=2e-5)


def test_the_drawing_follows_the_layer_and_heads(show, model):
    expected, view = own_weights(model), show(model)

    def check(layer, chosen):
        wanted = 8 * expected[layer] * np.array(chosen)[:, None, None]
        np.testing.assert_allclose(drawing(view, expected.shape[-1]), wanted, atol=0.081)

    check(0, [1, 0, 0, 0])
    view.get_by_label("Layer").select_option(label="Layer 2")
    check(1, [1, 0, 0, 0])
    toggle(view, 1, 3)
    check(1, [0, 0, 1, 0])
    view.get_by_text("All heads").click()
    check(1, [1, 1, 1, 1])
    colours = view.locator("#lines path").evaluate_all(
        "all => all.map(p => [p.dataset.head, getComputedStyle(p).stroke])"
    )
    assert len(set(map(tuple, colours))) == len({colour for _, colour in colours}) == 4


def test_lines_can_be_narrowed_to_a_token_or_to_words(show, model):
    view = show(model)
    size = view.locator("#to button").count()
    assert drawing(view, size)[..., [0, -1]].any()
    view.get_by_label("Lines to special tokens").uncheck()
    assert not drawing(view, size)[..., [0, -1]].any()
    view.locator("#from button").nth(2).hover()
    assert set(drawing(view, size).nonzero()[1]) == {2}
    view.locator("#to button").nth(3).click()
    assert set(drawing(view, size).nonzero()[2]) == {3}


def test_tokens_are_shown_in_the_texts_own_characters(show, model):
    expect(show(model, "Who?", "Nadia’s Café").locator("#from bdi")).to_have_text(
        ["[CLS]", "Who", "?", "[SEP]", "Nadia", "’", "s", "C", "…a", "…f", "…é", "[SEP]"]
    )


def test_markup_stays_text(show, tmp_path):
    folder = make_model(tmp_path / "<img src=y>", "roberta")
    view = show(folder, MARKUP, MARKUP)
    assert view.title() == f"Attention: {MARKUP} · Quoth"
    assert view.locator("img").count() == 0
    labels = "".join(view.locator("#from .text bdi").all_text_contents())
    assert re.sub("[…␣]", "", labels) == MARKUP.replace(" ", "")


@pytest.mark.parametrize(("positions", "weights"), [(20, 10**6), (512, 2 * 4 * 20**2)])
def test_a_long_text_is_cut_and_the_page_says_so(show, tmp_path, monkeypatch, positions, weights):
    monkeypatch.setattr(attention, "MOST_WEIGHTS", weights)
    folder = make_model(tmp_path / "model", max_position_embeddings=positions)
    with pytest.warns(QuothWarning, match="first 15 of the text's 600 tokens"):
        view = show(folder, "Who?", "the fair " * 300)
    expect(view.get_by_role("note")).to_contain_text("first 15 of the text's 600 tokens")
    assert view.locator("#from button").count() == 20
