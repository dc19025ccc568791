"""Rules such as `payable == claimed - excess`. They borrow Python's syntax, and are never run as code."""

import ast
import operator
from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from services.domain.analysis import FieldKind
from services.values.text import fold

Sort = Literal["number", "date", "text"]

_SORTS: dict[FieldKind, Sort] = {"amount": "number", "date": "date"}
_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_ARITHMETIC: dict[tuple[Sort, type[ast.operator], Sort], tuple[Sort, Callable[[Any, Any], Decimal]]] = {
    ("number", ast.Add, "number"): ("number", operator.add),
    ("number", ast.Sub, "number"): ("number", operator.sub),
    ("number", ast.Mult, "number"): ("number", operator.mul),
    ("date", ast.Add, "number"): ("date", operator.add),
    ("date", ast.Sub, "number"): ("date", operator.sub),
    ("date", ast.Sub, "date"): ("number", operator.sub),
}
_SAMPLES = {"number": "1", "date": "2000-01-01", "text": "a"}


class Term(NamedTuple):
    sort: Sort
    value: Decimal | str
    """A date is its number of days."""


def fields_in(rule: str) -> list[str]:
    """In the order in which they are written."""
    names = sorted((node for node in ast.walk(_parse(rule)) if isinstance(node, ast.Name)), key=_position)
    return list(dict.fromkeys(name.id for name in names))


def verify(rule: str, kinds: Mapping[str, FieldKind]) -> None:
    """Raises ValueError for a rule that could not be judged, whatever the values."""
    names = fields_in(rule)
    if unknown := [name for name in names if name not in kinds]:
        raise ValueError(f"the rule “{rule}” names {unknown[0]}, which is not a field of this type")
    if not names:
        raise ValueError(f"the rule “{rule}” names no field")
    holds(rule, kinds, {name: _SAMPLES[_SORTS.get(kinds[name], "text")] for name in names})


def holds(rule: str, kinds: Mapping[str, FieldKind], values: Mapping[str, str]) -> bool:
    terms = {name: _term(_SORTS.get(kinds[name], "text"), values[name]) for name in fields_in(rule)}
    return _truth(_parse(rule), terms)


def _parse(rule: str) -> ast.expr:
    try:
        return ast.parse(rule.strip(), mode="eval").body
    except SyntaxError:
        raise ValueError(f"the rule “{rule}” is malformed. Write it like `paid <= claimed` or `a == b + c`") from None


def _position(node: ast.Name) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _term(sort: Sort, text: str) -> Term:
    if sort == "date":
        return Term(sort, Decimal(date.fromisoformat(text).toordinal()))
    return Term(sort, Decimal(text) if sort == "number" else fold(text))


def _truth(node: ast.expr, terms: Mapping[str, Term]) -> bool:
    """Every part is judged, with no short cut, so that one trial finds any fault in a rule."""
    match node:
        case ast.BoolOp(op, parts):
            return (all if isinstance(op, ast.And) else any)([_truth(part, terms) for part in parts])
        case ast.UnaryOp(ast.Not(), part):
            return not _truth(part, terms)
        case ast.Compare(left, [ast.In() | ast.NotIn() as op], [ast.List(options) | ast.Tuple(options)]):
            matches = [_compare(left, ast.Eq(), option, terms) for option in options]
            return any(matches) == isinstance(op, ast.In)
        case ast.Compare(left, ops, others):
            pairs = zip(pairwise([left, *others]), ops, strict=True)
            return sum(_compare(one, op, other, terms) for (one, other), op in pairs) == len(ops)
    raise ValueError(f"“{ast.unparse(node)}” is not a comparison")


def _compare(left: ast.expr, op: ast.cmpop, right: ast.expr, terms: Mapping[str, Term]) -> bool:
    one, other = _value(left, terms), _value(right, terms)
    if one.sort != other.sort or type(op) not in _COMPARISONS:
        raise ValueError(f"“{ast.unparse(left)}” ({one.sort}) cannot be compared so with “{ast.unparse(right)}”")
    return _COMPARISONS[type(op)](one.value, other.value)


def _value(node: ast.expr, terms: Mapping[str, Term]) -> Term:
    match node:
        case ast.Name(name):
            return terms[name]
        case ast.Constant(str(text)):
            try:
                return _term("date", date.fromisoformat(text).isoformat()) if "-" in text else _term("text", text)
            except ValueError:
                return _term("text", text)
        case ast.Constant(int(number) | float(number)) if Decimal(number).is_finite() and not isinstance(number, bool):
            return _term("number", repr(number))
        case ast.UnaryOp(ast.USub(), part):
            return _value(ast.BinOp(ast.Constant(0), ast.Sub(), part), terms)
        case ast.BinOp(left, op, right):
            one, other = _value(left, terms), _value(right, terms)
            if known := _ARITHMETIC.get((one.sort, type(op), other.sort)):
                return Term(known[0], known[1](one.value, other.value))
    raise ValueError(f"“{ast.unparse(node)}” is not allowed in a rule. Use fields, numbers, quoted text, +, - and *")
