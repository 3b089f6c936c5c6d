"""Small parts that several halves of the network share."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def pick(states: Tensor, positions: Tensor) -> Tensor:
    """For each text of a batch, its states at the given positions."""
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))


class ClassVectors(nn.Module):
    """A class's vector is the sum over it and the classes above it, so siblings learn together."""

    lineage: Tensor

    def __init__(self, lineage: Tensor, width: int) -> None:
        super().__init__()
        self.register_buffer("lineage", lineage, persistent=False)
        self.own = nn.Parameter(0.02 * torch.randn(lineage.shape[1], width))

    def forward(self) -> Tensor:
        return self.lineage @ self.own


class BiLstm(nn.Module):
    """Reads each text both ways, and never its padding."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, width // 2, batch_first=True, bidirectional=True)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        lengths = present.sum(1).long().cpu()
        packed = pack_padded_sequence(
            states.float(), lengths, batch_first=True, enforce_sorted=False
        )
        with torch.autocast(states.device.type, enabled=False):
            read = self.lstm(packed)[0]
        return pad_packed_sequence(read, batch_first=True, total_length=states.shape[1])[0]
