"""Writing the formats that have files for each document, without harm to what is there."""

import filecmp
import re
import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from more_itertools import only

from coref_plugin._util.change_counts import Changes
from coref_plugin._util.files import atomic_path, atomic_write, is_stream
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.files import without_gz
from coref_plugin.formats.table import Format

# What Windows, or any system, does not take in a name; and a dot, which would hide the file.
UNSAFE = re.compile(r'[\0-\x1f\\:*?"<>|]|\A[. ]|\A\Z')
NAME_BYTES = 200


def write_folder(
    documents: Iterable[Document], folder: Path, format: Format, changes: Changes
) -> None:
    """Files are named after the ids, and a slash in an id makes a subfolder.

    Nothing is written unless all can be. The folder may hold somebody's corrections, so no file
    in it is ever replaced.
    """
    assert format.files
    if folder.exists() and not folder.is_dir():
        raise CorefError(f"{folder} is a file, but {format.name} is written to a folder")
    with TemporaryDirectory() as temporary:
        draft, names = Path(temporary), set[str]()
        for document in documents:
            name = _file_name(document.id, names)
            changes["ids changed to make a file's name"] += name != document.id
            for suffix, content in format.files(document, changes).items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / f"{name}{suffix}").write_bytes(content.encode())
        files = sorted(file.relative_to(draft) for file in draft.rglob("*") if file.is_file())
        for file in files:
            if (folder / file).exists() and not filecmp.cmp(draft / file, folder / file, False):
                raise _taken(folder / file)
        if folder.is_dir():
            for file in (file for file in files if not (folder / file).exists()):
                with atomic_path(folder / file) as copy:
                    shutil.copyfile(draft / file, copy)
        else:
            with atomic_path(folder) as copy:
                copy.mkdir()
                for entry in draft.iterdir():
                    shutil.move(entry, copy)


def write_one(documents: Iterable[Document], path: Path, format: Format, changes: Changes) -> None:
    """A single document, where the caller named its file and not a folder."""
    assert format.files
    document = only(
        documents,
        too_long=CorefError(f"{path}: a {format.name} file holds one document; name a folder"),
    )
    contents = list(format.files(document, changes).items()) if document else []
    if not contents:
        raise CorefError(f"{path}: there is no text to write")
    if len(contents) > 1 and is_stream(path):
        raise CorefError(f"{format.name} has several files for a document; name a folder to write")
    (_, main), *others = contents
    for suffix, content in others:
        other = without_gz(path).with_suffix(suffix)
        if other.exists() and other.read_bytes() != content.encode():
            raise _taken(other)
        if not other.exists():
            with atomic_write(other) as file:
                file.write(content)
    with atomic_write(path) as file:
        file.write(main)


def write_config(folder: Path, format: Format, changes: Changes) -> None:
    """The tool's settings. Ones that are there already are the user's, and stay."""
    if format.config:
        name, content = format.config
        if not (folder / name).exists():
            with atomic_write(folder / name) as file:
                file.write(content)
        elif (folder / name).read_bytes() != content.encode():
            changes[f"files left as they were, though ours would differ ({name})"] += 1


def _taken(path: Path) -> CorefError:
    return CorefError(
        f"{path} is there already, and differs; it may hold corrections. "
        "Name another folder, or remove it"
    )


def _file_name(id: str, taken: set[str]) -> str:
    """Unlike those taken, even where letter case does not count."""
    parts = [UNSAFE.sub("_", part).encode()[:NAME_BYTES] for part in id.split("/")[-8:]]
    name = "/".join(part.decode(errors="ignore") for part in parts)
    if name.lower() in taken:
        name = next(n for k in count(len(taken) + 1) if (n := f"{name}_{k}").lower() not in taken)
    taken.add(name.lower())
    return name
