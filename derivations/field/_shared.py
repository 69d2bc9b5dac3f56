from sympy import log

from gtproofs.derive import IsDefined, Le, Mass, Phi, SymbolSum, define, integers, pu, pv, reals

n, m, i, j = integers("n m i j")
a, x, y = reals("a x y")

M0, G = Mass(n, 0), Phi(n, 1) / n
size = define("S", [], SymbolSum(1), r"|\mathcal{X}|")
H = define("H", [], SymbolSum(-pu * log(pu)), "H(p)")
s = define("s", [j], SymbolSum(pu**j), "s_{#1}")

AT_MOST_M, FINITE = Le(size(), m), IsDefined(size())
A_SYMBOL, A_PAIR = [pu > 0, pu <= 1], [pu > 0, pv > 0, pu + pv <= 1]
