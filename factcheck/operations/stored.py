"""Lists the desk's files."""

from collections.abc import Iterator

from django.core.files.storage import default_storage

# Made again on first use, or of no use once their process has ended.
NOT_KEPT = ("thumb/", "view/", "probes/")


def names(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(files))
    for name in sorted(folders):
        yield from names(f"{folder}{name}/")


def worth_keeping() -> Iterator[str]:
    return (name for name in names() if not name.startswith(NOT_KEPT) and "/.draft-" not in name)
