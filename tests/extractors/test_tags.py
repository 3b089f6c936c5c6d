from itertools import product

import numpy as np
import pytest

from extractors.neural.tags import decode, forbidden_steps


@pytest.mark.parametrize("seed", range(20))
def test_decoding_agrees_with_trying_every_path(seed):
    random = np.random.default_rng(seed)
    emissions = 2 * random.normal(size=(4, 5))
    transitions = np.where(forbidden_steps(2), -1e4, random.normal(size=(5, 5)))
    weights = {
        path: np.exp(emissions[range(4), path].sum() + transitions[(0, *path[:-1]), path].sum())
        for path in product(range(5), repeat=4)
    }

    def holds(path, span):
        begin, inside = 2 * span.kind + 1, 2 * span.kind + 2
        own = (begin, *[inside] * (span.last - span.first))
        return path[span.first : span.last + 1] == own and path[span.last + 1 :][:1] != (inside,)

    best, spans = max(weights, key=weights.get), decode(emissions, transitions)
    assert len(spans) == sum(tag % 2 for tag in best)
    for span in spans:
        assert holds(best, span)
        mass = sum(weight for path, weight in weights.items() if holds(path, span))
        assert span.probability == pytest.approx(mass / sum(weights.values()))
