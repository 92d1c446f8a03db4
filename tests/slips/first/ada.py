"""Logistic regression, from scratch: my own library. It needs only NumPy."""

import numpy as np


def sigmoid(z):
    """The probability for each logit in the array z, however large."""
    e = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + e), e / (1 + e))


def log_loss(w, X, y):
    """The mean log-loss of the weights w, exact even at large logits."""
    z = X @ w
    return np.mean(np.logaddexp(0, z) - y * z)


def gradient(w, X, y):
    """The gradient of log_loss: a flat array with an entry for each weight."""
    p = sigmoid(X @ w)
    return X.T @ (p - y) / len(y)


def hessian(w, X, y):
    """The Hessian of log_loss: a matrix with a row and a column for each weight."""
    p = sigmoid(X @ w)
    s = p * (1 - p)
    return X.T @ (s[:, None] * X) / len(y)


def numerical_gradient(f, x):
    """The gradient of the function f at x, measured by central differences."""
    h = 1e-5
    g = np.zeros(len(x))
    for j in range(len(x)):
        nudge = np.zeros(len(x))
        nudge[j] = h
        g[j] = (f(x + nudge) - f(x - nudge)) / (2 * h)
    return g


def gradient_descent(f, grad, x0, learning_rate, tol, max_iter):
    """The path of gradient descent from x0, at a fixed learning rate."""
    x = x0.copy()
    path = [x]
    for _ in range(max_iter):
        g = grad(x)
        if np.linalg.norm(g) <= tol:
            break
        x = x - learning_rate * g
        path.append(x)
    return np.array(path)


def decreased_enough(f, grad, x, direction, alpha, c1):
    """Sufficient decrease, with the rounding rule."""
    value0 = f(x)
    slope0 = grad(x) @ direction
    value = f(x + alpha * direction)
    if not np.isfinite(value):
        return False
    change = value - value0
    if abs(change) <= 1e-13 * abs(value0):
        change = alpha * (slope0 + grad(x + alpha * direction) @ direction) / 2
    return change <= c1 * alpha * slope0


def backtracking(f, grad, x, direction, c1):
    """The first step of 1, 1/2, 1/4, ... at which f is finite and has decreased sufficiently."""
    alpha = 1.0
    for _ in range(100):
        if decreased_enough(f, grad, x, direction, alpha, c1):
            return alpha
        alpha = alpha / 2
    raise RuntimeError("backtracking found no step in 100 trials")


def newton(f, grad, hess, x0, tol, max_iter):
    """The path of Newton's method, damped by a line search. hess(x) is positive definite."""
    x = x0.copy()
    path = [x]
    for _ in range(max_iter):
        g = grad(x)
        if np.linalg.norm(g) <= tol:
            break
        d = np.linalg.solve(hess(x), -g)
        alpha = backtracking(f, grad, x, d, 1e-4)
        x = x + alpha * d
        path.append(x)
    return np.array(path)


def wolfe_search(f, grad, x, direction, c1, c2):
    """Any step that meets both strong Wolfe conditions, however far it is from 1."""
    slope0 = grad(x) @ direction
    low, high = 0.0, np.inf
    alpha = 1.0
    for _ in range(100):
        if not decreased_enough(f, grad, x, direction, alpha, c1):
            high = alpha
        else:
            slope = grad(x + alpha * direction) @ direction
            if abs(slope) <= c2 * abs(slope0):
                return alpha
            if slope < 0:
                low = alpha
            else:
                high = alpha
        if high == np.inf:
            alpha = 2 * alpha
        else:
            alpha = (low + high) / 2
    raise RuntimeError("wolfe_search found no step in 100 trials")


def bfgs_update(M, s, q):
    """The new guess at the inverse Hessian, after a step s changed the gradient by q."""
    rho = 1 / (q @ s)
    V = np.eye(len(s)) - rho * np.outer(s, q)
    return V @ M @ V.T + rho * np.outer(s, s)


def bfgs(f, grad, x0, tol, max_iter):
    """The path of BFGS from x0."""
    x = x0.copy()
    g = grad(x)
    M = np.eye(len(x))
    path = [x]
    for _ in range(max_iter):
        if np.linalg.norm(g) <= tol:
            break
        d = -M @ g
        alpha = wolfe_search(f, grad, x, d, 1e-4, 0.9)
        s = alpha * d
        x = x + s
        g_new = grad(x)
        M = bfgs_update(M, s, g_new - g)
        g = g_new
        path.append(x)
    return np.array(path)


def add_ones(X):
    return np.column_stack([np.ones(len(X)), X])


class LogisticRegression:
    """Minimises the mean log-loss plus l2 / 2 times the sum of the squares of coef_."""

    def __init__(self, l2=0.0):
        self.l2 = l2

    def fit(self, X, y):
        """Set intercept_ and coef_, and return self. X has no column of ones."""
        design = add_ones(X)

        def f(w):
            return log_loss(w, design, y) + self.l2 / 2 * np.sum(w[1:] ** 2)

        def grad(w):
            g = gradient(w, design, y)
            g[1:] += self.l2 * w[1:]
            return g

        w = bfgs(f, grad, np.zeros(design.shape[1]), 1e-7, 1000)[-1]
        if np.linalg.norm(grad(w)) > 1e-7:
            raise RuntimeError("the fit did not converge")
        self.intercept_ = w[0]
        self.coef_ = w[1:]
        self.design_ = design
        self.y_ = y
        return self

    def predict_proba(self, X):
        """A row for each row of X: the probability of label 0, then that of label 1."""
        p = sigmoid(self.intercept_ + X @ self.coef_)
        return np.column_stack([1 - p, p])

    def predict(self, X, threshold=0.5):
        """1 where the probability of label 1 is at least the threshold, and 0 elsewhere."""
        return (self.predict_proba(X)[:, 1] >= threshold).astype(int)

    def standard_errors(self):
        """The standard error of each weight of an unpenalised fit, intercept first."""
        w = np.append(self.intercept_, self.coef_)
        H = hessian(w, self.design_, self.y_)
        cov = np.linalg.inv(H) / len(self.y_)
        return np.sqrt(np.diag(cov))


def stratified_folds(y, k, seed):
    """Each row's fold, 0 to k - 1: shuffled by the seed, and as even as can be in each class."""
    rng = np.random.default_rng(seed)
    folds = np.zeros(len(y), dtype=int)
    for label in (0, 1):
        rows = np.flatnonzero(y == label)
        rows = rng.permutation(rows)
        folds[rows] = np.arange(len(rows)) % k
    return folds


def roc_auc(y, p):
    """The area under the ROC curve of the scores p, with a tie counting half."""
    pos = p[y == 1]
    neg = p[y == 0]
    wins = np.sum(pos[:, None] > neg)
    ties = np.sum(pos[:, None] == neg)
    return (wins + 0.5 * ties) / (len(pos) * len(neg))
