"""The manual as web pages, which open with a double click and need no network. rustdoc renders them."""

import os
import re
import shutil
import tempfile
from pathlib import Path

from checkout import ROOT, output_of, tracked

STYLE = Path(__file__).with_name("manual.css")
LINK = re.compile(r"(!?\[[^\]]*\])\(([^)#\s]+)(#[^)]*)?\)")


def write(folder: Path, packed: dict[Path, Path]) -> None:
    """`packed` says where the download has other files of the checkout, for the links to them."""
    pages = {page: folder / page.with_suffix(".html") for page in tracked("docs/*.md", "CHANGELOG.md")}
    pages[Path("README.md")] = folder / "index.html"
    pictures = {file: folder / file for file in tracked("docs", "screenshots") if file not in pages}
    for source, copy in {**pictures, STYLE: folder / STYLE.name}.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / source, copy)
    with tempfile.TemporaryDirectory() as scratch:
        for page, html in pages.items():
            source = Path(scratch, html.with_suffix(".md").name)
            source.write_text(prepared(page, packed | pictures | pages), encoding="utf-8")
            style = way(html, folder / STYLE.name)
            output_of("rustdoc", source, "--markdown-no-toc", "--markdown-css", style, "--out-dir", html.parent)
            html.write_text(with_plain_anchors(html.read_text(encoding="utf-8")), encoding="utf-8")


def prepared(page: Path, places: dict[Path, Path]) -> str:
    """The page with each link led to its place in the download. One to a file that is not there becomes plain text."""

    def led(link: re.Match[str]) -> str:
        label, address, heading = link.groups("")
        if "://" in address:
            return link[0]
        place = places.get(Path(os.path.normpath(page.parent / address)))
        return f"{label}({way(places[page], place)}{heading})" if place else label.strip("![]")

    # Prose and code take turns. rustdoc takes code of no language for Rust, and would hide its lines that start with #.
    parts = re.split(r"(?m)^( *```.*)$", (ROOT / page).read_text(encoding="utf-8"))
    parts[0::4] = [LINK.sub(led, prose) for prose in parts[0::4]]
    parts[1::4] = [re.sub("```.*", "```text", fence) for fence in parts[1::4]]
    return "".join(parts)


def with_plain_anchors(html: str) -> str:
    """rustdoc keeps anchors such as `settings` for itself, and makes the first such heading's `settings-1`."""
    for anchor in re.findall(r'id="([a-z-]+)-1">(?:<a.*?</a>)?[^<\d]*<', html):
        if f'id="{anchor}"' not in html:
            html = html.replace(f'id="{anchor}-1"', f'id="{anchor}"').replace(f'"#{anchor}-1"', f'"#{anchor}"')
    return html


def way(page: Path, to: Path) -> str:
    return Path(os.path.relpath(to, page.parent)).as_posix()
