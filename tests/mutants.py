"""Every small change to a function that a slip might make, and a way to run one safely."""

import ast
import copy
import inspect
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from textwrap import dedent

FILE = "<mutant>"
OPERATORS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
CONFUSED = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("idxmin", "idxmax"),
    ("minimum", "maximum"),
    ("mean", "median"),
    ("mean", "sum"),
    ("std", "var"),
    ("any", "all"),
    ("log2", "log"),
    ("unique", "sort"),
    ("left", "right"),
]
FORGOTTEN_CALLS = {"abs", "sqrt", "sort", "sorted", "unique", "set"}


def confusions(name):
    return [other for pair in CONFUSED if name in pair for other in pair if other != name]


def changed(node, **fields):
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def replacements(node):
    """What might be written in place of one node of the syntax tree."""
    yield from (operator() for operator in OPERATORS.get(type(node), []))
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(float(value)):
            yield from (ast.Constant(value * 1.1), ast.Constant(value * 0.9))
        case ast.Constant(str(value)):
            yield from map(ast.Constant, confusions(value))
        case ast.Name(name, ast.Load()):
            yield from (changed(node, id=other) for other in confusions(name))
        case ast.Attribute(attr=name):
            yield from (changed(node, attr=other) for other in confusions(name))
        case ast.BinOp(left, _, right):
            yield from (left, right)
        case ast.BoolOp(values=terms):
            yield from terms
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.Slice(lower, upper) if lower or upper:
            yield ast.Slice()
        case ast.Call(function, arguments, keywords):
            name = ast.unparse(function).rpartition(".")[2]
            if name in FORGOTTEN_CALLS:
                yield from arguments[:1]
            if name in ("min", "max") and len(arguments) > 1:
                yield from (changed(node, args=rest) for rest in without_each(arguments))
            yield from (changed(node, keywords=rest) for rest in without_each(keywords))
        case ast.Assign() | ast.AugAssign() | ast.If() | ast.Expr(ast.Call()):
            yield ast.Pass()


def without_each(items):
    return [items[:i] + items[i + 1 :] for i in range(len(items))]


def variants(node):
    """Copies of the node, each with one replacement somewhere inside it."""
    yield from replacements(node)
    for field, child in ast.iter_fields(node):
        if isinstance(child, ast.AST):
            yield from (changed(node, **{field: new}) for new in variants(child))
        elif isinstance(child, list):
            for i, item in enumerate(child):
                for new in variants(item) if isinstance(item, ast.AST) else ():
                    yield changed(node, **{field: [*child[:i], new, *child[i + 1 :]]})


def definition(function):
    (tree,) = ast.parse(dedent(inspect.getsource(function))).body
    tree.decorator_list = []
    return tree


def compiled(source, original):
    namespace = copy.copy(original.__globals__)  # so that a recursive call reaches the mutant
    exec(compile(source, FILE, "exec"), namespace)
    return namespace[original.__name__]


def first_change(before, after):
    pairs = zip(before.splitlines(), after.splitlines(), strict=False)
    old, new = next((old.strip(), new.strip()) for old, new in pairs if old != new)
    return f"without {old}" if new == "pass" else new


def unchanged(function):
    return compiled(ast.unparse(definition(function)), function)


def mutants(function):
    """Pairs of a changed line, and the function with that change."""
    tree = definition(function)
    original = ast.unparse(tree)
    sources = {ast.unparse(ast.fix_missing_locations(variant)) for variant in variants(tree)}
    for source in sorted(sources - {original}):
        yield first_change(original, source), compiled(source, function)


@dataclass
class Steps:
    taken: int = 0


class TooManyStepsError(BaseException):
    """Not an Exception, so that nothing catches it and carries on: raising it ends the tracing."""


@contextmanager
def step_limit(limit):
    """Count the lines that mutants run, and abandon the block if they go past the limit."""
    steps = Steps()

    def trace(frame, event, argument):
        if frame.f_code.co_filename != FILE:
            return None
        steps.taken += 1
        if steps.taken > limit:
            raise TooManyStepsError
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        with suppress(TooManyStepsError):
            yield steps
    finally:
        sys.settrace(previous)
