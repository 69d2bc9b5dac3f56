"""Files that are not plain tables: workbooks, zip archives, and formats refused by name."""

import io
import re
import warnings
import zipfile
from typing import IO

from gtproofs.counts.items import NESTED
from gtproofs.counts.rows import Row
from gtproofs.counts.samples import listed
from gtproofs.errors import InputError

ZIP = b"PK\x03\x04"
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")
MAX_BYTES = 10**9
MAX_AREA = 30_000_000
# As scripts write formulas. The sum of a range is a total, whose value is not needed.
_UNCALCULATED = re.compile(rb'<c r="(\w+)"[^>]*><f>(?!SUM\([$A-Z])[^<]*</f>(?:<v ?/>|<v></v>|</c>)')

_BIOM = "convert it with biom convert --to-tsv"
_IN_PYTHON = "load it in Python and pass that to estimate(), or export the counts as CSV"
# How each format starts, in Latin-1, and what to do if exporting a table is not all.
_REFUSED = [
    (r"\x89HDF", "HDF5 (binary BIOM or AnnData)", _BIOM),
    (r'\{(?s:.*?)(?:Biological Observation Matrix|"matrix_type")', "BIOM", _BIOM),
    (r"PAR1\x15", "Parquet", _IN_PYTHON),
    (r"ARROW1\0|FEA1\0", "Feather (Arrow)", _IN_PYTHON),
    (r"\x93NUMPY|\x80[\x02-\x05]", "a NumPy array or a pickle", _IN_PYTHON),
    (r"%%MatrixMarket", "Matrix Market", _IN_PYTHON),
    (r"(?:RDX\d\n)?X\n\0", "R data (RDS or RData)", "save the table with write.csv"),
    (r"SQLite format 3\0", "an SQLite database", None),
    (r"\x28\xb5\x2f\xfd", "Zstandard", "unpack it first"),
    (r"7z\xbc\xaf|Rar!\x1a|(?s:.{256})\0ustar", "a 7-Zip, RAR or tar archive", "unpack it first"),
    (r"[\d.]+\t\d+\t\d+\t(?:\d+\t\d+\t)?[URD-]\t", "a Kraken report", NESTED),
    (r"(?:unique|userLabel|0\.\d+)(?:\t\d+){4}", "mothur's rabund or sabund", "run make.shared"),
    (r"[>@].*\r?\n(?i:[ACGTUN]{20})", "FASTA or FASTQ", "count the sequences first"),
    (r"##fileformat=VCF|@HD\tVN|BAM\x01", "VCF, SAM or BAM", "count the reads first"),
    (r"(?i:<(?:\?xml|!doctype|html|table))", "HTML or XML", None),
    (r"%PDF-|\{\\rtf", "PDF or RTF", None),
    (
        r"""Counter\(|\{\s*'|\[\s*(?:\d+\s*,|[{(\[]\s*["'\d]|")|c\(\d""",
        "a JSON array or source code",
        None,
    ),
]


def refuse_other_formats(start: str) -> None:
    for pattern, name, remedy in _REFUSED:
        if re.match(pattern, start):
            remedy = remedy or "export the counts as CSV"
            raise InputError(f"it looks like {name}, which is not read: {remedy}")


def only_member(content: bytes) -> IO[bytes] | None:
    """The one file in a zip archive; None if the archive is a workbook, or is no zip at all."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return None
    archive = zipfile.ZipFile(io.BytesIO(content))
    names = [name for name in archive.namelist() if not re.match(r"__MACOSX/|.*/$", name)]
    if "mimetype" in names or any(name.startswith("xl/") for name in names):
        return None
    if len(names) != 1:
        raise InputError(f"it is a zip archive of {listed(names, 4)}; unpack the file of counts")
    try:
        return archive.open(names[0])
    except RuntimeError as error:  # a password, or an unknown method
        raise InputError(f"the zip archive cannot be unpacked ({error})") from None


def read_sheets(content: bytes) -> dict[str, list[Row]]:
    """The sheets that are neither blank nor hidden, by name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(ZIP):
            _check_xlsx(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        # calamine warns of a default about merged cells, which are not used here.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            sheets = {
                sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"it cannot be read as a workbook ({error})") from None
    return {name: [[*map(_text, row)] for row in rows] for name, rows in sheets.items() if rows}


def _check_xlsx(archive: zipfile.ZipFile) -> None:
    """calamine reads a cell with no value as empty, and allocates a sheet's whole rectangle."""
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise InputError("the workbook unpacks to more than the limit of 1 GB; save it as CSV")
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        xml = archive.read(name)
        if b' t="e"' in xml and (error := re.search(rb'<c r="(\w+)"[^>]* t="e"', xml)):
            raise InputError(f"cell {error[1].decode()} holds a spreadsheet error, not a count")
        if b"<f>" in xml and (formula := _UNCALCULATED.search(xml)):
            cell = formula[1].decode()
            raise InputError(f"cell {cell} holds a formula with no value; open and save the file")
        if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', xml[:5000]):
            width = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
            if width * int(corner[2]) > MAX_AREA:
                raise InputError(f"a sheet spans more than the limit of {MAX_AREA:,} cells")


def _text(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
