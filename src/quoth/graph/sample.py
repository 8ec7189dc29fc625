"""Ordinary text, on which a network shows which of its channels run large."""

QUESTION = "When did the harbour company open its second bridge, and who paid for it?"
PASSAGE = """The harbour company opened its second bridge on 14 May 1907, after nine years of work.
It cost $1,250,000 (about 40% more than planned), and was paid for by the State of Ohio. "We never
doubted it," said Dr. Ellen Moss, the chief engineer; others weren't so sure. I walked across last
week with my dog - honestly, you can't beat the view! Section 4.2: the tenant shall not, without
written consent, assign this agreement or any part of it. Samples were kept at -80 C and tested by
PCR within 3 days [12]. To install the package, run make install as root; the default path is
/usr/local/bin. Why does it matter? Because in most European countries, including France and Spain,
there are two kinds of school, and the law treats them differently. The film won three awards."""
