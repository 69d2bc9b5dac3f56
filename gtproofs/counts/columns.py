"""The role of each column: counts, the names of items or of samples, or nothing."""

from itertools import pairwise, takewhile
from typing import Any

from gtproofs.counts import vocabulary
from gtproofs.counts.items import INCIDENCE
from gtproofs.counts.options import Options, Unclear, ask
from gtproofs.counts.samples import Counts, listed, quoted
from gtproofs.counts.tables import Table
from gtproofs.errors import InputError


class Roles:
    """`labels` are the columns of names, and `data` those of counts: none if a row is one draw."""

    def __init__(self, table: Table, options: Options, notes: list[str]) -> None:
        self.table, self.options, header = table, options, table.header
        self.item, self.sample = table.find_all(options.item), table.find_all(options.sample)
        named, columns = self.item + self.sample, range(len(header))
        self.numbers = numbers = [j for j in columns if table.numeric[j] and j not in named]
        # Items may be called "type" or "rank", so in a wide table only leading headings tell.
        choose: Any = filter if len(numbers) < 7 else takewhile
        described = [*choose(lambda j: vocabulary.describes(header[j]), numbers)]
        described += [j for j in numbers[-1:] if vocabulary.heads_remarks(header[j])]
        self.labels = named + [j for j in columns if not (table.numeric[j] or table.is_blank(j))]
        self.data = [j for j in numbers if j not in described]
        if options.layout == "uniq":
            self.labels, self.data = [*columns[1:]], [0]
        elif options.count or (self.item and not options.layout):
            self.data = table.find_all(*options.count)
        else:
            self._find_counts()
        if len({*self.data, *named}) < len(self.data + named):
            raise InputError("a column was given two roles")
        names = [j for j in described if vocabulary.heads_names(header[j])]
        self.labels += [j for j in names if not vocabulary.says_incidence(header[j])]
        self.labels = sorted({*self.labels} - {*self.data})
        used = {*self.data, *(named or self.labels[: 1 + (len(self.data) == 1)])}
        if unread := [header[j] for j in columns if header[j] and j not in used]:
            notes.append(f"Columns not read as counts: {listed(unread)}.")

    def titles(self) -> list[str]:
        return [self.table.titles[j] for j in self.data]

    def ask_for_items(self, cause: str, counts: list[int]) -> Unclear:
        """Offer each likely column of items, with each of `counts` or with a draw on each row."""
        table, header, titles = self.table, self.table.header, self.table.titles
        samples = [j for j in self.labels if vocabulary.heads_samples(header[j])]
        items = self.item or [j for j in self.labels if vocabulary.heads_finest(header[j])]
        repeating = [j for j in self.labels if not (table.numeric[j] or table.is_unique(j))]
        choices: list[dict[str, Any]] = [
            {"layout": None, "item": titles[j], "count": count}
            for j in items or [j for j in self.labels if j not in samples][:4]
            for count in [(titles[c],) for c in counts] + [()] * (j in repeating)
        ]
        choices += [one | {"sample": titles[j]} for j in samples[:1] for one in choices]
        return ask(cause, self.options, *choices)

    def _find_counts(self) -> None:
        table, header, labels = self.table, self.table.header, self.labels
        data = self.data or self.numbers * (self.options.layout == "counts" or not labels)
        if not data and labels and table.is_unique(labels[0]):  # as in `word,tokens`
            data = [j for j in self.numbers if j > labels[0] and vocabulary.heads_kind(header[j])]
            table.counts(self.numbers[-1:], [])  # proportions are named as such
        if not data:
            why = [f": {quoted(header[j])} does not hold raw counts" for j in self.numbers[-1:]]
            raise self.ask_for_items("there are no counts" + "".join(why), [])
        self.data = data
        if data[1:] and data[0] == 0 and not self.item + self.sample and self._starts_with_names():
            self.labels, data = [0, *labels], data[1:]
        # QIIME 2 puts the samples' metadata after the taxa; a column of text shows where it starts.
        end = next((at for at, (i, j) in enumerate(pairwise(data), 1) if j > i + 1), 0)
        taxa = [vocabulary.are_items([header[j] for j in run]) for run in (data[:end], data[end:])]
        self.data = data[:end] if end > 1 and taxa == [True, False] else data
        counted = [j for j in data[:99] if not vocabulary.says_measure(header[j])]
        if len(counted) == 1 and vocabulary.says_count(header[counted[0]]):
            self.data = counted
        elif not any(vocabulary.says_count(header[j]) for j in data[:99]):  # a sample may be empty
            blank = filter(table.is_blank, range(len(header))[data[0] : self.data[-1] + 2])
            empty = [j for j in blank if not vocabulary.describes(header[j])]
            self.data = sorted(self.data + empty)

    def _starts_with_names(self) -> bool:
        """Whether a first column of numbers, whose heading is no known word, holds names."""
        table, options, layout = self.table, self.options, self.options.layout
        corner, first, names = table.header[0], table.titles[0], table.names(0)
        taxon = vocabulary.are_items([corner], 1)
        if vocabulary.says_count(corner) or vocabulary.are_samples([corner]) or taxon:
            return False
        if any(table.header) and corner[:1] in ("", "#") or not table.numeric[1]:
            return table.is_unique(0) or corner[:1] in ("", "#")
        if table.height == 1 or layout in ("counts", "long"):
            return table.height > 1
        pair = len(self.data) == 2 and (all(table.numeric) or not table.is_serial(0))
        if pair and not layout and table.is_unique(0):
            cause = "two columns of numbers can be read in several ways"
            raise ask(cause, options, "counts", "columns", "histogram")
        if table.is_serial(0) and (len(names) > 3 or len(names[0]) > 2):
            return True
        rising = names[2:] and all((len(a), a) < (len(b), b) for a, b in pairwise(names))
        unlike = names[9:] and table.is_unique(0) and not any(map(table.is_unique, self.data[1:]))
        numbered = layout == "rows" and names[2:] and table.is_unique(0) and "0" not in names
        odd = corner and (
            rising or (numbered and not self.labels) or 0 in vocabulary.strays(table.header)
        )
        if unlike or odd:
            choices: list[Any] = [{"layout": "rows", "sample": first}] * (layout != "columns")
            if not vocabulary.are_items(table.header[1:], 2):
                choices += [{"layout": "columns", "item": first}] * (layout != "rows")
                choices += [{"count": (f"{first}..{table.titles[self.data[-1]]}",)}]
            raise ask(f"the first column, {quoted(first)}, may hold names", options, *choices)
        return False

    def check_samples(self, values: Counts) -> None:
        """Columns are samples only if each may hold counts, and all are of one kind."""
        titles, options = self.titles(), self.options
        spans = [*zip(titles, values.min(axis=1), values.max(axis=1), strict=True)]
        counted = [*filter(vocabulary.says_count, titles)]
        odd = [title for title in titles if vocabulary.says_measure(title) and title not in counted]
        for title, low, _ in spans:
            if vocabulary.says_incidence(title):
                raise InputError(f"going by the heading {quoted(title)}, {INCIDENCE}")
            if options.count and low > 1 and (title in odd or vocabulary.describes(title)):
                raise self.ask_for_items(f"{quoted(title)} does not hold raw counts", [])
        if options.count:
            return
        rare = [low < 2 for title, low, _ in spans if title in odd]
        if titles[1:] and (all(rare) or (odd == titles and any(rare))):
            odd = []  # samples may be named by a condition, as in "low elevation"
        if self.table.height > 4 and values.min() < 2:  # like the others, it should have rare items
            odd += [t for t, low, high in spans if low > 20 or (low > 3 and high < 10 * low)]
        if {*odd} == {*titles}:
            possible = self.data * any(map(self.table.is_unique, self.labels[-1:]))
            raise self.ask_for_items(f"{listed(titles)} may hold measurements", possible)
        if odd or (counted and titles[1:] and not vocabulary.count_alike(titles)):
            rest = tuple(title for title in titles if title not in odd)
            choices: list[Any] = [{"count": (title,)} for title in counted] or [{"count": rest}]
            cause = f"{listed(titles)} may not all be the counts of a sample"
            raise ask(cause, options, *choices)

    def item_columns(self, labels: list[int], long: bool) -> list[int]:
        """Those of `labels` that together name an item."""
        table, header = self.table, self.table.header
        if self.item or len(labels) < 2:
            return self.item or labels
        varied = [j for j in labels if len({*table.columns[j]}) > 1]
        varied = [j for j in varied if header[j] or not table.numeric[j]] or labels[-1:]
        finest = [j for j in varied if vocabulary.heads_finest(header[j])]
        unique = sorted(filter(table.is_unique, varied), key=table.numeric.__getitem__)
        found = [j for j in unique if j in finest or not finest or not header[j]]
        if found or len(varied) == 1:
            return found[:1] or varied
        headed = [j for j in varied if j in finest or vocabulary.heads_groups(header[j])]
        if headed and not unique and (headed == varied or long):
            return headed
        cause = f"the items may be named by any of {listed([table.titles[j] for j in varied])}"
        if len(self.data) == 1:
            raise self.ask_for_items(cause, self.data)
        choices = ({"layout": "columns", "item": table.titles[j]} for j in finest or varied)
        raise ask(cause, self.options, *choices)
