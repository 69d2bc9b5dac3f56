from importlib import import_module

import pytest

from gtproofs.checking.discovery import Loader, built_in_files
from gtproofs.checking.targets import select


@pytest.mark.parametrize("group", sorted({path.parent.name for path in built_in_files()}))
def test_every_file_with_entries_has_its_place_in_the_reading_order(group):
    listed = import_module(f"gtproofs.derivations.{group}").SECTIONS
    files = {
        path.stem: Loader().load(path) for path in built_in_files() if path.parent.name == group
    }
    assert len(set(listed)) == len(listed)
    assert {name for name, items in files.items() if items} <= set(listed) <= set(files)
    assert all(item.filing.title and item.section for items in files.values() for item in items)


def test_every_file_loads_and_ids_are_distinct():
    assert not select([]).broken
