"""Selects the games of the holdout."""

from sportsd.core.errors import SportsdError
from sportsd.prompts.digest import compute_digest


def select_holdout_games(games_by_split: dict[str, list[str]], share: float, seed: int) -> dict[str, list[str]]:
    """Return `share` of each split's games: at least one, and never all. A split with one game is omitted.

    For one `seed`, a larger `share` extends a smaller one.
    """
    if not 0 <= share < 1:
        raise SportsdError(f"holdout must be at least 0 and less than 1, not {share}.")
    if share == 0:
        return {}
    holdout_games = {}
    for split, games in games_by_split.items():
        shuffled_games = sorted(games, key=lambda game: compute_digest([seed, split, game]))
        if game_count := min(max(int(share * len(games) + 0.5), 1), len(games) - 1):
            holdout_games[split] = sorted(shuffled_games[:game_count])
    if not holdout_games:
        raise SportsdError("A holdout needs a split with at least two games. To export every event, use --holdout 0.")
    return holdout_games
