"""For the tests and the doctests alike."""

import os
import tempfile


def pytest_configure(config):
    """Keep out of the user's own cache. This comes before collection, which may check claims."""
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the folder
        folder = tempfile.TemporaryDirectory(prefix="gtproofs-cache-")
        config.add_cleanup(folder.cleanup)
        os.environ["GTPROOFS_CACHE"] = folder.name
