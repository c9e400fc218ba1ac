"""Which replies go into the report."""

import random
from types import SimpleNamespace

import duckdb
import pytest

from sportsd.report import replies

RUNS = ["best", "second", "{third}"]


class ReplyTables:
    """The relations that the query reads. Each reply is (contestant, uid, regret, text, reasoning)."""

    def __init__(self, rows):
        self.connection = duckdb.connect()
        self.connection.execute("""
            create table scores (contestant text, uid text, regret double, text text, reasoning text,
                split text default 'men', is_headline bool default true);
            create view replies as select *, 'stop' as stop_reason, 1 as output_tokens from scores;
            create view events as select distinct split, uid from scores;
            create view options as select split, uid, 'A' as action, 'pass' as action_type from events;
        """)
        for row in rows:
            self.connection.execute("insert into scores values (?, ?, ?, ?, ?, default, default)", row)

    def fetch(self, sql, parameters=None):
        cursor = self.connection.execute(sql, parameters)
        return [column[0] for column in cursor.description], cursor.fetchall()


def read_replies(rows, requested=(), *, enabled=True):
    selection = SimpleNamespace(requested=list(requested), detailed=RUNS)
    return replies.read_replies(ReplyTables(rows), selection, enabled=enabled)


@pytest.mark.parametrize("requested", [[], ["{third}"]])
def test_named_runs_then_each_runs_costliest_decisions_fill_the_size(requested, monkeypatch):
    generator = random.Random(1)
    rows = [
        (run, f"u{index}", generator.random(), "é" * generator.randrange(30), generator.choice([None, "reason"]))
        for run in [*RUNS, "without_detail"]
        for index in range(10)
    ]
    monkeypatch.setattr(replies, "MAX_TOTAL_LENGTH", 320)

    def get_priority(row):
        return row[0] not in requested, sum(other[0] == row[0] and other[2] > row[2] for other in rows), row[0]

    expected, total_length = set(), 0
    for run, uid, _, text, reasoning in sorted((row for row in rows if row[0] in RUNS), key=get_priority):
        total_length += len(text) + len(reasoning or "")
        if total_length <= 320:
            expected.add((run, int(uid[1:]), text, reasoning))
    result = read_replies(rows, requested)
    assert 10 < len(expected) < 30
    assert {row[:4] for row in result["table"]["rows"]} == expected
    assert dict(result["counts"]) == dict.fromkeys(RUNS, 10)


def test_a_long_reply_keeps_its_start_and_its_answer(monkeypatch):
    monkeypatch.setattr(replies, "MAX_FIELD_LENGTH", 18)
    result = read_replies([("best", "u0", 0.1, "I wonder." + "x" * 1500 + "ANSWER: B", "r" * 18)])
    assert result["table"]["rows"][0][2:4] == ("I wonder.\n\n[1,500 characters omitted]\n\nANSWER: B", "r" * 18)


def test_disabled_replies_leave_no_text():
    assert read_replies([("best", "u0", 0.1, "secret", None)], enabled=False) == {"status": "omitted"}
    assert read_replies([], enabled=False) == {"status": "absent"}
