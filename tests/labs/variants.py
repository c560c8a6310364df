"""What readers write in the labs, as edits of the model answers."""

from fastica_ref.classroom.labs.script import model_answer

NORM = "np.linalg.norm(W, axis=1)"
CAUCHY = "g = Y / (1 + Y * Y)\n    dg = (1 - Y * Y) / (1 + Y * Y) ** 2"
STEP = "gradients - slopes[:, None] * W"
TEST = "np.all(1 - np.abs(cosines) < tol)"
STRENGTHS = "np.sqrt(np.abs(kappa)) * np.abs(q)"
ROUND = "1.5 * W - 0.5 * W @ W.T @ W"


def choice(g, dg):
    return CAUCHY, f"g = {g}\n    dg = {dg}"


# (lab, old, new, the hint that it should get). Each lab's most typical mistake comes first.
MISTAKES = [
    (1, "Z[i].std()", "Z[i].var()", "lab-variance"),
    (1, "X - X.mean(axis=1, keepdims=True)", "X - X.mean()", "lab-not-centred"),
    (1, "X - X.mean(axis=1, keepdims=True)", "X - X.mean(axis=1)", "shapes-clash"),
    (1, "Z[i].std()", "np.linalg.norm(Z[i])", "lab-variance"),
    (1, "overlap * Z[j]", "overlap", "lab-still-correlated"),
    (1, "overlap * Z[j]", "overlap * Z[i]", "lab-still-correlated"),
    (1, "- overlap", "+ overlap", "lab-overlap-added"),
    (1, "overlap * Z[j]", "Z[j]", "lab-not-white"),
    (1, "for j in range(i)", "for j in range(min(i, 1))", "lab-not-white"),
    (1, "return Z", "return Z[:, ::-1]", "lab-not-linear"),
    (1, "return Z", "return Z.T", "wrong-shape"),
    (1, "return Z", "Z", "no-return"),
    (2, "W / lengths[:, None]", "W", "lab-not-normalized"),
    (2, "lengths[:, None]", "np.linalg.norm(W)", "lab-one-length"),
    (2, "lengths[:, None]", "np.linalg.norm(W, axis=0)", "lab-column-lengths"),
    (2, "lengths[:, None]", "lengths", "shapes-clash"),
    (2, "directions @ Z", "[w @ Z for w in directions]", "lab-not-array"),
    (2, NORM, "np.sum(W * W, axis=1)", "lab-squared-length"),
    (2, NORM, "np.abs(W).sum(axis=1)", "lab-projections"),
    (3, " + 1 / np.sqrt(2)", "", "lab-no-baseline"),
    (3, "+ 1 /", "- 1 /", "lab-baseline-sign"),
    (
        3,
        "return G.mean(axis=1) + 1 / np.sqrt(2)",
        "return (G.mean(1) + 0.5**0.5) ** 2",
        "lab-sign-lost",
    ),
    (3, "-np.exp", "np.exp", "lab-sign-of-g"),
    (3, "projections(W, Z)", "projections(W, Z).mean(1, keepdims=True)", "lab-mean-inside"),
    (3, "G.mean", "G.sum", "lab-sum-not-mean"),
    (3, "-Y * Y / 2", "-Y * Y", "lab-contrast"),
    (3, "1 / np.sqrt(2)", "0.5", "lab-wrong-baseline"),
    (3, "axis=1", "axis=0", "wrong-shape"),
    (4, "np.abs(cosines)", "cosines", "lab-sign-flips"),
    (4, STEP, "gradients", "lab-no-derivative"),
    (4, "gradients - slopes", "gradients + slopes", "lab-derivative-added"),
    (4, " / Z.shape[1]", "", "lab-sum-not-mean"),
    (4, "Z.shape[1]", "len(Z)", "lab-divided-by-n"),
    (4, "slopes[:, None]", "dg.mean()", "lab-one-slope"),
    (4, "slopes[:, None]", "slopes", "lab-slopes-on-columns"),
    (4, STEP, f"projections({STEP}, np.eye(len(Z)))", "lab-normalized-too-soon"),
    (
        4,
        "    gradients =",
        "    g = np.tanh(W @ Z); dg = 1 - g * g\n    gradients =",
        "lab-fixed-nonlinearity",
    ),
    (4, "dg.mean", "g.mean", "lab-step"),
    (4, "np.all(1", "np.any(1", "lab-any-row"),
    (4, TEST, "1 - np.abs(cosines) < tol", "lab-one-verdict"),
    (4, "np.sum(W * W_old, axis=1)", "W @ W_old.T", "lab-never-settles"),
    (4, TEST, "np.all(np.abs(cosines) > tol)", "lab-always-settles"),
    (4, "W * W_old", "np.abs(W * W_old)", "mirror-image"),
    (4, f"return {STEP}", f"W[:] = {STEP}\n    return W", "changes-argument"),
    (4, STEP, f"({STEP}).view(np.matrix)", "lab-not-array"),
    (4, "< tol", "< 1e-6", "lab-tolerance"),
    (4, TEST, "np.sum(1 - np.abs(cosines)) < tol", "lab-rows-added"),
    (4, TEST, "np.linalg.norm(1 - np.abs(cosines)) < tol", "lab-rows-added"),
    (4, TEST, "np.mean(1 - np.abs(cosines)) < tol", "lab-tolerance"),
    (5, STRENGTHS, "np.abs(q)", "lab-nearest-source"),
    (5, STRENGTHS, "np.abs(kappa)", "lab-largest-kurtosis"),
    (5, STRENGTHS, "np.abs(kappa * q)", "lab-no-root"),
    (5, "np.abs(q)", "q", "lab-signed-share"),
    (5, "np.abs(kappa)", "kappa", "lab-signed-kurtosis"),
    (5, "np.argmax", "np.max", "lab-index"),
    (5, "np.argmax", "1 + np.argmax", "lab-index"),
    (5, STRENGTHS, "np.abs(kappa * q**3)", "lab-winner"),
    (6, "W @ W.T @ W", "W * W * W", "lab-entrywise"),
    (6, "W @ W.T @ W", "W * W.T * W", "lab-product"),
    (6, "W / np.linalg.norm(W)", "W", "lab-diverged"),
    (6, "np.linalg.norm(W)", "np.linalg.norm(W, axis=1)[:, None]", "lab-rows-rescaled"),
    (6, "np.linalg.norm(W)", "np.abs(W).max()", "lab-parallel-rows"),
    (6, "np.linalg.norm(W)", f"{NORM}.max()", "lab-parallel-rows"),
    (6, "np.linalg.norm(W)", "np.linalg.norm(W, 1)", "lab-one-long-line"),
    (6, "np.linalg.norm(W)", "np.linalg.norm(W, np.inf)", "lab-one-long-line"),
    (6, "W @ W.T @ W", "W @ W @ W", "lab-product"),
    (6, "W @ W.T @ W", "W.T @ W @ W", "lab-product"),
    (6, "W @ W.T @ W", "W @ W @ W.T", "lab-product"),
    (6, "W = W /", "W /=", "changes-argument"),
    (6, "return W", "return -W", "lab-not-nearest"),
    (6, ROUND, "W", "lab-only-scaled"),
    (6, "1.5 * W", "1.2 * W", "lab-not-orthogonal"),
    (7, *choice("Y**3", "3 * Y**2"), "lab-not-robust"),
    (7, *choice("np.tanh(2 * Y)", "1 - g * g"), "lab-derivative"),
    (7, *choice("np.sign(Y)", "0 * Y"), "lab-steps"),
    (7, *choice("1 / (1 + np.exp(-Y))", "g * (1 - g)"), "lab-not-robust"),
    (7, *choice("2 * Y", "2 + 0 * Y"), "lab-linear"),
    (7, *choice("Y * Y", "2 * Y"), "lab-even"),
    (7, *choice("np.sin(20 * Y)", "20 * np.cos(20 * Y)"), "lab-blind"),
    (7, "return g, dg", "return dg, g", "lab-swapped"),
    (7, "return g, dg", "return g", "two-results"),
    (8, "W = orthogonal_rows(W)", "W = projections(W, np.eye(3))", "lab-rows-collapse"),
    (8, "make_white(X)", "X", "lab-raw-data"),
    (8, "projections(W, Z)", "projections(W, X)", "lab-raw-data"),
    (8, "(W, W_old,", "(W, W,", "lab-stops-at-once"),
    (8, "fixed_point_step(W,", "fixed_point_step(np.eye(3),", "lab-not-separated"),
    (8, "has_settled(W, W_old, 1e-6)", "False", "lab-never-stops"),
    (8, "return estimates", "return estimates[-1]", "lab-list-of-steps"),
]

# Other right answers.
RIGHT = [
    (1, "Z[i].std()", "Z[i].std(ddof=1)"),
    (
        1,
        "    for i in",
        "    return np.linalg.solve(np.linalg.cholesky(np.cov(X)), Z)\n    for i in",
    ),
    (1, "return Z", "return Z.astype('float32')"),
    (2, "directions @ Z", "W @ Z / (W @ Z).std(axis=1, keepdims=True)"),
    (3, "1 / np.sqrt(2)", "0.7071"),
    (4, "Z.shape[1]", "(Z.shape[1] - 1)"),
    (4, TEST, "all(abs(c) > 1 - tol for c in cosines)"),
    (4, TEST, "np.max(1 - np.abs(cosines)) < tol"),
    (5, STRENGTHS, "np.abs(kappa) * q**2"),
    (6, "np.linalg.norm(W)", "np.abs(W).sum()"),
    (6, "np.linalg.norm(W)", "np.linalg.norm(W, 2)"),
    (6, "np.linalg.norm(W)", "(np.linalg.norm(W, 1) * np.linalg.norm(W, np.inf)) ** 0.5"),
    (7, *choice("np.tanh(Y)", "1 - g * g")),
    (7, *choice("-np.tanh(2 * Y)", "-2 * (1 - g * g)")),
    (7, *choice("Y * np.exp(-Y * Y / 2)", "(1 - Y * Y) * np.exp(-Y * Y / 2)")),
    (7, *choice("np.arctan(Y)", "1 / (1 + Y * Y)")),
    (7, *choice("np.sin(Y)", "np.cos(Y)")),
    (7, *choice("np.clip(Y, -1, 1)", "np.abs(Y) < 1")),
    (8, "1e-6", "1e-12"),
    (8, "np.eye(len(X))", "orthogonal_rows(np.random.default_rng(0).normal(size=(3, 3)))"),
]


def edited(lab, old, new):
    assert old in model_answer(lab)
    return model_answer(lab).replace(old, new)
