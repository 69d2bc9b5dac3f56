"""Typed text as a tree, before any name has a meaning."""

from collections.abc import Iterator

from gtproofs.errors import InputError

MAX_DEPTH = 100


class Node:
    """
    | kind | text | parts |
    |---|---|---|
    | number, name | as typed | |
    | add, mul, neg, inv, pow | | the operands |
    | call, index | the function or sequence | its arguments |
    | keyword, declared | the keyword, or `integer` or `real` | what follows it |
    | chain | the signs | the sides |
    | and, or, surely, defined, independent, list | | the operands |
    | law | its name | the random variable and the parameters |
    | for | empty, `all` or `some` | the relation, a list of variables, and the range |
    | side | `+` or `-` | the point that is approached |
    | as | | the relation, a variable, its target, the uniform variables, and conditions |
    """

    __slots__ = ("kind", "text", "parts", "depth")

    def __init__(self, kind: str, *parts: "Node", text: str = "") -> None:
        self.kind, self.text, self.parts = kind, text, parts
        self.depth: int = 1 + max((part.depth for part in parts), default=0)
        if self.depth > 2 * MAX_DEPTH:
            raise InputError(f"a formula may be nested at most {MAX_DEPTH} deep")

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.parts)

    def names(self) -> set[str]:
        return {node.text for node in self.walk() if node.kind == "name"}

    def indices(self) -> set[str]:
        """The names that occur in an index."""
        inside = (part for node in self.walk() if node.kind == "index" for part in node.parts)
        return {name for part in inside for name in part.names()}

    def conjuncts(self) -> list["Node"]:
        if self.kind != "and":
            return [self]
        return [each for part in self.parts for each in part.conjuncts()]

    def is_named(self, *names: str) -> bool:
        return self.kind == "name" and self.text in names


def joined(kind: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node(kind, *parts)
