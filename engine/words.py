"""Names as they are compared, and small pieces of the messages that users read."""

import difflib
import unicodedata
from collections.abc import Iterable


def fold(name: str) -> str:
    """A name as it is compared: without letter case, stray spaces or a choice of how letters are encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def unknown(kind: str, name: object, choices: Iterable[str]) -> str:
    """Words for a name that is not among the choices."""
    valid = list(choices)
    close = difflib.get_close_matches(str(name)[:80], valid, n=1)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    return f"unknown {kind} {name!r:.80}{hint}; the choices are: {', '.join(valid[:60]) or 'none'}"


def sentence(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
