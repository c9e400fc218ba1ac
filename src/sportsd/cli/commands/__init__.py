"""The subcommands. Each has a docstring for --help, `add_arguments(parser)` and `run(args)`."""
