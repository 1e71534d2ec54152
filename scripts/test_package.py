"""What the packaging does before and after the build. Run with `python3 -m unittest discover scripts`."""

import re
import tempfile
import unittest
from pathlib import Path

import licences
import manual
import package
from checkout import PackagingError

TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "x86_64-pc-windows-gnu", "aarch64-apple-darwin"]


class Packaging(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def texts(self, licence: str) -> list[str]:
        return licences.texts_of(licences.Crate("gadget", "1.0.0", licence, [], self.folder))

    def test_every_system_has_the_licences_of_fonts_icons_and_c_libraries(self) -> None:
        for target in TARGETS:
            text = licences.third_party(target)
            for words in ["The Inter Project", "UBUNTU FONT", "Lucide Icons", "SQLite's authors", "Samuli Raivio"]:
                self.assertTrue(words in text, f"{target} lacks {words}")
            self.assertNotRegex(text, "(?m)^(criterion|winresource|serde_derive) ")

    def test_a_crate_without_its_text_gets_the_standard_one_or_stops_the_download(self) -> None:
        self.assertIn("Apache License", self.texts("MIT/Apache-2.0")[0])
        self.assertIn("the authors of gadget", self.texts("GPL-2.0-only OR MIT")[0])
        for licence in ["", "GPL-3.0-only", "BSD-3-Clause", "(MIT OR Apache-2.0) AND OFL-1.1"]:
            with self.assertRaisesRegex(PackagingError, "^gadget 1.0.0: "):
                self.texts(licence)
        (self.folder / "COPYING").write_text("SIL Open Font\nLicense")
        self.assertEqual(len(self.texts("(MIT OR Apache-2.0) AND OFL-1.1")), 2)

    def test_every_link_of_the_manual_leads_to_a_file_and_its_heading(self) -> None:
        manual.write(self.folder / "manual", package.add_sources(self.folder))
        pages = {page.resolve(): page.read_text(encoding="utf-8") for page in self.folder.rglob("*.html")}
        self.assertGreater(len(pages), 40)
        for page, html in pages.items():
            for address, heading in re.findall(r'(?:href|src)="([^"#:]*)(?:#([^"]*))?"', html):
                file = (page.parent / address).resolve() if address else page
                leads = file.is_file() and (not heading or f'id="{heading}"' in pages[file])
                self.assertTrue(leads, f"{page.name}: {address}#{heading}")

    def test_a_windows_program_needs_its_version_and_no_runtime(self) -> None:
        program, version = self.folder / "hitlab.exe", "VS_VERSION_INFO".encode("utf-16-le")
        for content, cause in [(b"KERNEL32.dll", "no icon"), (version + b"VCRUNTIME140.dll", "needs vcruntime140")]:
            program.write_bytes(content)
            with self.assertRaisesRegex(PackagingError, cause):
                package.check_windows(self.folder)
        program.write_bytes(version + b"KERNEL32.dll")
        package.check_windows(self.folder)
