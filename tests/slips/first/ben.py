"""My logistic regression library."""

import warnings

import numpy as np


def sigmoid(z):
    z = np.asarray(z, dtype=float)
    out = np.zeros(z.shape)
    big = z >= 0
    out[big] = 1 / (1 + np.exp(-z[big]))
    ez = np.exp(z[~big])
    out[~big] = ez / (1 + ez)
    return out


def log_loss(w, X, y):
    logits = np.dot(X, w)
    loss_if_one = np.logaddexp(0, -logits)
    loss_if_zero = np.logaddexp(0, logits)
    losses = y * loss_if_one + (1 - y) * loss_if_zero
    return losses.sum() / len(y)


def gradient(w, X, y):
    n, m = X.shape
    errors = sigmoid(np.dot(X, w)) - y
    result = np.zeros(m)
    for j in range(m):
        result[j] = np.sum(errors * X[:, j]) / n
    return result


def hessian(w, X, y):
    n, m = X.shape
    probs = sigmoid(np.dot(X, w))
    H = np.zeros((m, m))
    for j in range(m):
        for k in range(m):
            H[j, k] = np.sum(probs * (1 - probs) * X[:, j] * X[:, k])
    return H / n


def numerical_gradient(f, x):
    eps = 1e-6
    slopes = []
    for i in range(len(x)):
        up = x.copy()
        down = x.copy()
        up[i] += eps
        down[i] -= eps
        slopes.append((f(up) - f(down)) / (2 * eps))
    return np.array(slopes)


def norm(v):
    return np.sqrt(np.sum(v**2))


def gradient_descent(f, grad, x0, learning_rate, tol, max_iter):
    point = np.array(x0, dtype=float)
    history = [point.copy()]
    steps = 0
    while steps < max_iter and norm(grad(point)) > tol:
        point -= learning_rate * grad(point)
        history.append(point.copy())
        steps += 1
    return history


def line(f, grad, x, direction):
    # the value and the slope along the line
    def psi(t):
        return f(x + t * direction)

    def dpsi(t):
        return np.dot(grad(x + t * direction), direction)

    return psi, dpsi


def armijo(psi, dpsi, t, c1):
    rise = psi(t) - psi(0)
    if abs(rise) <= 1e-13 * abs(psi(0)):
        rise = t * (dpsi(0) + dpsi(t)) / 2
    return np.isfinite(rise) and rise <= c1 * t * dpsi(0)


def backtracking(f, grad, x, direction, c1):
    psi, dpsi = line(f, grad, x, direction)
    for i in range(100):
        t = 0.5**i
        if armijo(psi, dpsi, t, c1):
            return t
    raise RuntimeError("No step gave sufficient decrease.")


def newton(f, grad, hess, x0, tol, max_iter):
    point = np.array(x0, dtype=float)
    history = [point]
    while len(history) <= max_iter and norm(grad(point)) > tol:
        H = hess(point)
        direction = -np.linalg.inv(H) @ grad(point)
        t = backtracking(f, grad, point, direction, c1=1e-4)
        point = point + t * direction
        history.append(point)
    return history


def wolfe_search(f, grad, x, direction, c1, c2):
    psi, dpsi = line(f, grad, x, direction)
    flat = -c2 * dpsi(0)
    too_short = 0
    too_long = None
    t = 1.0
    for _ in range(100):
        if not armijo(psi, dpsi, t, c1) or dpsi(t) > flat:
            too_long = t
        elif dpsi(t) < -flat:
            too_short = t
        else:
            return t
        if too_long is None:
            t *= 4
        else:
            t = too_short + (too_long - too_short) / 2
    raise RuntimeError("No step met the Wolfe conditions.")


def bfgs_update(M, s, q):
    identity = np.identity(len(s))
    rho = 1.0 / np.dot(q, s)
    left = identity - rho * np.outer(s, q)
    right = identity - rho * np.outer(q, s)
    extra = rho * np.outer(s, s)
    return left @ M @ right + extra


def bfgs(f, grad, x0, tol, max_iter):
    history = [np.array(x0, dtype=float)]
    M = np.identity(len(x0))
    while len(history) - 1 < max_iter:
        old = history[-1]
        if norm(grad(old)) <= tol:
            return history
        direction = -np.dot(M, grad(old))
        t = wolfe_search(f, grad, old, direction, c1=1e-4, c2=0.9)
        new = old + t * direction
        s = new - old
        q = grad(new) - grad(old)
        M = bfgs_update(M, s, q)
        history.append(new)
    return history


class LogisticRegression:
    def __init__(self, l2=0.0):
        self.l2 = l2

    def _design(self, X):
        return np.hstack([np.ones((X.shape[0], 1)), X])

    def _objective(self, w):
        penalty = 0.5 * self.l2 * np.dot(w[1:], w[1:])
        return log_loss(w, self.X, self.y) + penalty

    def _slope(self, w):
        shrink = self.l2 * w
        shrink[0] = 0
        return gradient(w, self.X, self.y) + shrink

    def fit(self, X, y):
        self.X = self._design(X)
        self.y = y
        start = np.zeros(self.X.shape[1])
        history = bfgs(self._objective, self._slope, start, tol=1e-6, max_iter=500)
        self.w = history[-1]
        if norm(self._slope(self.w)) > 1e-6:
            warnings.warn("Ran out of steps before converging.", stacklevel=2)
        self.intercept_ = float(self.w[0])
        self.coef_ = self.w[1:]
        return self

    def predict_proba(self, X):
        p1 = sigmoid(self._design(X) @ self.w)
        return np.array([1 - p1, p1]).T

    def predict(self, X, threshold=0.5):
        p1 = self.predict_proba(X)[:, 1]
        return np.where(p1 >= threshold, 1, 0)

    def standard_errors(self):
        n = self.X.shape[0]
        sigma = np.linalg.inv(n * hessian(self.w, self.X, self.y))
        variances = sigma.diagonal()
        return variances**0.5


def stratified_folds(y, k, seed):
    generator = np.random.default_rng(seed)
    zeros = np.where(y == 0)[0]
    ones = np.where(y == 1)[0]
    generator.shuffle(zeros)
    generator.shuffle(ones)
    result = np.empty(len(y), dtype=int)
    for position, row in enumerate(np.concatenate([zeros, ones])):
        result[row] = position % k
    return result


def roc_auc(y, p):
    positives = p[y == 1]
    negatives = p[y == 0]
    score = 0
    for a in positives:
        for b in negatives:
            if a > b:
                score += 1
            elif a == b:
                score += 0.5
    pairs = len(positives) * len(negatives)
    return score / pairs
