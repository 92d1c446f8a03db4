"""Lab 05b's task: its check, hints and explanation."""

import course_utils.exercises.mylogit_slips_minimisers as slips
from course_engine.arrays import Array
from course_engine.checking.labs.probe import Probe, close, show
from course_engine.checking.labs.task import Task
from course_utils.exercises.mylogit_paths import checked_path, examine_stopping
from course_utils.exercises.mylogit_surfaces import (
    EIGHT_ROWS,
    PARABOLA,
    TILTED,
    Surface,
    vector,
)


def wrong_step(surface: Surface, rate: float, path: Array, k: int) -> str:
    x, g = path[k - 1], surface.grad(path[k - 1])
    if close(path[k], x - rate * g):
        return ""
    return (
        f"step {k} starts at {show(x)}, where the gradient is {show(g)}.\nIt should end at "
        f"{show(x - rate * g)}, but yours ends at {show(path[k])}."
    )


def examine_gradient_descent(mine: Probe) -> None:
    def descend(
        surface: Surface, x0: Array, tol: float, max_iter: int, rate: float = 0.25
    ) -> Array:
        result = mine(
            f=surface.f, grad=surface.grad, x0=x0, learning_rate=rate, tol=tol, max_iter=max_iter
        )
        return checked_path(
            mine, result, surface, x0, tol, max_iter, lambda p, k: wrong_step(surface, rate, p, k)
        )

    descend(PARABOLA, vector(4), 1e-6, 3)
    descend(PARABOLA, vector(4), 0.7, 10)
    examine_stopping(descend, TILTED, vector(2, -1))
    descend(PARABOLA, vector(1), 1e-6, 4, rate=1.5)  # too large a rate must be seen to fail
    descend(TILTED, vector(2, -1), 1e-12, 500)
    descend(EIGHT_ROWS, vector(0, 1), 1e-6, 1200, rate=0.01)


TASKS = [
    Task(
        name="gradient_descent",
        examine=examine_gradient_descent,
        diagnose=slips.in_gradient_descent,
        hints=[
            """Work through the table above by hand, and notice the order in which you do things.
            Which comes first, the test or the step? When does a point go into the path?""",
            """Begin with a list that holds the start. Then, at most `max_iter` times: compute the
            gradient; leave if it is small enough; otherwise step, and append the new point.""",
            """`for _ in range(max_iter)` counts the steps for you, and `break` leaves early when
            `np.linalg.norm(g) <= tol`. Write the step as `x = x - ...`, and not with `-=`, which
            would change the array that is already in your list.""",
        ],
        explanation="""Testing before stepping means that a start which is already good enough
            gives a path of one row. The loop never calls `f`: descent steers by the slope alone,
            which is why it cannot notice that a large rate is taking it uphill. Newton's method
            and BFGS will have this same skeleton, with a better step in the middle.""",
    ),
]
