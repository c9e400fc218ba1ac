"""Runs `sportsd run` in this process, and reads what it wrote."""

import argparse
import json
import threading
from collections import Counter

from model_server import prefer_last_option

from sportsd.cli.commands import run as run_command

MODEL = "openai-api/local/toy"
KEY = "sk-test-0123456789abcdefghij"
EVENT_COUNT = 12


def run_command_line(*arguments):
    parser = argparse.ArgumentParser()
    run_command.add_arguments(parser)
    return run_command.run(parser.parse_args(map(str, arguments)))


def read_entries(output_directory, name="toy"):
    return {
        (path.parent.name, uid): entry
        for path in output_directory.glob(f"*/responses_{name}.json")
        for uid, entry in json.loads(path.read_bytes()).items()
    }


def read_record(output_directory, name="toy"):
    return json.loads((output_directory / "men" / f"run_{name}.json").read_text())


def count_unanswered(entries):
    return Counter(entry["unanswered"] for entry in entries.values() if "unanswered" in entry)


def inject_failures(*handlers):
    """Assign each handler to one event, for all of its requests. The other events get well-formed replies."""
    assigned, waiting, lock = {}, list(handlers), threading.Lock()

    def handle(request):
        with lock:
            if request.images[-1] not in assigned:
                assigned[request.images[-1]] = waiting.pop(0) if waiting else prefer_last_option
        return assigned[request.images[-1]](request)

    return handle


def respond_with(response):
    return lambda _: response


def read_replies(output_directory, name="toy"):
    return {
        (path.parent.name, record["uid"]): record
        for path in output_directory.glob(f"*/replies_{name}.jsonl")
        for record in map(json.loads, path.read_bytes().splitlines())
    }


def list_run_names(output_directory):
    return sorted({path.stem.removeprefix("responses_") for path in output_directory.glob("*/responses_*.json")})


def sum_records(output_directory, field, name="toy"):
    return sum(json.loads(path.read_bytes())[field] for path in output_directory.glob(f"*/run_{name}.json"))
