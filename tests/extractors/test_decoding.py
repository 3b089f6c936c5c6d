from itertools import combinations, product

import numpy as np
import pytest

from extractors.neural.calibration import calibrated, fit_curve
from extractors.neural.tags import decode_spans, scheme_of


@pytest.mark.parametrize("tags", ["bio", "bilou"])
@pytest.mark.parametrize("seed", range(10))
def test_decoding_agrees_with_trying_every_path(seed, tags):
    random, scheme = np.random.default_rng(seed), scheme_of(tags, 2)
    emissions = 2 * random.normal(size=(5, scheme.size))
    emissions[4, 1:] = -1e4
    transitions = np.where(scheme.forbidden_steps(), -1e4, random.normal(size=(scheme.size,) * 2))
    weights = {
        path: np.exp(emissions[range(5), path].sum() + transitions[(0, *path[:-1]), path].sum())
        for path in ((*start, 0) for start in product(range(scheme.size), repeat=4))
    }

    spans = scheme.decode(emissions, transitions)
    assert tuple(scheme.tags(spans, 5)) == max(weights, key=weights.get)
    for span in spans:
        own, longer = (scheme.tags([span._replace(last=span.last + n)], 5) for n in (0, 1))
        mass = sum(
            weight
            for path, weight in weights.items()
            if list(path[span.first : span.last + 1]) == own[span.first : span.last + 1]
            and path[span.last + 1] != longer[span.last + 1]
        )
        assert span.probability == pytest.approx(mass / sum(weights.values()))


@pytest.mark.parametrize("seed", range(10))
def test_spans_nest_but_never_cross_or_leave_the_text(seed):
    spans = decode_spans(3 * np.random.default_rng(seed).normal(size=(12, 4, 3)))
    pairs = list(combinations(spans, 2))
    assert all(span.last < 12 for span in spans)
    assert not [(a, b) for a, b in pairs if a.first < b.first <= a.last < b.last]
    assert [(a, b) for a, b in pairs if b.first <= a.last]


def test_calibration_turns_overconfidence_into_the_rate_of_being_right():
    curve = fit_curve(
        [(0.99, n < 800) for n in range(1000)] + [(0.7, n < 400) for n in range(1000)]
    )
    assert [calibrated(0.99, curve), calibrated(0.7, curve)] == pytest.approx([0.8, 0.4], abs=0.01)
    assert fit_curve([]) == (1, 0)
