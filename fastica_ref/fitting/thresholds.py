"""The numbers that decide what ``fastica`` keeps and what it trusts, each with its source.

"Calibrated" names a part of ``python -m tests.tools.calibration``, which shows what the number
does on data where it should act, and on data where it should not.
"""

# Rank. The first two are shares of the largest singular value.
ALWAYS_DROPPED = 1e-10  # a million times float64's rounding, as in the chapter's whiten
NEVER_DROPPED = 3e-3  # 50 dB; or counts of 0, 1 and 2 would pass for rounding
ROUNDING = 0.5  # of a step; rounding adds a deviation of 1 / sqrt(12) = 0.29 steps
FLOAT_STEPS = 32  # floats were rounded before a reference was subtracted, when they were larger

# Outliers and padding. Calibrated: outliers.
MOST_OUTLIERS = 0.15  # a larger share of the samples is part of the signal
RECURRENCE_LEVEL = 0.05  # at most this chance that any unrelated glitch seems to recur
LONGEST_EVENT = 8  # samples; a longer one is cut up, so a lasting waveform recurs within itself
SMOOTH = 0.4  # how far a wave may be from the mean of its neighbours; a step is at 0.5 of its peak
SHORTEST_WAVE = 4  # samples; fewer glitches in a row can look smooth by chance
FEWEST_COPIES = 10  # of 2000 samples looked at, before one sample counts as padding
CODE_GAP = 5  # interquartile ranges, or 7 Gaussian deviations, from a code to the nearest value
CODE_LEVEL = 0.01  # the chance that a source repeats a value as often as a code does
AT_REST = 0.05  # this share of the samples on one line shows sources that rest

# The rotation. Calibrated: rotation.
FIRST_TOL, ROUGH_TOL = 1e-2, 1e-5  # of the log cosh stage, and of the others but the last
SETTLED = 0.03  # radians for a pair; a smaller move does not call for new scores
PATIENCE = 12  # plain steps that may fail to shrink, plus n / 4 for leaving a random start
RIDGE = 1e-3  # added to the covariance of the basis of the scores
BETTER_TURN = 1.05  # a turn must raise the negentropy of a pair by this factor
SPIKY = 30  # a fourth moment beyond which a histogram sees little but the central peak
SUSPECT = 25  # a pair's dependence; chi-square with 4 degrees passes it once in 20,000
FAINT = 300  # T times (Fisher information - 1), below which dependence is too faint to show
BLUNT = 0.2  # Fisher information - 1; two components below it may be a mixture at any T

# Single precision rounds a step by 1e-7, which is 1e-14 as 1 - cos(angle).
SINGLE_TOL = 1e-11
SINGLE_SAMPLES = 10_000  # below it the gain is small, and float64 repeats better across machines

# Error bars. Calibrated: error_bars.
BATCHES = 40  # a standard error from 40 batch means is itself good to 1 / sqrt(2 * 39) = 11%
MOST_ADDED = 0.23  # to a variance by reusing the last step; 1.11^2 - 1, so within those 11%
CHANCE_CORRELATION = 0.2  # of neighbouring batches; chance alone gives 1 / sqrt(40) = 0.16
MOST_CORRELATION = 0.7  # beyond it, 40 batches are too few to say how many they count for
SOFT = 0.5  # a pair that has lost this share of its curvature may turn freely...
FLAT = 0.1  # ...unless some turn costs it this share of its negentropy

# Tests of the model. Calibrated: independence, gaussianity.
FIT_LEVEL = 0.001  # the chance that a fit of independent sources fails any test of its pairs
PAIR_LEVEL = 0.01  # the same for one component, once the fit has failed, and for its cut
# Leaks a and b of one signal correlate two components by only a * b. So a correlation c
# suggests a leak of sqrt(c), or this many times c if that is less: b is seldom below 1/3.
LEAK_PER_CORRELATION = 3
SAME_DRIFT = 0.5  # a squared correlation that 40 unrelated batch means pass once in 10^6
FEWEST_TESTED = 10_000  # samples, or a sixteenth of a long record, provided that on those...
RESOLUTION = 0.02  # ...the leaks into every component have this standard error on average
SMALLEST_MISFIT = 0.05  # 26 dB; below it, components still look independent
GAUSSIAN_LEVEL = 1e-4  # the chance that any Gaussian component is taken for something else
SHARED_EDGES = 0.1  # a squared leak, LARGEST_ERROR^2; a pair that is round in every way has 1/3
BELL_SHAPED = 1.0  # the largest size of kurtosis that is called Gaussian

# Verdicts. These are conventions, not estimates.
LARGEST_LEAK = 0.15  # from one source: 16 dB
LARGEST_ERROR = 0.3  # from all together: 10 dB, or a correlation of 0.96 with the source
SAMPLES_PER_COMPONENT = 20  # calibrated: short_records
CLOSE_CUT = 0.5  # a cut is no clear gap if the next singular value is over this share of the last
