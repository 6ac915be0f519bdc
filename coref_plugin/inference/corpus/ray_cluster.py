"""Starting a Ray cluster on this machine, or joining one."""

import logging
import os
import site
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from coref_plugin.errors import CorefError

LOCAL = "local"


@contextmanager
def cluster(address: str) -> Iterator[Any]:
    """Gives the module `ray`. A cluster that the caller has joined already is used as it is."""
    settings = {"RAY_USAGE_STATS_ENABLED": "0"}
    if address == LOCAL:
        settings["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system: loopback only
    with patch.dict(os.environ, settings), TemporaryDirectory() as home:
        try:
            import ray.data
        except ImportError:
            raise CorefError("--ray needs Ray Data: pip install 'ray[data]'") from None
        if ray.is_initialized():
            yield ray
            return
        try:
            if address == LOCAL:
                _start(ray, home)
            else:
                ray.init(address, logging_level=logging.ERROR)
        except (ConnectionError, ValueError) as error:
            raise CorefError(f"cannot join a Ray cluster at {address}: {error}") from None
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        try:
            yield ray
        finally:
            ray.shutdown()


def _start(ray: Any, home: str) -> None:
    """Even with its statistics off, Ray asks the cloud providers' metadata addresses where it
    runs, unless its home folder describes the cluster. So it gets a home that does."""
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    caches = {"XDG_CACHE_HOME": "~/.cache", "COREF_CACHE": "~/.cache/coref_plugin"}
    for name, default in caches.items():
        os.environ.setdefault(name, os.path.expanduser(default))
    own = str(Path.home())
    os.environ.update(HOME=home, PYTHONUSERBASE=site.getuserbase())
    try:
        ray.init(LOCAL, include_dashboard=False, logging_level=logging.ERROR)
    finally:
        os.environ["HOME"] = own
