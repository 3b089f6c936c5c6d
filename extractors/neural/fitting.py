"""The optimisation loop: repeatable from a seed, stopped early on dev, and resumable."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from math import ceil
from pathlib import Path
from random import Random

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from extractors.neural.batches import Batches
from extractors.neural.encoders import Adapted
from extractors.neural.network import Network

_CHECKS = 6
"""How often dev is scored. The checks fall in the second half, when the learning rate is low."""
_PATIENCE = 3


@dataclass
class Progress:
    epoch: int = 0
    best_epoch: int = 0
    best_score: float = -1
    checks_since_best: int = 0


class Optimiser(torch.optim.AdamW):
    def __init__(self, weights: Iterable[Tensor], peak_rate: float) -> None:
        super().__init__(weights, weight_decay=0.05, fused=True)
        self._peak_rate = peak_rate

    def descend(self, loss: Tensor, done: float) -> None:
        """The rate rises over the first twentieth of the training, and then falls to nothing."""
        [group] = self.param_groups
        group["lr"] = self._peak_rate * min(done / 0.05, 1 - done)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
        self.step()
        self.zero_grad()


class Fitting:
    def __init__(self, network: Network, batches: Batches, checkpoint: Path) -> None:
        self._network, self._batches, self._checkpoint = network, batches, checkpoint
        self._recipe = network.recipe
        self._device, self._in_bfloat16 = placed(network, network.recipe.encoder is not None)
        self._weights = network.trained()
        self._optimiser = Optimiser(self._weights.values(), self._recipe.learning_rate)
        self._best: dict[str, Tensor] = {}
        self.progress = Progress()
        if checkpoint.exists():
            self._resume()

    def run(self, dev_score: Callable[[], float], report: Callable[[str, float], None]) -> None:
        """Leave the network with the weights that scored best."""
        epochs, progress = self._recipe.epochs, self.progress
        interval = max(epochs // (2 * _CHECKS), 1)
        while progress.epoch < epochs and progress.checks_since_best < _PATIENCE:
            self._epoch(report)
            progress.epoch += 1
            if 2 * progress.epoch > epochs and (epochs - progress.epoch) % interval == 0:
                self._network.eval()
                self._note(dev_score())
            self._save()
        self._network.load_state_dict(self._best, strict=False)
        self._network.eval().float().cpu()

    def _epoch(self, report: Callable[[str, float], None]) -> None:
        recipe, epoch = self._recipe, self.progress.epoch
        # Seeded by the epoch, so that a resumed run goes on as an unbroken one would.
        random = Random(f"{recipe.seed} {epoch}")
        torch.manual_seed(random.getrandbits(63))
        steps = ceil(len(self._batches.examples) / recipe.batch_size)
        self._network.train()
        for step, batch in enumerate(self._batches.epoch(recipe.batch_size, random)):
            done = (epoch + (step + 0.5) / steps) / recipe.epochs
            with torch.autocast(self._device.type, torch.bfloat16, enabled=self._in_bfloat16):
                loss = self._network(batch.to(self._device))
            self._optimiser.descend(loss, done)
            report(f"epoch {epoch + 1} of {recipe.epochs}, loss {loss.item():5.2f}", done)

    def _note(self, score: float) -> None:
        progress = self.progress
        # A small dev set is noisy, and later weights are as a rule the better, so near ties go on.
        is_worse = score < progress.best_score - 0.01
        progress.checks_since_best = progress.checks_since_best + 1 if is_worse else 0
        progress.best_score = max(progress.best_score, score)
        if not is_worse:
            progress.best_epoch = progress.epoch
            self._best = {name: weight.detach().clone() for name, weight in self._weights.items()}

    def _save(self) -> None:
        tensors = {
            **{f"now {name}": weight.detach() for name, weight in self._weights.items()},
            **{f"best {name}": weight for name, weight in self._best.items()},
            **{
                f"{moment} {name}": tensor
                for name, weight in self._weights.items()
                for moment, tensor in self._optimiser.state.get(weight, {}).items()
            },
        }
        partial = self._checkpoint.with_suffix(".partial")
        save_file(tensors, partial, {"progress": json.dumps(asdict(self.progress))})
        partial.replace(self._checkpoint)

    def _resume(self) -> None:
        with safe_open(self._checkpoint, "pt") as file:
            self.progress = Progress(**json.loads(file.metadata()["progress"]))
        for key, tensor in load_file(self._checkpoint, str(self._device)).items():
            part, name = key.split(" ")
            if part == "now":
                self._weights[name].data.copy_(tensor)
            elif part == "best":
                self._best[name] = tensor.clone()
            else:
                self._optimiser.state[self._weights[name]][part] = tensor.clone()


def placed(network: torch.nn.Module, is_pretrained: bool) -> tuple[torch.device, bool]:
    """Move a network to where it trains fastest. Gives the device, and whether to use bfloat16."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device)
    # Else the gradients of indexing are summed in whatever order the threads reach them.
    torch.set_deterministic_debug_mode("warn" if device.type == "cpu" else "default")
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    # Where the hardware lacks bfloat16 it is emulated, and slower than float32.
    in_bfloat16 = is_pretrained and _has_bfloat16(device)
    for layer in network.modules():
        if in_bfloat16 and isinstance(layer, Adapted):
            layer.weight.data = layer.weight.data.bfloat16()
    return device, in_bfloat16


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())
