"""One loaded model, safe among threads, after a fork, and through pickle."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from coref_plugin._util.files import AnyPath
from coref_plugin.archive.unpacking import bundled, lasting_name, stamp
from coref_plugin.errors import CorefError
from coref_plugin.inference.loading import load_model

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Origin:
    """What was loaded. A pickle holds this, and not the weights."""

    archive: str
    runtime: str
    device: str
    encoder_folder: str | None
    stamp: object

    @classmethod
    def of(cls, archive: AnyPath, runtime: str, device: str, encoder: AnyPath | None) -> "Origin":
        version = None if archive in bundled() else stamp(archive)
        folder = None if encoder is None else os.path.abspath(encoder)
        return cls(lasting_name(archive), runtime, device, folder, version)


_loaded: "WeakValueDictionary[Origin, SharedModel]" = WeakValueDictionary()
_left_by_forks: list[object] = []


class SharedModel:
    """Threads take turns at the model, which spreads each turn over the cores itself."""

    def __init__(self, model: Any, origin: Origin) -> None:
        prepare_for_forks()
        self.model = model
        self._origin = origin
        self._lock = threading.Lock()
        self._process = os.getpid()
        _loaded[origin] = self

    def turn(self) -> threading.Lock:
        if self._process != os.getpid():  # a fork copies no thread, but may copy a held lock
            self._lock, self._process = threading.Lock(), os.getpid()
            if hasattr(self.model, "set_runtime"):
                _left_by_forks.append(self.model.encoder.runtime)  # freeing it waits for threads
                self.model.set_runtime(self._origin.runtime)
        return self._lock

    def in_turns(
        self, work: Callable[[Iterator[Item]], Iterator[Outcome]], items: Iterable[Item]
    ) -> Iterator[Outcome]:
        """`work(items)`, lazily. Others have their turn while this one waits for an item.

        If `items` fails, all that came before the fault is finished and given first.
        """
        lock, source, faults = self.turn(), iter(items), []

        def pulled() -> Iterator[Item]:
            while True:
                lock.release()
                try:
                    item = next(source)
                except StopIteration:
                    return
                except Exception as error:
                    faults.append(error)
                    return
                finally:
                    lock.acquire()
                yield item

        with lock:
            outcomes = work(pulled())
        while True:
            with lock:
                outcome = next(outcomes, None)
            if outcome is None:
                break
            yield outcome
        if faults:
            raise faults[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._origin,)


@lru_cache(maxsize=2)  # a pool sends its function anew with each task
def _reloaded(origin: Origin) -> SharedModel:
    if origin.stamp not in (None, stamp(origin.archive)):
        raise CorefError(f"{origin.archive} has changed since this resolver loaded it")
    model = load_model(origin.archive, origin.runtime, origin.device, origin.encoder_folder)
    return SharedModel(model, origin)


def _unpickled(origin: Origin) -> SharedModel:
    return _loaded.get(origin) or _reloaded(origin)


@cache
def prepare_for_forks() -> None:
    """A forked child that used the parent's OpenMP threads would wait for them for ever."""

    def use_one_thread() -> None:
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(1)

    os.register_at_fork(after_in_child=use_one_thread)
