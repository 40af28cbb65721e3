"""Every registered operator is documented and tested."""

import re

import generators  # noqa: F401
from harness.native import ROOT
from harness.programs import run_program
from harness.random_graph import GENERATORS


def operator_table():
    done = run_program("operator_table")
    assert done.returncode == 0
    return done.stdout


def registered_names():
    return re.findall(r"(?:^\| |^|(?<=` ))`([^` ]+)`(?= \|| `|$)", operator_table(), re.MULTILINE)


def test_the_page_of_operators_is_current():
    page = (ROOT / "docs/operators.md").read_text(encoding="utf-8")
    assert page == operator_table(), "docs/operators.md is stale: run `make docs`"


def test_the_page_names_each_registration():
    lists = "".join(path.read_text() for path in ROOT.glob("src/ops/*/*.def"))
    registrations = re.findall(r"^RP_(?:BUILTIN|CUSTOM|PORTABLE|FORMULA)\(", lists, re.MULTILINE)
    assert len(registered_names()) == len(registrations) > 0


def test_every_operator_has_a_generator_or_a_test_that_names_it():
    tests = "".join(path.read_text() for path in ROOT.glob("tests/*/test_*.py"))
    untested = [n for n in registered_names() if n not in GENERATORS and f'"{n}"' not in tests]
    # Redpoll's own helpers are tested through the formulas that call them.
    formulas = "".join(path.read_text() for path in ROOT.glob("src/ops/formula/*.def"))
    called = {f"Redpoll>{name}" for name in re.findall(r"(\w+)\(", formulas)}
    assert set(untested) <= called
