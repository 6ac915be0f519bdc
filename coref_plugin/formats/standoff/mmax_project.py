"""Where an MMAX2 project keeps a document's words, and its levels of markables."""

import re
from dataclasses import dataclass
from glob import escape
from pathlib import Path

from coref_plugin.formats.files import matches, without_gz
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff.xml_elements import elements

WORDS = "_words.xml"
PATHS = "common_paths.xml"


@dataclass
class Files:
    name: str
    words: Source
    levels: dict[str, Source]


def name_of(file: Path) -> str:
    """The document that a file belongs to, unless it is a level's."""
    name = without_gz(file).name
    return name[: -len(WORDS)] if name.lower().endswith(WORDS) else Path(name).stem


def files_of(source: Source) -> Files:
    """From the document's project file, its header, its file of words or one of its levels."""
    path, name = source.path, name_of(source.path)
    folders = [path.parent]
    if matches(path, ["*.xml"]):
        folders.append(path.absolute().parent.parent)
    if matches(path, ["*_level.xml"]):
        name = re.sub(r"_[^_]*_level\Z", "", name)
    project = next((folder for folder in folders if (folder / PATHS).is_file()), None)
    paths = project and source.beside(project / PATHS)

    def places(tag: str, usual: str) -> list[Path]:
        stated = [element.text for element in elements(paths, tag)] if paths else []
        spellings = [*map(_relative, stated), usual, usual.capitalize(), "."]
        return [folder / spelling for spelling in spellings for folder in folders]

    words = source if matches(path, [f"*{WORDS}"]) else None
    if words is None:
        stated = elements(source, "words") if matches(path, ["*.mmax"]) else []
        file = Path(_relative(stated[0].text)).name if stated else name + WORDS
        if not (found := _first(places("basedata_path", "basedata"), file)):
            raise source.error(None, f"basedata/{file} is missing")
        words = source.beside(found)
    markables = places("markable_path", "markables")
    levels = {
        element.attributes.get("name", ""): Path(_relative(element.text)).name.replace("$", name)
        for element in (elements(paths, "level") if paths else [])
    }
    for folder in markables:
        for level in sorted(folder.glob(f"{escape(name)}_*_level.xml*")):
            key = without_gz(level).name[len(name) + 1 : -len("_level.xml")]
            # It may be a level of the document NAME_2.
            if not words.path.with_name(f"{name}_{key.partition('_')[0]}{WORDS}").exists():
                levels.setdefault(key, level.name)
    there = {key.lower(): _first(markables, file) for key, file in levels.items()}
    return Files(name, words, {key: source.beside(file) for key, file in there.items() if file})


def _relative(path: str) -> str:
    """Projects that were made on Windows have its slashes. None may lead out of the project."""
    return "/".join(part for part in re.split(r"[\\/]", path) if part not in ("", "..")) or "."


def _first(folders: list[Path], name: str) -> Path | None:
    files = (folder / each for folder in folders for each in (name, f"{name}.gz"))
    return next((file for file in files if file.is_file()), None)
