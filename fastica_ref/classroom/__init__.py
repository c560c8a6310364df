"""Assignments that grade themselves.

Students import :mod:`.checks`, which needs only NumPy and SciPy. Everything else serves the
``fastica-class`` command and needs the ``classroom`` extra.
"""
