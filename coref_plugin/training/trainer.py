"""AllenNLP's trainer, fitted to a large frozen encoder and to corpora of a few documents."""

import atexit
import random
import time
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from math import hypot
from pathlib import Path
from typing import Any

import torch
import torch.distributed as dist
from allennlp.common import Params
from allennlp.common.util import is_distributed, sanitize
from allennlp.data import DataLoader
from allennlp.nn.util import dist_reduce
from allennlp.training import GradientDescentTrainer, Trainer
from allennlp.training.trainer import TrainerCheckpoint
from more_itertools import partition
from torch.nn.utils import clip_grad_norm_

from coref_plugin.archive.contents import BEST, save_tensors
from coref_plugin.errors import CorefError
from coref_plugin.modules.running_loss import loss_scale


@Trainer.register("coref", constructor="from_partial_objects")
class CorefTrainer(GradientDescentTrainer):
    """Takes the keys of `gradient_descent`, and two more.

    bf16: bfloat16 mixed precision, where `use_amp` is float16.
    clip_encoder_separately: `grad_norm` bounds the encoder's gradient and the rest's, each alone.
    """

    _num_epochs: int
    _distributed: bool

    def __init__(
        self,
        *args: Any,
        use_amp: bool = False,
        bf16: bool = False,
        clip_encoder_separately: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        if unknown := kwargs.keys() - GradientDescentTrainer.__init__.__annotations__.keys():
            raise CorefError(f"the trainer has no key {', '.join(sorted(unknown))}")
        if bf16 and use_amp:
            raise CorefError("trainer.bf16 and trainer.use_amp (float16) exclude each other")
        if clip_encoder_separately and isinstance(self._grad_norm, bool):
            raise CorefError("trainer.clip_encoder_separately needs a number in trainer.grad_norm")
        self._clip_encoder_separately = clip_encoder_separately
        self._autocast_type = torch.float16 if use_amp else torch.bfloat16 if bf16 else None
        scaling = use_amp and kwargs.get("grad_scaling", True)
        self._scaler = torch.amp.GradScaler(self.cuda_device.type) if scaling else None
        self._seed = random.getrandbits(32)
        self._frozen: frozenset[str] = getattr(self.model, "frozen_names", frozenset())
        # With nothing to learn from, one empty epoch still validates and saves the model.
        self._idle = self._num_epochs == 0 or _length(self.data_loader) == 0
        if self._idle:
            self._num_epochs = 1
        if self._moving_average is not None:
            _keep_to_the_model(self._moving_average)
        if isinstance(self.optimizer, torch.optim.Adam | torch.optim.AdamW):
            for group in self.optimizer.param_groups:  # AllenNLP has no key for torch's fast path
                if group["fused"] is None and group["foreach"] is None:
                    group["fused"] = True

    @classmethod
    def from_params(cls, params: Params, **extras: Any) -> "CorefTrainer":
        # The checks run a second forward pass to look for a fault that our models cannot have.
        params.params.setdefault("run_confidence_checks", False)
        if params.get("num_epochs", None) == 0:
            params.pop("learning_rate_scheduler", None)  # some divide by the number of steps
        if is_distributed():
            _even_out(extras["data_loader"])
        return super().from_params(params, **extras)

    def train(self) -> dict[str, Any]:
        if self._distributed:
            # gloo's threads need the GIL to free the last collective's tensors, and abort the
            # process if Python is already shutting down. Destroying the group does not prevent it.
            atexit.register(time.sleep, 0.5)
        with warnings.catch_warnings():  # AllenNLP's loop calls both, whatever the config says
            for call in "`torch.cuda.amp.autocast", "torch.cuda.reset_max_memory_allocated":
                warnings.filterwarnings("ignore", call, FutureWarning)
            return super().train()

    def batch_outputs(self, batch: dict[str, Any], for_training: bool) -> dict[str, Any]:
        if self._autocast_type is None:
            return self._forward(batch, for_training)
        scale = self._scaler.get_scale() if self._scaler else 1.0
        with torch.autocast(self.cuda_device.type, self._autocast_type), loss_scale(scale):
            return self._forward(batch, for_training)

    def rescale_gradients(self) -> float | None:
        if not self._clip_encoder_separately:
            return super().rescale_gradients()
        if self._scaler:
            self._scaler.unscale_(self.optimizer)
        named = self.model.named_parameters()
        parts = partition(lambda pair: pair[0].startswith("encoder."), named)
        return hypot(*(clip_grad_norm_([p for _, p in part], self._grad_norm) for part in parts))

    def _forward(self, batch: dict[str, Any], for_training: bool) -> dict[str, Any]:
        # Validation bypasses the DDP wrapper, whose forward pass may wait for the other workers.
        return super().batch_outputs(batch, True) if for_training else self.model(**batch)

    def _train_epoch(self, epoch: int) -> dict[str, float]:
        random.seed(self._seed + epoch)  # so that a recovered run shuffles as an unbroken one
        if hasattr(self.data_loader, "set_epoch"):
            self.data_loader.set_epoch(epoch)
        return {} if self._idle else super()._train_epoch(epoch)

    def _validation_loss(self, epoch: int) -> tuple[float, float | None, int]:
        # In step with the others, a worker would drop what its shard has beyond the shortest.
        distributed, self._distributed = self._distributed, False
        try:
            return super()._validation_loss(epoch)
        finally:
            self._distributed = distributed

    def _trained(self, state: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        return {name: tensor for name, tensor in state.items() if name not in self._frozen}

    @contextmanager
    def _frozen_may_be_missing(self) -> Iterator[None]:
        def excuse(module: torch.nn.Module, keys: Any) -> None:
            missing = keys.missing_keys
            missing[:] = [key for key in missing if key.removeprefix("module.") not in self._frozen]

        with self.model.register_load_state_dict_post_hook(excuse):
            yield

    def _save_model_state(self, path: str) -> None:
        save_tensors(self._trained(self.model.state_dict()), Path(path))

    def _load_model_state(self, path: str) -> None:
        with self._frozen_may_be_missing():
            super()._load_model_state(path)

    def get_checkpoint_state(self) -> TrainerCheckpoint | None:
        if (checkpoint := super().get_checkpoint_state()) is None:
            return None
        state = checkpoint.trainer_state
        state["metric_tracker"] = sanitize(state["metric_tracker"])  # torch.load refuses numpy
        state["random_state"] = torch.get_rng_state()
        if self._scaler:
            state["scaler"] = self._scaler.state_dict()
        return TrainerCheckpoint(self._trained(checkpoint.model_state), state)

    def _maybe_restore_checkpoint(self) -> None:
        """Resumes wherever a kill fell: in a checkpoint's writing, or before best.th's."""
        if self._checkpointer is None:
            return
        while self._primary and (files := self._checkpointer.find_latest_checkpoint()):
            if all(map(zipfile.is_zipfile, files)):  # a zip file's index comes last
                break
            for file in files:
                Path(file).unlink(missing_ok=True)
        if self._distributed:
            dist.barrier()
        with self._frozen_may_be_missing():
            super()._maybe_restore_checkpoint()
        if (files := self._checkpointer.find_latest_checkpoint()) is None:
            return
        state = torch.load(files[1], map_location="cpu", mmap=True)
        torch.set_rng_state(state["random_state"])
        if self._scaler and "scaler" in state:
            self._scaler.load_state_dict(state["scaler"])
        if self._start_after_epochs_completed > 0:
            self._best_model_filename = str(Path(self._serialization_dir, BEST))
            at_epoch_end = self._start_after_batches_in_epoch_completed == 0
            if self._primary and at_epoch_end and self._metric_tracker.is_best_so_far():
                self._finalize_model()  # puts the moving average in place
                self._save_model_state(self._best_model_filename)
                if self._moving_average is not None:
                    self._moving_average.restore()
        if self._metric_tracker.should_stop_early():
            self._num_epochs = self._start_after_epochs_completed


def _keep_to_the_model(average: Any) -> None:
    """After `--recover`, AllenNLP's would follow the checkpoint's copies of the parameters."""

    def load_state_dict(state: dict[str, Any]) -> None:
        for name, shadow in average._shadows.items():
            shadow.copy_(state["shadows"][name])

    average.state_dict = lambda: {"shadows": average._shadows}
    average.load_state_dict = load_state_dict


def _length(loader: DataLoader) -> int | None:
    try:
        return len(loader)
    except TypeError:  # it reads lazily
        return None


def _even_out(loader: DataLoader) -> None:
    """Short shards start over, so that none is cut and all workers follow one schedule."""
    if (length := _length(loader)) is None:
        return
    most, fewest = (dist_reduce(length, op) for op in (dist.ReduceOp.MAX, dist.ReduceOp.MIN))
    if fewest == 0 < most:
        raise CorefError("there are more workers than training documents: use fewer cuda_devices")
    if length < most:
        loader.batches_per_epoch = most
