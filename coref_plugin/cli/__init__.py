"""The `coref` command. Each module with `add_arguments` and `run` is a subcommand."""
