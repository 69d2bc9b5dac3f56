"""Terms as LaTeX, in maths mode and without delimiters."""

from gtproofs.kernel.terms import Term
from gtproofs.typeset.forms import Form
from gtproofs.typeset.hints import Hints, Order
from gtproofs.typeset.reading import reader_for


def latex(term: Term, hints: Hints | None = None) -> str:
    r"""
    >>> from gtproofs.kernel.terms import variable
    >>> print(latex(1 - variable("beta") ** 2 / (3 * variable("x_1"))))
    1 - \frac{\beta^{2}}{3 x_{1}}
    """
    reader = reader_for([term], hints)
    return typeset(reader.shown(term), reader.hints.order)


def typeset(form: Form, order: Order = Order.SEARCH) -> str:
    from gtproofs.typeset.formulas import Formula  # a terminal needs no boxes

    return Formula.of(form, order).latex
