"""Logistic regression in NumPy, built out of small pieces."""

import warnings

import numpy as np

NUDGE = 1e-5
ROUNDING = 1e-13
MAX_TRIALS = 100
SHRINK = 0.5
GROW = 4.0
C1 = 1e-4
C2 = 0.9
FIT_TOL = 1e-7
FIT_STEPS = 2000


def _decay(z):
    return np.exp(-np.abs(z))


def sigmoid(z):
    e = _decay(z)
    return np.where(z >= 0, 1 / (1 + e), e / (1 + e))


def _softplus(t):
    return np.maximum(t, 0) + np.log1p(np.exp(-np.abs(t)))


def _signs(y):
    return 2 * y - 1


def log_loss(w, X, y):
    margins = _signs(y) * (X @ w)
    return float(_softplus(-margins).mean())


def _errors(w, X, y):
    return sigmoid(X @ w) - y


def gradient(w, X, y):
    shares = _errors(w, X, y)[:, None] * X
    return shares.mean(axis=0)


def _variances(z):
    return sigmoid(z) * sigmoid(-z)


def hessian(w, X, y):
    weighted = X * _variances(X @ w)[:, None]
    return X.T @ weighted / len(X)


def _partial(f, x, j):
    bump = np.zeros(len(x))
    bump[j] = NUDGE
    rise = f(x + bump) - f(x - bump)
    return rise / (2 * NUDGE)


def numerical_gradient(f, x):
    return np.array([_partial(f, x, j) for j in range(len(x))])


def _norm(v):
    return np.sqrt(np.sum(v**2))


def _finished(path, g, tol, max_iter):
    steps = len(path) - 1
    return _norm(g) <= tol or steps >= max_iter


def gradient_descent(f, grad, x0, learning_rate, tol, max_iter):
    path = [np.array(x0, dtype=float)]
    g = grad(path[-1])
    while not _finished(path, g, tol, max_iter):
        path.append(path[-1] - learning_rate * g)
        g = grad(path[-1])
    return path


def _line(f, grad, x, direction):
    def psi(alpha):
        return f(x + alpha * direction)

    def slope(alpha):
        return grad(x + alpha * direction) @ direction

    return psi, slope


def _sufficient(psi, slope, alpha, c1):
    start, value = psi(0.0), psi(alpha)
    if not np.isfinite(value):
        return False
    change = value - start
    if abs(change) <= ROUNDING * abs(start):
        change = alpha * (slope(0.0) + slope(alpha)) / 2
    return change <= c1 * alpha * slope(0.0)


def backtracking(f, grad, x, direction, c1):
    psi, slope = _line(f, grad, x, direction)
    for trial in range(MAX_TRIALS):
        alpha = SHRINK**trial
        if _sufficient(psi, slope, alpha, c1):
            return alpha
    raise RuntimeError("backtracking ran out of trials")


def _newton_direction(H, g):
    return -np.linalg.solve(H, g)


def newton(f, grad, hess, x0, tol, max_iter):
    x = np.array(x0, dtype=float)
    path = [x]
    while not _finished(path, grad(x), tol, max_iter):
        direction = _newton_direction(hess(x), grad(x))
        step = backtracking(f, grad, x, direction, C1)
        x = x + step * direction
        path.append(x)
    return path


def _flat_enough(slope, alpha, c2):
    return abs(slope(alpha)) <= c2 * abs(slope(0.0))


def _next_trial(short, long):
    if long is None:
        return GROW * short
    return short + (long - short) / 2


def wolfe_search(f, grad, x, direction, c1, c2):
    psi, slope = _line(f, grad, x, direction)
    short, long, alpha = 0.0, None, 1.0
    for _ in range(MAX_TRIALS):
        low_enough = _sufficient(psi, slope, alpha, c1)
        if low_enough and _flat_enough(slope, alpha, c2):
            return alpha
        if low_enough and slope(alpha) < 0:
            short = alpha
        else:
            long = alpha
        alpha = _next_trial(short, long)
    raise RuntimeError("wolfe_search ran out of trials")


def _sandwich(outside, inside):
    return outside @ inside @ outside.T


def bfgs_update(M, s, q):
    rho = 1.0 / np.dot(q, s)
    V = np.identity(len(s)) - rho * np.outer(s, q)
    return _sandwich(V, M) + rho * np.outer(s, s)


def bfgs(f, grad, x0, tol, max_iter):
    x = np.array(x0, dtype=float)
    path, g = [x], grad(x)
    M = np.identity(len(x))
    while not _finished(path, g, tol, max_iter):
        direction = -(M @ g)
        s = wolfe_search(f, grad, x, direction, C1, C2) * direction
        x = x + s
        g_old, g = g, grad(x)
        M = bfgs_update(M, s, g - g_old)
        path.append(x)
    return path


def _with_ones(X):
    return np.hstack([np.ones((len(X), 1)), X])


def _without_intercept(w):
    slopes = w.copy()
    slopes[0] = 0.0
    return slopes


def _objective(design, y, l2):
    def value(w):
        slopes = _without_intercept(w)
        return log_loss(w, design, y) + 0.5 * l2 * (slopes @ slopes)

    def derivative(w):
        return gradient(w, design, y) + l2 * _without_intercept(w)

    return value, derivative


def _covariance(H, n):
    return np.linalg.inv(n * H)


class LogisticRegression:
    def __init__(self, l2=0.0):
        self.l2 = l2

    def fit(self, X, y):
        self.design_ = _with_ones(X)
        self.labels_ = np.array(y, dtype=float)
        value, derivative = _objective(self.design_, self.labels_, self.l2)
        start = np.zeros(self.design_.shape[1])
        best = bfgs(value, derivative, start, FIT_TOL, FIT_STEPS)[-1]
        if _norm(derivative(best)) > FIT_TOL:
            warnings.warn("fit ran out of steps", RuntimeWarning, stacklevel=2)
        self.intercept_, self.coef_ = float(best[0]), best[1:]
        return self

    def _weights(self):
        return np.concatenate([[self.intercept_], self.coef_])

    def _logits(self, X):
        return _with_ones(X) @ self._weights()

    def predict_proba(self, X):
        z = self._logits(X)
        return np.stack([sigmoid(-z), sigmoid(z)], axis=1)

    def predict(self, X, threshold=0.5):
        return np.where(self.predict_proba(X)[:, 1] >= threshold, 1, 0)

    def standard_errors(self):
        H = hessian(self._weights(), self.design_, self.labels_)
        variances = _covariance(H, len(self.labels_)).diagonal()
        return np.sqrt(variances)


def _shuffled_rows(y, label, rng):
    return rng.permutation(np.flatnonzero(y == label))


def _deal(count, k):
    return np.arange(count) % k


def stratified_folds(y, k, seed):
    rng = np.random.default_rng(seed)
    order = np.concatenate([_shuffled_rows(y, label, rng) for label in (0, 1)])
    folds = np.empty(len(y), dtype=int)
    folds[order] = _deal(len(y), k)
    return folds


def _midranks(scores):
    ordered = np.sort(scores)
    below = np.searchsorted(ordered, scores, side="left")
    up_to = np.searchsorted(ordered, scores, side="right")
    return (below + 1 + up_to) / 2


def _triangle(n):
    return n * (n + 1) / 2


def roc_auc(y, p):
    positive = y == 1
    n_pos, n_neg = int(positive.sum()), int((~positive).sum())
    wins = _midranks(p)[positive].sum() - _triangle(n_pos)
    return wins / (n_pos * n_neg)
