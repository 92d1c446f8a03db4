"""Right files of any design pass, and each slip is named and laid at the right door."""

from pathlib import Path

import pytest

from course_engine.checking.labs.library import all_tasks
from course_utils.course import COURSE
from course_utils.locations import NOTEBOOKS

RIGHT = sorted((Path(__file__).parent / "right").glob("*.py"))
STARTER = (NOTEBOOKS / "mylogit.py").read_text(encoding="utf-8")


def edited(text, name, old, new):
    """The text with the first `old` from the task's heading onwards replaced."""
    start = text.index("class " if name == "LogisticRegression" else f"def {name}(")
    assert old in text[start:]
    return text[:start] + text[start:].replace(old, new, 1)


@pytest.mark.parametrize("path", RIGHT, ids=lambda path: path.stem)
def test_right_files_of_other_designs_pass(judge, path):
    verdict = judge(path.read_text(encoding="utf-8"))
    assert {
        name: verdict(name) for name in all_tasks(COURSE) if verdict(name).status != "passed"
    } == {}


def test_the_starter_is_not_attempted(judge):
    verdict = judge(STARTER)
    assert {verdict(name)[:2] for name in all_tasks(COURSE)} == {("not attempted", "")}


SIGMOID = "np.where(z >= 0, 1 / (1 + small), small / (1 + small))"
LOSS = "np.logaddexp(0, z) - y * z"
NORM = "np.linalg.norm(g) <= tol"
UPDATE = "V.T @ M @ V + rho * np.outer(s, s)"
DFP = "M - np.outer(M @ q, M @ q) / (q @ M @ q) + np.outer(s, s) / (q @ s)"
LEARN = "bfgs_update(M, s, g_new - g)"
BACKTRACK = "backtracking(f, grad, x, direction, 1e-4)"
OUT_OF_STEPS = "    else:\n        raise RuntimeError('Out of steps.')\n    return np.array(path)"
SLIPS = [
    ("sigmoid", SIGMOID, "np.exp(z) / (1 + np.exp(z))", "overflows"),
    ("sigmoid", SIGMOID, "1 / (1 + np.exp(-np.clip(z, -30, 30)))", "clip"),
    ("sigmoid", SIGMOID, "1 / (1 + np.exp(z))", "sign in the exponent"),
    ("sigmoid", SIGMOID, "1 / (1 + small) if z >= 0 else small / (1 + small)", "np.where"),
    ("sigmoid", SIGMOID, f"{SIGMOID}.astype(str)", "array of numbers"),
    ("log_loss", "np.mean", "np.sum", "Take the mean"),
    ("log_loss", LOSS, "np.log(1 + np.exp(z)) - y * z", "overflows"),
    ("log_loss", LOSS, "-np.log(np.maximum(sigmoid((2 * y - 1) * z), 1e-300))", "clip"),
    ("log_loss", "return ", "", "`return` missing"),
    ("gradient", "sigmoid(X @ w) - y", "y - sigmoid(X @ w)", "sign is reversed"),
    ("gradient", "len(y)", "len(w)", "number of rows"),
    ("gradient", "errors = sigmoid(X @ w) - y", "y -= sigmoid(X @ w); errors = -y", "argument y"),
    ("hessian", " * sigmoid(-z)", "", "not p."),
    ("hessian", "[:, None]", "", "should have shape (1, 1)"),
    ("hessian", "sigmoid(z) * sigmoid(-z)", "np.exp(z) / (1 + np.exp(z)) ** 2", "overflows"),
    ("numerical_gradient", "f(x - nudge)) / (2 * h)", "f(x)) / h", "looks both ways"),
    ("numerical_gradient", "1e-5", "1e-13", "look at h"),
    ("gradient_descent", "path = [x]", "path = []", "should begin at x0"),
    ("gradient_descent", "range(max_iter)", "range(max_iter - 1)", "max_iter + 1 rows"),
    ("gradient_descent", "range(max_iter)", "range(max_iter + 1)", "allows 3 steps"),
    ("gradient_descent", "x = x - ", "x -= ", "one array many times"),
    ("gradient_descent", "x = x - ", "x = x + ", "step 1 starts at [4]"),
    ("gradient_descent", NORM, "abs(g).max() <= tol", "Euclidean"),
    ("gradient_descent", NORM, "g @ g <= tol", "Euclidean"),
    ("gradient_descent", NORM, "abs(g).sum() <= tol", "should end there"),
    ("gradient_descent", "np.array(path)", "x", "not just the last"),
    ("backtracking", "alpha / 2", "alpha / 3", "halve"),
    ("backtracking", "point) @ direction), c1)", "point) @ direction), 0)", "not by enough"),
    ("backtracking", "if decreased(", "if np.isnan(f(point)) or decreased(", "not finite"),
    ("backtracking", "range(200)", "range(20)", "too soon"),
    ("newton", "backtracking(f, grad, x, direction, 1e-4)", "1", "must lower f"),
    ("newton", "x + backtracking", "x + 0.5 * backtracking", "full step"),
    ("newton", "hess(x)", "hess(x0)", "start's Hessian"),
    ("newton", "np.linalg.solve(hess(x), -g)", "-g", "gradient descent's direction"),
    ("wolfe_search", "abs(slope) <= c2 * abs(start_slope)", "slope >= c2 * start_slope", "weak"),
    ("wolfe_search", " and abs(slope) <= c2 * abs(start_slope)", "", "too short"),
    ("wolfe_search", "slope, c1)", "slope, 1e-4)", "lacks sufficient decrease"),
    ("wolfe_search", "c2 * abs", "0.9 * abs", "curvature condition"),
    ("wolfe_search", "low_enough and slope < 0", "slope < 0", "was too long"),
    ("wolfe_search", "4 * alpha", "min(4 * alpha, 1e4)", "Every trial was too short"),
    ("bfgs_update", UPDATE, DFP, "DFP"),
    ("bfgs_update", "np.outer(q, s)", "np.outer(s, q)", "wrong way round"),
    ("bfgs_update", "np.outer(q, s)", "q @ s.T", "secant equation"),
    ("bfgs_update", f"return {UPDATE}", f"M[:] = {UPDATE}; return M", "argument M"),
    ("bfgs", LEARN, "M", "this is gradient descent"),
    ("bfgs", LEARN, DFP.replace("q", "(g_new - g)"), "DFP"),
    ("bfgs", LEARN, "bfgs_update(np.eye(len(x)), s, g_new - g)", "forgets"),
    ("bfgs", LEARN, "bfgs_update(M, g_new - g, s)", "changed places"),
    ("bfgs", LEARN, "bfgs_update(M, direction, g_new - g)", "s is the step taken"),
    ("bfgs", "wolfe_search(f, grad, x, direction, 1e-4, 0.9)", BACKTRACK, "On a hump"),
    ("bfgs", "s = wolfe_search", "s = 0.5 * wolfe_search", "full step"),
    ("LogisticRegression", "penalty[0] = 0", "", "intercept has been penalised"),
    ("LogisticRegression", "float(self.l2)", "self.l2 / len(y)", "not the sum"),
    ("LogisticRegression", "float(self.l2)", "2.0 * self.l2", "not twice"),
    ("LogisticRegression", "return self\n", "\n", "return self"),
    ("LogisticRegression", "sigmoid(-z), sigmoid(z)", "sigmoid(z), sigmoid(-z)", "wrong way round"),
    ("LogisticRegression", ">= threshold", ">= 0.5", "threshold is ignored"),
    ("LogisticRegression", ">= threshold", "> threshold", "At least"),
    ("LogisticRegression", "self.intercept_, self.coef_ =", "self.intercept, self.coef =", "set"),
    ("standard_errors", " / len(self.y_)", "", "divide its inverse by n"),
    ("standard_errors", "np.linalg.inv(", "1 / (", "Invert the whole"),
    ("standard_errors", "np.diag(cov))", "np.diag(cov))[1:]", "shape (2,)"),
    ("stratified_folds", "default_rng(seed)", "default_rng()", "from the seed"),
    ("stratified_folds", "default_rng(seed)", "default_rng(seed or None)", "0 is a seed"),
    ("stratified_folds", "default_rng(seed)", "default_rng(0)", "using the seed"),
    ("stratified_folds", "folds[deck]", "folds[rng.permutation(deck)]", "differ by 1 at most"),
    ("stratified_folds", "% k", "% k + 1", "from 0 to 1"),
    ("roc_auc", '"right"', '"left"', "not nothing"),
    ("roc_auc", '"left"', '"right"', "not one"),
    ("roc_auc", "    zeros, ones", "    p = p.round(9)\n    zeros, ones", "exactly equal"),
    ("roc_auc", "below + below_or_level", "3 * below_or_level - below", "counted twice"),
    ("log_loss", "logaddexp(0, z)", "logaddexp(1, z)", "1 is e^0"),
    ("log_loss", "X @ w", "X * w", "broadcasts against y"),
    ("numerical_gradient", "f(x - nudge)", "f(x + nudge)", "same point twice"),
    ("LogisticRegression", "np.column_stack([sigmoid", "np.array([sigmoid", "Rows and columns"),
    # Slips that end in an error, which alone would not say what to mend.
    ("sigmoid", "np.exp(-np.abs(z))", "__import__('math').exp(-abs(z))", "such as np.exp"),
    ("log_loss", "np.logaddexp(0, z)", "max(z, 0) + np.log1p(np.exp(-abs(z)))", "np.maximum"),
    ("gradient_descent", "g = grad(x)", "g = gradient(x)", "that it is handed"),
    ("gradient_descent", "    return np.array(path)", OUT_OF_STEPS, "not an error here"),
    ("newton", "    return np.array(path)", OUT_OF_STEPS, "not an error here"),
    ("bfgs", "    return np.array(path)", OUT_OF_STEPS, "not an error here"),
    ("backtracking", "float(grad(x) @ direction)", "grad(x) * direction", "A slope is one number"),
    ("backtracking", "x + alpha * direction", "x + direction", "never tried a second"),
    ("backtracking", "if decreased(", "if not decreased(", "acceptable, and refused it"),
    ("backtracking", "return alpha", "return point", "not the new point"),
    ("newton", "hess(x), -g", "hess(x), g", "direction is uphill"),
    ("newton", "np.linalg.solve(hess(x), -g)", "-g / hess(x)", "np.linalg.solve"),
    ("wolfe_search", "c2 * abs(start_slope)", "c2 * start_slope", "tried 1, which is acceptable"),
    ("wolfe_search", "and slope < 0", "and slope > 0", "although 1 was too short"),
    ("wolfe_search", "0.0, np.inf, 1.0", "0.0, 2.0, 1.0", "Every trial was too short"),
    ("bfgs", "g_new - g", "g - g_new", "new gradient minus the old"),
    ("LogisticRegression", " + penalty * w", "", "penalty belongs in both"),
    ("LogisticRegression", "bfgs(f, grad,", "bfgs(log_loss, gradient,", "two functions of w"),
    ("LogisticRegression", "1e-8, 1000", "1e-4, 1000", "the tolerance that you gave"),
    ("LogisticRegression", "= w[0], w[1:]", "= w, w[1:]", "last row"),
    ("stratified_folds", "rng.permutation(", "len(rng.shuffle(y[:0])) + (", "returns None"),
]


@pytest.mark.parametrize("name, old, new, diagnosis", SLIPS)
def test_a_slip_is_diagnosed(judge, worked, name, old, new, diagnosis):
    status, detail, _ = judge(edited(worked, name, old, new))(name)
    assert status == "not yet" and detail.startswith("With\n") and diagnosis in detail, detail


def test_only_the_tasks_that_call_a_faulty_one_wait(judge, worked):
    verdict = judge(edited(worked, "sigmoid", "z >= 0", "z < 0"))
    statuses = {name: verdict(name).status for name in all_tasks(COURSE)}
    waiting = ["gradient", "hessian", "LogisticRegression", "standard_errors"]
    unpassed = {name: status for name, status in statuses.items() if status != "passed"}
    assert unpassed == {"sigmoid": "not yet", **dict.fromkeys(waiting, "waiting")}


def test_a_task_waits_for_a_later_one_or_a_stub(judge, worked):
    text = edited(worked, "newton", "backtracking(f, grad, x, direction, ", "search(")
    text += (
        "\ndef search(c1):\n    try:\n        return roc_auc(0, 0)\n    except:\n        return 1"
    )
    verdict = judge(text + "\ndef roc_auc(y, p):\n    pass\n")
    assert verdict("newton").status == "waiting" and "roc_auc" in verdict("newton").detail


def test_a_search_that_stalls_in_a_fit_is_pointed_out(judge, worked):
    text = edited(worked, "decreased", "<= 1e-13 * abs(start)", "< 0")
    verdict = judge(text.replace("1e-8", "1e-13"))
    assert verdict("wolfe_search").status == "passed"
    assert "rounding rule" in verdict("wolfe_search").detail
    assert "worked wolfe_search" in verdict("LogisticRegression").detail


def test_a_stub_that_hides_an_answer_is_pointed_out(judge, worked):
    assert "hides the sigmoid above" in judge(worked + STARTER)("sigmoid").detail


BORROWINGS = [
    ("sigmoid", "from course_utils import sigmoid"),
    ("sigmoid", "import course_utils as c\nsigmoid = lambda z: c.sigmoid(z)"),
    ("sigmoid", "from course_utils import sigmoid as s\nsigmoid = np.vectorize(s)"),
    ("sigmoid", "def sigmoid(z):\n    from course_utils import sigmoid as s\n    return s(z)"),
    ("sigmoid", "from course_utils.exercises.mylogit_worked import sigmoid"),
    ("hessian", "def h(*a):\n return __import__('course_utils').hessian(*a)\nhessian = h"),
    ("bfgs_update", "from course_utils.optimize import bfgs_update"),
    ("bfgs", "from course_utils import bfgs"),
    ("roc_auc", "from sklearn.metrics import roc_auc_score as roc_auc"),
    ("roc_auc", "from sklearn import metrics\nroc_auc = lambda y, p: metrics.roc_auc_score(y, p)"),
    ("LogisticRegression", "from course_utils import LogisticRegression"),
    (
        "LogisticRegression",
        "import course_utils as c\nclass LogisticRegression(c.LogisticRegression): 0",
    ),
]


@pytest.mark.parametrize("name, code", BORROWINGS)
def test_borrowing_is_seen_and_later_tasks_carry_on(judge, worked, name, code):
    verdict = judge(f"{worked}\n{code}\n")
    assert verdict(name).status == "borrowed"
    later = {"sigmoid": "gradient", "hessian": "standard_errors", "bfgs_update": "bfgs"}
    assert verdict(later.get(name, "newton")).status == "passed"


def test_a_borrowed_function_that_breaks_its_contract_blames_nobody_else(judge, worked):
    verdict = judge(worked + "\nfrom course_utils import sigmoid as s\nsigmoid = lambda z: s(-z)")
    assert "breaks the task's contract" in verdict("sigmoid").detail
    assert verdict("gradient").status == "waiting"


def test_the_learners_own_modules_are_not_borrowing(judge, worked, tmp_path):
    (tmp_path / "my_parts").mkdir()
    (tmp_path / "my_parts" / "__init__.py").write_text(worked, encoding="utf-8")
    assert judge("from my_parts import *")("bfgs").status == "passed"


def test_general_tools_and_idle_imports_are_not_borrowing(judge, worked):
    pytest.importorskip("scipy.optimize")  # ahead of the clock, as the worker does
    solve = "__import__('scipy.linalg').linalg.solve"
    text = edited(worked, "newton", "np.linalg.solve", solve)
    text = edited(text, "newton", "    path", "    import course_utils, scipy.optimize\n    path")
    assert judge("import course_utils\n" + text)("newton").status == "passed"
