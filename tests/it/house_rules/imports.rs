//! Which file imports which, read from `use` lines and from paths that start at `crate`, `super` or `self`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A path from the crate's root.
pub type ModulePath = Vec<String>;

#[derive(Default)]
struct SourceFile {
    /// Every path that it names, as written, but for those that it only passes on with `pub use`.
    named: Vec<Vec<String>>,
    /// What each name that it imports stands for, as written.
    aliases: BTreeMap<String, Vec<String>>,
    /// The modules that it imports with `*`.
    globs: Vec<Vec<String>>,
    defined: BTreeSet<String>,
}

/// One crate's files, without its tests.
pub struct Imports(BTreeMap<ModulePath, SourceFile>);

/// Words, `::` and single signs, with no comments or strings.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let past = |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let (length, is_code) = match first {
            '/' if rest.starts_with("//") => (past("\n", 0), false),
            'r' if rest.starts_with("r#\"") => (past("\"#", 3), false),
            'r' if rest.starts_with("r\"") => (past("\"", 2), false),
            '\'' if rest.starts_with("'\"'") || rest.starts_with("'\\\"'") => (past("'", 1), false),
            '"' => {
                let mut escaped = true;
                let closes = |letter| {
                    let was_escaped = std::mem::replace(&mut escaped, false);
                    escaped = letter == '\\' && !was_escaped;
                    letter == '"' && !was_escaped
                };
                (rest.find(closes).map_or(rest.len(), |at| at + 1), false)
            }
            ':' if rest.starts_with("::") => (2, true),
            _ if is_word(first) => (rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), true),
        };
        tokens.extend(is_code.then_some(&rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The paths of one `use` item, each with the name that it brings in.
fn use_paths(tree: &[&str]) -> Vec<(Vec<String>, String)> {
    let (mut paths, mut path, mut forks, mut name) = (Vec::new(), Vec::<String>::new(), vec![0], None);
    let mut tree = tree.iter().chain(&[","]);
    while let Some(&token) = tree.next() {
        match token {
            "::" => {}
            "{" => forks.push(path.len()),
            "," | "}" => {
                paths.extend(name.take().map(|name| (path.clone(), name)));
                forks.truncate(forks.len() - usize::from(token == "}"));
                path.truncate(forks[forks.len() - 1]);
            }
            "as" => name = tree.next().map(|alias| (*alias).to_owned()),
            "*" => name = Some("*".to_owned()),
            "self" if !path.is_empty() => name = path.last().cloned(),
            word => {
                path.push(word.to_owned());
                name = Some(word.to_owned());
            }
        }
    }
    paths
}

impl SourceFile {
    fn read(text: &str) -> Self {
        // A module of tests runs to the end of its file.
        let text = text.split_once("\nmod tests {").map_or(text, |(code, _)| code);
        let (tokens, mut file, mut at) = (tokens(text), Self::default(), 0);
        while at < tokens.len() {
            let (before, rest) = (at.checked_sub(1).map(|at| tokens[at]), &tokens[at..]);
            at += match rest {
                ["use", next, ..] if *next != "<" => {
                    let end = rest.iter().position(|token| *token == ";").unwrap();
                    for (path, name) in use_paths(&rest[1..end]) {
                        file.named.extend((!matches!(before, Some("pub" | ")"))).then(|| path.clone()));
                        match name.as_str() {
                            "*" => file.globs.push(path),
                            _ => drop(file.aliases.insert(name, path)),
                        }
                    }
                    end
                }
                ["struct" | "enum" | "trait" | "type" | "fn" | "const" | "static", name, ..] => {
                    file.defined.insert((*name).to_owned());
                    1
                }
                // `pub(in path)` is no import.
                [_, "::", ..] if before != Some("in") || tokens[at - 2] != "(" => {
                    let steps = rest.chunks(2).take_while(|step| step.get(1) == Some(&"::")).count() + 1;
                    file.named.push(rest.iter().step_by(2).take(steps).map(|word| (*word).to_owned()).collect());
                    2 * steps - 1
                }
                [_, "::", ..] => rest.iter().position(|token| *token == ")").unwrap(),
                _ => 1,
            };
        }
        file
    }
}

/// Every Rust file under a folder.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

impl Imports {
    /// `files` are paths from the crate's `src`, with their text.
    pub fn of_texts(files: impl IntoIterator<Item = (PathBuf, String)>) -> Self {
        let module = |path: &Path| -> ModulePath {
            let bare = path.with_extension("");
            let names = bare.iter().map(|name| name.to_str().unwrap().to_owned());
            names.filter(|name| name != "mod" && name != "lib").collect()
        };
        let files = files.into_iter().map(|(path, text)| (module(&path), SourceFile::read(&text)));
        Self(files.filter(|(module, _)| !module.iter().any(|name| name == "tests")).collect())
    }

    pub fn of_folder(src: &Path) -> Self {
        let read =
            |path: PathBuf| (path.strip_prefix(src).unwrap().to_owned(), std::fs::read_to_string(&path).unwrap());
        Self::of_texts(sources(src).into_iter().map(read))
    }

    /// The file that defines what `path` means in the file `from`. `None` if another crate does.
    fn home(&self, from: &[String], path: &[String], is_start: bool) -> Option<ModulePath> {
        let Some((name, rest)) = path.split_first() else { return Some(from.to_vec()) };
        let (file, child) = (self.0.get(from)?, [from, &path[..1]].concat());
        let alias = file.aliases.get(name).filter(|alias| alias[0] != *name || self.0.contains_key(&child));
        let is_module = self.0.contains_key(&child) && (!rest.is_empty() || alias.is_none());
        match (name.as_str(), alias) {
            ("crate", _) => self.home(&[], rest, false),
            ("self", _) => self.home(from, rest, false),
            ("super", _) => self.home(&from[..from.len() - 1], rest, false),
            _ if is_module => self.home(&child, rest, false),
            (_, Some(alias)) if alias[0] == *name => self.home(&child, &[&alias[1..], rest].concat(), false),
            (_, Some(alias)) => self.home(from, &[alias, rest].concat(), true),
            _ if is_start => None,
            _ => {
                let globbed = file.globs.iter().filter_map(|glob| self.home(from, glob, true));
                let mut definers = globbed.filter(|module| self.0[module].defined.contains(name));
                Some(definers.next().unwrap_or(from.to_vec()))
            }
        }
    }

    /// The other files whose items each file names. Passing a name on with `pub use`, and `mod`, do not count.
    pub fn graph(&self) -> BTreeMap<&ModulePath, BTreeSet<ModulePath>> {
        let imported = |module: &ModulePath, file: &SourceFile| {
            let items = file.named.iter().filter_map(|path| Some((self.home(module, path, true)?, path.last()?)));
            // A module's own name brings in nothing until an item of it is named.
            let is_item = |(home, name): &(ModulePath, &String)| {
                home.last() != Some(name) || self.0[home].defined.contains(*name)
            };
            items.filter(is_item).map(|(home, _)| home).filter(|home| home != module).collect()
        };
        self.0.iter().map(|(module, file)| (module, imported(module, file))).collect()
    }

    /// The shortest circle through each file that is on one, as `a -> b -> a`.
    pub fn circles(&self) -> BTreeSet<String> {
        let graph = self.graph();
        let through = |start: &ModulePath| {
            let (mut ways, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
            while let Some(mut way) = ways.pop_front() {
                let next = &graph[way[way.len() - 1]];
                if next.contains(start) {
                    let first = (0..way.len()).min_by_key(|at| way[*at]).unwrap();
                    way.rotate_left(first);
                    let names: Vec<String> = way.iter().chain(&way[..1]).map(|module| module.join("::")).collect();
                    return Some(names.join(" -> "));
                }
                ways.extend(next.iter().filter(|next| seen.insert(*next)).map(|next| [&way[..], &[next]].concat()));
            }
            None
        };
        graph.keys().filter_map(|start| through(start)).collect()
    }
}
