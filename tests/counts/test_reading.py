import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from gtproofs import InputError
from gtproofs.counts import tokens
from gtproofs.counts.profiles import Profile
from gtproofs.counts.reading import read_file

TREES = "item,count\noak,12\nash,1\nelm,1\nyew,3\n"
ONE = {"all": [12, 1, 1, 3]}
TWO = {"A": [12, 1, 0], "B": [1, 2, 5]}


@pytest.fixture
def read(tmp_path):
    def read(content, layout=None, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return {sample.name: sample.profile for sample in read_file(path, layout).samples}

    return read


def profiles(counts):
    return {name: Profile.from_counts(values) for name, values in counts.items()}


@pytest.mark.parametrize(
    "content",
    [
        TREES,
        TREES.replace(",", ";"),
        TREES.replace(",", "\t"),
        TREES.replace(",", "   "),
        TREES.replace(",", ", "),
        TREES.replace("\n", "\r\n"),
        TREES.replace("\n", "\r"),
        TREES.replace("\n", ",,\n"),
        TREES.replace("\n", "\n\n,\n"),
        TREES.encode("utf-16"),
        TREES.encode("utf-8-sig"),
        TREES.replace("ash", "é").replace("elm", "è").encode("cp1252"),
        gzip.compress(TREES.encode()),
        "Survey of 2024,\n\n" + TREES,
        "A title\n" * 20 + TREES,
        "Year,2024\n" + TREES,
        "# made in May, 2024\n" + TREES,
        TREES + "Total,17\n",
        TREES + ",17\n",
        TREES + "\nSource: Smith, 2020\n",
        TREES + "\nCounted twice\n",
        TREES.replace("oak,12", "oak,10\nfir,0\noak,2"),
        TREES.replace("12", "12.0").replace("3", "3e0"),
        TREES.replace("oak", "total").replace("count\n", "count\nsum,0\n"),
        TREES.replace("oak", '"oak, red"').replace("ash", "#ash").replace("elm", "NA"),
        'word\tcount\n"\t12\nash\t1\n"elm\t1\nyew\t3\n',
        "oak,12\nash,1\nelm,1\nyew,3",
        "species,12\nword,1\ncount,1\nid,3",
        "red oak 12\nash 1\nwych elm 1\nyew 3\n",
        ",,\n,item,count\n,oak,12\n,ash,1\n,elm,1\n,yew,3\n",
        "count,item\n12,oak\n1,ash\n1,elm\n3,yew\n",
        "id,count\n101,12\n7,1\n8,1\n9,3\n",
        "rank,word,count,percent\n1,oak,12,70.6\n2,yew,3,17.6\n3,elm,1,5.9\n4,ash,1,5.9\n",
        '"","Var1","Freq"\n"1","oak",12\n"2","ash",1\n"3","elm",1\n"4","yew",3\n',
        ",0\noak,12\nash,1\nelm,1\nyew,3\n",
        "12\n1\n1\n3\n",
        "count\n12\n1\n0\n1\n3\n",
        "12,1,1,3\n",
        "[1] 12  1\n[3]  1  3\n",
        "oak,ash,elm,yew\n12,1,1,3\n",
        "     12 red oak, 2\n      1 1984\n      1 \n      3 #yew\n",
        "12 oak\n1 ash\n1 elm\n3 yew\n",
        "k,n_k\n0,50\n1,2\n3,1\n12,1\n",
        "n_k,k,remark\n2,1,rare\n1,3,\n1,12,common\n",
        "# k n_k\n1 2\n3 1\n12 1\n",
        "count,frequency\n1,2\n2,0\n3,1\n12,1\nTotal,4\n",
        "1984 " + "oak " * 12 + "yew yew yew 7",
        "oak " * 12 + "ash\telm yew\nyew yew",
        TREES + "Total,17\nGrand total,17\nMaximum,12\n",
        TREES + "Number of species,4\nTotal individuals,17\n",
        TREES + "Insgesamt,17\n",
        TREES + "Total,\n",
        TREES + "(4 rows)\n",
        TREES + "__no_feature,90\n__ambiguous,1\n",
        TREES.replace("count\n", "count\nAll species,17\n"),
        TREES.replace("yew", "total"),
        "item,count\noak,12\nyew,3\nash,1\nrichness,1\n",
        TREES.replace("count", "tokens"),
        *(TREES.replace(",", mark) for mark in (":", "=", " x")),
        "red oak (12)\nash (1)\nelm (1)\nyew (3)\n",
        "1\t12\toak\n2\t3\tyew\n3\t1\telm\n4\t1\tash\n",
        "word,pos,freq,per million\nrun,V,12,7.1\nrun,N,1,0.6\nelm,N,1,0.6\nyew,N,3,1.8\n",
        "item,count,notes\noak,12,\nash,1,near plot 3\nelm,1,2\nyew,3,\n",
        "m\tVm\n1\t2\n3\t1\n12\t1\n",
        '"x"\n' + '"oak"\n' * 12 + '"ash"\n"elm"\n' + '"yew"\n' * 3,
        "\ufeffoak\n" * 12 + "ash\nelm\n" + "yew\n" * 3,
        "chr1:5\n" * 12 + "chr1:7\nchr2:5\n" + "chr2:9\n" * 3,
        "species\n" + "oak\n" * 12 + "ash\nelm\n\n" + "yew\n" * 3,
    ],
)
def test_one_sample_however_it_was_saved(read, content):
    assert read(content) == profiles(ONE)


@pytest.mark.parametrize(
    "content",
    [
        "species,A,B\noak,12,1\nash,1,2\nelm,0,5\n",
        "species,A,B\noak,12,1\nash,1,2\nelm,,5\n",
        "species;A;B\noak;12,0;1,0\nash;1,0;2,0\nelm;0,0;5,0\n",
        "species,A,B,Total\noak,12,1,13\nash,1,2,3\nelm,0,5,5\nTotal,13,8,21\n",
        "site,oak,ash,elm\nA,12,1,0\nB,1,2,5\n",
        "site,year,oak,ash,elm\nA,2020,12,1,0\nB,2021,1,2,5\n",
        ",otu1,otu2,otu3\nA,12,1,0\nB,1,2,5\n",
        '"A" "B"\n"sp1" 12 1\n"sp2" 1 2\n"sp3" 0 5\n',
        "# from biom\n#OTU ID\tA\tB\ttaxonomy\n7\t12.0\t1.0\tk; p\n8\t1.0\t2.0\n9\t0.0\t5.0\tk\n",
        "site,elevation,pH,oak,ash,elm\nA,900,6.5,12,1,0\nB,40,7,1,2,5\n",
        "site,oak,ash,elm,Total,Richness\nA,12,1,0,13,2\nB,1,2,5,8,3\n",
        "site,oak,ash,elm,Richness\nA,12,1,0,2\nB,1,2,5,3\n",
        "species,A,B\nYear,2019,2020\nDepth (m),5,9\noak,12,1\nash,1,2\nelm,0,5\n",
        "index,otu1,otu2,otu3,habitat,days\nA,12,1,0,gut,84\nB,1,2,5,gut,112\n",
        "Geneid,Strand,Length,A,B\ng1,+,90,12,1\ng2,-,70,1,2\ng3,+,80,0,5\n",
        "site,species,count\nA,oak,12\n,ash,1\nB,oak,1\n,ash,2\n,elm,5\n",
        "site,species,count\nA,oak,12\nB,oak,1\nA,ash,1\nB,ash,2\nB,elm,5\n",
    ],
)
def test_two_samples_however_they_were_saved(read, content):
    assert read(content) == profiles(TWO)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("species,2019,2020\noak,2,1\nash,1,0\n", {"2019": [2, 1], "2020": [1]}),
        ("#OTU ID\t1\t2\n7\t2\t1\n8\t1\t0\n", {"1": [2, 1], "2": [1]}),
        ("species,A,B\noak,2,0\nash,1,0\n", {"A": [2, 1], "B": []}),
        ('item,count\noak,"1,234"\nash,3000000000\n', {"all": [1234, 3 * 10**9]}),
        ("label\tGroup\tnumOtus\tOtu1\tOtu2\n0.03\tA\t2\t5\t1\n", {"0.03/A": [5, 1]}),
        ("oak,5\nash,3\nrichness,2\n", {"all": [5, 3, 2]}),
        ("5\n3\n2\n", {"all": [5, 3, 2]}),
        ("1\n1\n2\n", {"all": [1, 1, 2]}),
    ],
)
def test_cells_that_could_be_mistaken(read, content, expected):
    assert read(content) == profiles(expected)


@pytest.mark.parametrize(
    ("content", "readings"),
    [
        (
            "1 3\n2 1\n",
            {
                "histogram": {"all": [1, 1, 1, 2]},
                "counts": {"all": [3, 1]},
                "columns": {"column 1": [1, 2], "column 2": [3, 1]},
            },
        ),
        (
            ",A,B\nx,1,3\ny,2,0\n",
            {"columns": {"A": [1, 2], "B": [3]}, "rows": {"x": [1, 3], "y": [2]}},
        ),
        ("2, 1, 1,\n5\n", {"counts": {"all": [2, 1, 1, 5]}}),
        ("red oak\nred oak\nred elm\n", {"lines": {"all": [2, 1]}, "tokens": {"all": [3, 2, 1]}}),
    ],
)
def test_an_ambiguous_file_asks_for_its_layout(read, content, readings):
    for layout, expected in readings.items():
        with pytest.raises(InputError, match=f"layout={layout!r}"):
            read(content)
        assert read(content, layout) == profiles(expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TREES.replace("12", "0.25"), "row 2 .*column 2 .*'0.25' is not a whole number"),
        ("\n" + TREES.replace("elm,1", "\nelm,-1"), "row 6 .*'-1' is negative"),
        (TREES.replace("12", "many"), "row 2 .*'many' is not a count"),
        (TREES.replace("12", "NA"), "'NA' is not a count"),
        (TREES.replace("12", ""), "row 2 .*is empty"),
        (TREES.replace("12", "1.234"), "thousands"),
        (TREES.replace("12", "2.000"), "thousands"),
        (TREES.replace(",", ";").replace("12", "2,000"), "thousands"),
        (TREES.replace("12", "1,234"), "row 2 has a width of 3"),
        (TREES.replace("12", "1e999"), "limit"),
        (TREES.replace("oak", '"oak'), "quotation mark"),
        (TREES + "fir\n", "row 6 has a width of 1"),
        (TREES + "Total,20\n", "not the sum"),
        (TREES + "Total,17\nLargest,12\n", "'Total' .* more follow"),
        ("abundance,species\n1,3\n2,1\n", "layout='histogram'"),
        ("7,id 3\n,,species\n", "row 2"),
        (TREES + "a long remark here\n" * 70 + "fir,2\n", "row 6 has a width"),
        ("otu,A,B\n" + "x,1,-\n" * 9 + "y,1,2\n", "row 2 .*'-' is not a count"),
        (TREES + TREES, "row 6 .*'count' is not a count"),
        ("12\n1\n1\n3\n8\n25\n", "'row 6' is the sum of the others"),
        ("12\n1\nx\n3\n", "row 3, column 1: 'x'"),
        ("k,n_k\n1,5\n2,3\n25+,1\n", "'25\\+' is not a count"),
        ("k,n_k\n1,5\n1,3\n", "listed twice"),
        ("label\tGroup\tnumOtus\tOtu1\tOtu2\n0.03\tA\t2\t5\n", "numOtus"),
        ("site,species\nA,oak\nA,ash\n", "no counts"),
        ("item,count\n", "no counts"),
        ("#OTU ID\tA\tB\n", "no counts"),
        ("bird,A,B\noak,x,x\nash,1,2\n", "row 2 .*'x' is not a count"),
        ("otu,A,B,C\nx,1,2,3\ny,1,2\nz,1,2\nw,1,2\n", "row 3 has a width of 3"),
        ("Counter({'oak': 12, 'ash': 5})", "source code"),
        ("site,species,count\nA,oak,1\nA,ash,2\n,elm,5\n", "row 4.* no name"),
        ("c(12, 5, 1)", "source code"),
        ("@r1\n" + "ACGT" * 6 + "\n+\n" + "I" * 24, "FASTQ"),
        ("<html><td>oak</td><td>12</td>", "HTML"),
        (TREES + "Sum,18\n", "not the sum"),
        (TREES + "Total,9\n", "not the sum"),
        ("species,% cover\noak,60\nash,40\n", "does not hold raw counts"),
        ("plot,species\n1,oak\n1,oak\n2,ash\n", "does not hold raw counts"),
        ("species,year\noak,2020\noak,2021\n", "does not hold raw counts"),
        ("1,oak\n2,oak\n3,ash\n4,elm\n", "count the rows"),
        ("Survey 2020\noak 12\nash 1\nelm 1\n", "row 1.* may be a title"),
        ("Plot,7\n\noak,12\nash,1\nelm,1\n", "row 1.* may be a title"),
        ("f1,f2,f3\n10,4,1\n", "number of items"),
        ("k,A,B\n1,10,8\n2,4,3\n3,1,1\n4,1,0\n", "layout='histogram'"),
        (" \n", "empty"),
        (b"\x89HDF\r\n\x1a\n\0\0", "HDF5"),
        (gzip.compress(TREES.encode())[:-9], "ended before"),
        (b"PK\x03\x04 broken", "workbook"),
    ],
)
def test_bad_input_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_kmer_histogram_is_known_by_its_name(read):
    assert read(gzip.compress(b"1 3\n2 1\n"), name="a.histo.gz") == profiles({"all": [1, 1, 1, 2]})


def test_a_kmer_histogram_is_known_by_its_coverage_peak(read):
    errors = {k: 10**6 // k**4 for k in range(1, 60)}
    spectrum = {k: items + 90_000 // (9 + (k - 25) ** 2) for k, items in errors.items()}
    text = "".join(f"{k} {items}\n" for k, items in spectrum.items())
    assert read(text) == {"all": Profile.from_histogram(spectrum)}
    with pytest.raises(InputError, match="layout='histogram'"):  # or items numbered by abundance
        read("".join(f"{k} {items}\n" for k, items in errors.items()))


def test_sheets_of_metadata_and_hidden_sheets_are_not_samples(tmp_path):
    book = Workbook()
    for name in ("north", "south", "old", "Site metadata"):
        sheet = book.create_sheet(name)
        for row in [["species", "count"], ["oak", 12], ["ash", 1], ["Total", "=SUM(B2:B3)"]]:
            sheet.append(row)
    book["old"].sheet_state = "hidden"
    book.save(tmp_path / "book.xlsx")
    found = {sample.name: sample.profile for sample in read_file(tmp_path / "book.xlsx").samples}
    assert found == profiles({"north": [12, 1], "south": [12, 1]})


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in [["Survey"], [], ["species", 2019, "=B"], ["oak", 12, 1], ["ash", 1.0, None]]:
        book.active.append(row)
    book.active["C3"].data_type = "s"
    book.create_sheet("About").append(["Counted in May"])
    book.save(tmp_path / "book.xlsx")
    reading = read_file(tmp_path / "book.xlsx")
    assert {s.name: s.profile for s in reading.samples} == profiles({"2019": [12, 1], "=B": [1]})
    assert any("About" in note for note in reading.notes)


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [
        ("B2", "#DIV/0!", "B2 holds .* error"),
        ("B2", "=5+7", "B2 holds a formula"),
        ("XFD9000", 1, "limit"),
    ],
)
def test_a_spoilt_workbook_is_refused(tmp_path, cell, value, message):
    book = Workbook()
    for row in [["species", "A", "B"], ["oak", 12, 1], ["ash", 1, 2]]:
        book.active.append(row)
    book.active[cell] = value
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match=message):
        read_file(tmp_path / "book.xlsx")


@pytest.mark.parametrize(("gap", "layout"), [(" ", None), ("\n", None), ("\n", "lines")])
def test_tokens_that_straddle_chunks_stay_whole(read, gap, layout):
    repeats = tokens.CHUNK // 3
    assert read(f"alder{gap}birches{gap}" * repeats, layout) == profiles({"all": [repeats] * 2})


def test_rows_that_straddle_chunks_stay_whole(read):
    rows = tokens.CHUNK // 4
    text = "".join(f"item{i},{i % 3}\n" for i in range(rows))
    assert read(text) == profiles({"all": [i % 3 for i in range(rows)]})


def test_any_text_gives_samples_or_an_input_error(read):
    pieces = [*'0127,,;\t \n\n\n"#.-ab', "Total", "id", "k", "n_k", "site", "count", "NA"]
    layouts = st.none() | st.sampled_from(["counts", "histogram", "rows", "long", "uniq", "mothur"])

    @given(st.lists(st.lists(st.sampled_from(pieces), max_size=25), min_size=8), layouts)
    def check(texts, layout):
        for text in texts:
            try:
                assert read("".join(text), layout)
            except InputError as error:
                assert "\n" not in str(error)

    check()


def test_real_files_give_their_totals(shared):
    for name, expected in json.loads((shared / "formats/expected.json").read_text()).items():
        found = {
            sample.name: sample.profile for sample in read_file(shared / "formats" / name).samples
        }
        assert expected == {
            sample: {"n": p.n, "distinct": p.distinct, "f1": p.phi(1), "f2": p.phi(2)}
            for sample, p in found.items()
        }
