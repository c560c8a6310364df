"""Change each model answer in every small way. A mutant that passes must be right all the same."""

import ast
import copy

import numpy as np
import pytest

from fastica_ref.classroom.labs import model, page
from fastica_ref.classroom.labs.problems import flat_and_peaked, tanh
from fastica_ref.classroom.labs.script import model_answer
from fastica_ref.classroom.labs.syllabus import LABS

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.MatMult: ast.Mult,
}
NAMES = {
    "mean": "sum",
    "sum": "max",
    "std": "var",
    "all": "any",
    "argmax": "argmin",
    "sqrt": "square",
}


def changes(node):
    match node:
        case ast.BinOp(left, operator, right):
            yield from (left, right, ast.BinOp(right, operator, left))
            yield ast.BinOp(left, OPERATORS.get(type(operator), ast.Mult)(), right)
            yield ast.parse(f"np.abs({ast.unparse(node)})", mode="eval").body
        case ast.Constant(int() | float() as value):
            yield from map(ast.Constant, (value - 1, value + 1, value // 4))
        case ast.Attribute(owner, name) if name in NAMES:
            yield ast.Attribute(owner, NAMES[name])
        case ast.Attribute(owner, "T") | ast.UnaryOp(_, owner) | ast.Call(_, [owner]):
            yield owner


def mutants(code):
    tree = ast.parse(code)
    for place, node in enumerate(ast.walk(tree)):
        for change in changes(node):
            old = list(ast.walk(mutant := copy.deepcopy(tree)))[place]
            old.__class__, old.__dict__ = type(change), vars(change)
            yield ast.unparse(mutant)


def questions(name, rng):
    """Inputs of the kinds that later labs and my_fastica.py give."""
    n = rng.integers(2, 7)
    W, Z = rng.standard_normal((n, n)), model.make_white(flat_and_peaked(n, 500, rng))
    unit = model.projections(W, np.eye(n))
    turned = model.projections(unit + 10.0 ** -rng.integers(6) * W.T, np.eye(n))
    return {
        "make_white": (W @ Z + 1,),
        "projections": (W, Z),
        "signed_contrast": (W, Z),
        "fixed_point_step": (unit, Z, tanh),
        "has_settled": (turned * rng.choice([-1, 1, 1, 1], (n, rng.choice([1, n]))), unit, 1e-6),
        "predict_winner": (rng.uniform(-2, 6, n), unit[0]),
        "orthogonal_rows": (W + rng.choice([0, 30]),),
    }[name]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("lab", range(1, 7))  # the last two have many right answers
def test_a_mutant_that_passes_gives_the_models_results(lab):
    tried, wrong = set(mutants(model_answer(lab))), []
    for code in (code for code in tried if page.run(lab, code, {}).key == "lab-passed"):
        exec(code, names := dict(vars(model)))
        for name in LABS[lab].writes:
            for asked in (questions(name, np.random.default_rng(seed)) for seed in range(40)):
                got, right = names[name](*asked), getattr(model, name)(*asked)
                if lab == 1:  # any white signals will do
                    got, right = np.cov(got), np.cov(right)
                wrong += [code] * (not np.allclose(got, right, atol=1e-2))
    assert len(tried) > 8
    assert set(wrong) == set()
