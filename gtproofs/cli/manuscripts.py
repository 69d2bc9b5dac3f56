"""What `gtproofs check` prints about manuscripts."""

from collections import Counter
from collections.abc import Sequence

import click

from gtproofs.claims.links import VERDICTS, LinkResult, Manuscript
from gtproofs.cli.output import printable

_LONGEST_LINE = 200


def print_manuscripts(manuscripts: Sequence[Manuscript], everything: bool) -> None:
    """The refuted links first, as messages that an editor can jump to."""
    links = [link for manuscript in manuscripts for link in manuscript.links]
    for link in sorted(links, key=lambda link: link.ok):
        if everything or not link.ok or link.mend:
            _print_link(link)
    problems = [problem for manuscript in manuscripts for problem in manuscript.problems]
    for problem in problems:
        click.echo(printable(f"{problem.file}:{problem.line}: not read: {problem.message}"))
    tally = Counter(link.verdict for link in links)
    counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in VERDICTS if tally[verdict])
    summary = f"{len(links)} link{'s' * (len(links) != 1)}{': ' * bool(links)}{counts}"
    click.secho("\n" * bool(problems) + summary, bold=True)
    reasons = Counter(
        link.reason.partition(":")[0] for link in links if link.verdict == "unchecked"
    )
    for reason, count in reasons.most_common():
        click.echo(f"  {count} unchecked: {reason}")


def _print_link(link: LinkResult) -> None:
    click.secho(printable(f"{link.location}: {link.verdict}: "), bold=not link.ok, nl=False)
    click.echo(_short(link.statement))
    for label, text in link.details():
        click.echo(f"  {label + ':':9} {_short(text)}")
    click.echo()


def _short(text: str) -> str:
    half = _LONGEST_LINE // 2
    return printable(text if len(text) <= _LONGEST_LINE else f"{text[:half]} [...] {text[-half:]}")
