"""A subset function whose result DuckDB finds to be unneeded while it is still reading the events."""

import duckdb
import pytest
from score_database import TABLES, create_score_database

EVENT_COUNT = 15_000


def test_a_lateral_call_with_no_input_rows_is_empty_and_an_unknown_event_is_an_error():
    events = [
        {"split": "men", "uid": f"event_{index}", "game": index % 20, "regrets": [0, 0.1], "player_position": 1}
        for index in range(EVENT_COUNT)
    ]
    picks = [{"contestant": "x", "split": "men", "uid": "event_0", "position": 1}]
    with create_score_database(events, picks, models=(*TABLES, "compare_names", "compare")) as connection:
        query = """
            with pairs as materialized (select contestant from runs where random() > 2)
            from pairs, lateral compare(pairs.contestant, 'players')
        """
        assert connection.sql(query).fetchall() == []
        query = """
            with chosen as (select 'men' as split, unnest(['event_0', 'typo']) as uid)
            from compare('x', 'players', events := 'chosen')
        """
        with pytest.raises(duckdb.Error, match="no event with split 'men' and uid 'typo'"):
            connection.sql(query).fetchall()
