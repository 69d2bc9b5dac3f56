"""What the names in a table say about it."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from statistics import mode

_ITEM = (
    r"(?:z?otu|asv|esv|sp|spp|specie|taxon|taxa|taxonomy|genus|genera|family|organism|feature|gene"
    r"|item|word|token|term|type|lemma|symbol|k ?mer|ngram|sequence|seq|clone|clonotype|allele"
    r"|haplotype|barcode|surname|category|observation)s?"
)
_SAMPLE = (
    r"(?:sample|site|plot|station|quadrat|transect|group|subject|patient|location|locality"
    r"|habitat|assemblage|community|library|replicate|trap|document|doc|corpus|text)s?"
)
_IDENTIFIER = r"(?:ids?|names?|labels?|code|key|index|no|num|number)"
_COUNT = r"(?:counts?|freq|frequency|abundances?|reads|occurrences|individuals|templates|umis)"
_CONDITION = (
    r"(?:year|month|day|date|lat|latitude|lon|longitude|elevation|altitude|depth|temperature"
    r"|temp|ph|salinity)"
)
_SHARE = r"(?:percent|percentage|pct|proportion|prop|share|fraction|rel|relative|cum|cumulative)"
_REMARK = r"(?:note|comment|remark)s?"
_CLASS = r"consensus ?lineage|pos(?: tag)?|part of speech"
_GROUPS = rf"domain|kingdom|phylum|class|order|family|genus|genera|taxonomy|type|category|{_CLASS}"
_GROUPS += r"|observation.*"
_ITEMS = rf"(?:x )?{_ITEM}(?: ?{_IDENTIFIER})?|(?:scientific|common|latin) ?name|{_CLASS}"
_ITEMS += r"|representative sequence"
_SAMPLES = rf"(?:x )?{_SAMPLE}(?: ?{_IDENTIFIER})?"
_NAMES = rf"{_ITEMS}|{_SAMPLES}|(?:.* )?(?:id|name|label|code|key|index)s?|taxid|row|unnamed 0"


@lru_cache(maxsize=4096)
def words(cell: str) -> str:
    """A heading in lower case, without punctuation: `cloneCount_1` is `clone count 1`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", cell[:200]).replace("%", " percent ")
    return re.sub(r"[\W_]+", " ", spaced.lower()).strip()


def _heading(pattern: str) -> Callable[[str], bool]:
    """A test of a whole heading. It is compiled when first used, since most files need few."""
    compiled = cache(lambda: re.compile(pattern))
    return lambda cell: bool(compiled().fullmatch(words(cell)))


heads_items = _heading(_ITEMS)
heads_groups = _heading(_GROUPS)
heads_finest = _heading(rf"(?!(?:{_GROUPS})$)(?:{_ITEMS})")
heads_samples = _heading(_SAMPLES)
heads_kind = _heading(f"{_ITEM}|{_SAMPLE}")
heads_names = _heading(_NAMES)
heads_counts = _heading(rf"(?:(?:raw|read|word|total) )?(?:{_COUNT}|total)")
says_count = _heading(
    rf"(?!.*\b{_SHARE}\b)(?:.* )?{_COUNT}(?: .*)?|(?:n|number)(?: \w+ed| seen)?|qty|quantity"
)
heads_conditions = _heading(rf"{_CONDITION}(?: (?:c?m|ft|c))?")
heads_remarks = _heading(_REMARK)
# These are never counts, and are left out. What merely `says_measure` is asked about.
describes = _heading(
    rf"{_NAMES}|{_CONDITION}(?: (?:c?m|ft|c))?|{_REMARK}|num ?otus|rank|start|end|strand|length"
    r"|long|dbh.*|confidence|range|norm ?(?:freq|range)|[ift]pm"
    rf"|(?:.* )?per (?:million|thousand|cent)|(?:.* )?{_SHARE}(?: .*)?"
)
says_measure = _heading(
    rf"(?!.*(?<!m)\d)(?:(?:.* )?(?:{_CONDITION}s?|{_SHARE}|length|len|width|height|weight|(?:bio)?"
    r"mass|size|area|volume|age|diameter|distance|duration|effort|time|week|(?:hour|minute|night)s?"
    r"|cover|canopy|moisture|slope|aspect|density|score|price|position|level|mean|treatment"
    r"|visit|season|block|batch|observers?|rep|elev|wind|rain|cloud)"
    r"(?: .*)?|.* (?:[kcm]?[mg]2?|ml|ha|min|hr?s|sec|bp))"
)
heads_multiplicity = _heading(
    r"[krjm]|times(?: seen| observed)?|multiplicity|coverage|depth|copies|count|freq|frequency"
    r"|abundance|occurrences|individuals"
)
heads_frequencies = _heading(
    rf"(?:n|f|phi) ?[krjicx]|vm|fof|freq(?:uency|uencies)? of freq\w*"
    rf"|(?:n|no|num|number)(?: of)? ?(?:distinct )?{_ITEM}"
)
_heads_levels = _heading(r"tax(?:on|onomy|onomic)? ?(?:level|lvl|rank)|level|lvl")
_RANK = r"(?i:(?:super)?(root|domain|kingdom|phylum|class|order|family|genus|species))"
says_incidence = _heading(
    r"(?:(?:n|no|num|number|total)(?: of)? ?)?(?:sampl\w+ units?|units)|n t"
    rf"|(?:n|no|num|number|total)(?: of)? ?{_SAMPLE}(?: \w+)?|{_SAMPLE}(?<=s)(?: occupied)?"
    r"|presen(?:t|ce)(?: absen\w+)?|incidences?(?: freq\w*)?|occupancy|detected"
)
names_metadata = _heading(
    rf"(?:.* )?(?:meta ?data|meta|info|information)|read ?me|about|legend|{_REMARK}|summary"
    r"|env|environment(?:al)?(?: .*)?|tax(?:onomy)?(?: table)?"
)
_TOTAL = (
    rf"(?:grand |sub ?)?totals?(?: {_COUNT})?|(?:col|row|column)? ?sums?|overall|summ[ae]"
    r"|som(?:a|me)|suma|(?:ins)?gesamt\w*|tot(?:ale|aal|alt)|итого|всего|[合总総][计計]"
)
_WITH_TOTAL = r"(?:\w+ )?(?:sub)?totals?(?: .*)?"
_ANY_TOTAL = rf"{_TOTAL}|{_WITH_TOTAL}|all(?: \w+)?|n|"
_RICHNESS = rf"(?:\w+ )?richness|(?:n|no|num|number|total)(?: of)? ?{_ITEM}|s(?: ?obs)?"
_STATISTIC = r"mean|average|median|sd|min(?:imum)?|max(?:imum)?|shannon|simpson"
is_total, says_total, names_total = map(_heading, (_TOTAL, _WITH_TOTAL, _ANY_TOTAL))
says_richness = _heading(_RICHNESS)
names_summary = _heading(f"{_ANY_TOTAL}|{_RICHNESS}|{_STATISTIC}")
# The lines in which classifiers, HTSeq and STAR tally the reads that they gave to no item.
is_unassigned = re.compile(
    r"__(?:no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(?:unmapped|multimapping|noFeature|ambiguous)"
    r"|(?i:un(?:classified|assigned|mapped)|not assigned|no hits?|cannot be assigned.*)"
).fullmatch
may_be_pooled = re.compile(r"(?i).*\bun(?:classified|assigned|identified|known)|others?$|\*$").match

_is_sample_name = _heading(rf"(?:.* )?{_SAMPLE}(?: .*|\d.*|[a-z])?|s ?\d+|[sed]rr\d+")
_is_item_name = _heading(rf"{_ITEM}(?: .*|\d.*|[a-z])|[acgt]{{12,}}|[kd] \w+ (?:p .*)?")
_is_binomial = re.compile(r"[A-Z][a-z]+[._ ][a-z]+(?:a|us|um|is|i|ae|ns|es|or|x|se)(?![a-z])").match
_may_be_taxon = re.compile(
    r"[A-Z][a-z]+(?:a|us|um|is|ae|ales|ini|[io]des|ops|x)$|.*;|[a-z]__|[A-Z]\. ?[a-z]+$"
    r"|[A-Z][a-z]+[._ ][a-z]{3,}(?:[eo]|[aop]s|[eo]n|[aeu]r|ys|am)$"
    r"|(?i:.*(?:(?<![a-z])(?:spp?|cf|agg|indet|larvae?|juv)(?![a-z])|unknown|unid|unas|uncl|other))"
).match


def count_alike(titles: Sequence[str]) -> bool:
    """Whether headings name samples, as in `WT reads`, and not ways of counting them."""
    parts = [{*words(title).split()} for title in titles]
    ways = {"unique", "uniq", "assigned", "added", "est", "raw", "total", "mapped", "consensus"}
    shared = set.intersection(*parts)
    return any(map(says_count, shared)) and all(
        p > shared and not (p - shared) & ways for p in parts
    )


def depth_of_rank(cell: str, heading: str) -> int:
    """1 for the root, more for each rank below it, and 0 if the cell shows no rank."""
    if cell.isdecimal():
        return (int(cell[:9]) + 1) * _heads_levels(heading)
    found = re.fullmatch(rf"([RDKPCOFGS])\d?|([dkpcofgs])__[^;|]*|{_RANK}", cell)
    if not found or (found[1] and not (heading == "" or "rank" in words(heading))):
        return 0
    return "rdkpcofgs".index(found[found.lastindex or 0][0].lower()) + 1


def are_samples(names: Sequence[str]) -> bool:
    return _mostly(_is_sample_name, names)


def are_items(names: Sequence[str], fewest_binomials: int = 8) -> bool:
    """A few names such as "North campus" could pass for Latin by chance."""
    binomials = len(names) >= fewest_binomials and _mostly(_is_binomial, names)
    return binomials or _mostly(_is_item_name, names)


def _mostly(test: Callable[[str], object], names: Sequence[str]) -> bool:
    some = names[:: len(names) // 30 + 1]
    return 3 * sum(bool(test(name)) for name in some) > 2 * len(some)


def style(name: str) -> str:
    """How a name is written. The items of one table are written alike."""
    if _is_item_name(name):
        return "item"
    if says_measure(name) or heads_names(name) or says_incidence(name):
        return "description"
    if _is_binomial(name):
        return "item"
    case = "upper" if name.isupper() else "title" if name[:1].isupper() else "lower"
    return case + " numbered" * any(map(str.isdigit, name))


def strays(names: Sequence[str]) -> list[int]:
    """The places at either end of a list of items whose names are unlike those between."""
    places = sorted({*range(len(names))[:40], *range(len(names))[-40:]})
    styles = [style(names[i]) for i in places]
    usual = "item" if styles.count("item") > max(1, len(styles) // 4) else mode(styles)
    core = [at for at, kind in enumerate(styles) if kind == usual]
    if usual == "description" or (usual != "item" and len(core) < 3):
        return [i for i in places if says_measure(names[i])]
    # Among Latin names, only another name that is no taxon shows that its style is in use.
    inner = range(core[0], core[-1] + 1)
    between = {styles[at] for at in inner if not _may_be_taxon(names[places[at]])} | {usual}
    between -= {"description"} if usual == "item" else set()
    return [
        i
        for i, kind in zip(places, styles, strict=True)
        if kind not in between and (kind == "description" or not _may_be_taxon(names[i]))
    ]
