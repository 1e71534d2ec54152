//! The manual against the program and against itself.

use std::fs;
use std::path::Path;

use crate::program::hitlab;

/// The commands that `--help` lists under these words.
fn commands(words: &[&str]) -> Vec<String> {
    let help = hitlab(&[words, &["--help"]].concat()).stdout;
    let listed = help.lines().skip_while(|line| !matches!(*line, "Commands:" | "Kinds:")).skip(1);
    let names =
        listed.take_while(|line| !line.is_empty()).filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !matches!(*name, "" | "help")).map(str::to_owned).collect()
}

#[test]
fn every_command_is_in_the_manual() {
    let (page, all) = (include_str!("../../../docs/reference/commands.md"), commands(&[]));
    assert!(all.len() > 10);
    for command in all {
        assert!(page.contains(&format!("hitlab {command}")), "{command}");
        for inner in commands(&[&command]) {
            assert!(
                page.contains(&format!("hitlab {command} {inner}")) || page.contains(&format!("| `{inner}` |")),
                "{inner}"
            );
        }
    }
}

#[test]
fn every_link_between_pages_leads_to_a_page_and_its_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let shelves =
        ["guides", "reference", "internals"].map(|shelf| fs::read_dir(root.join("docs").join(shelf)).unwrap());
    let pages = shelves.into_iter().flatten().map(|entry| entry.unwrap().path());
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_')).collect::<String>()
    };
    let mut broken = Vec::new();
    for page in pages.filter(|page| page.is_file()).chain([root.join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let leads = fs::read_to_string(page.with_file_name(file)).is_ok_and(|target| {
                wanted.is_empty() || target.lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
            });
            if file.ends_with(".md") && !file.contains("://") && !leads {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
