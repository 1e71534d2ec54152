//! What each node of a level's model is for, by the names that Unreal and Godot go by.

use std::collections::BTreeSet;

use hitlab_sim::model::Model;

/// Unreal's prefixes for a mesh's collision: convex, box, sphere and capsule.
const PROXY_PREFIXES: [&str; 4] = ["ucx_", "ubx_", "usp_", "ucp_"];
/// Godot's suffixes.
const SUFFIXES: [(&str, NodeRole); 7] = [
    ("colonly", NodeRole::Proxy),
    ("convcolonly", NodeRole::Proxy),
    ("col", NodeRole::Marked),
    ("convcol", NodeRole::Marked),
    ("noimp", NodeRole::Unused),
    ("navmesh", NodeRole::Unused),
    ("occonly", NodeRole::Unused),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeRole {
    /// Its name says nothing.
    Unmarked,
    /// Drawn and solid, by its name.
    Marked,
    /// Solid and not drawn.
    Proxy,
    /// Drawn, and a proxy collides in its place.
    Shell,
    /// Neither: a marker, a lower level of detail, or another program's helper.
    Unused,
}

impl NodeRole {
    pub fn is_drawn(self) -> bool {
        !matches!(self, Self::Proxy | Self::Unused)
    }

    pub fn is_solid(self, only_marked: bool) -> bool {
        matches!(self, Self::Marked | Self::Proxy) || self == Self::Unmarked && !only_marked
    }
}

/// One for each node. `unused` are nodes that are left out with all below them.
pub fn by_name(model: &Model, unused: impl IntoIterator<Item = usize>) -> Vec<NodeRole> {
    let names = |node: usize| {
        let mesh = model.nodes[node].mesh.map(|mesh| &model.meshes[mesh].name);
        [&model.nodes[node].name].into_iter().chain(mesh).map(|name| plain(name))
    };
    let mut parts = vec![NodeRole::Unmarked; model.nodes.len()];
    unused.into_iter().for_each(|node| parts[node] = NodeRole::Unused);
    let mut replaced = BTreeSet::new();
    for (index, node) in model.nodes.iter().enumerate() {
        if parts[index] == NodeRole::Unused || node.parent.is_some_and(|parent| parts[parent] == NodeRole::Unused) {
            parts[index] = NodeRole::Unused;
        } else if let Some((part, subject)) = names(index).find_map(|name| marked(&name)) {
            parts[index] = part;
            replaced.extend((part == NodeRole::Proxy && node.mesh.is_some()).then_some(subject));
        }
    }
    // `UCX_Wall_01` is the second hull of `Wall`, unless there is a `Wall_01`.
    let known: BTreeSet<String> =
        (0..parts.len()).filter(|node| parts[*node] == NodeRole::Unmarked).flat_map(names).collect();
    let whole = |subject: &'_ String| {
        if known.contains(subject) { subject.clone() } else { unnumbered(subject, '_').to_owned() }
    };
    let replaced: BTreeSet<String> = replaced.iter().map(whole).collect();
    for (index, part) in parts.iter_mut().enumerate().filter(|(_, part)| **part == NodeRole::Unmarked) {
        if names(index).any(|name| !name.is_empty() && replaced.contains(&name)) {
            *part = NodeRole::Shell;
        }
    }
    parts
}

/// In lower case, without the `.001` that Blender gives a copy.
fn plain(name: &str) -> String {
    unnumbered(name.trim(), '.').to_lowercase()
}

fn unnumbered(name: &str, separator: char) -> &str {
    let numbered = name.rsplit_once(separator).filter(|(_, number)| number.parse::<u32>().is_ok());
    numbered.map_or(name, |(stem, _)| stem)
}

/// What a name marks its node as, and the name without that mark.
fn marked(name: &str) -> Option<(NodeRole, String)> {
    if let Some(subject) = PROXY_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)) {
        return Some((NodeRole::Proxy, subject.to_owned()));
    }
    let (subject, suffix) =
        name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_').rsplit_once(['-', '$', '_'])?;
    let is_coarser = suffix == "lod" && !name.ends_with("lod0") && !name.ends_with("lod");
    // With an underscore, `col` is as often short for column.
    let is_column = suffix == "col" && name[subject.len()..].starts_with('_');
    let known = SUFFIXES.iter().find(|(known, _)| *known == suffix && !is_column).map(|(_, part)| *part);
    Some((known.or(is_coarser.then_some(NodeRole::Unused))?, subject.to_owned()))
}
