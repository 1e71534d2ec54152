#!/usr/bin/env python3
"""Builds Hitlab's downloads. Each holds the app, the SDK, the manual and the licences of what it embeds."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import licences
import manual
from checkout import PACKAGES, ROOT, PackagingError, output_of, tracked

# For each ending of a target: the system's name, its programs, and the C library's files.
WINDOWS_PROGRAMS = ["hitlab.exe", "hitlab-editor.exe"]
SYSTEMS = {
    "linux-gnu": ("linux", ["hitlab"], ["libhitlab_c.a", "libhitlab_c.so"]),
    "apple-darwin": ("macos", ["hitlab"], ["libhitlab_c.a", "libhitlab_c.dylib"]),
    "windows-msvc": ("windows", WINDOWS_PROGRAMS, ["hitlab_c.lib", "hitlab_c.dll", "hitlab_c.dll.lib"]),
    "windows-gnu": ("windows", WINDOWS_PROGRAMS, ["libhitlab_c.a", "hitlab_c.dll", "libhitlab_c.dll.a"]),
}
COMPILER_RUNTIMES = ["vcruntime140.dll", "msvcp140.dll", "libgcc_s_seh-1.dll", "libwinpthread-1.dll"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="Rust targets (default: this machine's)")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", metavar="DIR", help="default: dist")
    parser.add_argument("--built", type=Path, metavar="DIR", help="pack what is already built in DIR, for one target")
    parser.add_argument(
        "--mingw-licence",
        type=Path,
        default="/usr/share/doc/mingw-w64-common/copyright",
        metavar="FILE",
        help="of the runtime that a windows-gnu target links in (default: Debian's)",
    )
    options = parser.parse_args()
    targets = options.targets or [output_of("rustc", "--print", "host-tuple").strip()]
    if options.built and len(targets) > 1:
        parser.error("--built takes one target")
    for target in targets:
        if not target.endswith(tuple(SYSTEMS)):
            parser.error(f"{target}: give a target that ends in one of {', '.join(SYSTEMS)}")
    for target in targets:
        print(package(target, options.built, options.mingw_licence, options.out))


def package(target: str, built: Path | None, mingw_licence: Path, out: Path) -> Path:
    system, programs, libraries = next(files for ending, files in SYSTEMS.items() if target.endswith(ending))
    workspace = json.loads(output_of("cargo", "metadata", "--locked", "--no-deps", "--format-version=1"))
    version = next(it["version"] for it in workspace["packages"] if it["name"] == "hitlab")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, f"hitlab-{version}-{system}-{target.split('-')[0]}")
        # All that can fail without the build comes before it.
        add_licences(folder / "licences", target, mingw_licence)
        manual.write(folder / "manual", add_sources(folder))
        if not built:
            build(target)
            built = Path(workspace["target_directory"], target, "release")
        for name in programs:
            copy(built / name, folder / name)
        for name in libraries:
            copy(built / name, folder / "sdk/c/lib" / name)
        if system == "windows":
            check_windows(folder)
        elif system == "macos":
            # Its own name is the path that it was built at, where a game would look for it.
            library = folder / "sdk/c/lib/libhitlab_c.dylib"
            output_of("install_name_tool", "-id", f"@rpath/{library.name}", library)
        out.mkdir(parents=True, exist_ok=True)
        return as_zip(folder, out) if system == "windows" else as_tar(folder, out)


def build(target: str) -> None:
    # Panic messages name source files, which would otherwise give away the builder's home folder.
    flags = [f"--remap-path-prefix={os.environ.get('CARGO_HOME', Path.home() / '.cargo')}=cargo"]
    if target.endswith("msvc"):
        flags.append("-Ctarget-feature=+crt-static")
    features = ["--features", "windowed"] if "windows" in target else []
    config = f"target.{target}.rustflags={json.dumps(flags, ensure_ascii=False)}"
    output_of("cargo", "build", "--locked", "--release", "--target", target, "--config", config, *PACKAGES, *features)


def add_licences(folder: Path, target: str, mingw_licence: Path) -> None:
    toolchain = Path(output_of("rustc", "--print", "sysroot").strip())
    copy(toolchain / "share/doc/rust/COPYRIGHT-library.html", folder / "rust-standard-library.html")
    if target.endswith("windows-gnu"):
        copy(mingw_licence, folder / "mingw-w64.txt")
    (folder / "third-party.txt").write_text(licences.third_party(target), encoding="utf-8")


def add_sources(folder: Path) -> dict[Path, Path]:
    """The SDK and Hitlab's own licences. Returns where each file of the checkout went."""
    places = {file: folder / file for file in tracked("sdk/*/*")}
    places |= {file: folder / "sdk" / file for file in tracked("examples")}
    places |= {file: folder / "sdk/c/include" / file.name for file in tracked("crates/c/include")}
    places |= {file: folder / "licences" / f"{file.name}.txt" for file in tracked("LICENSE-*")}
    for file, place in places.items():
        copy(ROOT / file, place)
    return places


def copy(file: Path, to: Path) -> None:
    if not file.is_file():
        raise PackagingError(f"{file}: no such file")
    to.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(file, to)


def check_windows(folder: Path) -> None:
    """A build goes on without a resource compiler, and RUSTFLAGS can undo the static runtime. A download may not."""
    for file in [*folder.glob("*.exe"), *folder.rglob("*.dll")]:
        content = file.read_bytes().lower()
        for runtime in COMPILER_RUNTIMES:
            if runtime.encode() in content:
                raise PackagingError(f"{file.name} needs {runtime}, which users would have to install")
        if file.suffix == ".exe" and "vs_version_info".encode("utf-16-le") not in content:
            raise PackagingError(f"{file.name} has no icon or version; see the build's warning")


def as_zip(folder: Path, out: Path) -> Path:
    return Path(shutil.make_archive(str(out.resolve() / folder.name), "zip", folder.parent, folder.name))


def as_tar(folder: Path, out: Path) -> Path:
    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = 0
        entry.uname = entry.gname = ""
        entry.mode = 0o755 if entry.mode & 0o100 else 0o644
        return entry

    path = out.resolve() / f"{folder.name}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(folder, folder.name, filter=anonymous)
    return path


if __name__ == "__main__":
    try:
        main()
    except (PackagingError, subprocess.CalledProcessError, OSError) as error:
        sys.exit(str(error))
