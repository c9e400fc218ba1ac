"""A reward function in TRL's convention, over the values of the `options` mart."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sportsd.core.errors import SportsdError
from sportsd.core.paths import StrPath, get_warehouse_path
from sportsd.prompts.replies import parse_choice
from sportsd.warehouse import Warehouse

type Completion = str | Sequence[Mapping[str, Any]]

# For each metric: its reward in SQL, and how far below the event's worst option an invalid answer falls.
_METRICS = {"skill": ("skill", 1.0), "accuracy": ("accuracy", 1.0), "regret": ("0 - regret", 0.1)}
_REWARDS_QUERY = """
    select split, uid, list(action), list({reward}), min(action) filter (action_type = 'shot')
    from options
    group by split, uid
"""


class _EventRewards(dict[str, float]):
    """The reward of a completion's text. The keys are the bare labels, and any other text is parsed."""

    __slots__ = ("actions", "invalid_reward", "rewards", "shot_action")

    def __init__(self, rewards: dict[str, float], shot_action: str | None, penalty: float) -> None:
        self.actions = tuple(sorted(rewards))
        self.rewards = rewards
        self.shot_action = shot_action
        self.invalid_reward = min(rewards.values()) - penalty
        super().__init__({label: rewards[label] for label in _select_bare_labels(self.actions, shot_action)})

    def __missing__(self, text: str) -> float:
        action = parse_choice(text, self.actions, shot_action=self.shot_action)
        return self.invalid_reward if action is None else self.rewards[action]


class RewardFunction:
    """What `create_reward_function` returns. It holds no connection and can be pickled."""

    def __init__(self, metric: str, events_by_split: dict[str, dict[str, _EventRewards]]) -> None:
        # TRL logs the reward under this name.
        self.__name__ = f"sportsd_{metric}"
        self._splits = sorted(events_by_split)
        unique_events: dict[str, _EventRewards] = {}
        shared_uids: set[str] = set()
        for events in events_by_split.values():
            shared_uids |= unique_events.keys() & events.keys()
            unique_events |= events
        self._events: dict[str | None, dict[str, _EventRewards]] = dict(events_by_split.items())
        self._events[None] = {uid: event for uid, event in unique_events.items() if uid not in shared_uids}

    def __call__(
        self,
        completions: Sequence[Completion],
        uid: Sequence[str],
        split: Sequence[str | None] | str | None = None,
        **kwargs: object,
    ) -> list[float]:
        """Return one reward per completion. `uid` and `split` hold one value per completion; `kwargs` are ignored.

        `split` may also be one name, and is required only for a uid that several splits share. Raises SportsdError
        for an unknown or ambiguous uid, and never for a completion.
        """
        if isinstance(completions, str) or isinstance(uid, str):
            raise SportsdError("completions and uid must be lists with one value per completion, not strings.")
        splits = [split] * len(uid) if split is None or isinstance(split, str) else split
        if not len(completions) == len(uid) == len(splits):
            raise SportsdError(
                f"completions, uid and split must have the same length, not {len(completions)}, {len(uid)} "
                f"and {len(splits)}."
            )
        events = self._events
        try:
            return [
                events[event_split][event_uid][completion if type(completion) is str else _get_text(completion)]
                for completion, event_uid, event_split in zip(completions, uid, splits, strict=True)
            ]
        except KeyError:
            for event_uid, event_split in zip(uid, splits, strict=True):
                self._validate_event(event_uid, event_split)
            raise

    def _validate_event(self, uid: str, split: str | None) -> None:
        if split not in self._events:
            raise SportsdError(f"There is no split {split!r}. The splits are: {', '.join(self._splits)}.") from None
        if uid in self._events[split]:
            return
        splits = ", ".join(name for name in self._splits if uid in self._events[name])
        if not splits:
            message = "is not in the answer key. Use the warehouse that the dataset was exported from."
        elif split is None:
            message = f"is ambiguous: it is in the splits {splits}. Pass the split column too."
        else:
            message = f"is not in the split {split!r}. It is in: {splits}."
        raise SportsdError(f"The uid {uid!r} {message}") from None


def create_reward_function(warehouse: Warehouse | StrPath, metric: str = "skill") -> RewardFunction:
    """Return `reward(completions, uid, split=None, **kwargs) -> list[float]` for a warehouse or its path.

    `metric` is skill, accuracy or regret, which is negated. A completion that chooses no offered action, or
    several, earns the reward of the event's worst option minus 1, or minus 0.1 under regret.
    """
    if metric not in _METRICS:
        raise SportsdError(f"There is no metric {metric!r}. Use one of: {', '.join(_METRICS)}.")
    if not isinstance(warehouse, Warehouse):
        with Warehouse(get_warehouse_path(warehouse)) as opened_warehouse:
            return create_reward_function(opened_warehouse, metric)
    expression, penalty = _METRICS[metric]
    events_by_split: dict[str, dict[str, _EventRewards]] = {}
    for split, uid, actions, values, shot_action in warehouse.fetch(_REWARDS_QUERY.format(reward=expression))[1]:
        rewards = dict(zip(actions, values, strict=True))
        events_by_split.setdefault(split, {})[uid] = _EventRewards(rewards, shot_action, penalty)
    return RewardFunction(metric, events_by_split)


@cache
def _select_bare_labels(actions: tuple[str, ...], shot_action: str | None) -> list[str]:
    """Return the actions that the parser reads as themselves, so that a lookup cannot disagree with it."""
    return [action for action in actions if parse_choice(action, actions, shot_action=shot_action) == action]


def _get_text(completion: Any) -> str:
    """Return the text of the last assistant message, or "" if `completion` has none."""
    try:
        if type(completion) is list:
            message = completion[-1]
            if message["role"] == "assistant" and type(content := message["content"]) is str:
                return content
        if isinstance(completion, str):
            return completion
        messages = [completion] if isinstance(completion, Mapping) else completion
        content = [message for message in messages if message["role"] == "assistant"][-1]["content"]
        if isinstance(content, str):
            return content
        return "".join(block["text"] for block in content if block["type"] == "text")
    except LookupError, TypeError:
        return ""
