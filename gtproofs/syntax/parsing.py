"""Typed claims and conditions as terms. The text is never executed, and nothing is cancelled."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise, product

from gtproofs.errors import InputError
from gtproofs.kernel.terms import INTEGER, PI, E, Term, lt, name_of
from gtproofs.logic.shapes import conjuncts
from gtproofs.syntax.functions import BINDERS
from gtproofs.syntax.grammar import Grammar
from gtproofs.syntax.misreadings import variable_names
from gtproofs.syntax.nodes import Node
from gtproofs.syntax.propositions import Propositions
from gtproofs.syntax.quantities import Names
from gtproofs.syntax.scoping import bound_names, finiteness, for_every_index, indices, surely
from gtproofs.syntax.statements import Statement, with_provisos
from gtproofs.syntax.tokens import MAX_LENGTH, tokens


@contextmanager
def _within_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError("a formula may have only a few dozen levels of sums and means") from None


@_within_depth()
def parse_relations(text: str, integers: Iterable[str] = ()) -> list[Term]:
    """The relations in a text. A chain gives one for each link.

    >>> parse_relations("0 ≤ 2x < |ln(n!)|, x != 0.1", integers=["n"])
    [0 <= 2*x, 2*x < Abs(log(n!)), x != 1/10]
    """
    (node,), names = trees([text], Names(set(integers)), has_claim=False)
    reader = Propositions(names)
    return conjuncts(surely(reader.hints, reader.proposition(node)))


@_within_depth()
def parse_statement(
    claim: str, where: Sequence[str] = (), integers: Sequence[str] = (), random: Sequence[str] = ()
) -> Statement:
    """A claim with its conditions. Each of `integers` and `random` is a name, or several.

    >>> print(parse_statement("P[X >= a] <= E[X]/a", ["X >= 0", "a > 0"], random=["X"]))
    P[X >= a] <= E[X]/a for all real a and random variables X with X >= 0 surely and a > 0, \
assuming that E[X] is finite
    """
    if not all(isinstance(text, str) for text in (claim, *where, *integers, *random)):
        raise InputError("the claim, its conditions and the names of variables must be text")
    if sum(map(len, (*where, *integers, *random))) > MAX_LENGTH:
        raise InputError(f"the conditions may have at most {MAX_LENGTH:,} characters in all")
    whole, drawn = _listed(integers), _listed(random)
    nodes, names = trees([claim, *where], Names({*whole}, {*drawn}))
    used = {n.text for node in nodes for n in node.walk() if n.kind in ("name", "index")}
    for role, listed in (("an integer", whole), ("random", drawn)):
        for name in sorted(n for n in listed if n not in used and _stem(n) not in names.sequences):
            raise InputError(f"{name} is declared {role}, but is not a variable of the statement")
    for name in sorted(names.integers & {*names.random, *names.sequences}):
        raise InputError(f"{name} is declared an integer, but only a plain variable can be one")
    return _statement(nodes[0], nodes[1:], names)


def _listed(texts: Sequence[str]) -> set[str]:
    bare = (re.sub(r"\[[^\[\]]*\]", "", text) for text in texts)  # X[i] is declared as X
    return {token.text for text in bare for token in tokens(text)[:-1]} - {","}


def trees(texts: Sequence[str], names: Names, has_claim: bool = True) -> tuple[list[Node], Names]:
    """The texts parsed together, with what they say of sequences and random variables."""
    typed = list(map(tokens, texts))
    plain = variable_names([*typed, tokens(" ".join(names.integers))])
    nodes = [
        Grammar(each, plain, names.integers, is_condition=place >= has_claim).whole()
        for place, each in enumerate(typed)
    ]
    parts = [part for node in nodes for part in node.walk()]
    bound = {name for part in parts for name in _binds(part)}
    stems = {_stem(p.text) for p in parts if p.kind == "name" and p.text.partition("_")[2] in bound}
    names.sequences |= dict.fromkeys(stems, 1)
    names.sequences |= {part.text: len(part.parts) for part in parts if part.kind == "index"}
    nodes = [_with_terms(node, names) for node in nodes]
    subjects = [
        subject.text
        for part in parts
        for subject in {"law": part.parts[:1], "independent": part.parts}.get(part.kind, ())
        if subject.kind in ("name", "index")
    ]
    names.random = {
        _stem(name) if _stem(name) in names.sequences else name
        for name in (*names.random, *subjects)
    }
    return nodes, names


def _stem(name: str) -> str:
    return name.partition("_")[0]


def _binds(node: Node) -> set[str]:
    """The names that it may bind."""
    if node.kind == "call" and node.text in BINDERS:
        return node.parts[1].names() if len(node.parts) > 1 else set()
    heads = node.parts[1:] if node.kind in ("for", "as") else ()
    return {name for head in heads for name in head.names()}


def _with_terms(node: Node, names: Names) -> Node:
    """With x_i and x_1 as terms of x, if that is a sequence."""
    stem, _, lowered = node.text.partition("_")
    if node.kind == "name" and stem in names.sequences and re.fullmatch(r"[0-9]+|\w", lowered):
        return Node(
            "index", Node("number" if lowered.isdigit() else "name", text=lowered), text=stem
        )
    return Node(node.kind, *[_with_terms(part, names) for part in node.parts], text=node.text)


def _statement(claim: Node, where: list[Node], names: Names) -> Statement:
    # A claim is about all values already, so the range of its `for` is one more condition.
    ranging: set[str] = set()
    while claim.kind == "for" and claim.text != "some":
        variables = Propositions(names).variables_of(claim)
        names.integers |= {each.data for each in variables if each.op == INTEGER}
        ranging |= {each.data for each in variables}
        claim, where = claim.parts[0], [claim.parts[2], *where]

    # Which names are free, integer or moving is known only once all has been read.
    first = Propositions(names)
    free = {name_of(name) for name in first.proposition(claim).free}
    moving, parts = set(first.moving), [part for node in where for part in node.conjuncts()]
    names.indices |= bound_names(first.hints, INTEGER) - free - moving
    names.fixed = free.union(*[p.names() for p in parts if p.kind == "chain" and not p.indices()])
    for part in parts:
        first.proposition(part)

    reader, conditions = Propositions(names), []
    for part in parts:
        links = conjuncts(reader.proposition(part))
        moves = [link for link in links if _moves(link, moving, free)]
        conditions += [link for link in links if link not in moves] + _ends_in_order(moves, moving)
        reader.on_the_way |= dict.fromkeys(moves, False)
    reader.moving, hints = moving, reader.hints
    goals = conjuncts(reader.proposition(claim))
    for condition in (each for each, is_taken in reader.on_the_way.items() if not is_taken):
        raise InputError(f"the condition {condition} ties the variables of separate limits")
    if not goals:
        raise InputError("infinity can only end a variable's range in a condition, as in x < inf")
    _refuse_conditions_on_constants(conditions)
    goals = [surely(hints, goal) for goal in goals]
    conditions = for_every_index(
        hints, goals, [surely(hints, each) for each in conditions], ranging
    )
    conditions += finiteness(hints, goals, conditions)
    return Statement(with_provisos(goals), tuple(dict.fromkeys(conditions)), hints)


def _moves(condition: Term, moving: set[str], free: set[str]) -> bool:
    """Whether it belongs to a limit or an order. One on a term a[n] is about every index."""
    names = {name.data for name in condition.variables - indices(condition)} & moving
    for name in sorted(names & free):
        raise InputError(f"{name} moves in a limit and is also free, so {condition} is ambiguous")
    return bool(names)


def _ends_in_order(links: list[Term], moving: set[str]) -> list[Term]:
    """`0 < x < a` says of a that it is positive, wherever x moves."""
    bounds = [link.args for link in links if link.op in ("lt", "le")]
    return [
        lt(low, high)
        for (low, middle), (same, high) in pairwise([*bounds, *reversed(bounds)])
        if middle is same and (ends := low.free | high.free)
        if moving.isdisjoint(map(name_of, ends))
    ]


def _refuse_conditions_on_constants(conditions: list[Term]) -> None:
    for condition, constant in product(conditions, (E, PI)):
        if constant in condition.args and not condition.free:
            raise InputError(f"{constant} is a constant, but has a condition: rename the variable")
