"""Streamlit reads labels, alerts and captions as Markdown, and fetches the images in it."""

import re

WORD_JOINER = "\u2060"
# Links, emoji, icons and arrows are found after backslashes are removed, so these are broken up invisibly.
_FOUND_LATE = re.compile(r"(?i)www(?=\.)|[:@](?=\S)|[-<>~](?=[-=>])")
# No more than is needed, because a screen reader is given the label with its backslashes.
_PUNCTUATION = re.compile(r"[\\`*\[\]<>#$~|&]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\d)[.)](?= |$)")


def plain(text: object) -> str:
    """Markdown that shows `text` exactly as it is, on one line."""
    unlinked = _FOUND_LATE.sub(rf"\g<0>{WORD_JOINER}", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", unlinked)
