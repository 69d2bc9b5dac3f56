"""`gtproofs lemmas`."""

from itertools import groupby

import click

import gtproofs
from gtproofs.cli.options import json_option
from gtproofs.cli.output import print_json


@click.command("lemmas")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@json_option
def command(words: tuple[str, ...], as_json: bool) -> None:
    """List the library's lemmas, or state those that match by name or subject.

    \b
    Examples:
      gtproofs lemmas
      gtproofs lemmas cauchy
      gtproofs lemmas entropy
    """
    found = gtproofs.lemmas(*words)
    if as_json:
        print_json(found.to_json())
    elif not found:
        click.echo("No lemma has all these words. `gtproofs lemmas` lists the whole library.")
    elif words:
        click.echo("\n\n".join(map(str, found)))
    else:
        width = max(len(lemma.id) for lemma in found)
        for subject, group in groupby(found, lambda lemma: lemma.subject):
            click.echo("\n".join([subject, *[f"  {x.id:{width}}  {x.title}" for x in group]]))
