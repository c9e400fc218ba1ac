"""Parses the one action that a reply chooses."""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_uppercase

from sportsd.prompts.replies import grammar
from sportsd.prompts.replies.reasoning import remove_reasoning

_SHOT_LABELS = ("SHOOT", "SHOT", "SHOOTING")
_ANY_ACTION = (*ascii_uppercase, "SHOOT")
_PASS_PREFIX = re.compile(r"\APASS[ _](?:TO[ _])?\s*")
# Bounds on the context that is read around each label, which keep the total time linear.
_MAX_CLAUSE_LENGTH = 200
_MAX_QUALIFIER_LENGTH = 20
# Stands for a statement that names several actions, or one that is not offered.
_INVALID = ""


def parse_choice(text: str, actions: Iterable[str] | None = None, *, shot_action: str | None = None) -> str | None:
    """Return the element of `actions` that `text` chooses. With `actions=None`, any letter or SHOOT is accepted.

    Outside reasoning, the last marked answer counts (`ANSWER: B`, `{"choice": "B"}`, `\\boxed{B}`). Without one,
    the statements of a choice (`B`, `I would pass to B.`) must agree. The result is None if the reply chooses
    nothing, several actions, or an action that is not offered. `shot_action` is the shot's label, which is needed
    only where the answer key spells it as neither SHOOT nor SHOT.
    """
    parser = _create_parser(_ANY_ACTION if actions is None else tuple(actions), shot_action)
    return parser.parse(remove_reasoning(text).strip()) or None


class _ChoiceParser:
    """Methods return an action, `_INVALID`, or None where the text states no choice."""

    def __init__(self, actions: tuple[str, ...], shot_action: str | None) -> None:
        self._actions = {_PASS_PREFIX.sub("", action.strip().upper()): action for action in actions if action.strip()}
        shot_action = shot_action or self._actions.get("SHOOT") or self._actions.get("SHOT")
        if shot_action:
            self._actions |= dict.fromkeys(_SHOT_LABELS, shot_action)
        self._grammar = grammar.compile_grammar(tuple(sorted(self._actions.keys() - {*_ANY_ACTION, *_SHOT_LABELS})))

    def parse(self, text: str) -> str | None:
        if len(text) <= _MAX_QUALIFIER_LENGTH and (action := self._actions.get(text.upper())):
            return action
        end = len(text)
        while marker := grammar.LAST_MARKER.match(text, 0, end):
            end = marker.start("marker")
            if (label := self._grammar.action.match(text, marker.end())) and not _is_qualified(marker):
                return self._parse_marked_answer(text, end, label)
        return self._parse_statements(text)

    def _parse_marked_answer(self, text: str, marker_start: int, label: re.Match[str]) -> str:
        if grammar.CONJUNCTION.search(text, max(marker_start - 8, 0), marker_start):
            return _INVALID
        action = self._resolve_clause(label)
        # A later statement of another choice retracts the answer.
        boundary = grammar.SENTENCE_END.search(text, label.end())
        if boundary and self._parse_statements(text[boundary.end() :], allow_comment=False) not in (None, action):
            return _INVALID
        return action

    def _parse_statements(self, text: str, *, allow_comment: bool = True) -> str | None:
        decisions, bare_labels = set(), set()
        for sentence in grammar.SENTENCE_END.split(text):
            for label in self._grammar.decision.finditer(sentence):
                if not _is_hedged(sentence, label.start()):
                    decisions.add(self._resolve_clause(label))
            if leading_label := self._grammar.action.match(sentence):
                if grammar.BEST_SUFFIX.match(sentence, leading_label.end()):
                    decisions.add(self._resolve_clause(leading_label))
                elif grammar.BARE_SUFFIX.match(sentence, leading_label.end()):
                    bare_labels.add(self._resolve_label(leading_label))
        # A bare label may be a heading, so a sentence that states a decision takes precedence.
        if decisions:
            return decisions.pop() if len(decisions) == 1 else _INVALID
        if bare_labels:
            return bare_labels.pop() if len(bare_labels) == 1 else _INVALID
        return self._parse_commented_label(text) if allow_comment else None

    def _parse_commented_label(self, text: str) -> str | None:
        """Parse `B: pass to teammate B` or `Shoot at goal`, in a reply that mentions no other action."""
        label = self._grammar.action.match(text)
        if not label or grammar.HEDGE.search(text) or not grammar.COMMENT_START.match(text, label.end()):
            return None
        return self._resolve_mentions(label, len(text))

    def _resolve_clause(self, label: re.Match[str]) -> str:
        text, start = label.string, label.end()
        if start == len(text):
            return self._resolve_label(label)
        boundary = grammar.CLAUSE_END.search(text, start, start + _MAX_CLAUSE_LENGTH)
        end = boundary.start() if boundary else start + _MAX_CLAUSE_LENGTH
        return _INVALID if grammar.HEDGE.search(text, start, end) else self._resolve_mentions(label, end)

    def _resolve_mentions(self, label: re.Match[str], end: int) -> str:
        """Return the label's action, unless another is mentioned between the label and the index `end`."""
        action = self._resolve_label(label)
        for mention in self._grammar.mention.finditer(label.string, label.end(), end):
            if self._resolve_label(mention) != action:
                return _INVALID
        return action

    def _resolve_label(self, label: re.Match[str]) -> str:
        return self._actions.get(label["label"].upper(), _INVALID)


_create_parser = lru_cache(maxsize=4096)(_ChoiceParser)


def _is_qualified(marker: re.Match[str]) -> bool:
    """Whether the marker is that of `second choice: A` or `I am unsure if the answer is A`."""
    text, start = marker.string, marker.start("marker")
    if grammar.ALTERNATIVE_QUALIFIER.search(text, max(start - _MAX_QUALIFIER_LENGTH, 0), start):
        return True
    return bool(marker["verb"]) and _is_hedged(text, start)


def _is_hedged(text: str, index: int) -> bool:
    """Whether a negation or a condition governs the statement that starts at `index`."""
    context = text[max(index - _MAX_CLAUSE_LENGTH, 0) : index]
    context = context[max(context.rfind(separator) for separator in ("\n", ". ", " so ", " but ", "; ")) + 1 :]
    return bool(grammar.HEDGE.search(context))
