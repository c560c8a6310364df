"""Round as another machine would. make test-rounding has each notebook's kernel start with this.

A result that an unsettled iteration or a tie decides then changes, and the comparison fails.
"""


def _nudge_decompositions():
    import numpy as np

    rng = np.random.default_rng(0)

    def nudged(decompose):
        def run(matrix, *arguments, **options):
            if np.asarray(matrix).dtype == float:
                matrix = matrix * (1 + 1e-15 * rng.uniform(-1, 1, np.shape(matrix)))
            return decompose(matrix, *arguments, **options)

        return run

    np.linalg.svd, np.linalg.eigh = nudged(np.linalg.svd), nudged(np.linalg.eigh)


_nudge_decompositions()
