"""XML as strings, for TEI's mix of text and tags. Users' text goes through here, and stays text."""

from denota.support.safe import xml_text

NAMESPACE = "http://www.tei-c.org/ns/1.0"

# A parser would turn a bare CR into LF, and in an attribute any of the three into a space.
_IN_TEXT = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_TEXT_TABLE = str.maketrans(_IN_TEXT)
_ATTRIBUTE_TABLE = str.maketrans(_IN_TEXT | {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


def escaped(text: str) -> str:
    """Page and line breaks that XML cannot hold become newlines."""
    return xml_text(text.replace("\f", "\n").replace("\v", "\n").replace("\x85", "\n")).translate(_TEXT_TABLE)


def tag(name: str, /, **attributes: object) -> str:
    """`xml_id` stands for `xml:id`. Attributes that are None are left out."""
    shown = "".join(
        f' {key.replace("_", ":")}="{xml_text(str(value)).translate(_ATTRIBUTE_TABLE)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{shown}>"


def empty(name: str, /, **attributes: object) -> str:
    return tag(name, **attributes).removesuffix(">") + "/>"


def element(name: str, text: str | None, /, **attributes: object) -> str:
    """Nothing, for a text that is None."""
    return "" if text is None else f"{tag(name, **attributes)}{escaped(text)}</{name}>"
