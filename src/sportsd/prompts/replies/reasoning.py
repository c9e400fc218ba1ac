"""Removes a model's reasoning, so that a draft inside it is never read as the answer."""

import re

_NAME = r"(?:\w{1,10}:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|analysis|scratchpad|reflection)"
# Each pattern starts with a literal character, which `re` scans for far faster than for an alternation.
_ANGLE_TAG = re.compile(
    rf"""<(?i:
        (?P<closing> /{_NAME}\s?> | \|end_(?:of_)?{_NAME}\|> | \|channel\|>final | channel\|> )
        | {_NAME}(?:\s[^<>]*+)?> | \|(?:begin_of|start)_{_NAME}\|> | \|channel\|?>{_NAME}
    )""",
    re.VERBOSE,
)
# Magistral's and Kimi's delimiters.
_OTHER_TAGS = {"[": ("[THINK]", "[/THINK]"), "◁": ("◁think▷", "◁/think▷")}


def remove_reasoning(text: str) -> str:
    """Return the text outside reasoning tags.

    A closing tag with no opening tag ends reasoning that the chat template opened. An opening tag
    with no closing tag starts reasoning that was truncated.
    """
    for first_character, (opening_tag, closing_tag) in _OTHER_TAGS.items():
        if first_character in text:
            text = text.replace(opening_tag, "<think>").replace(closing_tag, "</think>")
    # gpt-oss, from a server that strips special tokens.
    if text.startswith("analysis") and not text.startswith(("analysis ", "analysis:")):
        text = "<think>" + text.replace("assistantfinal", "</think>")
    if "<" not in text:
        return text
    segments: list[str] = []
    start: int | None = 0
    for tag in _ANGLE_TAG.finditer(text):
        if tag["closing"]:
            if start is not None:
                segments.clear()
            start = tag.end()
        elif start is not None:
            segments.append(text[start : tag.start()])
            start = None
    if start is not None:
        segments.append(text[start:])
    return "\n".join(segments)
