"""The licences of everything that a download embeds, as one text."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from checkout import PACKAGES, ROOT, PackagingError, output_of, tracked

# `CRATE.txt` is a notice that the crate's package leaves out. `LICENCE.txt` is a licence's standard text.
NOTICES = Path(__file__).with_name("notices")
# The licences that Hitlab may ship under, the preferred first, each with words by which its text is known.
ALLOWED = {
    "Apache-2.0": "terms and conditions for use reproduction and distribution",
    "MIT": "permission is hereby granted free of charge to any person obtaining a copy",
    "ISC": "distribute this software for any purpose with or without fee",
    "BSD-2-Clause": "redistribution and use in source and binary forms",
    "BSD-3-Clause": "endorse or promote products derived",
    "Zlib": "altered source versions must be plainly marked",
    "BSL-1.0": "boost software license",
    "MPL-2.0": "mozilla public license version 2 0",
    "Unicode-3.0": "unicode",
    "CDLA-Permissive-2.0": "community data license agreement",
    "OFL-1.1": "sil open font license",
    "Ubuntu-font-1.0": "ubuntu font licence",
}
NOTICE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
NOT_EMBEDDED = {".github", "benches", "examples", "tests"}
# Data of others in Hitlab's own tree. The licence of each is a `LICENSE*` file beside it.
BORROWED = ["*gamecontrollerdb*", "*.ttf", "*.otf"]


@dataclass(frozen=True)
class Crate:
    name: str
    version: str
    # An SPDX expression.
    licence: str
    authors: list[str]
    folder: Path


def third_party(target: str) -> str:
    """Each distinct text stands once, under all that it covers."""
    crates = embedded_crates(target)
    covered: dict[str, list[str]] = {}
    for crate in crates:
        for text in texts_of(crate):
            covered.setdefault(text, []).append(f"{crate.name} {crate.version}")
    for data in tracked(*BORROWED):
        beside = sorted((ROOT / data).parent.glob("LICENSE*"))
        if not beside:
            raise PackagingError(f"{data}: no LICENSE file is beside it")
        for file in beside:
            covered.setdefault(read(file), []).append(data.name)
    lines = [
        "Hitlab embeds these Rust crates, with the fonts, icons, data and C libraries that they carry.",
        "The source of each is at https://crates.io/crates/NAME/VERSION. Their licences follow the list.",
        "",
        *(f"{crate.name} {crate.version}: {crate.licence}" for crate in crates),
    ]
    for text, names in covered.items():
        lines += ["", "=" * 80, *dict.fromkeys(names), "-" * 80, text]
    return "\n".join(lines) + "\n"


def embedded_crates(target: str) -> list[Crate]:
    # `cargo metadata` alone would count what only tests and build scripts use.
    edges = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = output_of("cargo", "tree", "--locked", "--target", target, *PACKAGES, *edges)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(output_of("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target))
    return [
        Crate(it["name"], it["version"], it["license"] or "", it["authors"], Path(it["manifest_path"]).parent)
        for it in metadata["packages"]
        if it["source"] and (it["name"], f"v{it['version']}") in linked
    ]


def texts_of(crate: Crate) -> list[str]:
    """Its own notices, and the standard text of each licence that it needs and that they do not spell out."""
    texts = [read(file) for file in notice_files(crate)]
    for choices in requirements(crate.licence):
        allowed = [name for name in ALLOWED if name in choices]
        if not allowed:
            raise PackagingError(f"{crate.name} {crate.version}: Hitlab does not ship under `{crate.licence}`")
        words = " ".join(re.findall(r"\w+", " ".join(texts).lower()))
        if not any(ALLOWED[name] in words for name in allowed):
            texts.append(standard_text(crate, allowed[0]))
    return texts


def requirements(expression: str) -> list[set[str]]:
    """`(A OR B) AND C` needs one of A and B, and C. Older crates write `A/B` for a choice."""
    return [set(re.split(r" OR | */ *", term.strip("()"))) for term in expression.split(" AND ")]


def notice_files(crate: Crate) -> Iterator[Path]:
    for file in sorted(crate.folder.rglob("*")):
        is_notice = NOTICE_NAME.search(file.name) or (file.parent.name == "fonts" and file.suffix == ".txt")
        is_embedded = NOT_EMBEDDED.isdisjoint(file.relative_to(crate.folder).parts)
        if is_notice and is_embedded and file.suffix != ".rs" and file.is_file():
            yield file
    yield from NOTICES.glob(f"{crate.name}.txt")


def standard_text(crate: Crate, licence: str) -> str:
    if licence == "Apache-2.0":
        return read(ROOT / "LICENSE-APACHE")
    if not (NOTICES / f"{licence}.txt").is_file():
        raise PackagingError(
            f"{crate.name} {crate.version}: its package lacks the text of {licence}; "
            f"copy it from the crate's repository to scripts/notices/{crate.name}.txt"
        )
    holders = ", ".join(crate.authors) or f"the authors of {crate.name}"
    return f"Copyright (c) {holders}\n\n{read(NOTICES / f'{licence}.txt')}"


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig").strip("\n")
