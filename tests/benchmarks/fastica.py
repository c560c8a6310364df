"""Measure ``fastica`` beside scikit-learn and Picard: python -m tests.benchmarks.fastica [PART ...]

Prints the tables of book/pages/benchmark.md. Run it on an idle machine: times are by the clock.
"""

import platform
import sys
import time
import tracemalloc
import warnings
from functools import partial
from importlib.metadata import version

import numpy as np
from picard import picard
from sklearn.decomposition import FastICA

from fastica_ref import amari_index, datasets, fastica, laws
from tests.fitting import broken, problems, random_problems
from tests.fitting.problems import mixing, pairing, sources

SIZES = [(4, 10_000), (64, 20_000), (4, 1_000_000), (16, 200_000), (64, 100_000)]
LAWS = [
    laws.uniform(),
    laws.laplace(),
    laws.exponential(),
    laws.student_t(5),
    laws.gaussian_mixture([1 / 2, 1 / 2], [-1, 1], [0.6, 0.6]),
    laws.gaussian_mixture([3 / 4, 1 / 4], [0, 2], [0.5, 0.5]),
    laws.gaussian_mixture([1 / 6, 2 / 3, 1 / 6], [-1, 0, 1], [0.25, 0.25, 0.25]),
]


def ours(X, seed, **options):
    return fastica(X, rng=seed, **options).sources


def scikit_learn(X, seed, **options):
    return FastICA(random_state=seed, **options).fit_transform(X.T).T


def with_picard(X, seed, **options):
    return picard(X, random_state=seed, **options)[2]


DEFAULTS = {
    "fastica": ours,
    "scikit-learn, svd": scikit_learn,
    "scikit-learn, eigh": partial(scikit_learn, whiten_solver="eigh"),
    "Picard": with_picard,
}
SAME_ALGORITHM = {
    "fastica": partial(ours, contrast="logcosh", tol=1e-8),
    "scikit-learn, svd": partial(scikit_learn, tol=1e-8),
    "scikit-learn, eigh": partial(scikit_learn, tol=1e-8, whiten_solver="eigh"),
}


def clean(n, T, name):
    """Return a mixture in the memory layout that the named method prefers."""
    rng = np.random.default_rng(0)
    X = problems.mixed(rng, sources(rng, n, T))
    return np.asfortranarray(X) if name.startswith("scikit") else X


def seconds(method, X):
    """The median over five starts."""
    time.sleep(0.5)  # OpenBLAS's threads spin on for a while after the method before
    times = []
    for seed in range(5):
        start = time.perf_counter()
        method(X, seed)
        times.append(time.perf_counter() - start)
    return np.median(times)


def peak_memory(method, X):
    tracemalloc.start()
    method(X, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / X.nbytes


def show(title, columns, rows):
    print(f"\n{title}\n")
    for cells in [columns, ["---"] * len(columns), *rows]:
        print("|", " | ".join(cells), "|", flush=True)


def speed():
    for title, methods in [("log cosh at tol=1e-8", SAME_ALGORITHM), ("defaults", DEFAULTS)]:
        rows = [
            [
                f"{n} × {T:,}",
                *(f"{1000 * seconds(m, clean(n, T, k)):.1f}" for k, m in methods.items()),
            ]
            for n, T in SIZES
        ]
        show(f"Milliseconds, {title}", ["Size", *methods], rows)


def hard_speed():
    kinds = {
        "Student's t3, 16 × 200,000": lambda rng: rng.standard_t(3, (16, 200_000)),
        "Shared loudness, 32 × 100,000": lambda rng: problems.loud_together(
            rng, rng.laplace(size=(32, 100_000))
        ),
        "8 Laplace and 24 Gaussian × 30,000": lambda rng: np.vstack(
            [rng.laplace(size=(8, 30_000)), rng.standard_normal((24, 30_000))]
        ),
        "Laplace, 300 × 100,000": lambda rng: rng.laplace(size=(300, 100_000)),
    }
    rows, rng = [], np.random.default_rng(0)
    for name, draw in kinds.items():
        X = problems.mixed(rng, draw(rng))
        taken = seconds(ours, X)
        peer = seconds(DEFAULTS["scikit-learn, eigh"], np.asfortranarray(X))
        rows.append([name, f"{1000 * taken:.0f}", f"{1000 * peer:.0f}", f"{peer / taken:.1f}"])
    show("Milliseconds, hard data", ["Sources", "fastica", "eigh", "Ratio"], rows)


def memory():
    peaks = [f"{peak_memory(m, clean(16, 200_000, k)):.2f}" for k, m in DEFAULTS.items()]
    show("Peak memory over the size of the input", list(DEFAULTS), [peaks])


def scaling():
    rows = []
    for T in (200_000, 2_000_000):
        X = clean(16, T, "fastica")
        megabytes = peak_memory(ours, X) * X.nbytes / 1e6
        rows.append([f"16 × {T:,}", f"{seconds(ours, X):.2f}", f"{megabytes:.0f}"])
    show("Ten times the samples", ["Size", "Seconds", "Peak MB"], rows)


def attempt(method, X, seed=0, **options):
    """Return the sources, or None after an error, and whether the method said anything."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        try:
            Y = method(X, seed, **options)
        except (ValueError, np.linalg.LinAlgError):
            return None, True
    return (Y if np.isfinite(Y).all() else None), bool(said)


def accuracy():
    kinds = {
        "Uniform, Laplace": lambda rng: sources(rng),
        "Laplace only": lambda rng: laws.sample([laws.laplace()] * 4, 4000, rng),
        "Logistic only": lambda rng: laws.sample([laws.logistic()] * 4, 4000, rng),
        "Random laws": lambda rng: laws.sample(rng.choice(np.array(LAWS), 4), 4000, rng),
    }
    rows = []
    for name, draw in kinds.items():
        rng, errors = np.random.default_rng(0), []
        for _ in range(100):
            S = draw(rng)
            X, inverse = problems.mixed(rng, S), np.linalg.pinv(S - S.mean(axis=1)[:, None])
            errors.append([amari_index(attempt(m, X)[0] @ inverse) for m in DEFAULTS.values()])
        rows.append([name, *(f"{100 * error:.2f}" for error in np.mean(errors, axis=0))])
    show("Mean Amari index × 100", ["Sources", *DEFAULTS], rows)


def hard_problems(rng):
    """Yield a name, the data, the sources and the samples on which to judge the answer."""
    S, A, everywhere = sources(rng), mixing(rng), np.arange(4000)
    yield "Clean", A @ S, S, everywhere
    wide = mixing(rng, 4, 5) @ S
    yield "Average reference", wide - wide.mean(axis=0), S, everywhere
    yield "Flat channel", np.vstack([A @ S, np.ones(4000)]), S, everywhere
    yield "Mixed units", A @ S * [[1e-13], [1e-13], [1e-5], [1e-5]], S, everywhere
    X, glitches = problems.with_glitches(rng, A, S, 5, 100)
    yield "Five glitches", X, S, np.delete(everywhere, glitches)
    yield "Zero padding", np.pad(A @ S, [(0, 0), (0, 4000)]), S, everywhere
    S = problems.lopsided(rng, 4)
    yield "Lopsided sources", A @ S, S, everywhere
    S = np.vstack([sources(rng, 2), rng.standard_normal((2, 4000))])
    yield "Two Gaussians", A @ S, S, everywhere


def failures():
    rng, counts = np.random.default_rng(0), {}
    for _ in range(50):
        for name, X, S, judged in hard_problems(rng):
            tally = counts.setdefault(name, np.zeros((len(DEFAULTS), 2), dtype=int))
            for row, method in zip(tally, DEFAULTS.values()):
                Y, spoke = attempt(method, X)
                if Y is not None:
                    Y = Y[:, judged]
                    Y = Y[Y.std(axis=1) > 0]
                if Y is None or len(Y) < 4 or pairing(S[:, judged], Y)[1].min() < 0.9:
                    row += 1, not spoke
    rows = [[name, *(f"{a} ({b})" for a, b in tally)] for name, tally in counts.items()]
    show("Failures in 50 (of which silent)", ["Data", *DEFAULTS], rows)


def guards():
    rng = np.random.default_rng(1)  # the tests have seed 0
    outcomes = [seen for _ in range(1000) if (seen := random_problems.harmed(rng)) is not None]
    rows = [["Exact", f"{sum(outcomes)} of {len(outcomes)}"]]
    for dirt in random_problems.DIRT:
        failed = sum(random_problems.spoiled(rng, dirt) for _ in range(200))
        rows.append([dirt.__name__.replace("_", " ").capitalize(), f"{failed} of 200"])
    show("Failures on random problems", ["Data", "Failures"], rows)


def error_bars():
    T = 10_000
    kinds = {
        "Independent samples": partial(problems.slow_sources, T=T, memory=0),
        "Neighbours at 0.95": partial(problems.slow_sources, T=T, memory=0.95),
        "Neighbours at 0.995": partial(problems.slow_sources, T=T, memory=0.995),
        "Shared loudness": lambda rng: problems.loud_together(rng, rng.laplace(size=(3, T))),
    }
    settings = {
        "Default": {},
        "Deflation": {"algorithm": "deflation"},
        "log cosh": {"contrast": "logcosh"},
        "Kurtosis": {"contrast": "kurtosis"},
    }
    rows = [
        [name]
        + [
            f"{problems.error_ratio(draw, 60, np.random.default_rng(0), **options):.2f}"
            for options in settings.values()
        ]
        for name, draw in kinds.items()
    ]
    show("Real over predicted error", ["Sources", *settings], rows)


def broken_models():
    peers, rows = [scikit_learn, with_picard], []
    for family in broken.BROKEN + broken.SOUND:
        rng, counts = np.random.default_rng(0), np.zeros(5, dtype=int)
        for _ in range(50):
            recording = family(rng)
            X, n = recording.X, recording.n_components
            fit, inverse = fastica(X, n), np.linalg.pinv(X - X.mean(axis=1, keepdims=True))
            silent = []
            for peer in peers:
                Y, spoke = attempt(peer, X, n_components=n)
                silent.append(not spoke and recording.leaks(Y @ inverse).max() > 0.1)
            counts += [not fit.independent, not fit.reliable.all(), recording.misled(fit), *silent]
        rows.append([family.__name__.replace("_", " ").capitalize(), *map(str, counts)])
    columns = ["Data", "not independent", "doubted", "misled", "scikit-learn", "Picard"]
    show("Of 50 problems", columns, rows)


def eeg():
    if not datasets.eeg_path().exists():
        return print("\nThe EEG is missing. Get it with: make data")
    (X, forehead), rows = broken.real_eeg(), []
    methods = {
        "fastica": lambda n, seed: ((fit := fastica(X, n, rng=seed)).sources, not fit.converged),
        "scikit-learn": lambda n, seed: attempt(scikit_learn, X, seed, n_components=n),
        "Picard": lambda n, seed: attempt(with_picard, X, seed, n_components=n),
    }
    for n in (20, 64):
        for name, method in methods.items():
            runs = []
            for seed in range(5):
                start = time.perf_counter()
                Y, unconverged = method(n, seed)
                taken = time.perf_counter() - start
                runs.append([not unconverged, pairing(forehead[None], Y)[1][0], taken])
            converged, blink, times = np.transpose(runs)
            figures = f"{converged.sum():.0f}", f"{blink.min():.2f}", f"{np.median(times):.1f}"
            rows.append([f"{name}, {n}", *figures])
    show("A real EEG", ["Method, components", "Converged of 5", "Blink", "Seconds"], rows)


TIMES = speed, hard_speed, memory, scaling, eeg
COUNTS = accuracy, failures, guards, broken_models, error_bars
PARTS = {part.__name__: part for part in TIMES + COUNTS}


def main(names):
    if unknown := set(names) - set(PARTS):
        sys.exit(f"Unknown part {unknown.pop()!r}. Choose among: {', '.join(PARTS)}.")
    packages = ("numpy", "scipy", "scikit-learn", "python-picard")
    print(platform.machine(), "Python", platform.python_version())
    print(*(f"{name} {version(name)}" for name in packages), sep=", ")
    warnings.simplefilter("ignore")
    for name in names or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
