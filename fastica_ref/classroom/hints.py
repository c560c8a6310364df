"""What checks and feedback pages say to students. The Chinese is in ``hints.zh.md``."""

from functools import cache
from pathlib import Path

from ..translation import translate

LANGUAGES = ("en", "zh")

HINTS: dict[str, str] = {
    # Any part
    "passed": "The visible checks pass.",
    "not-written": "This part is not written yet. Replace the line that raises "
    "NotImplementedError with your code, and run that cell again.",
    "borrowed": "Your function hands its work to fastica_ref or another ICA library. Here the "
    "task is to write that step yourself, with NumPy and SciPy.",
    "no-return": "Your function returns None. Does every path through it end in a return?",
    "two-results": "Return two things, in the order that the task gives them.",
    "swapped": "The two results are in the wrong order.",
    "wrong-shape": "The result has the wrong shape. Channels are rows and samples are columns; "
    "look at the axis of each mean, and at each transpose.",
    "shapes-clash": "Two arrays in your code have shapes that do not fit. Samples run along "
    "axis 1, so a mean over them needs axis=1, and keepdims=True if you then subtract it.",
    "not-finite": "The result holds NaN, infinity or complex numbers. Look for a division by "
    "zero, or the root or logarithm of a negative number.",
    "counts-from-one": "Count from 0, as Python does.",
    "mean-axis": "A mean seems to run over the wrong axis. An expectation averages over the "
    "samples (axis 1) and leaves one number for each channel.",
    "sum-not-mean": "An expectation is a mean, and one of yours is a sum. Divide by the number "
    "of samples.",
    "mean-inside": "You apply the function to the mean. Apply it to every value first, and "
    "average afterwards.",
    "not-unit": "Each vector that you return must have length 1. Divide by its norm, last of all.",
    "columns-not-rows": "You are working on columns. Here each unit is a row of the matrix.",
    # Whitening and contrasts
    "no-centring": "The data have not been centred. Subtract each signal's own mean first.",
    "only-rescaled": "Rescaling each channel leaves the channels correlated. V has to combine "
    "them, so it cannot be diagonal.",
    "only-rotated": "The outputs are uncorrelated, but their variances are not 1. Divide each "
    "principal direction by its standard deviation.",
    "no-square-root": "You divide by the eigenvalues. They are squared sizes, so divide by "
    "their square roots.",
    "transposed-whitener": "The transpose of your V would whiten. NumPy returns eigenvectors as "
    "columns, and V needs them as rows.",
    "not-white": "The covariance of the result is not the identity. With C the covariance of "
    "the data, V C V^T should be I; check that on paper for your V.",
    "whitener-differs": "Z is white, but it is not V times the centred data. Return the V that "
    "you used.",
    "weakest-kept": "You seem to keep the weakest directions, and some have no variance at all. "
    "np.linalg.eigh lists the smallest eigenvalue first.",
    "wrong-subspace": "The rows of V do not span the k directions of largest variance. Take "
    "whole eigenvectors of the covariance: they are the columns of what eigh returns.",
    "density-constant": "The result is too large by the square root of 2 pi. The weights of an "
    "expectation must add up to 1.",
    "hermite-weight": "This is the mean for variance 1/2. Your rule has the weight exp(-u^2), "
    "and the standard Gaussian has exp(-u^2/2).",
    "too-rough": "Close, but not to six decimals. Random samples converge far too slowly for "
    "that; use a quadrature rule, and let it reach well into the tails.",
    "gaussian-mean": "Integrate G times the standard Gaussian density over the whole line. Try "
    "G(u) = 1 and G(u) = u^2: both must give 1.",
    "no-square": "This is the gap between the two means. The contrast (8.1) is its square.",
    "no-baseline": "Subtract the Gaussian baseline before you square, or a Gaussian signal will "
    "not score zero.",
    "square-inside": "You square each sample's difference and then average. In (8.1) the "
    "average comes first.",
    "not-standardized": "Your value changes when the signal is multiplied by a constant. Divide "
    "by the standard deviation (not the variance) before applying G.",
    "negentropy": "This is not (8.1). Standardize y, average G over it, subtract the baseline, "
    "and square.",
    "not-probabilities": "Probabilities cannot be negative and must add up to 1, for every "
    "kurtosis that is asked for. Return the values first and the probabilities second.",
    "law-not-standard": "Your law does not have mean 0 and variance 1. Let the variance fix "
    "the size of the values, then see what the probabilities do to the fourth moment.",
    "minus-three": "Kurtosis here is the fourth moment minus 3, so that a Gaussian has 0.",
    "law-kurtosis": "Mean and variance are right, but the kurtosis is not. Write the second and "
    "fourth moments in terms of your unknowns, and divide one by the other.",
    "variance-moved": "The wild value also changes the variance and the mean. Standardize the "
    "new sample before you take its fourth moment.",
    "mean-moved": "Nearly: the wild value also moves the mean. Take the moments about the new "
    "mean.",
    "spoiled-kurtosis": "Write the sums of the first four powers over all T + 1 values; the old "
    "fourth moment is kappa + 3. Then turn them into moments about the new mean.",
    # One unit
    "no-derivative-term": "The term with g' is missing. Without it the step only follows the "
    "gradient, and is no longer Newton's.",
    "plus-derivative-term": "The term with g' has the wrong sign. Update (8.3) subtracts it.",
    "g-for-derivative": "The second term uses g. It needs the derivative, dg.",
    "update": "This is not update (8.3). Form y = w @ Z first; the first term is a vector of "
    "means, and the second is one mean times w.",
    "sign-flips": "Your stopping test sees a change when w only flips its sign. Compare "
    "directions: take the absolute value of the inner product.",
    "stopping-test": "The loop stops at the wrong step. Stop as soon as 1 - |w_new . w| < tol, "
    "and make that comparison before you overwrite w.",
    "old-iterate": "You return the iterate before the last one. Keep the step that passed the "
    "test.",
    "step-count": "The vector is right but the count is not. Count every call of advance, the last "
    "one included.",
    "ignores-max-iter": "The loop must end after exactly max_iter steps if the test has not been "
    "met by then.",
    "rounding-floor": "Errors at the level of rounding spoil your fit. Leave out every error "
    "below 1e-13 before you take logarithms.",
    "log-constant": "The order is right, but you return the logarithm of the constant.",
    "fit-rate": "Take logarithms of the law: the logarithm of each error is a straight-line "
    "function of that of the error before it, not of the step number.",
    "nearest-source": "The nearest source does not always win. Its skewness counts too.",
    "most-skewed": "The most skewed source does not always win. The start counts too.",
    "kurtosis-rule": "That is the rule for cubing, or the largest coordinate after one step. "
    "Find the rescaling of q that a step simply squares.",
    "signed-pull": "Signs do not decide the winner, since each step squares them away. Compare "
    "absolute values.",
    "skew-winner": "Expand the mean of s_i (q . s)^2 for independent sources: one term survives. "
    "Then rescale q so that a step squares each coordinate, and compare sizes.",
    "signed-rate": "The factor is a size. Take absolute values, of lambda and of the "
    "eigenvalues, before you look for the largest.",
    "rate-not-normalized": "You have differentiated the update before its normalization, which "
    "divides by the length of the update.",
    "frobenius": "You have the Frobenius norm. The worst direction is given by the largest "
    "singular value: np.linalg.norm(M, 2).",
    "along-w": "The factor is too large. Keep only directions orthogonal to w, on both sides of "
    "the derivative, and remember the term with the mean of g'.",
    "contraction": "Differentiate (8.3) with respect to w, restrict the result to directions "
    "orthogonal to w, and divide by the length of the update.",
    # Several units
    "projection-kept": "You return the part of w along the rows found. Return what is left.",
    "projection-added": "You add the parts along the rows found. Subtract them.",
    "one-row-only": "The result is orthogonal to only one of the rows found. Remove the part "
    "along each of them.",
    "normalized-too-soon": "You normalize before projecting, and projecting shortens the vector "
    "again. Normalize last.",
    "project-out": "Subtract from w its inner product with each row found, times that row. With "
    "no rows there is nothing to subtract.",
    "entrywise-power": "Is your root taken entry by entry? On an array, ** and np.sqrt act on "
    "each entry; a matrix root acts on the eigenvalues.",
    "only-normalized": "The rows have length 1 but are not orthogonal to each other.",
    "not-nearest": "The rows are orthonormal, but other orthonormal rows are nearer. "
    "Gram-Schmidt and QR favour the first row; (8.5) treats all rows alike.",
    "not-orthonormal": "The rows are not orthonormal. In (8.5) the inverse square root is that "
    "of the matrix W W^T, not of its entries, and it multiplies W from the left.",
    "same-source": "Two rows have found the same source. After every update, remove the parts "
    "along all the rows found before.",
    "project-every-step": "The rows are not where deflation settles. Project and normalize after "
    "every one of the updates, not just at the start or the end.",
    "known-rows-moved": "You orthogonalize the known rows together with the others, so they "
    "move too. They must stay where they are.",
    "not-clear-of-known": "The result is not orthogonal to the known rows. Remove from every row "
    "its parts along them.",
    "orthogonalized-too-soon": "The rows avoid the known ones but are not orthonormal. "
    "Projecting undoes orthogonality, so think about which operation comes last.",
    "rows-rescaled": "You normalize the rows before orthogonalizing them. That changes their "
    "weights, and so changes which matrix is nearest.",
    "not-an-order": "The order must list each source's index once.",
    "worst-first": "That is the worst order. The error of an early row is passed to every later "
    "one.",
    "best-order": "Another order costs less. Count how often the alpha of the first source "
    "enters the total, then that of the second. Return indices of sources, not ranks.",
    "no-inherited-error": "The total counts only leaks of later sources into earlier estimates. "
    "Each pair also leaks the other way.",
    "no-whitening-error": "Each inherited leak has variance alpha + 1, and the 1 is missing.",
    "total-leak": "The order is right but the total is not. Each pair of sources adds two leaks, "
    "and both depend on the alpha of the one found first.",
    # An unknown mixture
    "whitener-left-out": "Your matrix separates the white data. B must act on the recording, so "
    "it has to include the whitening.",
    "product-order": "The factors are in the wrong order. The matrix that acts first stands on "
    "the right.",
    "mixing-returned": "That is the mixing matrix. Return its inverse.",
    "only-whitened": "The outputs are white but still mixed. Is the rotation missing, "
    "transposed, or stopped before it converged?",
    "not-separated": "The outputs are still mixtures. Whiten, find the rotation, and combine "
    "the two matrices.",
    "output-variance": "The sources are separated, but the outputs should have variance 1.",
    "decibels": "The ratio is right but the unit is not. Decibels are 10 log10 of a ratio of "
    "powers, and a power is a squared gain.",
    "signal-in-interference": "Your interference includes the wanted source. Leave it out.",
    "diagonal-assumed": "You take the wanted source from the diagonal, but ICA returns sources "
    "in any order. Take the strongest in each row.",
    "signed-gain": "A gain can be negative. Find the strongest source after squaring.",
    "sir": "Square the gains first. Then, in each row, divide the largest by the sum of the "
    "others.",
    "mean-lost": "The waveforms are right but the channel means have changed. Centre before "
    "unmixing, and add the means back at the end.",
    "component-kept": "You return the component that was to be removed. Return the rest.",
    "transpose-for-inverse": "B includes the whitening, so it is not orthogonal, and its "
    "transpose does not undo it. Use its inverse.",
    "row-for-column": "A component reaches the channels through a column of the mixing matrix, "
    "not a row.",
    "remove-component": "Unmix the centred data, set row k to zero, and go back to the channels.",
    "agreement": "Correlate each row of Y1 with each row of Y2. np.corrcoef(Y1, Y2) holds those "
    "numbers in its upper right block.",
    "order-assumed": "You compare row i with row i, but two runs can return the sources in "
    "different orders.",
    "order-of-first": "The values are right, but they should follow the order of the rows of Y1.",
    "signed-correlation": "A source and its negative are the same source. Take absolute values "
    "before you pair the rows.",
    "covariance-for-correlation": "Your result depends on the scale or the mean of the signals. "
    "Use correlations.",
    "shared-partner": "Two rows of Y1 share a partner, which hides a lost source. Use each row "
    "of Y2 once.",
    "greedy-pairing": "Taking the best pair first does not always give the largest total. See "
    "scipy.optimize.linear_sum_assignment.",
    "self-pair": "Every signal is perfectly correlated with itself. Leave out the diagonal.",
    "negative-dependence": "For two mixed sub-Gaussian sources the squares are negatively "
    "correlated. Look for the largest absolute value.",
    "suspect-pair": "That pair is independent. The outputs themselves are always uncorrelated, "
    "so correlate their squares, and return the two row indices.",
    # Handouts and feedback pages
    "answer-here": "YOUR ANSWER HERE",
    "hidden-failed": "The visible checks pass, but not those on other data of other sizes.",
    "timeout": "This cell was stopped because it took too long. Is there a loop that never ends?",
    "out-of-memory": "This cell was stopped because it needed too much memory. Is there an array "
    "with a row and a column for every sample, or a list that never stops growing?",
    "dead-kernel": "Python crashed or was told to exit while this cell ran.",
    "endless-output": "This cell was stopped because it showed too much. Is there a print in a "
    "loop that never ends?",
    "added-cell": "Added or edited by the student:",
    "not-run": "Your newest files have not been graded. Please ask your instructor.",
    "pending": "pending",
    "total": "Total",
    "total-so-far": "Total so far",
    "comment": "Comment",
}

_language = "en"


def use_language(language: str) -> None:
    """Choose the language of the hints: "en" or "zh"."""
    global _language
    if language not in LANGUAGES:
        raise ValueError(f"There are no hints in {language!r}. Choose one of {LANGUAGES}.")
    _language = language


def hint(key: str, language: str | None = None) -> str:
    """Return a hint. Text that is not a key is an instructor's own hint, and stands for itself."""
    return (_chinese() if (language or _language) == "zh" else HINTS).get(key, key)


@cache
def _chinese() -> dict[str, str]:
    return translate(HINTS, Path(__file__).with_name("hints.zh.md"), notice="")


class Mistake(AssertionError):
    """A wrong answer. Feedback shows the hint, but never the detail, from a hidden test."""

    def __init__(self, key: str, detail: str = "") -> None:
        super().__init__(f"{hint(key)}\n{detail}".strip())
        self.key = key

    def _render_traceback_(self) -> list[str]:
        """Have IPython show the hint alone: the check's own frames would bury it."""
        return [str(self)]
