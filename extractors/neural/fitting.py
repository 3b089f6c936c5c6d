"""The optimisation loop."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from random import Random

import torch

from extractors.neural.batches import Batches
from extractors.neural.network import Network
from extractors.neural.tagger import Adapted


@dataclass(frozen=True)
class Recipe:
    encoder: str
    epochs: int
    seed: int
    batch_size: int = 16
    learning_rate: float = 2e-3


def step_count(batches: Batches, recipe: Recipe) -> int:
    return recipe.epochs * ceil(len(batches.examples) / recipe.batch_size)


def fit(network: Network, batches: Batches, recipe: Recipe) -> Iterator[float]:
    """Train the network in place, and give the loss after each step."""
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, recipe.learning_rate, weight_decay=0.05, fused=True)
    steps = step_count(batches, recipe)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * steps), 1 - step / steps)
    )
    # Where the processor lacks bfloat16 it is emulated, and slower than float32.
    in_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    for layer in network.modules():
        if in_bfloat16 and isinstance(layer, Adapted):
            layer.weight.data = layer.weight.data.bfloat16()

    random = Random(recipe.seed)
    network.train()
    for _ in range(recipe.epochs):
        for batch in batches.epoch(recipe.batch_size, random):
            with torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16):
                loss = network(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            yield loss.item()
    network.eval()
