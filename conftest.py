"""Set-up shared by the tests and by nbval, which re-runs every notebook."""

import os
from functools import partial
from tempfile import TemporaryDirectory

import nbval.kernel
import pytest
from hypothesis import settings

from book.layout import lacks_data
from book.tools.outputs import forgive_rounding

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # A kernel's TCP ports are chosen before it binds them, and it dies if another worker takes one.
    if os.name == "posix":
        config.add_cleanup((sockets := TemporaryDirectory()).cleanup)
        over_files = {"transport": "ipc", "ip": os.path.join(sockets.name, "kernel")}
        nbval.kernel.KernelManager = partial(nbval.kernel.KernelManager, **over_files)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb":
            item.compare_outputs = with_tolerance_for_figures(item.compare_outputs)
            if reason := lacks_data(item.path):
                item.add_marker(pytest.mark.skip(reason=reason))


def with_tolerance_for_figures(compare):
    def compare_outputs(new, stored):
        forgive_rounding(stored, new)
        return compare(new, stored)

    return compare_outputs


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and item.path.suffix == ".ipynb":
        name = os.path.relpath(item.path, item.config.rootpath)
        advice = (
            f"{name}, cell [{item.cell.execution_count}] (id {item.cell.id}) failed or shows "
            f"something else than is stored. If you meant that, run: make refresh NB={name}"
        )
        report.sections.append(("what to do", advice))
    return report
