import pytest

from quoth.spans.figures import lacks_figure
from quoth.spans.questions import tidy


@pytest.mark.parametrize(
    ("question", "answer", "lacks"),
    [
        ("how many keys are issued", "twelve", False),
        ("how many keys are issued", "the property", True),
        ("when does it end", "31 March", False),
        ("when does it end", "early", True),
        ("how often is it cleaned", "weekly", False),
        ("default port for the proxy", "connect()", True),
        ("upload size limit", "½ GB", False),
        ("when should i water it", "if the soil is dry", False),
        ("who pays the fee", "the tenant", False),
        ("what is the port used for", "fishing", False),
    ],
)
def test_lacks_figure(question, answer, lacks):
    assert lacks_figure(tidy(question), answer) is lacks
