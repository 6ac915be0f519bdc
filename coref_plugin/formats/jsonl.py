"""The public path of one line of the `jsonl` format."""

from coref_plugin.formats.json.jsonl import from_json, to_json

__all__ = ["from_json", "to_json"]
