"""Copies of the working tree. They include uncommitted changes, so that the tests see the code being edited."""

import shutil
import subprocess

from support import ROOT


def copy_checkout(directory):
    listed = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, directory / name)
    return directory


def create_git_repository(directory):
    """Returns the URL of a repository with one commit."""
    copy_checkout(directory)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "Snapshot"]):
        subprocess.run(["git", *arguments], cwd=directory, check=True, capture_output=True)
    return directory.as_uri()
