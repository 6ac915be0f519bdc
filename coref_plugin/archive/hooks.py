"""Sends AllenNLP's own archive functions to ours. Every program that imports AllenNLP runs this."""

import os
from functools import wraps
from pathlib import Path
from typing import Any

from coref_plugin.compat.patches import patches


@patches("allennlp.models.archival")
def _archives(module: Any) -> None:
    """Archives are unpacked unfiltered, their config is run as jsonnet, and they lack encoders."""
    from coref_plugin.archive import contents

    stock_load, stock_write = module.load_archive, module.archive_model

    @wraps(stock_load)
    def load_archive(archive_file: Any, *args: Any, **kwargs: Any) -> Any:
        from coref_plugin.archive import loading

        if "://" in os.fspath(archive_file):
            archive_file = module.cached_path(archive_file)
        with contents.unpacked(archive_file) as folder:
            return loading.load_folder(folder, *args, **kwargs)

    @wraps(stock_write)
    def archive_model(serialization_dir: Any, *args: Any, **kwargs: Any) -> str:
        from coref_plugin.archive import loading

        ours = Path(serialization_dir, contents.MANIFEST).exists()
        return (loading.write if ours else stock_write)(serialization_dir, *args, **kwargs)

    module.load_archive, module.archive_model = load_archive, archive_model
