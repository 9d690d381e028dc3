//! Narrows matches by where they are, in relation to the matches of another selector.

use sim_model::{NodeId, Observation, Rect};

use super::Relation;

pub(super) fn keep_related(
    found: &mut Vec<NodeId>,
    relation: Relation,
    mut others: Vec<NodeId>,
    seen: &Observation,
) {
    let tree = &seen.tree;
    // How far an element's top left corner lies in the relation's direction.
    let reach: fn(&Rect) -> f64 = match relation {
        Relation::Below => |frame| frame.y,
        Relation::Above => |frame| -frame.y,
        Relation::RightOf => |frame| frame.x,
        Relation::LeftOf => |frame| -frame.x,
        Relation::Near => return keep_near(found, &others, seen),
        Relation::ContainsChild => {
            let mut parents: Vec<_> = others.iter().filter_map(|id| tree.parent(*id)).collect();
            parents.sort();
            return found.retain(|id| parents.binary_search(id).is_ok());
        }
        Relation::ContainsDescendants | Relation::ChildOf => {
            others.sort();
            return found.retain(|id| {
                let next = others.get(others.partition_point(|other| other <= id));
                next.is_some_and(|next| tree.is_ancestor(*id, *next))
            });
        }
    };
    let reach = |id: &NodeId| reach(&tree[*id].frame).round();
    let least = others.iter().map(reach).fold(f64::INFINITY, f64::min);
    found.retain(|id| reach(id) > least);
}

fn keep_near(found: &mut Vec<NodeId>, anchors: &[NodeId], seen: &Observation) {
    let mut items: Vec<_> = found.iter().filter_map(|node| seen.item_of(*node)).collect();
    items.sort_by_key(|item| seen.reading_order(item.node));
    items.dedup_by_key(|item| item.node);
    let near = seen.near(anchors.iter().filter_map(|node| seen.item_of(*node)), &items);
    found.retain(|node| seen.item_of(*node).is_some_and(|item| near.contains(&item.node)));
}

/// The order that `index` counts in: by top edge, then by left edge.
pub(super) fn sort_by_position(nodes: &mut [NodeId], seen: &Observation) {
    nodes.sort_by(|a, b| {
        let (a, b) = (seen.tree[*a].frame, seen.tree[*b].frame);
        a.y.round().total_cmp(&b.y.round()).then(a.x.total_cmp(&b.x))
    });
}
