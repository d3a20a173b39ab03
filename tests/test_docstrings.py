"""`help()` and editors show only a docstring, so every public name has one, and its examples are right."""

import ast
import doctest
import inspect
import re
import textwrap
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property

import pytest

import symcount
from symcount import strategies

NAMES = {name: getattr(symcount, name) for name in symcount.__all__}


def members_of(cls):
    """The functions behind a class's public methods and properties, but for those that Python supplies."""
    for name in dir(cls):
        member = inspect.getattr_static(cls, name)
        if isinstance(member, property):
            member = member.fget
        elif isinstance(member, cached_property):
            member = member.func
        elif isinstance(member, classmethod | staticmethod):
            member = member.__func__
        if inspect.isfunction(member) and member.__module__.startswith("symcount") and name[0] != "_":
            yield name, member


def public_objects():
    found = {"symcount": symcount, "strategies": strategies, **NAMES}
    found |= {f"strategies.{name}": getattr(strategies, name) for name in strategies.__all__}
    for name, cls in NAMES.items():
        if inspect.isclass(cls):
            found |= {f"{name}.{member}": function for member, function in members_of(cls)}
    return found


PUBLIC = public_objects()


def own_docstring(thing):
    """It is read from the source, since a dataclass makes up a `__doc__` if it has none."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(thing)))
    return ast.get_docstring(tree if inspect.ismodule(thing) else tree.body[0])


def arguments_and_fields(thing):
    if inspect.isfunction(thing) or thing in (symcount.Game, symcount.Model):
        return set(inspect.signature(thing).parameters) - {"self", "cls"}
    return {field.name for field in fields(thing)} if is_dataclass(thing) else set()


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_is_described_and_its_examples_are_right(name):
    text = own_docstring(PUBLIC[name])
    assert text, f"{name} has no docstring of its own"
    assert arguments_and_fields(PUBLIC[name]) <= set(re.findall(r"\w+", text))

    examples = doctest.DocTestParser().get_doctest(text, dict(NAMES), name, None, None)
    report = []
    failed, _ = doctest.DocTestRunner(verbose=False).run(examples, out=report.append)
    assert not failed, "".join(report)


def test_the_automatic_docstring_of_a_dataclass_does_not_count():
    @dataclass
    class Bare:
        figure: int

    assert Bare.__doc__
    assert own_docstring(Bare) is None
