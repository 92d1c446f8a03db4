"""My logistic regression library, written straight from the formulas."""

import numpy as np


def sigmoid(z):
    z = np.asarray(z, dtype=float)
    p = np.zeros(z.shape)
    pos = z >= 0
    p[pos] = 1 / (1 + np.exp(-z[pos]))
    ez = np.exp(z[~pos])
    p[~pos] = ez / (1 + ez)
    return p


def log_loss(w, X, y):
    z = X @ w
    losses = y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z)
    return np.mean(losses)


def gradient(w, X, y):
    n = X.shape[0]
    p = sigmoid(X @ w)
    return X.T @ (p - y) / n


def hessian(w, X, y):
    n, m = X.shape
    p = sigmoid(X @ w)
    H = np.zeros((m, m))
    for j in range(m):
        for k in range(m):
            H[j, k] = np.sum(p * (1 - p) * X[:, j] * X[:, k])
    return H / n


def numerical_gradient(f, x):
    h = 1e-5
    g = np.zeros(len(x))
    for i in range(len(x)):
        up = x.copy()
        down = x.copy()
        up[i] += h
        down[i] -= h
        g[i] = (f(up) - f(down)) / (2 * h)
    return g


def gradient_descent(f, grad, x0, learning_rate, tol, max_iter):
    x = x0.copy()
    path = [x]
    for _ in range(max_iter):
        g = grad(x)
        if np.linalg.norm(g) <= tol:
            break
        x = x - learning_rate * g
        path.append(x)
    return np.array(path)


def decreased(f, grad, x, direction, alpha, c1):
    f0 = f(x)
    slope0 = grad(x) @ direction
    f1 = f(x + alpha * direction)
    if not np.isfinite(f1):
        return False
    change = f1 - f0
    if abs(change) <= 1e-13 * abs(f0):
        change = alpha * (slope0 + grad(x + alpha * direction) @ direction) / 2
    return change <= c1 * alpha * slope0


def backtracking(f, grad, x, direction, c1):
    alpha = 1.0
    for _ in range(100):
        if decreased(f, grad, x, direction, alpha, c1):
            return alpha
        alpha = alpha / 2
    raise RuntimeError("backtracking found no step in 100 trials")


def newton(f, grad, hess, x0, tol, max_iter):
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
    slope0 = grad(x) @ direction
    low = 0.0
    high = np.inf
    alpha = 1.0
    for _ in range(100):
        if not decreased(f, grad, x, direction, alpha, c1):
            high = alpha
        else:
            slope = grad(x + alpha * direction) @ direction
            if abs(slope) <= c2 * abs(slope0):
                return alpha
            if slope > 0:
                high = alpha
            else:
                low = alpha
        if high == np.inf:
            alpha = 2 * alpha
        else:
            alpha = (low + high) / 2
    raise RuntimeError("wolfe_search found no step in 100 trials")


def bfgs_update(M, s, q):
    rho = 1 / (q @ s)
    eye = np.eye(len(s))
    left = eye - rho * np.outer(s, q)
    right = eye - rho * np.outer(q, s)
    return left @ M @ right + rho * np.outer(s, s)


def bfgs(f, grad, x0, tol, max_iter):
    x = x0.copy()
    g = grad(x)
    M = np.eye(len(x))
    path = [x]
    for _ in range(max_iter):
        if np.linalg.norm(g) <= tol:
            break
        d = -M @ g
        alpha = wolfe_search(f, grad, x, d, 1e-4, 0.9)
        x_new = x + alpha * d
        g_new = grad(x_new)
        M = bfgs_update(M, x_new - x, g_new - g)
        x = x_new
        g = g_new
        path.append(x)
    return np.array(path)


class LogisticRegression:
    def __init__(self, l2=0.0):
        self.l2 = l2

    def fit(self, X, y):
        A = np.column_stack([np.ones(len(X)), X])
        y = np.array(y, dtype=float)

        def f(w):
            return log_loss(w, A, y) + self.l2 / 2 * np.sum(w[1:] ** 2)

        def grad(w):
            g = gradient(w, A, y)
            g[1:] += self.l2 * w[1:]
            return g

        path = bfgs(f, grad, np.zeros(A.shape[1]), 1e-7, 1000)
        w = path[-1]
        if np.linalg.norm(grad(w)) > 1e-7:
            raise RuntimeError("the fit did not converge")
        self.intercept_ = w[0]
        self.coef_ = w[1:]
        self.A = A
        self.y = y
        return self

    def predict_proba(self, X):
        p = sigmoid(X @ self.coef_ + self.intercept_)
        return np.column_stack([1 - p, p])

    def predict(self, X, threshold=0.5):
        p = self.predict_proba(X)[:, 1]
        return (p >= threshold).astype(int)

    def standard_errors(self):
        w = np.append(self.intercept_, self.coef_)
        H = hessian(w, self.A, self.y)
        cov = np.linalg.inv(H) / len(self.y)
        return np.sqrt(np.diag(cov))


def stratified_folds(y, k, seed):
    rng = np.random.default_rng(seed)
    folds = np.zeros(len(y), dtype=int)
    for label in [0, 1]:
        rows = np.where(y == label)[0]
        rng.shuffle(rows)
        for i, row in enumerate(rows):
            folds[row] = i % k
    return folds


def roc_auc(y, p):
    pos = p[y == 1]
    neg = p[y == 0]
    wins = 0.0
    for score in pos:
        wins += np.sum(score > neg)
        wins += 0.5 * np.sum(score == neg)
    return wins / (len(pos) * len(neg))
