"""Text after an answer field that replaces or withdraws the answer in words that the vocabulary lacks."""

import pytest

from sportsd.prompts.replies import parse_choice

ACTIONS = ("A", "B", "C", "D", "SHOOT")


@pytest.mark.parametrize(
    "text",
    [
        "Having looked again, I now favour C for its angle.",
        "Thinking about it more, laying it off to C makes more sense.",
        "PS: use D in place of B.",
        "Non, plutôt C finalement.",
        "Please ignore the line above.",
        "I withdraw my answer.",
    ],
)
def test_a_retracted_answer_is_not_read(text):
    assert parse_choice(f"ANSWER: B\n\n{text}", ACTIONS) is None


@pytest.mark.parametrize(
    "text",
    [
        "B has room. From there, C makes a run into the box.",
        "C would be the runner-up.",
        "The switch opens the pitch; C would lose momentum.",
        "The lane is open, whereas C is marked.",
        "The lane is open, and the shot is a long way out.",
    ],
)
def test_an_explanation_that_names_another_option_keeps_the_answer(text):
    assert parse_choice(f"ANSWER: B\n\n{text}", ACTIONS) == "B"
