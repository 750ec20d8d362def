"""Checks that the facade's modules import in one direction, and that no crate hides an item.

Run it from the root of the checkout. The order of the folders is that of the `mod` lines in
`lib.rs`: a folder may import only from those above it. Inside a folder, files may not import
each other in a circle, and a subfolder counts as one file.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

FACADE = Path("crates/tersely/src")
MOST_FILES_OUTSIDE_FOLDERS = 4

MODULE = re.compile(r"^(?:pub(?:\(\w+\))? )?mod (\w+);", re.MULTILINE)
COMMENT = re.compile(r"^\s*//.*$", re.MULTILINE)
UNIT_TESTS = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}", re.MULTILINE | re.DOTALL)
REEXPORT = re.compile(r"^pub(?:\(\w+\))? use (\w+)::([^;]+);", re.MULTILINE)


def code_of(file: Path) -> str:
    """The file without comments, whose links import nothing, and without its unit tests."""
    text = file.read_text(encoding="utf-8")
    text = UNIT_TESTS.sub("", text)
    return COMMENT.sub("", text)


def names_after(prefix: str, code: str) -> Iterator[str]:
    """The names that follow `prefix::`, alone or in braces."""
    for match in re.finditer(rf"\b{prefix}::(\w+|\{{[^;]*\}})", code):
        path = match.group(1)
        # In `{a::{B, C}, d}` only `a` and `d` follow the prefix.
        heads = re.sub(r"::(\{[^{}]*\}|\w+)", "", path)
        yield from re.findall(r"\w+", heads)


def imports_from_below(folders: list[str]) -> Iterator[str]:
    for position, folder in enumerate(folders):
        for file in sorted((FACADE / folder).rglob("*.rs")):
            # A subfolder has no `super::` for its folder. `circles_in` checks what it takes there.
            is_in_subfolder = file.parent != FACADE / folder
            allowed = folders[: position + 1] if is_in_subfolder else folders[:position]
            for name in names_after("crate", code_of(file)):
                if name not in allowed:
                    yield f"{file} imports crate::{name}, which is no folder above {folder}"


def owners_in(folder: Path) -> dict[str, str]:
    """For each name that `super::` can reach in the folder, the file that defines it."""
    index = code_of(folder / "mod.rs")
    owners = {module: module for module in MODULE.findall(index)}
    for module, names in REEXPORT.findall(index):
        for name in re.findall(r"\w+", names):
            owners.setdefault(name, module)
    return owners


def circles_in(folder: Path) -> Iterator[str]:
    owners = owners_in(folder)
    imports: dict[str, set[str]] = {}
    for file in folder.glob("*.rs"):
        code = code_of(file)
        if file.stem == "mod":
            # To declare and re-export a file is not to depend on it.
            used = set(re.findall(r"\b(\w+)::", REEXPORT.sub("", code)))
            imports["mod"] = used & set(MODULE.findall(code))
        else:
            used_files = {owners.get(name, "mod") for name in names_after("super", code)}
            imports[file.stem] = used_files - {file.stem}
    for index in folder.glob("*/mod.rs"):
        names = set(names_after("super", code_of(index)))
        for file in index.parent.rglob("*.rs"):
            names.update(names_after(f"crate::{folder.name}", code_of(file)))
        subfolder = index.parent.name
        imports[subfolder] = {owners.get(name, "mod") for name in names} - {subfolder}
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        circle = " <- ".join(error.args[1])
        yield f"{folder} imports in a circle: {circle}"


def hidden_items() -> Iterator[str]:
    for file in sorted(Path("crates").glob("*/src/**/*.rs")):
        if "doc(hidden)" in code_of(file):
            yield f"{file} hides an item: document it, or move it to its one user"


def problems() -> Iterator[str]:
    loose_files = list(FACADE.glob("*.rs"))
    if len(loose_files) > MOST_FILES_OUTSIDE_FOLDERS:
        yield f"{FACADE} has {len(loose_files)} files outside folders"
    folders = MODULE.findall(code_of(FACADE / "lib.rs"))
    yield from imports_from_below(folders)
    for index in sorted(FACADE.rglob("mod.rs")):
        yield from circles_in(index.parent)
    yield from hidden_items()


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
