"""`check` and `show`: one claim, both papers, and users' files of 25 and 250 claims."""

import os
import subprocess
import sys

from tests.benchmarks.timing import Measurement, timed_command

HEAD = "from gtproofs.derive import *\nfrom sympy import Rational\nn = integers('n')\n"
TRUE = "claim('mine.{0}', '', Le(Mean(Mass(n, 0)), 1 + Rational(1, {0})), n >= 1)\n"
FALSE_AT_LARGE_N = (
    "risk = Mean((Phi(n, 1) / n - Mass(n, 0)) ** 2)\n"
    "erratum('mine', '', Le(risk, Rational(607, 1000) / n + 5 / n**2), n >= 1,"
    " finding=Finding(Flaw.FALSE, '', ''))\n"
    "claim('mine.corrected', '', Le(0, risk), n >= 1)\n"
)


def timed_call(name, target):
    """Seconds in the function alone. A fresh process remembers no proof."""
    program = (
        "import sys, gtproofs; from time import perf_counter as clock\n"
        f"if __name__ == '__main__': call = gtproofs.{name}; start = clock();"
        " ok = call(sys.argv[1]).ok; print(clock() - start); sys.exit(not ok)"
    )
    command = [sys.executable, "-c", program, str(target)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def measurements(scratch):
    files, os.environ["GTPROOFS_CACHE"] = {}, "off"
    for size in (25, 250):
        files[f"a file of {size} claims"] = "".join(map(TRUE.format, range(1, size + 1)))
    files["a risk bound that first fails beyond n = 1000"] = FALSE_AT_LARGE_N
    for name, id in [
        ("check", "painsky.prop2"),
        ("check", "painsky.thm6"),
        ("show", "painsky.eq18"),
    ]:
        yield Measurement(f"gtproofs {name} {id}", timed_command(name, id))
        yield Measurement(f"gtproofs.{name}({id!r})", timed_call(name, id))
    for index, (work, text) in enumerate(files.items()):
        file = scratch / f"derivation_{index}.py"
        file.write_text(HEAD + text)
        yield Measurement(f"gtproofs check: {work}", timed_command("check", file))
        yield Measurement(f"gtproofs.check: {work}", timed_call("check", file))
    os.environ["GTPROOFS_CACHE"] = str(scratch / "cache")
    for run in ("first", "second"):
        papers = timed_command("check", "painsky", "od")
        yield Measurement(f"gtproofs check painsky od, {run} run", papers)
    yield Measurement("then gtproofs show painsky.thm6", timed_command("show", "painsky.thm6"))
