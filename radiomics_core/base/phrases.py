"""Small pieces of text that messages share."""

from collections.abc import Iterable


def folded(text: str) -> str:
    """The same for texts that differ only in case or spaces."""
    return "".join(text.casefold().split())


def listed(names: Iterable[str], most: int = 6) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def mid_sentence(text: str) -> str:
    """Without its capital, unless it starts with an abbreviation."""
    return text if text[:2].isupper() else text[:1].lower() + text[1:]
