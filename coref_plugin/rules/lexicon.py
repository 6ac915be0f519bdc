"""The word lists: one file each in `text/english/word_lists/`, which users may extend."""

from collections.abc import Mapping
from pathlib import Path

from coref_plugin.errors import CorefError, FormatError
from coref_plugin.formats.source import Source
from coref_plugin.text import english

BUILT_IN = Path(english.__file__).parent / "word_lists"
PAIRED = ("demonyms", "states")


class Lexicon:
    """`lexicon["titles"]` is a set of lower-case entries."""

    def __init__(self, extensions: Mapping[str, str | Path] | None = None) -> None:
        self._lists = {path.stem: _read(path, path.stem) for path in BUILT_IN.glob("*.txt")}
        for name, path in (extensions or {}).items():
            if name not in self._lists:
                known = ", ".join(sorted(self._lists))
                raise CorefError(f"there is no word list {name!r}; the lists are {known}")
            self._lists[name] |= _read(Path(path), name)
        self.places_by_demonym = _by_second(self["demonyms"])
        self.states_by_abbreviation = _by_second(self["states"])
        self.state_names = set(self.states_by_abbreviation.values())

    def __getitem__(self, name: str) -> set[str]:
        return self._lists[name]


def _read(path: Path, name: str) -> set[str]:
    """Entries are separated by commas, tabs or line ends; `#` starts a comment."""
    entries = set()
    for number, line in Source(path).lines():
        for entry in line.partition("#")[0].lower().replace("\t", ",").split(","):
            sides = [" ".join(side.split()) for side in entry.split("=")]
            if sides == [""]:
                continue
            if len(sides) != (2 if name in PAIRED else 1) or not all(sides):
                form = "'place = word'" if name in PAIRED else "words without '='"
                raise FormatError(path, number, f"{name} takes {form}, not {entry.strip()!r}")
            entries.add("=".join(sides))
    return entries


def _by_second(pairs: set[str]) -> dict[str, str]:
    return {pair.partition("=")[2]: pair.partition("=")[0] for pair in sorted(pairs)}
