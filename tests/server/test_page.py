import pytest
from playwright.sync_api import expect

from quoth.datasets import read_examples
from tests.browser import browser, page  # noqa: F401
from tests.files import make_pdf

expect.set_options(timeout=60_000)


@pytest.fixture
def tab(page):  # noqa: F811
    """A page that must ask nothing of any other site, nor break its security policy."""
    urls, messages = [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    yield page
    assert all(url.startswith("http://127.0.0.1:") for url in urls)
    assert not [message for message in messages if "Content Security Policy" in message]


def ask(tab, question):
    tab.get_by_label("Question", exact=True).fill(question)
    with tab.expect_response("**/ask"):
        tab.keyboard.press("Enter")
    expect(tab.locator("#results")).to_have_attribute("aria-busy", "false")


def drag_over(tab, words):
    """Select words of the open document with the mouse."""
    left, right, y = tab.evaluate(
        """(words) => {
          const walker = document.createTreeWalker(document.getElementById("text"), 4);
          while (walker.nextNode() && !walker.currentNode.data.includes(words));
          const [node, range] = [walker.currentNode, new Range()];
          range.setStart(node, node.data.indexOf(words));
          range.setEnd(node, range.startOffset + words.length);
          const box = range.getBoundingClientRect();
          return [box.left, box.right, box.top + box.height / 2];
        }""",
        words,
    )
    tab.mouse.move(left + 1, y)
    tab.mouse.down()
    tab.mouse.move(right - 1, y)
    tab.mouse.up()


def test_upload_ask_correct_and_restart(tab, running, reader, tmp_path, labels_path):
    pages = ["1. Parties\nThe tenant is Zoe Marsh.", "2. Term\nThe lease ends on 31 March 2029."]
    pages[1] += "\n\nA later letter moved that to the last day of June."
    with running(reader=reader) as client:
        tab.goto(str(client.base_url))
        tab.locator("#files").set_input_files(make_pdf(tmp_path / "lease.pdf", pages))
        expect(tab.locator("#title")).to_have_text("lease.pdf")
        ask(tab, "Who is the tenant?")
        expect(tab.locator("#text mark")).to_have_text("Zoe Marsh")
        expect(tab.locator("#results .current")).to_contain_text("lease.pdf · page 1 · 1. Parties")
        tab.get_by_role("button", name="Accept").first.click()
        expect(tab.get_by_role("button", name="✓ Accepted")).to_be_visible()
        ask(tab, "When does the lease end?")
        drag_over(tab, "ast day of Ju")
        tab.get_by_role("button", name="Save answer").click()
        expect(tab.locator("#label-count")).to_have_text("2")
        ask(tab, "Is there a garage?")
        tab.get_by_role("button", name="No answer here").click()
        expect(tab.locator("#label-count")).to_have_text("3")
    with running(port=client.base_url.port):
        tab.reload()
        tab.locator("#labels").get_by_text("When does the lease end?").click()
        expect(tab.locator("#text mark.label")).to_have_text("last day of June")
    examples = read_examples(labels_path)
    texts = [[gold.text for gold in example.answers] for example in examples]
    assert texts == [["Zoe Marsh"], ["last day of June"], []]
    assert reader.ask(examples[0].question, examples[0].context).best.text == "Zoe Marsh"


def test_markup_stays_text_and_emoji_shift_nothing(tab, serve, labels_path):
    markup = "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'>"
    text = f"🎪🎪 {markup}\r\n\r\n𝒜 🎪 Nadia Fenwick organised the fair."
    tab.goto(str(serve().base_url))
    file = {"name": "<i>fair.txt", "mimeType": "text/plain", "buffer": text.encode()}
    tab.locator("#files").set_input_files(file)
    expect(tab.locator("#text")).to_contain_text(markup)
    ask(tab, "<b>Who</b> organised it?")
    expect(tab.locator("#text mark")).to_have_text(tab.locator(".words").first.inner_text())
    tab.locator("#documents").get_by_text("<i>fair.txt").click()
    expect(tab.locator("#text mark")).to_have_count(0)
    drag_over(tab, "Nadia")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#text mark.label")).to_have_text("Nadia")
    expect(tab.locator("#labels")).to_contain_text("<b>Who</b>")
    assert read_examples(labels_path)[0].answers[0].start == text.index("Nadia")
    assert tab.evaluate("window.ran") is None
    assert tab.locator("main :is(script, img, i, b)").count() == 0


def test_a_long_document_by_keyboard_at_a_phones_width(tab, serve, tmp_path, labels_path):
    path = tmp_path / "long.txt"
    path.write_text("\n\n".join(f"The key of gate {n} is under stone s{n}x." for n in range(3000)))
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto(str(serve(path, token="sesame").base_url))
    for token, note in [("wrong", "QUOTH_TOKEN"), ("sesame", "wrong")]:
        expect(tab.locator("dialog[open]")).to_contain_text(note)
        tab.keyboard.type(f"{token}\n")
    expect(tab.locator("#text")).to_contain_text("gate 0 ")
    ask(tab, "Where is the key of gate 2500?")
    tab.locator("#find").press_sequentially("STONE  s2500x")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#text mark.label")).to_be_in_viewport()
    assert read_examples(labels_path)[0].answers[0].text == "stone s2500x"
    assert tab.locator("#text > div").count() < 400
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    expect(tab.locator("#text")).not_to_contain_text("gate 2630 ")
    tab.locator("#text").press("End")
    expect(tab.locator("#text")).to_contain_text("gate 2630 ")


def test_a_page_left_open_follows_a_restart(tab, running, ferry):
    with running(ferry) as client:
        tab.goto(str(client.base_url))
        tab.get_by_role("button", name="Paste text").click()
        tab.keyboard.type("Nadia organised the fair.")
        tab.get_by_role("button", name="Add text").click()
        expect(tab.locator("#document-count")).to_have_text("2")
    ferry.write_text("The ferry has been sold.")
    with running(ferry, port=client.base_url.port):
        ask(tab, "Where is the ferry?")
        expect(tab.locator("#text")).to_have_text("The ferry has been sold.")
        expect(tab.get_by_role("alert")).to_contain_text("Add them again")


def test_dropped_files_are_added_or_refused_one_by_one(tab, serve):
    tab.goto(str(serve(upload=1000).base_url))
    files = tab.evaluate_handle(
        """() => {
          const files = new DataTransfer();
          const given = [["One.", "a.txt"], ["x".repeat(2000), "big.txt"], ["Two.", "a.txt"]];
          for (const [text, name] of given) files.items.add(new File([text], name));
          return files;
        }"""
    )
    tab.dispatch_event("#viewer", "drop", {"dataTransfer": files})
    expect(tab.locator("#documents span")).to_have_text(["a (2).txt", "a.txt"])
    expect(tab.get_by_role("alert")).to_contain_text("big.txt: The request is over the limit")


def test_the_reference_shows_every_route(tab, serve):
    client = serve()
    tab.goto(f"{client.base_url}/docs")
    paths = client.get("/openapi.json").json()["paths"]
    routes = [f"{method.upper()} {path}" for path in paths for method in paths[path]]
    assert tab.locator("h3 code").all_inner_texts() == routes
