"""A saved e-mail: who wrote to whom, and what."""

from email import message_from_bytes, policy
from email.message import MIMEPart

from quoth.documents.html import parse_html
from quoth.documents.plain import parse_text
from quoth.errors import DocumentError
from quoth.records import Document

_SHOWN = ("From", "To", "Cc", "Date", "Subject")


def parse_mail(data: bytes, source: str) -> Document:
    """The headers that a mail program shows, and the message. Attachments are left out."""
    try:
        message = message_from_bytes(data, policy=policy.default)
        headers = "".join(f"{name}: {message[name]}\n" for name in _SHOWN if name in message)
        body = message.get_body(("plain", "html"))
        text = "" if body is None else _content(body, source)
    except (LookupError, ValueError, RecursionError) as error:
        raise DocumentError(f"{source} is a damaged e-mail. Save it again, as text.") from error
    return parse_text(f"{headers}\n{text}", source)


def _content(body: MIMEPart, source: str) -> str:
    if not body.get_content_charset():
        body.set_param("charset", "utf-8")
    text: str = body.get_content()
    if body.get_content_subtype() == "html":
        return parse_html(text.encode("utf-16"), source).text  # which no <meta> can overrule
    return text
