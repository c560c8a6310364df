"""Test one notebook. Its cells run in one sandbox, and the master's tests in another, the judge.

Of a hidden test, feedback gets only a hint from a fixed list: anything else that is said while
it runs could spell it out.
"""

import ast
import re
import symtable
from contextlib import closing
from dataclasses import replace

from IPython.core.inputtransformer2 import TransformerManager
from nbgrader.utils import is_solution

from fastica_ref.classroom.hints import HINTS, hint

from ..course.assignment import Assignment, is_test
from ..intake.notebooks import Cell
from ..sandbox.execution import Job, Outcome, Session
from ..sandbox.remote import ERRORS

# A student's added cells share some time limits. After that each gets a moment, which is enough
# to define a helper for a later part, and in the end they are skipped.
SHARED_LIMITS, LAST_LIMITS, MOMENT = 4, 12, 1
SHOWN_BYTES = 5 * 2**20  # of output from one notebook
BINDINGS = (ast.Import, ast.ImportFrom, ast.Assign, ast.FunctionDef, ast.ClassDef)
AFRESH = "from fastica_ref.classroom import hints; hints.use_language({!r}); get_ipython().reset()"
MARKER = "BEGIN HIDDEN TESTS"


def run_tests(
    cells: list[Cell], assignment: Assignment, language: str, judge: Session
) -> dict[int, Outcome]:
    """Return the outcome of each code cell, by its position."""
    outcomes, script, used, room = {}, _script(assignment), 0.0, SHOWN_BYTES
    judge.history.clear()
    judge.run(Job(AFRESH.format(language)))
    with closing(Session(judge.limits, assignment.data)) as student:
        for index, cell in enumerate(cells):
            if cell.kind != "code":
                continue
            if cell.role and is_test(cell.role):
                earlier = list(script)[: list(script).index(cell.role.id)]
                for key in [key for key in earlier if not script[key].test]:
                    judge.run(script.pop(key), peer=student)
                outcome = _test(script[cell.role.id], judge, student, language)
            elif cell.role:
                outcome = student.run(Job(cell.source))
            elif used < LAST_LIMITS:
                outcome = student.run(Job(cell.source), MOMENT * (used >= SHARED_LIMITS))
                used += 1 if outcome.stop else outcome.seconds / judge.limits.seconds
            else:
                outcome = Outcome(stop="timeout")
            outputs, outcome.outputs, outcomes[index] = outcome.outputs, [], outcome
            for kind, content in outputs:
                if len(content) <= room or (kind == "error" and cell.role):
                    outcome.outputs.append((kind, content))
                    room -= len(content)
    return outcomes


def _script(assignment: Assignment) -> dict[str, Job]:
    """Return the judge's job for each code cell of the master.

    The judge runs the given cells itself, so that a test's ``np`` and its data are its own. It
    takes from the student only the names that the master's answers define.
    """
    python = TransformerManager().transform_cell
    cells = [
        (master, python(master.source), python(handout.source))
        for master, handout in zip(assignment.masters["en"].cells, assignment.handouts["en"].cells)
        if master.cell_type == "code"
    ]
    given = " ".join(source for cell, source, _ in cells if not is_solution(cell))
    wanted = set(re.findall(r"\w+", given))
    wanted -= {s.get_name() for *_, stub in cells for s in _symbols(stub) if s.is_imported()}
    script, names = {}, set[str]()
    for cell, source, stub in cells:
        if is_solution(cell):
            script[cell.id] = Job(stub)  # for the imports that it may hold
            names |= {s.get_name() for s in _symbols(source) if s.is_assigned() or s.is_imported()}
        else:
            script[cell.id] = Job(source, test=is_test(cell), names=tuple(sorted(names & wanted)))
    return script


def _symbols(source: str) -> list[symtable.Symbol]:
    try:
        return symtable.symtable(source, "cell", "exec").get_symbols()
    except SyntaxError:  # a stub need not be whole, and the master is tested before it is used
        return []


def _test(job: Job, judge: Session, student: Session, language: str) -> Outcome:
    first = job.source.partition(MARKER)[0].count("\n") + 1 if MARKER in job.source else 10**9
    nodes = ast.parse(job.source).body if _symbols(job.source) else []
    visible = [node for node in nodes if (node.end_lineno or 0) < first]
    hidden = "\n".join(map(ast.unparse, nodes[len(visible) :]))
    outcome = judge.run(replace(job, statements=len(visible) if hidden else None), peer=student)
    if hidden and outcome.passed:
        secret = judge.run(Job(hidden, test=True), peer=student)
        outcome.error, outcome.stop = secret.error, secret.stop
        if secret.error:
            outcome.outputs.append(("error", _explain(secret, hidden, language)))
    # Later answers may use what the visible test imports or defines.
    shared = [ast.unparse(node) for node in visible if isinstance(node, BINDINGS)]
    shared = [line for line in shared if not set(job.names) & set(re.findall(r"\w+", line))]
    student.run(Job("\n".join(shared)))
    return outcome


def _explain(outcome: Outcome, test: str, language: str) -> str:
    own_hints = [text for _, text in re.findall(r"""Mistake\(\s*(["'])(.+?)\1""", test)]
    lines = [hint("hidden-failed", language)]
    if outcome.key in HINTS or outcome.key in own_hints:
        lines.append(hint(outcome.key, language))
    elif outcome.error in ERRORS:
        lines.append(outcome.error)
    return "\n".join(lines)
