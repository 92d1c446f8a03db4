import sympy as sp

from course_utils.exercises.lesson16 import for_population


def test_the_odds_ratio_for_a_step(states):
    states("16", r"e^{s w} = \left(e^{w}\right)^{s}")
    z, s, w = sp.symbols("z s w", real=True)

    def odds(logit):
        p = 1 / (1 + sp.exp(-logit))
        return p / (1 - p)

    assert sp.simplify(odds(z + s * w) / odds(z) - sp.exp(w) ** s) == 0


def test_the_correction_for_sampling_by_label():
    # Positives are collected r times as readily as negatives.
    p, overall, r = sp.symbols("p overall r", positive=True)

    def collected(share):
        return r * share / (r * share + 1 - share)

    assert sp.cancel(for_population(collected(p), collected(overall), overall) - p) == 0
