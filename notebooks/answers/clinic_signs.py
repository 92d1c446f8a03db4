"""Read a trace. Each function gives the evidence against one diagnosis, or "" if there is none."""

import numpy as np

from course_utils.exercises.clinic_fits import Trace

TOO_GOOD = 0.3  # a held-out loss that no honest model of these tips comes near
LARGE = 3.0  # for the weight of a standardised column


def _rises(trace: Trace) -> int:
    return int(np.sum(np.diff(trace.loss) > 1e-9))


def _swings(trace: Trace) -> bool:
    """Whether the weights keep turning back on themselves."""
    steps = np.diff(trace.weights, axis=0)
    turns = np.sum(steps[1:] * steps[:-1], axis=1) < 0
    return _rises(trace) > 0 and turns.mean() > 0.5


def _norms(trace: Trace, step: int) -> str:
    return f"from {trace.gradient_norm[0]:.3g} to {trace.gradient_norm[step]:.3g}"


def _not_a_crawl(trace: Trace) -> str:
    if trace.converged:
        return (
            f"That would make the fit crawl, but this one met its tolerance in {trace.steps} steps."
        )
    if _rises(trace):
        return f"That would only slow the loss's fall. Here it rises, on {_rises(trace)} steps."
    return ""


def _quick_start(trace: Trace) -> bool:
    return trace.gradient_norm[1] < trace.gradient_norm[0] / 2


def rate_too_large(trace: Trace) -> str:
    if trace.method == "BFGS":
        return (
            "BFGS has no learning rate, and an overshoot would raise the loss, which never rises."
        )
    if not _rises(trace):
        return "Steps that overshoot keep raising the loss. Here it is never seen to rise."
    if not _swings(trace):
        return (
            "The loss does rise. But steps that overshoot swing the weights back and forth, "
            "and these weights move smoothly while the gradient norm falls."
        )
    return ""


def rate_too_small(trace: Trace) -> str:
    if evidence := _not_a_crawl(trace):
        return evidence
    if trace.method == "BFGS":
        return (
            "The steps are too short, yes. But BFGS has no learning rate. What sets their length?"
        )
    if _quick_start(trace):
        return (
            f"That is slow from the start. Here one step takes the gradient norm "
            f"{_norms(trace, 1)}, so in one direction the rate is already large enough."
        )
    return ""


def bad_scaling(trace: Trace) -> str:
    if evidence := _not_a_crawl(trace):
        return evidence
    if not _quick_start(trace):
        return (
            "A narrow valley gives a quick drop, and then a crawl. Here there is no drop: five "
            f"steps take the gradient norm only {_norms(trace, 5)}, and the weights creep alike."
        )
    return ""


def wrong_gradient(trace: Trace) -> str:
    if _swings(trace):
        return (
            "A rising loss is a fair reason to suspect it. But these weights turn back at almost "
            "every step, as if each step had jumped the valley. Suspect something simpler first."
        )
    if not np.isfinite(trace.loss).all():
        return "The gradient leads the held-out loss down, and the weights settle. It seems sound."
    if not _rises(trace):
        return (
            "Then the loss and the gradient would disagree about which way is down. Here every "
            f"step lowers the loss, from {trace.loss[0]:.3f} to {trace.loss[-1]:.3f}."
        )
    return ""


def stalled_search(trace: Trace) -> str:
    if trace.method == "descent":
        return "This is gradient descent at a fixed rate, so there is no line search to stall."
    return _not_a_crawl(trace)


def unsafe_loss(trace: Trace) -> str:
    if np.isfinite(trace.loss).all():
        return (
            "That gives inf or nan, which would leave a hole in the curve. This loss is a number "
            f"at every step, and never above {trace.loss.max():.2f}."
        )
    return ""


def separation(trace: Trace) -> str:
    if _rises(trace):
        return f"Under separation the loss falls for ever. This one rises on {_rises(trace)} steps."
    if not trace.converged:
        return (
            "Under separation the gradient fades while some weights grow huge. Here its norm is "
            f"still {trace.gradient_norm[-1]:.2g}, and no weight is as large as "
            f"{np.floor(np.abs(trace.weights[-1]).max()) + 1:.0f}."
        )
    late = trace.weights[np.argmax(trace.gradient_norm < 3e-5) :]
    if np.ptp(late, axis=0).max() < 0.5:
        return (
            "Under separation some weights are still growing when the run stops. These have "
            "levelled off: over the last few steps the gradient norm falls and they stay put."
        )
    return ""


def collinearity(trace: Trace) -> str:
    low, high = trace.weights[-1, 1:].min(), trace.weights[-1, 1:].max()
    if min(-low, high) < LARGE:
        return (
            "Look for two large weights that cancel, one up and one down. Here the features' "
            f"weights end between {low:.2g} and {high:.2g}, so there is no such pair."
        )
    return ""


def leak(trace: Trace) -> str:
    if (lowest := np.nanmin(trace.held_out_loss)) > TOO_GOOD:
        return (
            "A leak makes a fit look too good to be true. This held-out loss never gets below "
            f"{np.floor(100 * lowest) / 100:.2f}, which honest columns could manage. A better "
            "score than the healthy fit's may only mean a useful column."
        )
    return ""


def nothing_wrong(trace: Trace) -> str:
    if not trace.converged:
        return (
            f"After {trace.steps} steps its gradient norm is still {trace.gradient_norm[-1]:.2g}."
        )
    if not unsafe_loss(trace):
        return "It converged, but its training loss ends as nan. Could you report that?"
    if not leak(trace):
        return "The solver did its job. But compare the heights of its losses with a healthy fit's."
    if not (separation(trace) and collinearity(trace)):
        return (
            f"It converged, but with a weight of {np.abs(trace.weights[-1]).max():.1f} on a "
            "standardised column. Watch what the weights do after the loss has levelled off."
        )
    return ""


DIAGNOSES = {  # by the letters that the lab gives them
    "a": rate_too_large,
    "b": rate_too_small,
    "c": bad_scaling,
    "d": wrong_gradient,
    "e": stalled_search,
    "f": unsafe_loss,
    "g": separation,
    "h": collinearity,
    "i": leak,
    "j": nothing_wrong,
}
