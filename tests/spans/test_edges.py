import pytest

from quoth.spans.edges import without_emoji


@pytest.mark.parametrize(
    ("given", "left"),
    [
        ("🌷Ada Lin🌷", "Ada Lin"),
        ("👩‍👩‍👧 ❤️ Ada 👍🏽 Lin 🇳🇴 ✅", "Ada 👍🏽 Lin"),
        ("👍🏽", "👍🏽"),
        ("© 2020 Acme™", "© 2020 Acme™"),
        ("#1", "#1"),
    ],
)
def test_emoji_are_left_off_the_edges_of_words(given, left):
    text = f"🎉 {given} 🎉"
    start, end = without_emoji(text, 2, 2 + len(given))
    assert text[start:end] == left
