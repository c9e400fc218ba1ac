"""The `sportsd` command: argument parsing, printing and exit codes."""
