//! A file's nodes put in order, parents first, without trusting that they form a tree.

use hitlab_sim::model::{MAX_NODES, ModelFault};

pub(super) struct NodeOrder {
    /// The file's nodes, depth first, each with its parent's place in this list.
    pub nodes: Vec<(usize, Option<usize>)>,
    /// For each of the file's nodes, its place in `nodes`.
    pub places: Vec<usize>,
}

impl NodeOrder {
    /// From each node's children.
    pub fn new(children: &[Vec<usize>]) -> Result<Self, ModelFault> {
        ModelFault::limit("nodes", children.len(), MAX_NODES)?;
        let fault = |node: usize, cause| Err(ModelFault::damaged(format!("node {node}"), cause));
        let mut has_parent = vec![false; children.len()];
        for (node, child) in children.iter().enumerate().flat_map(|(node, all)| all.iter().map(move |one| (node, *one)))
        {
            match has_parent.get_mut(child) {
                None => return fault(node, "has a child that is not there"),
                Some(true) => return fault(child, "has two parents, or is in a cycle of nodes"),
                Some(flag) => *flag = true,
            }
        }
        let mut waiting: Vec<_> =
            (0..children.len()).rev().filter(|at| !has_parent[*at]).map(|at| (at, None)).collect();
        let (mut nodes, mut places) = (Vec::new(), vec![usize::MAX; children.len()]);
        while let Some((node, parent)) = waiting.pop() {
            places[node] = nodes.len();
            waiting.extend(children[node].iter().rev().map(|child| (*child, Some(nodes.len()))));
            nodes.push((node, parent));
        }
        match places.iter().position(|place| *place == usize::MAX) {
            Some(node) => fault(node, "is in or below a cycle of nodes, where one is its own ancestor"),
            None => Ok(Self { nodes, places }),
        }
    }
}
