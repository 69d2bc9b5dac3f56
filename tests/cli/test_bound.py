import json


def test_json_has_the_published_bounds_and_the_bracket(cli):
    found = json.loads(cli("bound", "--estimator", "gt", "-n", "1e2", "-k", 1, "--json").stdout)
    assert found["published"]["painsky.thm6"]["lower"] == "0.013942094138"
    assert found["asymptotic"] == ["painsky.thm4", "painsky.eq24", "painsky.thm5"]
    on_worst = cli("risk", "-n", 100, "-k", 1, "--dist", found["distribution"], "--json")
    assert json.loads(on_worst.stdout)["risk"]["lower"] == found["worst_case"]["lower"]


def test_several_k_have_a_threshold(cli):
    found = json.loads(cli("bound", "-n", 100, "-k", "all", "--threshold", "best", "--json").stdout)
    assert (found["threshold"], list(found["published"])) == (3, ["painsky.eq54", "painsky.eq55"])


def test_asymptotic_figures_are_labelled(cli):
    lines = cli("bound", "-n", 100, "-k", 1, "-m", 10).stdout.splitlines()
    labelled = [line.split()[0] for line in lines if "not a guarantee" in line]
    assert labelled == ["painsky.thm4", "painsky.eq24", "painsky.thm5", "painsky.sec42.bound"]


def test_a_worst_case_of_zero_is_printed(cli):
    assert cli("bound", "-n", 10, "-k", 1, "-m", 1).exit_code == 0


def test_an_impossible_k_exits_with_2(cli):
    assert cli("bound", "-n", 10, "-k", 11).exit_code == 2


def test_plan(cli):
    size = json.loads(cli("plan", "--error", "5%", "--json").stdout)["n"]
    assert 0.608 / size <= 0.05**3 <= 0.609 / size
    assert cli("plan", "--error", 0.05).stdout.startswith(f"n = {size}\n")
    assert cli("plan", "--error", -1).exit_code == 2
