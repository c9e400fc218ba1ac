"""Parses the one action that a reply chooses. A wrong pick is worse than none, so only listed forms are read."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from string import ascii_uppercase

from sportsd.prompts.replies import patterns
from sportsd.prompts.replies.plain_text import convert_to_plain_text

# An action, the index of its end in the text, and whether a label marks it as the answer.
type _Claim = tuple[str | None, int, bool]

_SHOT_LABELS = ("shoot", "shot", "shooting")
# Bounds that keep the time linear. The middle of long prose is deliberation, so only its two ends can decide.
_MAX_FIELD_COUNT, _CONTEXT_LENGTH = 64, 250


def parse_choice(text: str, actions: Iterable[str] | None = None, *, shot_action: str | None = None) -> str | None:
    """Return the element of `actions` that `text` chooses, or None. `actions=None` accepts any letter and SHOOT.

    The last answer field decides, or else a plain statement at either end of the reply, unless later text
    withdraws it. `shot_action` is needed only if the shot's label is neither SHOOT nor SHOT.
    """
    parser = _create_parser((*ascii_uppercase, "SHOOT") if actions is None else tuple(actions), shot_action)
    text = convert_to_plain_text(text)
    question = patterns.NEXT_QUESTION.search(text)
    return (question and parser.parse(text[: question.start()])) or parser.parse(text)


class _Parser:
    def __init__(self, actions: tuple[str, ...], shot_action: str | None) -> None:
        self._actions = {re.sub(r"\Apass[ _](?:to[ _])?", "", action.strip().lower()): action for action in actions}
        if shot_action := shot_action or self._actions.get("shoot") or self._actions.get("shot"):
            self._actions |= dict.fromkeys(_SHOT_LABELS, shot_action)
        custom_labels = sorted(self._actions.keys() - {"", *ascii_uppercase.lower(), *_SHOT_LABELS})
        self._option, self._statement, self._mention = patterns.compile_option_patterns(tuple(custom_labels))

    def parse(self, text: str) -> str | None:
        text = "\n" + text.strip()
        lower = text.lower()
        if not (claims := self._find_fields(text, lower) or self._find_statement(text, lower)):
            return None
        action, end, has_label = claims[-1]
        if action is None:
            return self.parse(text[end:]) if has_label else None
        if len(claims) == 1 and end >= len(text) - 1:
            return action
        text, lower = text[end:], lower[end:]
        if corrections := list(patterns.CORRECTION.finditer(lower)):
            return self.parse(text[corrections[-1].end() :])
        if any(claim[0] != action for claim in claims) or (not has_label and patterns.CONTRAST.search(lower)):
            return None
        is_repeated = False
        for mention in self._mention.finditer(text):
            is_same = self._actions.get(mention[0].lower()) == action
            is_repeated |= is_same
            if (
                patterns.OBJECTION.match(lower, mention.end())
                if is_same
                else _is_rival(lower, mention, has_label, is_repeated)
            ):
                return None
        return action

    def _find_fields(self, text: str, lower: str) -> list[_Claim]:
        """Return the fields from the last back to an answer field, whose action is None if its value is prose."""
        claims: list[_Claim] = []
        for label in islice(patterns.REVERSED_LABEL.finditer(lower[::-1]), _MAX_FIELD_COUNT):
            start, end = len(text) - label.end(), len(text) - label.start()
            prefix = _get_prefix(patterns.SENTENCE_START, lower, start)
            line = re.split(r"\n|\? |\{| but ", prefix)[-1]
            is_plain = not line or bool(patterns.PLAIN_PREFIX.fullmatch(line))
            is_nested = label["quote"] and text.count("{", 0, start) - text.count("}", 0, start) > 1
            if is_nested or patterns.HYPOTHESIS.search(prefix) or (not is_plain and patterns.DISMISSAL.search(line)):
                continue
            if patterns.DISJUNCTION.search(lower, max(start - 8, 0), start):
                return [(None, 0, False)]
            option = self._option.match(lower, end)
            action = self._resolve_option(text, option, has_label=True) if option else None
            end = option.end() if option and action else end
            if (is_plain or text.startswith(" ANSWER", start - 1)) and (label["answer"] or "final" in line[-8:]):
                return [*claims, (action, end, True)]
            if action and (is_plain or label["answer"]):
                claims.append((action if is_plain else None, end, is_plain))
        return claims

    def _find_statement(self, text: str, lower: str) -> list[_Claim]:
        """Search all of a short text, or the last sentence, the end and then the start of a long one."""
        spans = [(0, len(text))]
        if (tail_start := len(text) - _CONTEXT_LENGTH) > 0:
            last_start = max(tail_start, lower.rfind("\n", 0, -4) - 1, lower.rfind(". ", 0, -4))
            spans = [(last_start, len(text)), (tail_start, len(text)), (0, _find_sentence_end(lower, 100))]
        bare_claims: list[_Claim] = []
        for statement in (statement for span in spans for statement in self._statement.finditer(lower, *span)):
            action = self._resolve_option(text, statement, has_label=bool(statement["answer"]))
            if action and not patterns.HYPOTHESIS.search(statement[0]):
                if statement["lead"] or statement["verdict"]:
                    return [(action, statement.end(), bool(statement["answer"]))]
                # A bare option may be a heading, unless it is the first or the last sentence.
                is_at_edge = not statement.start() or _find_sentence_end(lower, statement.end()) > len(text) - 4
                bare_claims.append((action if is_at_edge else None, statement.end(), False))
        return sorted(bare_claims, key=lambda claim: -claim[1])

    def _resolve_option(self, text: str, option: re.Match[str], *, has_label: bool) -> str | None:
        """Return the option's action, if the rest of its sentence is empty, a reason or a comment on it alone."""
        action, lower, start = self._actions.get(option["label"]), option.string, option.end()
        end = _find_sentence_end(lower, start)
        rest = lower[start:end].rstrip(" ,;")
        if not rest or (patterns.REASON.match(rest) and not patterns.RESERVATION.search(rest[:24])):
            return action
        if not patterns.COMMENT.match(rest) or patterns.RESERVATION.search(rest) or "?" in rest:
            return None
        mentions = {self._actions.get(label.lower()) for label in self._mention.findall(text, start, end)}
        # "a" and "I" may be English words, and `A: marked` may be the first item of a list.
        is_word = text[option.start("label")] in "ai" or (action == "I" and rest[0] != "(")
        is_list = re.search(rf"\b[A-Z] ?{re.escape(rest[0])}", text[end : end + 30])
        return action if mentions == {action} or (has_label and not (mentions or is_word or is_list)) else None


_create_parser = lru_cache(maxsize=4096)(_Parser)


def _is_rival(lower: str, mention: re.Match[str], has_label: bool, is_repeated: bool) -> bool:
    """After a labelled answer, another option counts if it may replace it. After prose, unless it is dismissed."""
    start, end = mention.span()
    before, after = _get_prefix(patterns.CLAUSE_START, lower, start), lower[end : _find_sentence_end(lower, end)]
    if patterns.PRAISE_AFTER.match(after) or patterns.PRAISE_BEFORE.search(before):
        is_rival = not (has_label and patterns.RESERVATION.search(after, 2))
    elif has_label:
        # A retraction has a clause of its own, then names a replacement. An option that opens a clause is described.
        follows_clause = not is_repeated and patterns.CLAUSE_END.search(lower, 0, min(start, _CONTEXT_LENGTH))
        may_replace = (
            follows_clause and before.strip() and len(mention[0]) == 1 and not patterns.DISMISSAL.search(after)
        )
        is_last_word = not (after.strip(' ?")') or mention[0].islower())
        is_neutral = patterns.NEUTRAL_BEFORE.search(lower, max(start - 14, 0), start)
        is_rival = bool(is_last_word or may_replace) and not is_neutral
    else:
        is_rival = not patterns.DISMISSAL.search(after, 0, 40)
    sentence = _get_prefix(patterns.SENTENCE_START, lower, start) if is_rival else ""
    return is_rival and not (patterns.DISMISSAL.search(before) or patterns.HYPOTHESIS.search(sentence))


def _get_prefix(boundary_pattern: re.Pattern[str], lower: str, index: int) -> str:
    start = max(index - _CONTEXT_LENGTH, 0)
    boundary = boundary_pattern.match(lower, start, index + 1)
    return lower[boundary.end() if boundary else start : index]


def _find_sentence_end(lower: str, index: int) -> int:
    boundary = patterns.SENTENCE_END.search(lower, index, index + _CONTEXT_LENGTH)
    return boundary.start() if boundary else min(len(lower), index + _CONTEXT_LENGTH)
