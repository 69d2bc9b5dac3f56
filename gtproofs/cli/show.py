"""`gtproofs show`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

import gtproofs
from gtproofs.cli.check import (
    exit_code,
    heading,
    paragraph,
    print_finding,
    seed_option,
    shortened,
    timeout_option,
)
from gtproofs.cli.options import json_option
from gtproofs.cli.output import print_json

if TYPE_CHECKING:
    from gtproofs.claims.results import Link, Relation, Result


@click.command("show")
@click.argument("id")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@seed_option
@timeout_option
@json_option
@click.pass_context
def command(
    context: click.Context, id: str, files: tuple[str, ...], seed: int, timeout: str, as_json: bool
) -> None:
    """Explain one claim: its statement, steps, evidence and correction.

    \b
    Examples:
      gtproofs show painsky.prop2
      gtproofs show mine.bound mine.py
    """
    results = gtproofs.show(id, *files, seed=seed, timeout=timeout)
    if as_json:
        print_json(results.to_json())
    else:
        for note in results.notes:
            heading(f"{note.id}: {note.title}")
            paragraph(f"A note, which makes no checkable claim. {note.remark}")
        for result in results:
            _print_result(result)
    context.exit(exit_code(results))


def _print_result(result: Result) -> None:
    heading(f"{result.id}: {result.title}")
    standing = result.standing.replace(result.verdict, result.verdict.upper(), 1)
    declared = "" if result.ok else f" (declared: {result.expected})"
    paragraph(f"{standing}{declared}. {result.evidence} {shortened(result.reason)}")
    paragraph(f"Declared at {result.location}.")
    paragraph(result.remark)
    heading("Statement, as it is encoded" if result.is_erratum else "Statement")
    for line in [result.words, *map(str, result.statement)]:
        paragraph(line, 2, 4)
    paragraph(_conditions("where", result.where), 2, 4)
    paragraph(result.scope and f"Checked for: {result.scope}", 2, 4)
    if result.witness:
        heading("Counterexample")
        paragraph(str(result.witness.relation or "") * (len(result.statement) > 1), 2, 4)
        paragraph(str(result.witness), 2, 4)
    if result.finding:
        from gtproofs.reporting.slips import kind

        place = result.finding.place and f" ({result.finding.place})"
        heading(f"Finding: {kind(result, result.finding)}{place}")
        paragraph(result.finding.same_as and f"It is one with that of {result.finding.same_as}.")
        print_finding(result, 2)
    if result.steps:
        heading("Steps")
        for number, link in enumerate(result.steps, 1):
            _print_link(number, link)
    if result.definitions:
        heading("Definitions")
        for definition in result.definitions:
            paragraph(str(definition), 2, 4)
    if assumed := [pair for pair in result.assumptions if pair[0] != result.id]:
        heading("Assumes")
        for id, statement in assumed:
            paragraph(f"{id}: {statement}", 2, 4)
    if result.rests_on:
        heading("Rests on")
        paragraph(", ".join(result.cited))
        for fact in result.facts:
            paragraph(f"{fact.name} ({fact.citation})", 2, 4)


def _conditions(word: str, conditions: Sequence[Relation]) -> str:
    return f"{word} {', '.join(map(str, conditions))}" if conditions else ""


def _print_link(number: int, link: Link) -> None:
    relation = link.relation
    stated = f"... {relation.sign} {relation.right}" if link.continues else relation.text
    paragraph(f"{number}. {stated}", 3 - len(str(number)), 6)
    where = "" if link.continues else _conditions("where", link.where)
    cited = f"by {', '.join(link.cited)}" if link.cited else ""
    why = "; ".join(filter(None, [where, link.reason, cited]))
    paragraph(why and f"[{why}]", 7, 1)
    if link.witness:
        paragraph(f"FALSE ({link.location}) {link.witness}", 7, 2)
    elif link.failure:
        paragraph(f"NOT PROVED ({link.location}): {shortened(link.failure)}", 7, 2)
