"""Everything that a derivation file needs. See docs/derivations.md."""

from gtproofs.claims.definitions import (
    by_definition,
    by_distribution,
    by_extremum,
    by_meaning,
    by_witness,
)
from gtproofs.claims.model import (
    Claim,
    Eq,
    Family,
    Finding,
    Flaw,
    Instance,
    Le,
    Lt,
    Ne,
    Witness,
    assumption,
    claim,
    computation,
    erratum,
    note,
)
from gtproofs.claims.papers import Main, Paper
from gtproofs.claims.poisson import by_markov_over_symbols, by_poissonisation, by_series
from gtproofs.claims.proofs import Proof, Step, at_most, by_rule, equals, less_than, textbook
from gtproofs.prover.concentration.masses import mass_elsewhere, mass_within_count
from gtproofs.prover.concentration.sums import binomial_theorem
from gtproofs.prover.concentration.tails import (
    missing_mass_product,
    missing_mass_tail,
    singletons_tail,
)
from gtproofs.prover.sampling.folds import below_sup, empty_sum, last_term, split_sum
from gtproofs.prover.sampling.pairs import product_of_sums
from gtproofs.prover.shipped import shipped_lemma
from gtproofs.prover.steps.worst_cases import below_worst_case
from gtproofs.syntax.accrual import (
    F,
    Geometric,
    Occurs,
    PowerLaw,
    Sampling,
    SomeDistribution,
    Weibull,
    WorstCase,
    above_until,
    below_until,
    breach,
    breach_place,
    capped_rate,
    lower_rate,
    negligible,
    p_min,
    probabilities,
    rank,
    ranked,
    tail,
    upper_rate,
)
from gtproofs.syntax.general import (
    BigO,
    BigTheta,
    Covariance,
    Exists,
    ForAll,
    HasLaw,
    Independent,
    Infimum,
    IsDefined,
    LittleO,
    Maximum,
    Minimum,
    Supremum,
    Surely,
    Variance,
)
from gtproofs.syntax.notation import Indicator, define, expanded, integers, reals
from gtproofs.syntax.sampling import (
    Count,
    Mass,
    Mean,
    PairSum,
    Phi,
    Probability,
    Sup,
    SymbolSum,
    Uniform,
    pu,
    pv,
)
from gtproofs.syntax.symbols import (
    functionals,
    random_sequences,
    random_variables,
    real_functions,
    sequences,
)

__all__ = [
    "Main", "Paper",
    "Claim", "Count", "Instance", "Step", "assumption", "textbook",
    "Eq", "F", "Family", "Finding", "Flaw", "Geometric", "Indicator", "Le", "Lt", "Mass", "Mean",
    "Ne", "PairSum", "Phi", "PowerLaw", "Probability", "Proof", "Sup", "SymbolSum", "Uniform",
    "Weibull", "Witness", "above_until", "at_most", "below_sup", "below_until", "breach",
    "by_definition", "by_rule", "capped_rate", "claim", "computation", "define", "empty_sum",
    "equals", "erratum", "expanded", "integers", "last_term", "less_than", "lower_rate",
    "missing_mass_product", "missing_mass_tail",
    "negligible", "note", "p_min", "product_of_sums", "pu", "pv", "rank",
    "ranked", "reals", "singletons_tail", "split_sum", "tail", "upper_rate",
    "binomial_theorem", "by_markov_over_symbols", "by_poissonisation", "by_series",
    "mass_elsewhere", "mass_within_count", "textbook",
    "BigO", "BigTheta", "Covariance", "Exists", "ForAll", "HasLaw", "Independent", "Infimum",
    "IsDefined", "LittleO", "Maximum", "Minimum", "Supremum", "Surely", "Variance",
    "functionals", "shipped_lemma",
    "random_sequences", "random_variables", "real_functions", "sequences",
    "Occurs", "Sampling", "SomeDistribution", "breach_place", "by_distribution", "by_extremum",
    "by_meaning", "probabilities", "WorstCase", "below_worst_case", "by_witness",
]  # fmt: skip
