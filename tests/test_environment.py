"""environment.yml says what pyproject.toml says."""

import tomllib

import yaml

from book.tools.layout import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PYTHON, *CONDA, _, PIP = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]


def test_conda_packages_have_the_same_bounds():
    conda = {requirement.replace("matplotlib-base", "matplotlib") for requirement in CONDA}
    required = set(PROJECT["dependencies"])
    assert required <= conda <= required.union(*PROJECT["optional-dependencies"].values())
    assert PYTHON.startswith("python" + PROJECT["requires-python"])


def test_both_routes_install_every_extra():
    extras = f".[{','.join(PROJECT['optional-dependencies'])}]"
    assert PIP["pip"] == [f"--editable {extras}"]
    assert extras in (ROOT / "Makefile").read_text()
