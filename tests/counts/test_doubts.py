"""A table is read rightly or not at all, and the advice of a refusal reads it."""

import bz2
import io
import json
import lzma
import zipfile
from random import Random

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from gtproofs import InputError, estimate
from gtproofs.counts.options import LAYOUTS, Options, Unclear
from gtproofs.counts.reading import read_data

BIRDS = ["Parus major", "Turdus merula", "Pica pica", "Sitta europaea", "Corvus corax"]
TREES = ["oak", "ash", "elm", "yew", "fir"]
NAMES = ["Robin", "Blue Tit", "Great Spotted Woodpecker", "Song Thrush", "Wren"]
OTUS = [f"ASV_{i}" for i in range(1, 6)]
COUNTS = [[19, 6, 2, 1, 1], [8, 11, 0, 1, 3], [12, 0, 4, 2, 1]]
THREE = [(29, 5, 2), (23, 4, 1), (19, 4, 1)]
ONE = THREE[:1]
SEEN = [bird for bird, count in zip(BIRDS, COUNTS[0], strict=True) for _ in range(count)]
PHI = [(1, 40), (2, 11), (3, 5), (5, 2), (9, 1)]
HISTOGRAM = [(96, 59, 40)]


def text(header, *columns, mark=","):
    rows = zip(*columns, strict=False)
    lines = [header.replace(",", mark)] * bool(header) + [mark.join(map(str, r)) for r in rows]
    return "\n".join(lines) + "\n"


def by_site(items, before, after=None):
    """A sample in each row, with other columns before and after the items."""
    header = ",".join([*before, *items, *(after or {})])
    return text(header, *before.values(), *zip(*COUNTS, strict=True), *(after or {}).values())


def sizes(content, **options):
    data = io.BytesIO(content) if isinstance(content, bytes) else io.StringIO(content)
    return [(s.n, s.distinct, s.singletons) for s in estimate(data, **options).samples]


def workbook(**sheets):
    book, saved = Workbook(), io.BytesIO()
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for line in content.splitlines():
            sheet.append(line.split(","))
    book.save(saved)
    return saved.getvalue()


def zipped(*names):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name in names:
            archive.writestr(name, text("item,count", TREES, COUNTS[0]))
    return saved.getvalue()


SITES = {"site": "ABC"}
CLEAR = [
    (by_site(NAMES, SITES), THREE),
    (by_site([*BIRDS[:3], "Laridae", "Anas sp."], SITES), THREE),
    (by_site(["Lycosa", *BIRDS[:3], "Unknown"], SITES), THREE),
    (by_site(["Acer campestre", *BIRDS[:3], "Quercus robur"], SITES), THREE),
    (by_site(["ABBA", "ACRU", "BEPA", "PIST", "TSCA"], {"plot": [1, 2, 3]}), THREE),
    (by_site(OTUS, {"": [1, 2, 3]}), THREE),
    (text("species,North,West end,Long Island", BIRDS, *COUNTS), THREE),
    (text("species,day 1,day 7,depth 5 m", BIRDS, *COUNTS), THREE),
    (text("otu,count_a,count_b,count_c", OTUS, *COUNTS), THREE),
    (text("species,Low elevation,Mid elevation,High elevation", BIRDS, *COUNTS), THREE),
    (text("species,control,treatment,burnt", BIRDS, *COUNTS), THREE),
    (text("family,species,A,B,C", "PTCSC", BIRDS, *COUNTS), THREE),
    (text("Beetle,2019,2020,2021", OTUS, *COUNTS), THREE),
    (
        text("otu,A,B", "uvwxyz", [30, 20, 9, 3, 1, 1], [10, 5, 6, 4, 2, 3]),
        [(64, 6, 2), (30, 6, 0)],
    ),
    (text("site1,site2,site3", *COUNTS), THREE),
    (text("species,n", [*BIRDS[:4], "small brown bird"], COUNTS[0]), ONE),
    (text("species,count", ["Gadwall", *BIRDS[1:]], COUNTS[0]), ONE),
    (text("title,loans", ["Total Eclipse", *NAMES[1:]], COUNTS[0]), ONE),
    (text("word,frequency", ["the", "of", "total", "unclassified", "year"], COUNTS[0]), ONE),
    (text("species,individuals,mass (g)", BIRDS, COUNTS[0], [18, 95, 210, 22, 900]), ONE),
    (text("name,family,count", NAMES, "MPPTT", COUNTS[0]), ONE),
    (text("taxon,reads", [*BIRDS, "unclassified"], [*COUNTS[0], 400]), ONE),
    (text("id,count", range(1, 6), COUNTS[0]), ONE),
    (text(",count", range(5), COUNTS[0]), ONE),
    (text("taxon,reads", ["a;b;c", "a;b;d", "a;b", "a;e;f", "a"], COUNTS[0]), ONE),
    (json.dumps(dict(zip(TREES, COUNTS[0], strict=True))), ONE),
    (bz2.compress(text("", TREES, COUNTS[0]).encode()), ONE),
    (lzma.compress(text("", TREES, COUNTS[0]).encode()), ONE),
    (zipped("data/trees.csv", "__MACOSX/._trees.csv"), ONE),
]


@pytest.mark.parametrize(("content", "expected"), CLEAR, ids=range(len(CLEAR)))
def test_a_table_with_one_reading_needs_no_option(content, expected):
    assert sizes(content) == expected


ROWS = {"layout": "rows"}
DOUBTFUL = [
    (by_site(BIRDS, {"Tow": [12, 7, 31]}), ROWS, THREE),
    (by_site(TREES, {"stand": [4, 9, 17]}), ROWS, THREE),
    (by_site(OTUS, {"mouse": [3, 8, 4]}), ROWS, THREE),
    (by_site(BIRDS, SITES | {"Wind": [0, 3, 1], "Cloud": [8, 0, 2]}), {}, THREE),
    (by_site(BIRDS, SITES | {"Soil moisture": [20, 31, 18]}), {}, THREE),
    (by_site(NAMES, SITES | {"wind": [0, 3, 1]}), {}, THREE),
    (by_site(TREES, SITES | {"Effort (h)": [2, 3, 1]}), ROWS, THREE),
    (by_site(TREES, SITES, {"trapNights": [20, 30, 10]}), {}, THREE),
    (by_site(OTUS, {"index": "ABC"}, {"cage": [1, 1, 2], "BMI": [22, 31, 27]}), {}, THREE),
    (by_site(BIRDS, SITES | {"x": [10, 20, 30], "y": [5, 5, 9]}), {}, THREE),
    (text("Vogel,3,1,2", BIRDS, *COUNTS), {}, THREE),
    (text("Baum,1,2,3", TREES, *COUNTS), {"layout": "columns"}, THREE),
    (text("Vogel,2021", BIRDS, COUNTS[0]), {"layout": "counts"}, ONE),
    (text("", ["type", *TREES[1:]], [1987, 600, 2, 1, 1]), {}, [(2591, 5, 2)]),
    (text("species,A,B,C", ["Trap nights", *BIRDS], *([30, *c] for c in COUNTS)), {}, THREE),
    *((text(h, *zip(*PHI, strict=True)), {}, HISTOGRAM) for h in ("size,n", "Var1,Freq", ",x")),
    *((text(h, *zip(*PHI, strict=True)), {}, HISTOGRAM) for h in ("value,count", "label,count")),
    (text(",Var1,Freq", range(1, 6), *zip(*PHI, strict=True)), {}, HISTOGRAM),
    (text("abundance,taxa", *zip(*PHI[::-1], strict=True)), {}, HISTOGRAM),
    (text("index,frequency", [1, 2, 3, 4], [9, 4, 2, 1]), {}, [(27, 16, 9)]),
    (" ".join(f"{k} {items}" for k, items in PHI), {}, HISTOGRAM),
    (json.dumps(dict(PHI)), {}, HISTOGRAM),
    (text("species,wing", SEEN, range(60, 99)), {}, ONE),
    (text("species,instar", SEEN, [1, 2, 3] * 10), {}, ONE),
    (text("species,wing,tarsus", SEEN, range(60, 99), range(15, 50)), {}, ONE),
    (text("species,dbh", SEEN, [x / 4 for x in range(40, 99)]), {}, ONE),
    (text("species,wing", SEEN, [x / 4 for x in range(40, 99)]), {}, ONE),
    (text("site,species,wing", "A" * 29, SEEN, range(60, 99)), {}, ONE),
    (text("site,species,count", "A" * 5, BIRDS, COUNTS[0]), {"item": "species", "sample": 1}, ONE),
    (text("k,n_k", *zip(*PHI, strict=True)), {"layout": "counts"}, HISTOGRAM),
    (by_site(NAMES, {"Net": [14, 2, 9]}), ROWS, THREE),
    (by_site([*BIRDS[:2], "Acer campestre", *BIRDS[3:]], SITES, {"Bare": [5, 0, 9]}), {}, THREE),
    (text("clone_size,clones", *zip(*PHI, strict=True)), {}, HISTOGRAM),
    (text("x,freq,percent", *zip(*PHI, strict=True), [0.5] * 5), {}, HISTOGRAM),
    ("".join(f"{items:7} {k}\n" for k, items in PHI), {}, HISTOGRAM),
    (text("", ["key", *TREES[1:]], [2010, 6, 2, 1, 1]), {}, [(2020, 5, 2)]),
    (text("", ["label", *TREES[1:]], *COUNTS), {"layout": "columns"}, THREE),
    (text("word,freq,docs", TREES, COUNTS[0], [3, 3, 2, 1, 1]), {}, ONE),
    (text("ring,species", range(7001, 7099), SEEN), {}, ONE),
    (text("observer,date,species", "AB" * 15, ["2024-05-01"] * 29, SEEN), {}, ONE),
    (text("camera,species", "AB" * 15, SEEN), {"layout": "lines"}, ONE),
    (text("record id,species,count", range(100, 200, 3), SEEN, [1] * 29), {}, ONE),
    (text("observation_id,species,count", range(100, 200, 3), SEEN, [1] * 29), {}, ONE),
    (text("clone,nt,count,vEnd", OTUS, [45, 39, 42, 42, 48], COUNTS[0], [0, 1, 3, 9, 2]), {}, ONE),
    (text("name,assigned_reads,added_reads,new_est_reads", BIRDS, *COUNTS[::-1]), {}, None),
    (text("gene,chr,pos,A,B,C", TREES, "XXYYY", range(900, 9999, 700), *COUNTS), {}, THREE),
    (text("species,tarsus,A,B,C", BIRDS, [19, 33, 48, 20, 68], *COUNTS), {}, THREE),
    (text("species,count,cover", BIRDS, COUNTS[0], [0.5, 1, 2, 3, 4]), {}, ONE),
    (text("species,count", [*BIRDS, "TOTAL"], [*COUNTS[0], 31]), {"layout": "counts"}, ONE),
    (workbook(spe=by_site(BIRDS, SITES), x=text("site,a,b", "ABC", "123", "456")), {}, THREE),
    (workbook(spe=by_site(BIRDS, SITES), x=text("species,wing", BIRDS, range(70, 99))), {}, THREE),
]


@pytest.mark.parametrize(("content", "options", "expected"), DOUBTFUL, ids=range(len(DOUBTFUL)))
def test_a_doubtful_table_is_not_misread_and_the_advice_reads_it(content, options, expected):
    try:
        readings = [sizes(content, **options)]
    except Unclear as doubt:
        assert "--" not in str(doubt)
        readings = [sizes(content, **vars(choice)) for choice in doubt.choices]
    assert expected in readings if expected else ONE in readings


RANKS = ["phylum", "genus", "genus", "phylum", "genus", "genus"]
NESTED = [30, 22, 7, 9, 8, 1]
PRESENT = [[1, 1, 0, 1, 1], [1, 1, 1, 0, 1], [1, 0, 1, 1, 1]]
NONSENSE = [
    (text("species,A,B,C", BIRDS, *PRESENT), "incidence"),
    (text(f"site,{','.join(BIRDS)}", "ABC", *zip(*PRESENT, strict=True)), "incidence"),
    (text("site,species,count", sorted("ABC" * 4), BIRDS[:4] * 3, [1] * 12), "incidence"),
    (text("species,count", ["No. of plots", *BIRDS], [20, *COUNTS[0]]), "incidence"),
    (text("species,count", ["T", *BIRDS], [20, *COUNTS[0]]), "incidence"),
    (text("species,present", BIRDS, PRESENT[0]), "incidence"),
    (text("taxon,count", ["a", "a;b", "a;c", "a;c;d", "a;c;e"], [9, 6, 3, 2, 1]), "nested ranks"),
    (text("taxon,count", "uvwxyz", [40, 31, 30, 1, 9, 9]), "nested ranks"),
    (text("taxon,rank,count", "uvwxyz", RANKS, NESTED), "nested ranks"),
    (text("taxon,level,count", "uvwxyz", [1, 2, 2, 1, 2, 2], NESTED), "nested ranks"),
    (text("taxon,count", map("{}__{}".format, "pggpgg", "uvwxyz"), NESTED), "nested ranks"),
    (text("taxon,count", "TuvWxyz", [25, 6, 19, 4, 2, 1, 1]), "nested ranks"),
    (text("taxon,count", "tuVwxyZ", [19, 6, 25, 2, 1, 1, 4]), "nested ranks"),
]


@pytest.mark.parametrize(("content", "message"), NONSENSE, ids=range(len(NONSENSE)))
def test_no_layout_lets_incidence_or_nested_ranks_pass(content, message):
    with pytest.raises(InputError, match=message):
        sizes(content)
    for layout in ("counts", "columns", "rows", "long", "histogram", "lines", "tokens"):
        with pytest.raises(InputError):
            sizes(content, layout=layout)


RECORDS = text("Plot,Art,Anzahl,Jahr", "AABBA", "xyxzx", [2, 1, 4, 1, 3], [2020] * 5)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"item": "Art"}, [(5, 3, 2)]),
        ({"item": "art", "count": "Anzahl"}, [(11, 3, 2)]),
        ({"item": 2, "count": 3, "sample": 1}, [(6, 2, 1), (5, 2, 1)]),
        ({"item": "Art", "sample": "Plot"}, [(3, 2, 1), (2, 2, 2)]),
        ({"item": "Art", "count": ["Anzahl"], "ignore": ["B", "y"]}, [(5, 1, 0)]),
    ],
)
def test_named_columns_in_a_file_and_in_a_frame(options, expected):
    assert sizes(RECORDS, **options) == expected
    frame = pd.read_csv(io.StringIO(RECORDS))
    assert estimate(frame, **options).samples == estimate(io.StringIO(RECORDS), **options).samples


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (RECORDS, {"item": "species"}, "no column is called 'species' among 'Plot'"),
        (RECORDS, {"item": "Art", "ignore": "C"}, "no row or column is called 'C'"),
        (RECORDS, {"item": "Art", "count": "Art"}, "two roles"),
        (RECORDS, {"item": "Art", "count": "Plot"}, "'A' is not a count"),
        (RECORDS, {"item": "Art", "layout": "rows"}, "does not fit"),
        (RECORDS, {"item": ["Art", "Plot"]}, "one name"),
        (RECORDS, {"sheet": "spe"}, "not a workbook"),
        (RECORDS.replace("Jahr", "year"), {"item": "Art", "count": "year"}, "raw counts"),
        (text("species,count", BIRDS, COUNTS[0]), {"item": "species"}, "count='count'"),
        (workbook(spe=RECORDS), {"sheet": "env"}, "no sheet is called 'env'"),
        (zipped("a.csv", "b.csv"), {}, "zip archive of 'a.csv', 'b.csv'"),
        (b"PAR1\x15\x04\0", {}, "Parquet"),
        ("%%MatrixMarket matrix\n2 2 1\n1 1 9\n", {"layout": "columns"}, "Matrix Market"),
        ("90.0\t9\t0\tR\t1\troot\n", {}, "Kraken"),
        ("0.03\t3\t9\t2\t1\n", {}, "rabund"),
        ('{"oak": 3, "ash": }', {}, "JSON"),
        ('{"oak": 3, "oak": 4}', {}, "more than once"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_options_and_formats_that_cannot_be_used_are_named(content, options, message):
    with pytest.raises(InputError, match=message):
        sizes(content, **options)


def test_any_table_with_any_options_gives_samples_or_an_input_error():
    random = Random(0)
    words = ["", "", "NA", "Total", "site", "species", "count", "k", "n_k", "id", "a;b", "a", "2.5"]
    words += ["year", "T", "Pica pica", "label", "Group", "numOtus", "#x", "2020", "1..2", "level"]
    for _ in range(800):
        width, numbers = random.randint(1, 5), [*map(str, range(random.choice([2, 9, 60])))]
        pools = [random.choice([words, numbers, numbers, numbers + [""]]) for _ in range(width)]
        rows = [random.choices(words, k=width)] * random.randint(0, 1)
        rows += [[*map(random.choice, pools)] for _ in range(random.randint(1, 7))]
        content = "\n".join(map(random.choice(",\t; ").join, rows))
        cells = [*rows[0], "1", "2", "1..2"]
        choices = dict.fromkeys(["item", "count", "sample", "ignore"], cells)
        choices |= {"layout": [*LAYOUTS], "header": [True, False]}
        options = {
            key: random.choice(some) for key, some in choices.items() if random.random() < 0.2
        }
        try:
            assert sizes(content, **options)
        except InputError as error:
            assert "\n" not in str(error)


def test_honest_counts_are_seldom_questioned():
    random, refused = np.random.default_rng(0), 0
    for size in [8, 12, 20, 50] * 250:
        counts = random.zipf(random.choice([1.5, 2, 3]), size).tolist()
        try:
            read_data({f"w{i}": count for i, count in enumerate(counts)}, Options())
        except InputError:
            refused += 1
    assert refused <= 2


@pytest.mark.parametrize("extra", [{"Total": 29}, {"unclassified": 70}, {"Total": 31}, {"T": 40}])
def test_a_file_a_dict_a_series_and_a_frame_agree(extra):
    counts = dict(zip(BIRDS, COUNTS[0], strict=True))
    counts = extra | counts if "T" in extra else counts | extra
    frame = pd.DataFrame(counts.items(), columns=["item", "count"])

    def answer(data):
        try:
            return estimate(data).samples
        except InputError as error:
            return str(error)[:40]

    files = [io.StringIO(frame.to_csv(index=False)), io.StringIO(json.dumps(counts))]
    assert len({*map(answer, [counts, pd.Series(counts), frame, *files])}) == 1


def test_the_reference_files_are_read_rightly_or_refused(shared, cli):
    for name, case in json.loads((shared / "counts/expected.json").read_text()).items():
        for arguments in [case["args"], *filter(None, [case.get("read_with")])]:
            done = cli("estimate", shared / "counts" / name, *arguments, "--json")
            if done.exit_code:
                assert case.get("may_refuse") and arguments is case["args"], name
            elif "samples" in case:
                samples = json.loads(done.stdout)["samples"]
                assert [[s["n"], s["distinct"], s["singletons"]] for s in samples] == case[
                    "samples"
                ]
            else:
                assert "catch-all" in done.stdout, name
