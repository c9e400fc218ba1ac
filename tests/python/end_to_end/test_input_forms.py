"""Files as people really save them give the clean file's scores. Each form of the key is a split of one release."""

import csv
import io
import json
import re
import unicodedata

import pytest
from pytest import approx
from support import create_event, create_key_rows, write_responses

import sportsd

EVENTS = [
    create_event("g1__Acuña", {"A": 0.1, "F": 0.04, "SHOOT": -0.01}, human="F"),
    create_event('g1__O\'Hara, "K"', {"A": 0.1, "F": 0.25}, human="F"),
    create_event("g2__Jović", {"A": 0.5, "F": 0.125, "SHOOT": 0.75}, game="g2", human="F"),
]
ANSWERS = [{"uid": item["uid"], "answer": answer} for item, answer in zip(EVENTS, ["shot", "A", "A"], strict=True)]
REGRET = (0.11 + 0.15 + 0.25) / 3
PLAYERS_REGRET = (0.06 + 0 + 0.625) / 3


def format_csv(rows, cell=str, name=str, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **{"lineterminator": "\n", **dialect})
    writer.writerows([map(name, rows[0]), *(map(cell, row.values()) for row in rows)])
    return text.getvalue()


def spell_booleans(true, false):
    return lambda rows: format_csv(rows, lambda v: (true if v else false) if isinstance(v, bool) else v)


FORMS = {
    "clean": format_csv,
    "bom": lambda rows: "\ufeff" + format_csv(rows),
    "crlf": lambda rows: format_csv(rows, lineterminator="\r\n"),
    "semicolons": lambda rows: format_csv(
        rows, lambda v: str(v).replace(".", ",") if isinstance(v, float) else v, delimiter=";"
    ),
    "tabs": lambda rows: format_csv(rows, delimiter="\t"),
    "quoted": lambda rows: format_csv(rows, quoting=csv.QUOTE_ALL),
    "reordered": lambda rows: format_csv([dict(reversed(row.items())) for row in rows]),
    "index": lambda rows: format_csv([{"": i, **row, "note": "a, b"} for i, row in enumerate(rows)]),
    "header_case": lambda rows: format_csv(rows, name=lambda name: f" {name.upper().replace('_', ' ')} "),
    "padded": lambda rows: format_csv(rows, lambda v: f" {v}\u00a0"),
    "blank_rows": lambda rows: format_csv(rows).replace("\n", "\n\n", 2) + "," * (len(rows[0]) - 1) + "\n\n",
    "title": lambda rows: "SportsD export\n\n" + format_csv(rows),
    "padded_title": lambda rows: "SportsD export" + "," * (len(rows[0]) - 1) + "\n" + format_csv(rows),
    "na": lambda rows: format_csv(rows, lambda v: "NA" if v == "" else v),
    "upper_booleans": spell_booleans("TRUE", "FALSE"),
    "lower_booleans": spell_booleans("true", "false"),
    "digit_booleans": spell_booleans(1, 0),
    "decomposed": lambda rows: unicodedata.normalize("NFD", format_csv(rows)),
    "mixed_line_ends": lambda rows: format_csv(rows).replace("\n", "\r\n", 1).rstrip("\n") + "\r",
    "line_of_spaces": lambda rows: format_csv(rows).replace("\n", "\n   \n", 2),
    "multiline_notes": lambda rows: format_csv([{**row, "note": 'a "b"\nc, d, e'} for row in rows]),
    "no_last_newline": lambda rows: format_csv(rows).rstrip("\n"),
    "shot_named_s": lambda rows: format_csv(
        rows, lambda v: {"SHOOT": "S", "shot": "Shoot"}.get(v, v) if "answer" not in rows[0] else v
    ),
}

SPECIAL_CHARACTERS = 'da\'ta "é" [0] {{ x }} a=b'


def write_release_of_forms(directory):
    """The release is in a directory with special characters, beside a decoy that the name would match as a pattern."""
    release = directory / SPECIAL_CHARACTERS
    decoy = directory / SPECIAL_CHARACTERS.replace("[0]", "0")
    options, truth = create_key_rows(EVENTS)
    files = {decoy / "answer_key" / "decoy_options.csv": format_csv(options)}
    for name, form in FORMS.items():
        files[release / "answer_key" / f"{name}_options.csv"] = form(options)
        files[release / "answer_key" / f"{name}_ground_truth.csv"] = form(truth)
        files[release / "responses" / name / "responses_sheet.csv"] = form(ANSWERS)
        write_responses(release, "it's [1]", {row["uid"]: row["answer"] for row in ANSWERS}, name)
    manifest = [{"UID": item["uid"], "Map Path": f"data\\{i}.png", "frame_count": 8} for i, item in enumerate(EVENTS)]
    files[release / "manifest.csv"] = "\ufeff" + FORMS["decomposed"](manifest).replace("\n", "\r\n")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return release


@pytest.fixture(scope="module")
def warehouse(build_once):
    with sportsd.connect(build_once("forms", write_release_of_forms)) as opened:
        yield opened


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_scores(warehouse, form):
    query = "select model, regret from leaderboard where split = ? and kind <> 'baseline' and coverage = 1"
    assert dict(warehouse.fetch(query, [form])[1]) == approx(
        {"players": PLAYERS_REGRET, "it's [1]": REGRET, "sheet": REGRET}
    )
    facts = (
        "select uid, human_action, realized_delta, actor_x, map_path, n_frames from events where split = ? order by 1"
    )
    assert warehouse.fetch(facts, [form])[1] == [
        (item["uid"], "F", delta, 80.5, f"data/{i}.png", 8)
        for i, (item, delta) in enumerate(zip(EVENTS, [0.06, 0, 0.625], strict=True))
    ]
    directory = warehouse.path.parent / "release" / SPECIAL_CHARACTERS / "responses" / form
    assert [row["regret"] for row in warehouse.score_files(directory.iterdir()).to_pylist()] == approx([REGRET] * 2)


@pytest.mark.parametrize(
    "text",
    [
        format_csv(ANSWERS).partition("\n")[2],
        format_csv(ANSWERS).replace("answer", "prediction"),
        "sep=;\n" + format_csv(ANSWERS, delimiter=";"),
    ],
    ids=["no header", "another name", "Excel's hint"],
)
def test_two_columns_need_no_particular_header(warehouse, tmp_path, text):
    (tmp_path / "a.csv").write_text(text, encoding="utf-8")
    assert warehouse.score(tmp_path / "a.csv", split="clean").regret == approx(REGRET)


@pytest.mark.parametrize(
    "dump",
    [
        lambda entries: "\ufeff" + json.dumps(entries, indent=2).replace("\n", "\r\n"),
        lambda entries: unicodedata.normalize("NFD", json.dumps(entries, ensure_ascii=False)),
        lambda entries: json.dumps({uid: [answer] for uid, answer in entries.items()}),
        lambda entries: json.dumps({uid: {"q3_ev": {"F": [-1e-7], pick: [0.5]}} for uid, pick in entries.items()}),
    ],
    ids=["Windows", "decomposed", "R's boxed picks", "R's boxed numbers"],
)
def test_forms_of_json(warehouse, tmp_path, dump):
    (tmp_path / "a.json").write_bytes(dump({row["uid"]: row["answer"] for row in ANSWERS}).encode())
    assert warehouse.score(tmp_path / "a.json", split="clean").regret == approx(REGRET)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (format_csv([*ANSWERS, ANSWERS[0] | {"answer": "A"}]).encode(), "more than once"),
        (
            format_csv([{"uid": "g1__Acuña", "first": "A", "second": "F"}]).encode(),
            "first, second. Name the right one with `sportsd import --answer-field`",
        ),
        (format_csv(ANSWERS[:1]).encode("cp1252"), "(?i)utf-8"),
        (format_csv(ANSWERS).encode("utf-16"), "(?i)utf-8"),
        (format_csv(ANSWERS).encode() + b"g1__x,A,F\n", "same number of fields"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"),
        (b"", "empty"),
    ],
    ids=["uid twice", "two answers", "cp1252", "utf-16", "ragged", "lfs", "empty"],
)
def test_an_unclear_answers_csv_is_rejected_by_name(warehouse, tmp_path, content, cause):
    (tmp_path / "mine.csv").write_bytes(content)
    with pytest.raises(sportsd.SportsdError, match=re.escape("mine.csv")) as caught:
        warehouse.score(tmp_path / "mine.csv", split="clean")
    assert re.search(cause, str(caught.value))
