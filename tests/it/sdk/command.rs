//! `hitlab sdk`, and the guide that follows it.

use std::fs;

use hitlab_sdk::KITS;

use super::workshop::{Workshop, source, succeed};

/// The lines that the guide has a game add: a block for each engine, of those in this language.
pub fn guide_blocks(language: &str) -> Vec<Vec<String>> {
    let guide = fs::read_to_string(source("docs/guides/connect-your-engine.md")).unwrap();
    let blocks = guide.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix(['\r', '\n']));
    blocks.map(|block| block.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect()).collect()
}

#[test]
fn the_guide_adds_under_20_lines_to_a_game_even_with_its_comments_and_edits() {
    for language in ["gdscript", "csharp", "cpp"] {
        let lines: Vec<usize> = guide_blocks(language).iter().map(Vec::len).collect();
        assert!(!lines.is_empty() && lines.iter().all(|count| (5..20).contains(count)), "{language}: {lines:?}");
    }
}

#[test]
fn each_kit_is_written_whole_and_every_file_of_the_sdk_is_in_one() {
    for kit in KITS {
        let shop = Workshop::with_kit(kit.name);
        for (name, text) in kit.files {
            assert_eq!(fs::read_to_string(shop.path(name)).unwrap(), *text);
        }
    }
    let folders = fs::read_dir(source("sdk")).unwrap().flat_map(|entry| fs::read_dir(entry.unwrap().path()));
    for file in folders.flatten().map(|entry| entry.unwrap().path()) {
        assert!(hitlab_sdk::is_shipped(&fs::read_to_string(&file).unwrap()), "{}", file.display());
    }
}

#[test]
fn an_edited_file_stops_the_whole_kit_until_it_is_given_up() {
    let shop = Workshop::with_kit("unity");
    let glue = fs::read_to_string(shop.path("HitlabUnity.cs")).unwrap();
    shop.write("HitlabUnity.cs", glue.replace('\n', "\r\n"));
    succeed(&mut shop.command("hitlab sdk Unity --out ."));

    shop.write("HitlabUnity.cs", format!("{glue}// Ours\n"));
    fs::remove_file(shop.path("HitlabLog.cs")).unwrap();
    let refused = shop.command("hitlab sdk unity --out .").output().unwrap();
    assert!(refused.status.code() == Some(1) && String::from_utf8(refused.stderr).unwrap().contains("HitlabUnity.cs"));
    assert!(!shop.path("HitlabLog.cs").exists());
    succeed(&mut shop.command("hitlab sdk unity --out . --overwrite"));
    assert_eq!(fs::read_to_string(shop.path("HitlabUnity.cs")).unwrap(), glue);
}
