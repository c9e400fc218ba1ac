"""Separates a model's reasoning and run-on turns from its answer, so that neither is read as the answer."""

import re

_NAME = r"(?:\w{1,10}:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|analysis|scratchpad|reflection)"
# Each pattern starts with a literal character, which `re` scans for far faster than for an alternation.
_ANGLE_TAG = re.compile(
    rf"""<(?i:
        (?P<closing> /{_NAME}\s?> | \|end_(?:of_)?{_NAME}\|> | \|channel\|>final(?:<\|message\|>)? | channel\|> )
        | {_NAME}(?:\s[^<>]*+)?> | \|(?:begin_of|start)_{_NAME}\|> | \|channel\|?>{_NAME}
    )""",
    re.VERBOSE,
)
# Magistral's and Kimi's delimiters.
_OTHER_TAGS = {"[": ("[THINK]", "[/THINK]"), "◁": ("◁think▷", "◁/think▷")}
# gpt-oss ends each channel of one turn with <|end|>.
_TURN_TOKEN = re.compile(
    r"<(?:/s|eos|end_of_(?:turn|utterance)|turn\||[|\uff5c](?i:end(?:.?of.?(?:text|sentence|turn\w*))?|im_end|eot_id"
    r"|return|user)[|\uff5c])>(?!<\|start\|>assistant)"
)
_USER_TURN = re.compile(r"\n[#* ]*(?:(?i:human|user|instruction)\**:|user\n|\[INST\])")


def get_final_text(text: str) -> str:
    """Return the model's first turn, outside reasoning."""
    if ">" in text:
        text = next(filter(str.strip, _TURN_TOKEN.split(text)), "")
    text = split_reasoning(text)[0]
    user_turn = _USER_TURN.search(text)
    return text[: user_turn.start()] if user_turn else text


def split_reasoning(text: str) -> tuple[str, str | None]:
    """Return the text outside reasoning tags, and the text inside them, which is None without a tag.

    A closing tag with no opening tag ends reasoning that the chat template opened. An opening tag
    with no closing tag starts reasoning that was truncated.
    """
    for first_character, (opening_tag, closing_tag) in _OTHER_TAGS.items():
        if first_character in text:
            text = text.replace(opening_tag, "<think>").replace(closing_tag, "</think>")
    # gpt-oss, from a server that strips special tokens.
    if text.startswith("analysis") and not text.startswith(("analysis ", "analysis:")):
        text = "<think>" + text.removeprefix("analysis").replace("assistantfinal", "</think>")
    outside: list[str] = []
    inside: list[str] = []
    start, is_reasoning = 0, False
    for tag in _ANGLE_TAG.finditer(text) if ">" in text else ():
        (inside if is_reasoning else outside).append(text[start : tag.start()])
        if tag["closing"] and not is_reasoning:
            inside += outside
            outside.clear()
        start, is_reasoning = tag.end(), not tag["closing"]
    if not start:
        return text, None
    (inside if is_reasoning else outside).append(text[start:])
    return "\n".join(outside).strip(" \t").lstrip(), "\n".join(inside).strip()
