import pytest
from playwright.sync_api import expect

from quoth.datasets.predictions import Prediction
from quoth.records import Example, Gold
from quoth.reports.errors import write_report
from tests.browser import browser, page  # noqa: F401

MARKUP = "</script><!--<script>document.title='ran'</script><img src=x>"
EMOJI = "😀😀 The red boat sank near a red boat."
LONG = "filler " * 2000 + "The keeper was Ines. " + "padding " * 2000
EXAMPLES = [
    Example("boat", "What sank?", EMOJI, (Gold("red boat", 7),)),
    Example(MARKUP, MARKUP, MARKUP, (Gold(MARKUP, 0),), MARKUP),
    Example("keeper", "Who kept the light?", LONG, (Gold("Ines", LONG.index("Ines")),)),
    *(Example(f"n{n}", f"Why number {n}?", LONG, ()) for n in range(40)),
]
FIRST = {
    "boat": Prediction("boat sank", 0.9, 11, 20),
    MARKUP: Prediction(MARKUP, 0.4, 0, len(MARKUP)),
    "keeper": Prediction(""),
} | {f"n{n}": Prediction("") for n in range(39)}
SECOND = FIRST | {"boat": Prediction("red boat"), "keeper": Prediction("Ines")}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(EXAMPLES, {"first": FIRST, MARKUP: SECOND}, path, title=MARKUP)
    return path


@pytest.fixture
def report(page, file):  # noqa: F811
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    yield page
    assert requests == [file.as_uri()]


def test_a_context_is_stored_once(file):
    assert file.read_text(encoding="utf-8").count("The keeper was") == 1


def test_markup_in_the_data_stays_text(report):
    assert report.title() == f"Error analysis of {MARKUP} · Quoth"
    expect(report.locator("article").nth(1).locator("h3")).to_have_text(MARKUP)
    expect(report.locator("article").nth(1).locator("mark")).to_have_text(MARKUP)
    assert report.locator("img, main script").count() == 0


def test_search_filters_and_paging(report):
    questions = report.locator("article h3")
    expect(questions).to_have_count(25)
    report.click("#more")
    expect(questions).to_have_count(43)
    report.fill("#search", "LIGHT who")
    expect(questions).to_have_text(["Who kept the light?"])
    report.fill("#search", "near")
    expect(questions).to_have_count(0)
    report.check("#in-contexts")
    expect(questions).to_have_text(["What sank?"])
    report.get_by_role("button", name="why", exact=True).click()
    expect(report.locator("#count")).to_have_text("40 of 43 questions")
    report.select_option("#outcome", "missing")
    expect(questions).to_have_text(["Why number 39?"])
    report.select_option("#group", "")
    report.select_option("#outcome", "lost")
    expect(questions).to_have_text(["Who kept the light?"])


def test_overlapping_spans_after_emoji(report):
    boat = report.locator("article").first
    assert boat.locator("mark.gold").all_text_contents() == ["red ", "boat"]
    assert boat.locator("mark.predicted").all_text_contents() == ["boat", " sank"]
    report.select_option("#examples .system", "1")
    expect(boat.locator("mark.gold.predicted")).to_have_text("red boat")
    expect(boat).to_contain_text("place guessed")


def test_a_long_context_opens_around_its_answer(report):
    keeper = report.locator("article").nth(2)
    expect(keeper.locator("mark")).to_have_text("Ines")
    assert len(keeper.locator(".context").text_content()) < 1000
    keeper.get_by_role("button").click()
    assert keeper.locator(".context").text_content() == LONG


def test_comparison_and_charts_fit_a_phone(report):
    expect(report.locator("#comparison b")).to_have_text(["+3.49", "+4.65", "+2.33"])
    expect(report.get_by_label("Reliability diagram").locator("circle")).to_have_count(2)
    report.set_viewport_size({"width": 360, "height": 700})
    assert report.evaluate("document.documentElement.scrollWidth") == 360
