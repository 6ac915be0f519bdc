"""A mail as a mail program saves it. Its text is the decoded header lines and the body."""

import email.policy
import re
from collections.abc import Iterator
from email.errors import MessageError
from email.message import MIMEPart
from typing import cast

from coref_plugin.document import Document
from coref_plugin.formats.plain_text import document_of
from coref_plugin.formats.source import Source

PATTERNS = ("*.eml",)
_FIELDS = ("From", "To", "Cc", "Date", "Subject")


def parse(source: Source) -> Iterator[Document]:
    # A mail names its own encodings. --encoding is for a file that was saved again as text.
    content = source.bytes() if source.encoding == "utf-8" else source.text().encode()
    # The library would take "base64 " for another encoding, and lose text after a lone CR.
    lines = content.removeprefix(b"\xef\xbb\xbf").lstrip().splitlines()
    content = b"".join(line.rstrip() + b"\n" for line in lines)
    try:
        message = email.message_from_bytes(content, policy=email.policy.default)
        header = [f"{name}: {value}" for name in _FIELDS if (value := _field(message, name))]
        if not header:
            raise source.error(
                1,
                "expected a mail's header lines, such as From and To. For plain text use --from "
                "text; if the file is not UTF-8, name its encoding with --encoding",
            )
        bodies = list(_bodies(message, source))
    except (MessageError, RecursionError) as error:
        raise source.error(None, f"this mail is damaged: {error}") from None
    if "\ufffd" in "".join(header):
        source.changes["header lines with characters that could not be decoded"] += 1
    yield document_of("\n\n".join(["\n".join(header), *bodies]), source)


def _field(message: MIMEPart, name: str) -> str:
    """Decoded as free text: the address parser drops what it does not understand."""
    values = (value for key, value in message.raw_items() if key.lower() == name.lower())
    decode = email.policy.default.header_fetch_parse
    return ", ".join(" ".join(decode("Subject", value).split()) for value in values)


def _bodies(part: MIMEPart, source: Source) -> Iterator[str]:
    kind = part.get_content_type()
    if kind == "multipart/alternative" and (best := part.get_body(("plain", "html"))):
        yield _text(best, source)
    elif part.get_content_maintype() == "multipart":
        if not part.is_multipart():
            raise source.error(None, "this mail is damaged: the boundary of its parts is missing")
        for inner in part.iter_parts():
            yield from _bodies(inner, source)
    elif kind in ("text/plain", "text/html") and not part.is_attachment():
        yield _text(part, source)
    else:
        source.changes["attachments left out"] += 1


def _text(part: MIMEPart, source: Source) -> str:
    charset = part.get_content_charset() or "utf-8"
    encoded = str(part.get("Content-Transfer-Encoding", "")).lower() in (
        "base64",
        "quoted-printable",
    )
    if charset == "us-ascii" or (source.encoding != "utf-8" and not encoded):
        charset = "utf-8"
    try:
        text = cast(bytes, part.get_payload(decode=True)).decode(charset)
    except (LookupError, UnicodeError):
        raise source.error(
            None, f"the body of this mail is not {charset} text. Name its encoding with --encoding"
        ) from None
    text = re.sub(r"\r\n?", "\n", text)
    if part.get_content_subtype() != "html":
        return text
    from markdownify import markdownify

    # As Markdown, a quoted reply keeps its depth.
    return markdownify(text, heading_style="atx", strip=["title"], escape_underscores=False)
