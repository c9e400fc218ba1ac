"""What `sportsd import` refuses and accepts, apart from the file's format."""

import json
from types import SimpleNamespace

import pytest

from sportsd.core.errors import SportsdError
from sportsd.importing.importer import import_responses

EVENT = {"split": "men", "uid": "event", "custom_id": "0", "actions": ["A", "B"], "shot_action": None}
# A warehouse whose subset excludes EVENT.
WAREHOUSE = SimpleNamespace(
    rows=lambda _: [EVENT], score=lambda *_, **__: SimpleNamespace(n_events=0, coverage=0, problems={})
)


def import_reply(directory, text):
    source = directory / "replies_mine.jsonl"
    source.write_text(json.dumps({"uid": "event", "text": text}) + "\n")
    return import_responses(WAREHOUSE, source, name="copy", output_directory=directory / "runs", answer_field="text")


def test_replies_to_permuted_letters_are_refused(tmp_path):
    (tmp_path / "run_mine.json").write_text(json.dumps({"shown_letters": {"event": {"A": "B", "B": "A"}}}))
    with pytest.raises(SportsdError, match=r"other letters.*responses_mine\.json"):
        import_reply(tmp_path, "ANSWER: A")
    assert not (tmp_path / "runs").exists()


def test_answers_outside_the_subset_of_the_build_are_imported(tmp_path):
    with pytest.raises(SportsdError, match="no answer that can be read"):
        import_reply(tmp_path, "The frames are too dark.")
    [file] = import_reply(tmp_path, "ANSWER: A").files
    assert json.loads(file.path.read_text()) == {"event": "A"}
