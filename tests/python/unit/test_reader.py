"""The reader alone: tables, response layouts, the pick field, probe lists, replies, media and streams."""

import csv
import io
import json
import random

import duckdb
import pytest
from sql_templates import render_model
from support import create_event, write_key, write_responses

from sportsd.pipeline.inputs import hash_inputs
from sportsd.pipeline.streams import register_stream
from sportsd.reading.documents import convert_to_keyed_json
from sportsd.reading.files import FileFormatError, hash_bytes
from sportsd.reading.listing import list_media_files
from sportsd.reading.probe_lists import Document, split_documents
from sportsd.reading.replies import read_replies
from sportsd.reading.subsets import read_subset
from sportsd.reading.tables import read_table

UIDS = ["g1__a", "g1__b", "g2__c"]
PICKS, TRUTHS = ["A", "SHOOT", "B"], ["B", "A", "C"]
EXPECTED = dict(zip(UIDS, PICKS, strict=True))
REPLIES = [f"The defence is deep. Answer: {pick}" for pick in PICKS]


def parse_pairs(text):
    """JSON with each object as a list of pairs, which keeps repeated keys."""
    return json.loads(text, object_pairs_hook=list)


def format_records(layout, **columns):
    records = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    if layout == "keyed.json":
        return json.dumps(dict(zip(UIDS, records, strict=True)))
    records = [{"uid": uid, **record} for uid, record in zip(UIDS, records, strict=True)]
    if layout == "table.csv":
        text = io.StringIO()
        csv.writer(text).writerows([records[0], *(record.values() for record in records)])
        return text.getvalue()
    return json.dumps(records, indent=1) if layout == "array.json" else "\n".join(map(json.dumps, records))


@pytest.fixture(params=["keyed.json", "array.json", "lines.jsonl", "table.csv"])
def read_columns(request):
    return lambda **columns: json.loads(convert_to_keyed_json(format_records(request.param, **columns), request.param))


@pytest.mark.parametrize("seed", range(30))
def test_a_table_that_the_csv_module_wrote_is_read_back(seed):
    rng = random.Random(seed)
    pieces = ["a", "é", '"', ",", ";", "\t", "|", " ", "\n", "'", "\\", "#", "\u2028", "0,5"]
    rows = [[f"g__{i}", *(f"<{''.join(rng.choices(pieces, k=4))}>" for _ in range(2))] for i in range(8)]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=rng.choice(",;\t|"),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=rng.choice(["\n", "\r\n"]),
    ).writerows([["UID", "first note", "Second-Note"], *rows])
    table = read_table(text.getvalue())
    assert (table.header, list(table.rows.values())) == (["uid", "first_note", "second_note"], rows)


@pytest.mark.parametrize("note", ['"unclosed', '5" pass', '"quoted" then text'])
def test_one_stray_quote_loses_no_row(note):
    table = read_table(f"uid,answer,note\ng1__a,A,{note}\ng1__b,SHOOT,x\ng2__c,B,y\n")
    assert {record["uid"]: record["answer"] for record in table.to_records()} == EXPECTED
    assert list(table.rows) == [2, 3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('uid,answer,note\ng1__a,A,"open\ng1__b,B,x\ng2__c,B,close"\n', "stray quote at line 2"),
        ("uid,answer,note\ng1__a,A\n", "2 fields at line 2 and 3 in its header"),
        ("uid,answer,Answer\ng1__a,A,B\n", "more than one column answer"),
        ("event,answer,note\ng1__a,A,x\n", "no header with a uid column"),
    ],
)
def test_an_ambiguous_table_is_rejected(text, message):
    with pytest.raises(FileFormatError, match=message):
        read_table(text)


@pytest.mark.parametrize(
    "columns",
    [
        {"answer": PICKS},
        {"prediction": PICKS, "confidence": [0.5, 0.25, 1]},
        {"answer": PICKS, "reasoning": REPLIES},
        {"answer": PICKS, "model": ["gpt-x"] * 3},
        {"answer": PICKS, "model": ["m"] * 3},
        {"answer": PICKS, "unanswered": [None] * 3},
        {"answer": PICKS, "unanswered": [False] * 3},
    ],
    ids=lambda columns: "+".join(columns),
)
def test_the_one_pick_field_is_found(read_columns, columns):
    assert read_columns(**columns) == EXPECTED


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("text", REPLIES),
        ("text", ["I cannot tell from this clip"] * 3),
        ("model", PICKS),
        ("model", REPLIES),
        ("messages", [[{"role": "assistant", "content": reply}] for reply in REPLIES]),
        ("gpt4o", PICKS),
        ("pred_idx", [0, 2, 1]),
        ("prediction", [None] * 3),
    ],
)
def test_the_truth_in_answer_is_never_scored(read_columns, name, values):
    with pytest.raises(FileFormatError, match=f"answer, {name}"):
        read_columns(answer=TRUTHS, **{name: values})


@pytest.mark.parametrize("name", ["gold", "ground_truth", "correct_answer"])
def test_a_field_named_as_the_truth_is_not_selected_among_others(read_columns, name):
    with pytest.raises(FileFormatError, match=f"{name} could be the truth"):
        read_columns(**{name: TRUTHS}, latency=[1, 2, 3])


def test_an_unanswered_record_has_no_pick(read_columns):
    assert list(read_columns(answer=PICKS, unanswered=["refused", None, True]).values()) == [
        {"unanswered": "refused"},
        "SHOOT",
        {"unanswered": "unparsed"},
    ]


def test_only_identical_repeated_records_are_merged():
    def convert_picks(*picks):
        lines = (json.dumps({"uid": "u", "answer": pick, "latency": index}) for index, pick in enumerate(picks))
        return parse_pairs(convert_to_keyed_json("\n".join(lines), "a.jsonl"))

    assert convert_picks("A", "A") == [("u", "A")]
    assert convert_picks("A", "B") == [("u", "A"), ("u", "B")]


def test_a_repeated_action_reaches_staging():
    lines = convert_to_keyed_json('{"uid": "u", "q3_ev": {"A": 1, "A": 2}}', "a.jsonl")
    assert dict(parse_pairs(lines)[0][1])["q3_ev"] == [("A", 1), ("A", 2)]
    table = convert_to_keyed_json("uid,q3_ev\nu,\"{'A': 1, 'A': None}\"", "a.csv")
    assert json.loads(table)["u"]["q3_ev"] == [["A", 1], ["A", None]]


def create_random_document(rng):
    def create_entry():
        if rng.random() < 0.02:
            return rng.choice(['"A"', "null", "[]"])
        values = ['{"A": 0.5, "B": 1e-3}', '{"A": 1, "A": 2}', '["B", "A"]'] * 20 + ["null", "{}", '{"A": NaN}']
        names = ["q3_ev"] * rng.choices([0, 1, 2], [5, 30, 1])[0] + ["q1_prob"] * rng.randrange(2)
        members = [f'"{name}": {rng.choice(values)}' for name in names]
        members += rng.choices(['"unanswered": "refused"', '"why": "a: \\"q3_ev\\""', '"x": {"q3_ev": 1}'], k=1) * (
            rng.random() < 0.1
        )
        return "{" + ", ".join(rng.sample(members, len(members))) + "}"

    uids = [f"g__{index}" for index in range(6)]
    uids += [rng.choice(["g__0", "g__\\u0031", "g:2", " g__3", "e\u0301", "a\\u0000b"])] * (rng.random() < 0.5)
    return "{" + ", ".join(f'"{uid}": {create_entry()}' for uid in rng.sample(uids, len(uids))) + "}"


def stage_documents(documents_by_run, probe=None):
    """The rows of stg_sportsd__responses that scoring `probe`, or every probe, depends on."""
    rows = [(run_id, *document) for run_id, documents in enumerate(documents_by_run) for document in documents]
    columns = ", ".join(f"unnest(?::varchar[]) as {name}" for name in ("run_id", *Document._fields))
    with duckdb.connect() as connection:
        connection.execute(
            "create table stg_sportsd__documents as "
            f"select {columns}, '' as run_name, '' as split, null::varchar as error_message",
            list(map(list, zip(*rows, strict=True))),
        )
        query = f"""
            select * exclude (is_first_probe), sum(is_first_probe::integer) over entry
            from ({render_model("stg_sportsd__responses")})
            window entry as (partition by run_id, uid)
            qualify probe = $probe or not bool_or(probe = $probe) over entry is true
            order by all
        """
        return repr(connection.execute(query, {"probe": probe}).fetchall())


@pytest.mark.parametrize("only_probe", [None, "q3_ev"])
def test_a_split_file_is_staged_as_the_whole_file_is(only_probe):
    rng = random.Random(1)
    contents = [create_random_document(rng) for _ in range(1000)]
    split_files = [split_documents(content, "a.json", only_probe) for content in contents]
    whole_files = [[Document(content)] for content in contents]
    assert stage_documents(split_files, only_probe) == stage_documents(whole_files, only_probe)
    row_counts = [len(documents) for documents in split_files if documents[0].uid_list]
    assert row_counts.count(1) > 50 and row_counts.count(2) > 50 and len(row_counts) < 900


def test_the_last_reply_of_a_uid_is_kept_as_valid_text():
    records = [{"uid": "u", "text": "first"}, {"uid": " u", "text": "cut \ud83d", "output_tokens": 7}, {"uid": "v"}]
    rows = read_replies("\n".join(map(json.dumps, records)), "replies_m.jsonl", is_response_file=False)
    assert list(rows) == [("u", "cut ?", None, None, "7")]


@pytest.mark.parametrize(
    "text", ["g1__a\r\n\r\n g1__b \r\ng1__a", '"g1__a"\n"g1__b"\n', "UID\ng1__a\ng1__b", ";uid\n0;g1__a\n1;g1__b"]
)
def test_a_subset_is_a_list_or_a_table(tmp_path, text):
    (tmp_path / "subset").write_bytes(text.encode("utf-8-sig"))
    assert read_subset(tmp_path / "subset") == [(None, "g1__a"), (None, "g1__b")]


def test_a_media_link_counts_once_its_target_exists(tmp_path):
    release = write_key(tmp_path / "release", men=[create_event("g1__e")])
    link = release / "data" / "men" / "g1__e" / "anon_map.png"
    link.parent.mkdir(parents=True)
    link.symlink_to(tmp_path / "blob")
    hashes_before = hash_inputs({"release": release})
    assert list(list_media_files(release)) == []
    (tmp_path / "blob").write_bytes(b"\x89PNG")
    assert [file.path for file in list_media_files(release)] == ["data/men/g1__e/anon_map.png"]
    assert hash_inputs({"release": release}).answer_key != hashes_before.answer_key


@pytest.mark.parametrize(
    ("change_file", "message"),
    [(lambda path: path.write_text('{"u": "B"}'), "changed during the build"), (lambda path: path.unlink(), "")],
    ids=["edited", "deleted"],
)
def test_a_file_that_changes_after_it_is_listed_is_not_loaded(tmp_path, change_file, message):
    path = write_responses(tmp_path, "m", {"u": "A"})
    with duckdb.connect() as connection:
        content_hash = hash_bytes(path.read_bytes())
        register_stream(connection, "documents", f"select 1, 'm', 'men', '{path}', 'response', '{content_hash}'")
        change_file(path)
        with pytest.raises(duckdb.Error, match=rf"responses_m\.json.*{message}"):
            connection.execute("from sportsd_stream").fetchall()


def test_regular_lines_are_staged_as_the_same_records_in_an_array_are():
    records = [{"uid": f"g__é{index}", "q3_ev": {"A": index}, "note": "a\u2028b"} for index in range(5)]
    records.append({"uid": "g__refused", "unanswered": "refused"})
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\r\n\n" for record in records)
    line_documents, array_documents = split_documents(lines, "a.jsonl"), split_documents(json.dumps(records), "a.json")
    assert line_documents[0].uid_list and not array_documents[0].uid_list
    assert stage_documents([line_documents]) == stage_documents([array_documents])
    assert stage_documents([split_documents(lines + json.dumps(records[0]), "a.jsonl")]) == stage_documents(
        [array_documents]
    )
    assert split_documents('{"uid": "g__1", "answer": "A", "q3_ev": null}', "a.jsonl") == [Document('{"g__1":"A"}')]
