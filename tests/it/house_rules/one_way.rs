//! Imports run one way: between the editor's modules, and between the files of any crate.

use std::path::Path;

use super::imports::Imports;

/// The modules of `src/editor`. Each imports only from those before it.
const EDITOR: &[&str] = &[
    "ui",
    "documents",
    "viewport",
    "voice",
    "preferences",
    "live_game",
    "hub_login",
    "session",
    "workspace",
    "live_view",
    "study",
    "replay",
    "online",
    "range",
    "bench",
    "shots",
    "weapons",
    "character",
    "aim",
    "loadouts",
    "level",
    "start",
    "shell",
];

fn imports_of(src: &str) -> Imports {
    Imports::of_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(src))
}

#[test]
fn the_app_imports_from_the_commands_through_the_shell_down_to_the_platform() {
    let rank = |file: &[String]| match file {
        [top, module, ..] if top == "editor" => {
            1 + EDITOR.iter().position(|known| known == module).unwrap_or_else(|| panic!("{module} has no place"))
        }
        [top, ..] if top == "platform" => 0,
        _ => usize::MAX,
    };
    let imports = imports_of("src");
    let graph = imports.graph();
    assert!(graph.values().flatten().count() > 500);
    for (file, imported) in graph {
        assert_eq!(imported.iter().find(|other| rank(other) > rank(file)), None, "in {file:?}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for src in [
        "src",
        "crates/aim/src",
        "crates/c/src",
        "crates/import/src",
        "crates/lab/src",
        "crates/sim/src",
        "crates/online/src",
        "crates/render/src",
        "crates/rewind/src",
        "crates/schema/src",
    ] {
        assert_eq!(imports_of(src).circles(), [].into(), "in {src}");
    }
}

#[test]
fn a_circle_is_found_through_a_parent_s_names_and_a_parent_s_list_of_children_is_none() {
    let circles = |parent: &str, a: &str, b: &str| {
        let files = [("lib.rs", "mod top;"), ("top/mod.rs", parent), ("top/a.rs", a), ("top/b.rs", b)];
        Vec::from_iter(Imports::of_texts(files.map(|(path, text)| (path.into(), text.to_owned()))).circles())
    };
    let parent = "mod a; mod b; pub use self::{a::A, b::B as Other}; struct Top;";
    assert_eq!(circles(parent, "use super::{Other, Top};", "// super::A\nconst B: &str = \"super::A\";"), [""; 0]);
    assert_eq!(circles(parent, "use super::Other;", "fn b(_: crate::top::A) {}"), ["top::a -> top::b -> top::a"]);
    assert_eq!(circles("mod a; fn top() { a::go() }", "use super::top;", ""), ["top -> top::a -> top"]);
}
