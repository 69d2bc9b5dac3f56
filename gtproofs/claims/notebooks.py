"""Claims and results as Markdown with typeset maths, which is how Jupyter displays them."""

from collections.abc import Sequence

from gtproofs.claims.model import Claim, Computation, Entry
from gtproofs.claims.results import Result
from gtproofs.typeset.formulas import Relation


def entry_markdown(entry: Entry) -> str:
    from gtproofs.claims.describing import relations

    blocks = [f"**{_text(entry.id)}** {_text(entry.title)}"]
    if isinstance(entry, Claim):
        blocks += _statement(relations(entry.statement), relations(entry.where))
    blocks += [_text(entry.statement)] if isinstance(entry, Computation) else []
    return "\n\n".join(filter(None, [*blocks, _text(entry.remark)]))


def result_markdown(result: Result) -> str:
    blocks = [f"**{_text(result.id)}** {_text(result.title)}: **{_text(result.standing)}**"]
    blocks += [_text(result.words), *_statement(result.statement, result.where)]
    steps = [
        f"{number}. ${link.relation.latex}$ {_text(link.reason)}"
        + (f" (**{link.status}**)" if link.failure else "")
        for number, link in enumerate(result.steps, 1)
    ]
    blocks += ["\n".join(steps), _text(f"{result.evidence} {result.reason}".strip())]
    blocks += [_text(f"Counterexample {result.witness}.")] if result.witness else []
    return "\n\n".join(filter(None, blocks))


def _statement(statement: Sequence[Relation], where: Sequence[Relation]) -> list[str]:
    conditions = ", ".join(f"${condition.latex}$" for condition in where)
    return [*[f"$${r.latex}$$" for r in statement], conditions and f"where {conditions}"]


def _text(words: str) -> str:
    """Keep users' words from being read as Markdown, HTML or maths."""
    # MathJax runs on the finished page, and does not pair dollar signs across elements.
    special = {"$": "<span>&#36;</span>", "\n": " "} | {c: f"&#{ord(c)};" for c in "\\`*_[]<>&#|~"}
    return "".join(special.get(character, character) for character in words)
