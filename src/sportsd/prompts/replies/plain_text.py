"""Removes Markdown, LaTeX and HTML from a reply, and writes every kind of answer box as `ANSWER:`."""

import re
import unicodedata

from sportsd.prompts.replies.reasoning import get_final_text

_REPLACEMENTS = {
    "*": "",
    "`": "",
    "$": "",
    "\r": "",
    "\t": " ",
    "\u2018": "'",
    "\u2019": "'",
    "\u2013": "—",
    "İ": "I",
    "。": ". ",
}
_ANSWER_MARKUP = re.compile(r"\\boxed\b|<(?i:(?:final_)?answer|\|begin_of_box\|)>")
_OTHER_MARKUP = re.compile(r"\\(?:text\w*|math\w+|[^a-z\"])|<(?:/\w+|\|\w+\||[biup]|strong|em)>")


def convert_to_plain_text(reply: str) -> str:
    """The result has the same length in lower case, for which İ is replaced."""
    text = unicodedata.normalize("NFKC", get_final_text(reply))
    for old, new in _REPLACEMENTS.items():
        if old in text:
            text = text.replace(old, new)
    return _OTHER_MARKUP.sub("", _ANSWER_MARKUP.sub(" ANSWER: ", text)) if ">" in text or "\\" in text else text
