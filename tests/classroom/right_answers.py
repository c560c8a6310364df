"""Right answers, written differently from the masters'. A name is PART or PART__STYLE."""

import itertools

import numpy as np
from scipy import integrate, linalg, optimize, stats

import fastica_ref as ica


def sphere(X):
    centred = X - X.mean(axis=1, keepdims=True)
    d, E = np.linalg.eigh(centred @ centred.T / X.shape[1])
    V = (E / np.sqrt(d)).T
    return V @ centred, V


def sphere__in_place_with_a_complex_root(X):
    X -= X.mean(axis=1)[:, None]
    V = -linalg.inv(linalg.sqrtm(np.cov(X) + 0j))
    return [V @ X, V]


def sphere__by_svd(X):
    centred = (X.T - X.mean(1)).T
    U, s, Vt = linalg.svd(centred, full_matrices=False)
    return Vt * np.sqrt(X.shape[1]), np.diag(np.sqrt(X.shape[1]) / s) @ U.T


def reduce__by_eig(X, k):
    d, E = np.linalg.eig(np.cov(X, bias=True))
    top = np.argsort(-d.real)[:k]
    return np.diag(d[top] ** -0.5) @ E[:, top].T


def reduce(X, k):
    U, s, _ = np.linalg.svd(X - X.mean(axis=1, keepdims=True), full_matrices=False)
    return np.sqrt(X.shape[1]) * (U[:, :k] / s[:k]).T


def gaussian_mean(G):
    u, weights = np.polynomial.hermite_e.hermegauss(40)
    return weights @ G(u) / np.sqrt(2 * np.pi)


def gaussian_mean__adaptive(G):
    return integrate.quad(lambda u: G(u) * np.exp(-u * u / 2), -14, 14)[0] / np.sqrt(2 * np.pi)


def gaussian_mean__over_the_whole_line(G):
    return integrate.quad(lambda u: G(u) * np.exp(-u * u / 2), -np.inf, np.inf)[0] / np.sqrt(
        2 * np.pi
    )


def gaussian_mean__by_scipy(G):
    return stats.norm.expect(G)


def gaussian_mean__physicists_rule(G):
    x, weights = np.polynomial.hermite.hermgauss(20)
    return weights @ G(np.sqrt(2) * x) / np.sqrt(np.pi)


def gaussian_mean__simpson(G):
    u = np.linspace(-8, 8, 401)
    return integrate.simpson(G(u) * stats.norm.pdf(u), x=u)


def negentropy__by_scipy(y, G, baseline):
    return float(np.square(baseline - np.average(G(stats.zscore(y)))))


def negentropy(y, G, baseline):
    z = (y - y.mean()) / y.std(ddof=1)
    return (np.mean(G(z)) - baseline) ** 2


def law_with_kurtosis(kappa):
    p = (1 - np.sqrt(1 - 4 / (kappa + 6))) / 2
    return np.array([1 - p, -p]) / np.sqrt(p * (1 - p)), [p, 1 - p]


def law_with_kurtosis__by_root_finding(kappa):
    p = optimize.brentq(lambda p: 1 / p - 3 - kappa, 1e-9, 1)
    return [-(p**-0.5), 0, p**-0.5], (p / 2, 1 - p, p / 2)


def spoiled_kurtosis(kappa, T, b):
    m = b / (T + 1)
    second = (T * (1 + m**2) + (b - m) ** 2) / (T + 1)
    fourth = (T * (kappa + 3 + 6 * m**2 + m**4) + (b - m) ** 4) / (T + 1)
    return fourth / second**2 - 3


def step(w, Z, g, dg):
    y = w @ Z
    new = (Z * g(y)).mean(axis=1) - dg(y).mean() * w
    return new / np.linalg.norm(new)


def step__as_newton_in_a_column(w, Z, g, dg):
    y = Z.T @ w
    beta = np.mean(y * g(y))
    new = w - (Z @ g(y) / len(y) - beta * w) / (np.mean(dg(y)) - beta)
    return (new / np.sqrt(new @ new))[:, None]


def iterate(advance, w0, tol, max_iter):
    w = w0
    for k in range(max_iter):
        new = advance(w)
        if 1 - abs(new @ w) < tol:
            return new, k + 1
        w = new
    return w, max_iter


def fit_rate(errors):
    e = errors[errors >= 1e-13]
    p = np.log(e[-1] / e[-2]) / np.log(e[-2] / e[-3])
    return p, e[-1] / e[-2] ** p


def fit_rate__by_regression(errors):
    logs = np.log10([e for e in errors if e > 1e-12])
    line = stats.linregress(logs[:-1], logs[1:])
    return np.array([line.slope, 10**line.intercept])


def iterate__aligning_signs(advance, w0, tol, max_iter):
    w, count, change = w0, 0, np.inf
    while change >= tol and count < max_iter:
        new = advance(w)
        new *= np.sign(new @ w)
        w, count, change = new, count + 1, np.sum((new - w) ** 2) / 2
    return w, count


def skew_winner(gamma, q0):
    return np.argmax((gamma * q0) ** 2)


def skew_winner__by_running_it(gamma, q0):
    for _ in range(10):
        q0 = gamma * q0**2 / np.linalg.norm(gamma * q0**2)
    return np.abs(q0).argmax()


def contraction(w, Z, g, dg):
    y, B = w @ Z, linalg.null_space(w[None])
    M = (B.T @ Z * dg(y)) @ Z.T @ B / len(y) - dg(y).mean() * np.eye(len(w) - 1)
    return np.abs(np.linalg.eigvalsh(M)).max() / abs(np.mean(y * g(y) - dg(y)))


def contraction__numerically(w, Z, g, dg):
    here = step(w, Z, g, dg)
    moves = [step(w + 1e-4 * d, Z, g, dg) - here for d in linalg.null_space(w[None]).T]
    return linalg.svdvals(moves)[0] / 1e-4


def project_out(w, found):
    for row in found:
        w = w - (row @ w) * row
    return w / np.linalg.norm(w)


def deflate(update, W0, n_steps):
    rows = np.empty((0, len(W0)))
    for w in W0:
        for _ in range(n_steps):
            w = project_out(update(w), rows)
        rows = np.vstack([rows, w])
    return rows


def deflate__negated_and_projecting_first(update, W0, n_steps):
    rows = []
    for w in W0:
        w = project_out(w, rows)
        for _ in range(n_steps):
            w = project_out(update(w), rows)
        rows.append(-w)
    return [list(row) for row in rows]


def deflate_best(update, score, starts, n_steps):
    rows = []
    for _ in starts.T:
        best, top = None, -np.inf
        for start in starts:
            w = project_out(start, rows)
            for _ in range(n_steps):
                w = project_out(update(w), rows)
            if score(w) > top:
                best, top = w, score(w)
        rows.append(best)
    return np.array(rows)


def decorrelate(b, found, C):
    for row in found:
        b = b - (row @ C @ b) * row
    return b / np.sqrt(b @ C @ b)


def decorrelate__by_whitening(b, found, C):
    L = linalg.cholesky(C, lower=True)
    return linalg.solve(L.T, project_out(b @ L, found @ L))


def symmetric_mixed(Z, W0, gs, dgs, tol, max_iter):
    W = W0
    for k in range(1, max_iter + 1):
        new = np.empty_like(W)
        for i, w in enumerate(W):
            new[i] = Z @ gs[i](w @ Z) / Z.shape[1] - dgs[i](w @ Z).mean() * w
        new = linalg.polar(new)[0]
        if (1 - np.abs(np.diag(new @ W.T))).max() < tol:
            return new, k
        W = new
    return W, max_iter


def nearest_orthonormal(W):
    return linalg.fractional_matrix_power(W @ W.T, -0.5) @ W


def nearest_orthonormal__polar(W):
    return linalg.polar(W)[0]


def orthonormal_around(W, known):
    free = linalg.null_space(known)
    return linalg.polar(W @ free)[0] @ free.T


def best_order(alpha):
    order = sorted(range(len(alpha)), key=lambda i: alpha[i])
    return order, sum(2 * alpha[i] + 1 for i, _ in itertools.combinations(order, 2))


def best_order__by_brute_force(alpha):
    def cost(order):
        return sum(2 * alpha[i] + 1 for i, _ in itertools.combinations(order, 2))

    order = min(itertools.permutations(range(len(alpha))), key=cost)
    return order, cost(order)


def separate(X):
    white = ica.whiten(X)
    W = ica.deflation(white.Z, ica.contrasts.gauss()).W
    return W @ white.V


def separate__by_hand(X):
    Z, V = sphere(X)
    W = linalg.polar(np.random.default_rng(5).normal(size=V.shape))[0]
    for _ in range(30):
        Y = W @ Z
        W = linalg.polar((Y * Y * Y) @ Z.T / Z.shape[1] - 3 * W)[0]
    return W @ V


def remove_component(X, B, k):
    mean = X.mean(axis=1, keepdims=True)
    Y = B @ (X - mean)
    Y[k] = 0
    return np.linalg.solve(B, Y) + mean


def remove_component__by_a_projector(X, B, k):
    mean, keep = X.mean(1)[:, None], np.diag(np.arange(len(B)) != k)
    return linalg.pinv(B) @ keep @ B @ (X - mean) + mean


def sir(P):
    wanted = (P**2).max(axis=1)
    return 10 * np.log10(wanted / ((P**2).sum(axis=1) - wanted))


def agreement(Y1, Y2):
    C = np.abs(stats.zscore(Y1, axis=1) @ stats.zscore(Y2, axis=1).T) / Y1.shape[1]
    rows, partners = optimize.linear_sum_assignment(-C)
    return C[rows, partners]


def suspect_pair(Y):
    C = np.corrcoef(np.abs(Y - Y.mean(axis=1, keepdims=True)))
    return max(itertools.combinations(range(len(Y)), 2), key=lambda pair: abs(C[pair]))


def suspect_pair__as_a_set(Y):
    C = np.abs(np.cov(stats.zscore(Y, axis=1) ** 2))
    np.fill_diagonal(C, 0)
    return set(divmod(C.argmax(), len(C)))
