"""The checker can fail: no built-in claim keeps its proof once it is altered into a false one.

Whether a mutant is false is settled by evaluating it at concrete cases, without the prover.
A seeded sample runs by default; GTPROOFS_MUTANTS=all runs every mutant, and a number that many.
"""

import os
import time
from dataclasses import replace
from functools import cache
from random import Random

import pytest
import sympy

from gtproofs.checking.targets import select
from gtproofs.claims.model import Claim, Eq, Le, Lt
from gtproofs.claims.runs import Run
from gtproofs.prover.memory import remembering
from gtproofs.prover.search import Stuck
from gtproofs.refuter.testing import BRIEF, Tester
from gtproofs.syntax.notation import to_term

WANTED = os.environ.get("GTPROOFS_MUTANTS", "24")
ENTRIES = [item.entry for item in select([]).items]
CLAIMS = [entry for entry in ENTRIES if isinstance(entry, Claim) and entry.expect != "refuted"]


def reversed_relations(relation):
    left, right = relation.args
    if isinstance(relation, sympy.Eq):
        yield from (Lt(left, right), Lt(right, left))
    elif isinstance(relation, sympy.Ne):
        yield Eq(left, right)
    else:
        yield Le(relation.gts, relation.lts)


def with_a_term_scaled(relation, factor):
    """Each term of each side in turn, and of each sum inside one."""
    for side, other in (relation.args, relation.args[::-1]):
        sums = [part for part in sympy.preorder_traversal(side) if part.is_Add]
        changes = [{total: total + (factor - 1) * term} for total in sums for term in total.args]
        for changed in (factor * side, *map(side.xreplace, changes)):
            sides = (changed, other) if side is relation.args[0] else (other, changed)
            yield relation.func(*sides, evaluate=False)


def flipped_signs(relation):
    return with_a_term_scaled(relation, -1)


def changed_coefficients(relation):
    return with_a_term_scaled(relation, 2) if isinstance(relation, sympy.Eq) else ()


def no_search(*_):
    raise Stuck


attempt, outline = Run().attempt, Run(no_search).attempt


@cache
def needs(claim):
    return {claim}.union(*map(needs, outline(claim).cited))


def false_mutants(mutate, everything):
    """Pairs of a claim and a mutant. The sample keeps to claims whose lemmas are soon proved."""
    random = Random(mutate.__name__)
    own = [claim for claim in CLAIMS if everything or claim.id.startswith(("painsky.", "own."))]
    claims = [claim for claim in own if everything or len(needs(claim)) <= 3]
    for claim in random.sample(claims, len(claims)):
        statements = [
            (*claim.statement[:place], changed, *claim.statement[place + 1 :])
            for place, relation in enumerate(claim.statement)
            if relation.is_Relational
            for changed in mutate(relation)
        ]
        for statement in statements if everything else random.sample(statements, bool(statements)):
            mutant = replace(claim, statement=statement)
            try:
                goals = mutant.goals
            except ValueError:  # a summand has lost its factor of p_u
                continue
            tester = Tester(goals, [*mutant.hypotheses, *map(to_term, mutant.within)])
            if tester.run(replace(BRIEF, cases=20, seconds=0)).failure:
                yield claim, mutant


def is_proved(claim, seconds):
    with remembering(seconds):
        return attempt(claim).complete


@pytest.mark.timeout(0)
@pytest.mark.parametrize("mutate", [reversed_relations, flipped_signs, changed_coefficients])
def test_no_false_mutant_is_proved(mutate):
    tried = 0
    for claim, mutant in false_mutants(mutate, everything=WANTED == "all"):
        if not attempt(claim).complete:
            continue  # a claim that is only tested has no proof to fool
        # The prover would search for long, so a mutant gets a multiple of the original's time.
        start = time.process_time()
        assert attempt(replace(claim, statement=claim.statement)).complete
        seconds = 0.5 + 3 * (time.process_time() - start)
        assert not is_proved(mutant, seconds), (mutant.id, mutant.statement)
        tried += 1
        if WANTED != "all" and 3 * tried >= int(WANTED):
            break
    assert tried > 0
