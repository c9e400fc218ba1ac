"""Releases with edge cases for what is drawn from them, shared by the plot, notebook and report tests."""

import json
import shutil

from PIL import Image
from support import SAMPLE, create_event, read_csv, write_csv, write_key, write_responses

from sportsd.sample.release import write_sample

MARKUP_MODEL = "<img src=x onerror=alert(1)> $a^$ {{ 7*7 }} \"q\" 'r' &amp; #?"
MARKUP_UID = "g1__</script><script>alert(1)</script><!--"
SPECIAL_CHARACTER_UID = "g1__O'Hara & Acuña #1 50%?"
FORMULA_MODEL = '=HYPERLINK("x",1) 100% #a_b & {c} ~^'
LONG_MODEL = "Qwen__Qwen2.5-VL-72B-Instruct-AWQ_temperature0.7_top_p0.95"
MANY_RUN_DIRECTORY_NAME = "my release #2 é"


def build_single_game_database(build_once):
    """One split, one game, plain picks only, and markup in the names. So nothing has an interval."""

    def write_release(directory):
        uids = [MARKUP_UID, SPECIAL_CHARACTER_UID, "g1__plain"]
        write_key(directory, men=[create_event(uid, human=human) for uid, human in zip(uids, "BAB", strict=True)])
        write_responses(directory, MARKUP_MODEL, dict(zip(uids, ["SHOOT", "B", "<b>Z</b>"], strict=True)))
        write_responses(directory, "constructor", dict.fromkeys(uids, "A"))
        write_responses(directory, "players", dict.fromkeys(uids, "B"))
        media = directory / "data" / "men" / SPECIAL_CHARACTER_UID
        media.mkdir(parents=True)
        Image.new("RGB", (12, 8)).save(media / "anon_map.png")
        (media / "clip.mp4").write_bytes(b"not yet a video")
        return directory

    return build_once("single_game", write_release)


def build_many_run_database(build_once):
    """With media, more runs than get detail or rank ranges, and runs that are partial, in one split only, or lists."""

    def write_release(directory):
        release = directory / MANY_RUN_DIRECTORY_NAME
        write_sample(release, games=5, events=30, runs=52, media=True)
        men = release / "responses" / "men"
        shutil.copy(men / "responses_toy_sharp.json", men / "responses_men_only.json")
        for split in ("men", "women"):
            entries = json.loads((release / "responses" / split / "responses_toy_sharp.json").read_text())
            write_responses(release, "trial", dict(list(entries.items())[:12]), split)
            lists = {
                uid: {"q3_ev": sorted(entry["q3_ev"], key=entry["q3_ev"].get, reverse=True)}
                for uid, entry in entries.items()
            }
            write_responses(release, "lister", lists, split)
        return release

    return build_once("many_runs", write_release, max_compared=8)


def build_generated_database(build_once):
    """The sample, marked as generated, with its experiments, unknown ball positions, and runs with difficult names.

    The experiment toy_sft is renamed to MARKUP_MODEL, and FORMULA_MODEL has plain picks only.
    """

    def write_release(directory):
        shutil.copytree(SAMPLE, directory, ignore=shutil.ignore_patterns("SYNTHETIC.txt", "experiments"))
        (directory / "GENERATED.txt").write_text("Generated for a test.")
        responses = shutil.copytree(SAMPLE / "experiments", directory / "responses", dirs_exist_ok=True)
        runs = read_csv(responses / "runs.csv")
        renamed_runs = [run | {"experiment": run["experiment"].replace("toy_sft", MARKUP_MODEL)} for run in runs]
        write_csv(responses / "runs.csv", renamed_runs)
        for split in ("men", "women"):
            entries = json.loads((responses / split / "responses_toy_sharp.json").read_text())
            write_responses(directory, LONG_MODEL, entries, split)
            picks = {uid: max(entry["q2_value"], key=entry["q2_value"].get) for uid, entry in entries.items()}
            write_responses(directory, FORMULA_MODEL, picks, split)
        ground_truth = directory / "answer_key" / "women_ground_truth.csv"
        write_csv(ground_truth, [row | {"actor_x": "", "actor_y": ""} for row in read_csv(ground_truth)])
        (directory / "answer_key" / "women_positions.csv").unlink()
        return directory

    return build_once("generated_with_experiments", write_release)
