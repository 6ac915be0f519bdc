"""Sends AllenNLP's two archive functions to ours, for our archives and no others.

Every program that imports AllenNLP imports this module, so it must stay light.
"""

import os
from functools import wraps
from pathlib import Path, PurePosixPath
from typing import Any

from coref_plugin.compat.patches import patches


@patches("allennlp.models.archival")
def _archives(module: Any) -> None:
    """Ours hold their encoder, or lack it by design, and are loaded with more care."""
    stock_load, stock_write = module.load_archive, module.archive_model

    @wraps(stock_load)
    def load_archive(archive_file: Any, *args: Any, **kwargs: Any) -> Any:
        from coref_plugin.archive import loading, unpacking

        local = archive_file
        if "://" in os.fspath(archive_file):
            local = module.cached_path(archive_file)
        if _is_another_models(Path(local).expanduser(), is_name=local in unpacking.bundled()):
            return stock_load(archive_file, *args, **kwargs)
        with unpacking.unpacked(local) as folder:
            return loading.load_folder(folder, *args, **kwargs)

    @wraps(stock_write)
    def archive_model(serialization_dir: Any, *args: Any, **kwargs: Any) -> str:
        from coref_plugin.archive import loading

        write = stock_write if _is_another_models(Path(serialization_dir)) else loading.write
        return write(serialization_dir, *args, **kwargs)

    module.load_archive, module.archive_model = load_archive, archive_model


def _is_another_models(path: Path, is_name: bool = False) -> bool:
    """A whole archive or run without our manifest. What is absent or damaged gets our message."""
    import tarfile

    from coref_plugin.archive.manifest import MANIFEST
    from coref_plugin.archive.unpacking import DAMAGE

    if not path.is_file():
        return (
            path.is_dir()
            and not (path / MANIFEST).exists()
            and (not is_name or (path / "config.json").exists())
        )
    try:
        with tarfile.open(path) as archive:
            if any(PurePosixPath(member.name) == PurePosixPath(MANIFEST) for member in archive):
                return False
            while archive.fileobj.read(2**20):  # damage may have hidden the manifest
                pass
    except DAMAGE:
        return False
    return True
