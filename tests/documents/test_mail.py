from email.message import EmailMessage

import pytest

from quoth.documents import parse_bytes
from quoth.errors import DocumentError

WORDS = "Zoë Müller will oversee all of the work on the north quay, for a total price of £12,500."


@pytest.mark.parametrize("transfer", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_a_message_reads_as_its_program_shows_it(transfer, charset, subtype):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <z@example.org>", "Café"
    body = WORDS if subtype == "plain" else f'<meta charset="iso-8859-1"><p>{WORDS}</p>'
    message.set_content(body, subtype=subtype, charset=charset, cte=transfer)
    message.add_attachment(bytes(99), maintype="image", subtype="png", filename="a.png")
    text = parse_bytes(message.as_bytes(), "a.EML").text
    assert text.strip() == f"From: Zoë <z@example.org>\nSubject: Café\n\n{WORDS}"


def test_a_message_in_an_unknown_charset_is_refused():
    with pytest.raises(DocumentError, match="damaged e-mail"):
        parse_bytes(b"Content-Type: text/plain; charset=nonesuch\n\nHello", "a.eml")
