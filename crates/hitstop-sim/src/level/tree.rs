//! A bounding volume hierarchy.

use crate::shape::Aabb;

/// The most items that are scanned rather than split.
const LEAF_ITEMS: usize = 8;

/// Finds the items whose boxes touch a box.
#[derive(Clone, Debug)]
pub(super) struct Tree<T> {
    /// Depth first. Empty if there are only a few items.
    nodes: Vec<Node>,
    items: Vec<(Aabb, T)>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Aabb,
    first: u32,
    count: u32,
    /// The node after this one's descendants.
    after: u32,
}

impl<T> Tree<T> {
    pub fn new(mut items: Vec<(Aabb, T)>) -> Self {
        let mut nodes = Vec::new();
        if items.len() > LEAF_ITEMS {
            build(&mut nodes, &mut items, 0);
        }
        Self { nodes, items }
    }

    #[inline]
    pub fn each_in(&self, region: Aabb, mut visit: impl FnMut(Aabb, &T)) {
        let mut scan = |items: &[(Aabb, T)]| {
            items.iter().filter(|(bounds, _)| bounds.overlaps(region)).for_each(|(bounds, item)| visit(*bounds, item));
        };
        if self.nodes.is_empty() {
            return scan(&self.items);
        }
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            index += 1;
            if !node.bounds.overlaps(region) {
                index = node.after as usize;
            } else if node.after as usize == index {
                scan(&self.items[node.first as usize..][..node.count as usize]);
            }
        }
    }
}

fn build<T>(nodes: &mut Vec<Node>, items: &mut [(Aabb, T)], first: usize) {
    let index = nodes.len();
    let bounds = items.iter().map(|item| item.0).reduce(Aabb::union).unwrap_or_default();
    nodes.push(Node { bounds, first: first as u32, count: items.len() as u32, after: 0 });
    if items.len() > LEAF_ITEMS {
        let axis = (bounds.max - bounds.min).max_position();
        items.sort_by(|a, b| (a.0.centre()[axis] + 0.0).total_cmp(&(b.0.centre()[axis] + 0.0)));
        let (low, high) = items.split_at_mut(items.len() / 2);
        build(nodes, low, first);
        build(nodes, high, first + low.len());
    }
    nodes[index].after = nodes.len() as u32;
}
