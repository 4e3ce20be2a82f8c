import argparse

import numpy as np
import pytest

from vestibstats import size_command, stats


@pytest.mark.parametrize(("second", "margin"), [(0.8, 0), (0.9, 0.1)])
def test_the_recommended_size_has_the_promised_power(second, margin):
    generator = np.random.default_rng(0)
    cases = generator.binomial(stats.size_for_difference(0.9, second, 0.3, margin), 0.3, 1500)
    tables = generator.multinomial(cases, np.outer([0.9, 0.1], [second, 1 - second]).ravel())
    shown = [stats.paired_difference(*table).conf_low > -margin for table in tables]
    assert 0.77 < np.mean(shown) < 0.85


def test_the_recommended_sizes_have_the_promised_precision():
    generator, widths = np.random.default_rng(0), []
    sizes = stats.size_for_precision(0.9, 0.05, 0.3), stats.size_for_auc(0.76, 0.05, 0.3)
    for _ in range(100):
        cases, truth = generator.binomial(sizes[0], 0.3), generator.random(sizes[1]) < 0.3
        share = stats.proportion(generator.binomial(cases, 0.9), cases)
        area = stats.auc(truth, generator.normal(truth))
        widths.append([(found.conf_high - found.conf_low) / 2 for found in (share, area)])
    assert all(0.04 < width < 0.052 for width in np.mean(widths, axis=0))


def test_the_command_prints_a_sentence(capsys):
    size_command.add_arguments(parser := argparse.ArgumentParser())
    size_command.run(
        parser.parse_args(["sensitivity", "0.7", "--half-width=0.05", "--prevalence=0.5"])
    )
    assert "646 patients are needed" in capsys.readouterr().out


def correlated(generator, patients, shares, icc):
    """Each of two rows' categories. With the chance `icc`, the second repeats the first."""
    rows = generator.choice(len(shares), (patients, 2), p=shares)
    return np.where(generator.random((patients, 1)) < icc, rows[:, :1], rows).ravel()


def test_sizes_for_two_ears_keep_their_promises():
    generator, widths, shown = np.random.default_rng(0), [], []
    precise = stats.size_for_precision(0.85, 0.05, 1, rows=2, icc=0.6)
    powered = stats.size_for_difference(0.9, 0.8, 1, rows=2, icc=0.6)
    for _ in range(2000):
        hits = correlated(generator, precise, [0.15, 0.85], 0.6)
        found = stats.rate(hits, clusters=np.arange(2 * precise) // 2)
        widths.append((found.conf_high - found.conf_low) / 2)
        cells = correlated(generator, powered, np.outer([0.1, 0.9], [0.2, 0.8]).ravel(), 0.6)
        gap = stats.rate_difference(cells // 2, cells % 2, clusters=np.arange(2 * powered) // 2)
        shown.append(gap.conf_low > 0)
    assert 0.047 < np.mean(widths) < 0.052 and 0.77 < np.mean(shown) < 0.85
