"""Files that are not plain tables: workbooks, zip archives, and formats refused by name."""

import io
import re
import warnings
import zipfile
from typing import IO, Any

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

_EXPORT = "export the counts as CSV"
_BIOM = "convert it with biom convert --to-tsv"
_BINARY = {
    rb"\x89HDF": ("HDF5 (binary BIOM or AnnData)", _BIOM),
    rb"PAR1\x15": ("Parquet", "pass pandas.read_parquet(...) to estimate() in Python"),
    rb"ARROW1\0|FEA1\0": ("Feather (Arrow)", _EXPORT),
    rb"(?:RDX\d\n)?X\n\0": ("R data (RDS or RData)", "save the table with write.csv"),
    rb"\x93NUMPY": ("a NumPy array", "pass numpy.load(...) to estimate() in Python"),
    rb"\x80[\x02-\x05]": ("a Python pickle", _EXPORT),
    rb"SQLite format": ("an SQLite database", _EXPORT),
    rb"\x28\xb5\x2f\xfd": ("Zstandard", "unpack it first"),
    rb"7z\xbc\xaf|Rar!\x1a": ("a 7-Zip or RAR archive", "unpack it first"),
    rb"(?s:.{257})ustar": ("a tar archive", "unpack it first"),
    rb"BAM\x01": ("BAM", "count the reads first"),
    rb"%PDF-|\{\\rtf": ("PDF or RTF", _EXPORT),
}
# These would otherwise pass for tokens or for a table.
_TEXT = {
    r"%%MatrixMarket": ("Matrix Market", "pass scipy.io.mmread(...) to estimate() in Python"),
    r'\{(?s:.*?)(?:Biological Observation Matrix|"matrix_type")': ("BIOM", _BIOM),
    r"[\d.]+\t\d+\t\d+\t(?:\d+\t\d+\t)?[URD-]\t": ("a Kraken report", NESTED),
    r"(?:unique|userLabel|0\.\d+)\t\d+(?:\t\d+){3}": (
        "mothur's rabund or sabund",
        "run make.shared",
    ),
    r"[>@].*\n(?i:[ACGTUN]{20})": ("FASTA or FASTQ", "count the sequences first"),
    r"##fileformat=VCF|@HD\tVN": ("VCF or SAM", _EXPORT),
    r"(?i:<(?:\?xml|!doctype|html|table))": ("HTML or XML", _EXPORT),
    r"""Counter\(|\{\s*'|\[\s*(?:\d+\s*,|[{(\[]\s*["'\d]|")|c\(\d""": (
        "a JSON array or source code",
        "save a table, or a JSON object from items to counts",
    ),
}


def refuse_other_formats(start: Any) -> None:
    for pattern, (name, remedy) in (_TEXT if isinstance(start, str) else _BINARY).items():
        if re.match(pattern, start):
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
            raise InputError(
                f"cell {cell} holds a formula with no value; open and save the workbook"
            )
        if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', xml[:5000]):
            width = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
            if width * int(corner[2]) > MAX_AREA:
                raise InputError(f"a sheet spans more than the limit of {MAX_AREA:,} cells")


def _text(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
