//! Adds to a tree what its reader left out.

use sim_model::{Element, NodeId, Result, Tree, TreeBuilder};

/// Elements that become the first children of `parent`, and so lie under its others.
pub(super) struct Branch {
    pub parent: NodeId,
    /// Depth first, each with its depth: zero for a child of `parent`.
    pub elements: Vec<(usize, Element)>,
}

pub(super) fn graft(tree: Tree, branches: &[Branch]) -> Result<Tree> {
    if branches.iter().all(|branch| branch.elements.is_empty()) {
        return Ok(tree);
    }
    let (mut grown, mut open) = (TreeBuilder::default(), 0);
    let mut add = |depth: usize, element: &Element| {
        (depth..open).for_each(|_| grown.close());
        open = depth + 1;
        grown.open(element.clone())
    };
    for (id, element) in tree.iter() {
        add(tree.depth(id), element)?;
        let own = branches.iter().filter(|branch| branch.parent == id);
        for (depth, element) in own.flat_map(|branch| &branch.elements) {
            add(tree.depth(id) + 1 + depth, element)?;
        }
    }
    Ok(grown.finish())
}
