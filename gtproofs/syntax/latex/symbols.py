"""What LaTeX's commands are, and the one spelling that each is given."""

from gtproofs.typeset.names import GREEK


def _commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


def _pairs(text: str) -> dict[str, str]:
    words = text.split()
    return dict(zip(words[::2], words[1::2], strict=True))


SPELLINGS = {sign: f"\\{name}" for name, sign in GREEK.items()} | _pairs(
    r"""
    \le \leq  \leqslant \leq  \leqq \leq  ≤ \leq  \ge \geq  \geqslant \geq  \geqq \geq  ≥ \geq
    \ne \neq  ≠ \neq  \lt <  \gt >  − -  \times \cdot  · \cdot  × \cdot  \cdotp \cdot  \div /
    \coloneqq :=  \coloneq :=  \triangleq :=  \doteq :=  \defeq :=  \eqdef :=  \eqqcolon =:
    \dfrac \frac  \tfrac \frac  \cfrac \frac  \nicefrac \frac  \sfrac \frac
    \dbinom \binom  \tbinom \binom  \lbrace \{  \rbrace \}  \lbrack [  \rbrack ]  \vert |  \Vert \|
    \dots \ldots  \cdots \ldots  \dotsb \ldots  \dotsc \ldots  \dotsm \ldots  … \ldots  ∞ \infty
    \widehat \hat  \widetilde \tilde  \overline \bar  \bm \mathbf  \boldsymbol \mathbf  \pmb \mathbf
    \mathds \mathbb  \mathbbm \mathbb  \Bbb \mathbb  \mathscr \mathcal  \intercal \top  \ast *
    \implies \Rightarrow  \Longrightarrow \Rightarrow  \iff \Leftrightarrow  \colon :  \qquad \quad
    \Longleftrightarrow \Leftrightarrow  \rightarrow \to  \longrightarrow \to  \vcentcolon :
    \mleft \left  \mright \right  \cr \\  \parallel \|  \mid |
    """
)
LETTERS = {f"\\{name}" for name in GREEK} | _commands(
    "vartheta varrho varsigma varpi varkappa Upsilon hbar imath jmath"
)
COMPARISONS = ("=", "<", ">", r"\leq", r"\geq", r"\neq")
DEFINING = (":=", "=:", r"\equiv")
ROUGH = _commands("approx simeq propto lesssim gtrsim asymp ll gg cong preceq succeq prec succ")
OTHER_RELATIONS = _commands(
    "sim in notin to mapsto subset subseteq supset supseteq gets leftarrow perp xrightarrow"
)
RELATIONS = {*COMPARISONS, *DEFINING, *ROUGH, *OTHER_RELATIONS}
SEPARATORS = {",", ";", ".", ":"} | _commands(
    "Rightarrow Leftarrow Leftrightarrow leftrightarrow forall exists therefore land lor"
)
FUNCTIONS = _commands(
    """log ln lg exp sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth det dim ker
    deg gcd arg min max sup inf lim limsup liminf Pr"""
)
OPENERS = {"(", "[", r"\{", r"\langle", r"\lfloor", r"\lceil", r"\lvert", r"\lVert"}
CLOSERS = {")", "]", r"\}", r"\rangle", r"\rfloor", r"\rceil", r"\rvert", r"\rVert"}
BARS = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}
FENCING = {
    r"\abs": BARS["|"],
    r"\norm": BARS[r"\|"],
    r"\floor": (r"\lfloor", r"\rfloor"),
    r"\ceil": (r"\lceil", r"\rceil"),
}
SIZES = {f"\\{size}{end}" for size in ("big", "Big", "bigg", "Bigg") for end in ("", *"lrm")}
UPRIGHT = _commands("mathrm operatorname mathsf mathtt mathit")
PROSE = _commands("text textrm textnormal textup textsf texttt textit textbf textsc mbox hbox emph")
DECORATIONS = _commands("hat tilde bar vec dot ddot check breve underline") | _commands(
    "mathbf mathcal mathbb mathfrak"
)
FONT_SWITCHES = _pairs(r"\rm \mathrm  \sf \mathrm  \tt \mathrm  \bf \mathbf  \cal \mathcal")
IGNORED = {" ", "~", "\\ ", r"\,", r"\;", r"\:", r"\!", r"\>", r"\/", "$"} | _commands(
    """displaystyle textstyle scriptstyle limits nolimits nonumber notag qedhere xspace relax par
    allowbreak nobreak thinspace enspace medspace thickspace negthinspace middle protect strut
    mathstrut MoveEqLeft hfill small footnotesize scriptsize normalsize displaybreak it qed"""
)
"""They change only the look."""
WITH_IGNORED_ARGUMENT = _commands(
    """label tag hspace vspace mspace phantom hphantom vphantom color textcolor colorbox footnote
    intertext shortintertext"""
)
TRANSPARENT = _commands(
    """ensuremath mathop mathbin mathrel mathord mathopen mathclose mathinner boxed smash lefteqn
    mathclap mathllap mathrlap cancel shoveleft shoveright mathnormal substack"""
)
"""Each stands for its argument."""
