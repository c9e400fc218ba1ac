"""The reply parser, on single choices and on ratings."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sportsd.prompts.replies import parse_choice, parse_ratings, parse_reply, split_reasoning

ACTIONS = ("A", "B", "C", "I", "SHOOT")
RATINGS = {"q3_ev": {"A": 0.5, "B": -1, "SHOOT": 0.25}}
FINAL = json.dumps(RATINGS)
DRAFT = json.dumps({"q3_ev": {"A": 0, "B": 0, "SHOOT": 1}})
REASONING_TAGS = [
    ("<think>", "</think>"),
    ('<think signature="x">', "</think>"),
    ("<THINKING>", "</THINKING>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel>thought\n", "<channel|>"),
]
quick_settings = settings(derandomize=True, max_examples=60, deadline=None, database=None)

CHOICES = {
    "B": [
        *("B", " b\n", "(B)", "B.", "**B**", "`B`", '"B"', "[B]", "pass_B", "Pass to B", "Option B", "Teammate B."),
        *("ANSWER: B", "answer: b", "**Answer:** B", "**Answer**: (B)", "Final answer:\n\nB", "The answer is B."),
        *('{"choice": "B"}', "{'action': 'B'}", '```json\n{"final_answer": "pass to B"}\n```', '{"best_action": "B"}'),
        *(r"\boxed{B}", r"$\boxed{\text{B}}$", "<answer>B</answer>", "<|begin_of_box|>B<|end_of_box|>"),
        *("ANSWER: <B>", "ANSWER: B</s>", "<b>B</b>", "Answer - B", "Answer\uff1aB", "Final answer B", "So, B."),
        *("I think B is the best option.", "I'd say B.", "Let's pass to B.", "I am going to pass to B"),
        "I would pass to B.",
        "I'd pass the ball to teammate B, since A is marked.",
        "A pass to B looks best.",
        "The option with the highest expected value is passing to teammate B, which is safe.",
        "Answer: Passes to teammate B",
        "A is marked. C is too far. The best option is to pass to B.",
        "A is not open, so I would pass to B.",
        "B: pass to teammate B",
        "B, because A is marked.",
        "B\n\nA is marked, and a shot is too far out.",
        "A is marked and C is offside.\n\nB",
        "Answer: A pass to B",
        "ANSWER: B because A is marked",
        "ANSWER: B (not A)",
        "ANSWER: B\nB is marked, but has a step on his man.",
        "I cannot see the clip, but ANSWER:\tB",
        "ANSWER: B, 10 m away",
        "ANSWER: A\nWait. Corrected:\nANSWER: B",
        "Answer: A. Actually, I would pass to B.",
        "ANSWER: B\nMy second choice: A",
        "ANSWER: B\nIf B were marked, I would pass to C.",
        "ANSWER: B\nThis answer is based on the map.",
        '{"choice": "B", "reasoning": "A is marked"}',
        '{"reasoning": "I would pass to A, but he is marked", "choice": "B"}',
        "analysisAnswer: A.assistantfinalB",
    ],
    "A": ["A", "a", "A.", "Answer: A because B is marked", "I would pass to A.", "A is the best option."],
    "C": ["Answer: B. No wait, C."],
    "I": ["I", "ANSWER: I", "I would pass to I."],
    "SHOOT": [
        *("shoot", "Shot", "ANSWER: <SHOOT>", "Shoot at goal.", "I would shoot.", "The player should take the shot."),
        "A pass is risky, so I shoot. Answer: SHOOT",
        "A pass is risky, so I shoot.",
    ],
    None: [
        *("", " ", "Z", "ANSWER: Z", "ANSWER:", "AB", "Answer: Both", "ANSWER: <letter>", "N/A", "Answer: N/A"),
        *("A or B", "A, B", "A B C SHOOT", "A/B", "A\nB\nSHOOT", "A. B. C.", "B?", "ANSWER: A or B", "answer: a or b"),
        *("ANSWER: A, B", "ANSWER: A B", "ANSWER: A\nB", "ANSWER: B or shoot", "ANSWER: B, maybe C", "Answer: A-C"),
        *(r"\boxed{A} or \boxed{B}", r"\boxed{A, B}", '{"choice": ["A", "B"]}', '{"choice": null}'),
        *("ANSWER: B\nor C", "ANSWER: B as well as C", "ANSWER: <option>"),
        "Based on the clip I cannot tell",
        "Answer: I cannot tell",
        "Answer: I'm not sure",
        "Answer: A good option is hard to find",
        "A pass is risky.",
        "B is marked.",
        "I would pass to a teammate.",
        "I would not pass to B.",
        "I don't think I would pass to B.",
        "I cannot tell whether the answer is B.",
        "Should I shoot?",
        "Do not shoot.",
        "The worst choice is B.",
        "I would pass to A or B.",
        "I would pass to A. I would pass to B.",
        "ANSWER: B\nANSWER: Z",
        "- A: pass to teammate A\n- B: pass to teammate B\n- SHOOT: shoot",
        '[{"action": "A", "ev": 1}, {"action": "B", "ev": 0}]',
        FINAL,
    ],
}


@pytest.mark.parametrize("expected", CHOICES)
def test_choices(expected):
    parsed = {text: parse_choice(text, ACTIONS) for text in CHOICES[expected]}
    assert {text: action for text, action in parsed.items() if action != expected} == {}


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[1].glob("fixtures/replies/*.txt")), ids=lambda p: p.stem)
def test_corpus_has_no_wrong_pick_and_ordinary_replies_are_read(path):
    failures = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            accepted = line.split()[1:]
        elif not line.startswith("%%"):
            action = parse_choice(line.replace("⏎", "\n"), (*ACTIONS, "D")) or "-"
            failures |= {} if action in accepted else {line: action}
    assert failures == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, "B") for text in ("B", "ANSWER: B", "**Answer:** B\n", r"\boxed{B}", '{"choice": "B"}')),
        *(("Hm.</think>" + text, "B") for text in ("ANSWER: B", "ANSWER: B\nHe is op")),
        *((text, None) for text in ("A", "ANSWER: B,", "I would pass to B", "<think>ANSWER: B", "ANSWER: B\nHe is op")),
        *(("Hm.</think>" + text, None) for text in ("ANSWER: B\nWait, act", "B is marked, so I would pass to A")),
        (f"```json\n{FINAL}\n``", RATINGS),
        (f"{FINAL} but let me", None),
    ],
)
def test_a_truncated_reply_counts_only_if_its_answer_is_complete(text, expected):
    assert parse_reply(text, ACTIONS, is_truncated=True) == expected


def test_reasoning_is_returned_separately():
    assert split_reasoning("<think>Hm.</think>\nB") == split_reasoning("Hm.</think>B") == ("B", "Hm.")
    assert split_reasoning("<think>Hm") == ("", "Hm")
    assert split_reasoning("a < b > c") == ("a < b > c", None)


def test_repeated_corrections_and_fields_do_not_exhaust_the_stack():
    assert parse_choice("Answer: B. Wait. " * 5000 + "Answer: C", ACTIONS) == "C"
    assert parse_choice("Answer: " * 5000, ACTIONS) is None


def test_a_choice_is_spelled_as_the_answer_key_spells_it():
    assert parse_choice("I would pass to b.", ["pass_A", "pass_B", "shot"]) == "pass_B"
    assert parse_choice("ANSWER: SHOOT", ["pass_A", "shot"]) == "shot"
    assert parse_choice("ANSWER: 10", ["1", "10"]) == "10"
    assert parse_choice("ANSWER: 1 or 10", ["1", "10"]) is None
    assert parse_choice("S: shoot", ["A", "S"], shot_action="S") == "S"
    assert parse_choice("ANSWER: SHOOT", ["A", "B"]) is None
    assert [parse_choice(text, None) for text in ("Answer: z", "shot", "Answer: none")] == ["Z", "SHOOT", None]


@pytest.mark.parametrize(("opening", "closing"), REASONING_TAGS)
def test_a_draft_in_reasoning_is_never_the_answer(opening, closing):
    for parse, draft, final, expected in (
        (parse_ratings, DRAFT, FINAL, RATINGS),
        (parse_choice, "ANSWER: SHOOT", "I would pass to A.", "A"),
    ):
        assert parse(f"{opening}{draft} no, let me redo") is None
        assert parse(f"{draft}{closing} I cannot rate these.") is None
        assert parse(f"The options are {{A, B, SHOOT}}. {draft}{closing}{final}") == expected
        assert parse(f"{opening}{draft}{closing}{final}{opening}{draft}{closing}") == expected
        assert parse(f"{opening}{opening}{draft}{closing}{draft}{closing}") is None


@pytest.mark.parametrize(
    "text",
    [
        FINAL,
        f"```json\n{FINAL}\n```",
        f"Here you are: {FINAL} Good luck.",
        f"{DRAFT} Wait. Corrected: {FINAL}",
        f"{DRAFT[:-9]} Wait. Corrected: {FINAL}",
        f'The options are {{A, B, SHOOT}}, in a 6" box :-{{ {FINAL}',
        rf"{FINAL} \boxed{{A}}",
        rf"\boxed{{{FINAL}}}",
        f'<answer>{{"ratings": {FINAL}}}</answer>',
        f'{FINAL} in the format {{"q3_ev": {{...}}}}',
        '{"why": "a } and a {", "q3_ev": {"A": 0.5, "B": -1, "SHOOT": 0.25}}',
        '{"q3_ev": {"A": 0.5, "B": -1, "SHOOT": 0.25,},}',
        "{'Q3_EV': {A: .5, // open\n B: -1, SHOOT: +0.25}, 'sure': True}",
        "{\u201cq3\\_ev\u201d: {\u201cA\u201d: 0.5, \u201cB\u201d: \u22121, \u201cSHOOT\u201d: 0.25}}",
        f'{{"q3_ev": {{"A": 0.5, "B": -1, "SHOOT": 0.25}}, "rejected": {DRAFT}}}',
        f"{FINAL}<|endoftext|>Human: Again.\n{DRAFT}",
        f"{FINAL}\nUser: Again.\nAssistant: {DRAFT}",
        '{"q3_ev": [["A", 0.5], ["B", -1], ["SHOOT", 0.25]]}',
        '{"q3_ev": [{"action": "A", "ev": 0.5, "why": "open"}, {"B": -1}, {"option": "SHOOT", "ev": 0.25}]}',
    ],
)
def test_wrapped_and_near_json_ratings_are_parsed(text):
    assert parse_ratings(text) == RATINGS


@pytest.mark.parametrize(
    "text",
    [
        *("", "B", '"B"', "A pass to B looks best.", '{"answer": "B"}', '{"q3_ev": "B"}', '{"q3_ev": [0.5, 0.1]}'),
        f"{DRAFT} or maybe {FINAL}",
        f"{FINAL} If B is onside: {DRAFT}",
        f"{FINAL}\nWait, that is wrong.",
        f'{{"final": {FINAL}, "draft": {DRAFT}}}',
        '{"q3_ev": [["A", 0.1], ["B", 0.3, "open"]]}',
        '{"q3_ev": ["A: 0.1", "B"]}',
        f"{DRAFT} Wait. Corrected: {FINAL[:-9]}",
        f'{DRAFT} Wait. Corrected: {{"q3_ev": {{"A": 0.5 - 0.2}}}}',
        '{"q3_ev": {"A": "high", "B": null}, "n": 1}',
        '{"q3_ev": {"\\ud800": 1}}',
        pytest.param('{"q3_ev":' * 50_000 + "1" + "}" * 50_000, id="nested probes"),
        pytest.param('{"q3_ev":' + "[" * 5_000 + "1,}", id="nested lists"),
    ],
)
def test_nothing_is_guessed_from_unreadable_ratings(text):
    assert parse_ratings(text) is None


def test_no_prefix_of_a_reply_is_completed():
    assert [index for index in range(len(FINAL)) if parse_ratings(FINAL[:index])] == []


def test_a_rating_that_is_repeated_or_not_a_number_becomes_null():
    text = '{"q3_ev": {"A": 1, "A": 2, "B": NaN, "C": 1e999, "D": [1], "pass to E": "0.5", "F": 70%, "G": true}}'
    expected = dict.fromkeys("ABCDG") | {"pass to E": "0.5", "F": "70%"}
    assert parse_ratings(text) == {"q3_ev": expected}


def test_labels_are_matched_to_the_offered_actions():
    assert parse_ratings('{"q3_ev": ["Option B", "shot", "Z"]}', ACTIONS) == {"q3_ev": ["B", "SHOOT", "Z"]}
    assert parse_ratings('{"q3_ev": {"Z": 1, "A": null}}', ACTIONS) is None
    assert parse_ratings('{"q3_ev": ["a through ball for B", "A"]}', ACTIONS) is None
    assert parse_ratings('{"q3_ev": {"A": 0, "Pass to B (left)": 1}}', ACTIONS) == {"q3_ev": {"A": 0, "B": 1}}


@pytest.mark.parametrize("template", ["{}: {}", "{} = {}", "{} ({})", "Option {} - {}", "{} {}"])
def test_a_list_of_rated_labels_is_not_a_ranking(template):
    text = json.dumps({"q3_ev": [template.format("A", 0.1), template.format("B", 0.3)]})
    assert parse_ratings(text, ACTIONS) == {"q3_ev": {"A": "0.1", "B": "0.3"}}


FRAGMENTS = [*'{}[]":,\\\n ', *ACTIONS, "q3_ev", '"q1_prob":', "0.5", "ANSWER:", " or ", "\ud800", "İ", FINAL]
fuzzed_text = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=25).map("".join)


@quick_settings
@given(fuzzed_text, st.sampled_from(REASONING_TAGS), st.sampled_from(ACTIONS))
def test_any_text_is_parsed_safely_and_has_no_effect_as_reasoning(text, tags, action):
    assert parse_choice(text, ACTIONS) in (*ACTIONS, None)
    json.dumps(parse_ratings(text), allow_nan=False, ensure_ascii=False).encode()
    assert parse_choice(f"{text.join(tags)}ANSWER: {action}", ACTIONS) == action
    assert parse_ratings(text.join(tags) + FINAL) == RATINGS


@quick_settings
@given(st.recursive(st.floats() | st.text() | st.none(), lambda inner: st.dictionaries(st.text(), inner), max_leaves=8))
def test_any_probe_gives_strict_json(probe):
    entry = parse_ratings(json.dumps({"q1_prob": probe}))
    assert json.loads(json.dumps(entry, allow_nan=False)) == entry


def test_the_parser_imports_no_heavy_library():
    code = "import sys, sportsd.prompts.replies; print(*{'inspect_ai', 'json5', 'jinja2'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
