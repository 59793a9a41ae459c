//! A bounding volume hierarchy with four children to a node, which compilers test at once.

use crate::shape::Aabb;
use glam::Vec3;
use std::array::from_fn;

/// This many items are scanned faster than a tree is searched.
const FEW_ITEMS: usize = 4;
/// Marks a child that is an item, not a node.
const ITEM: u32 = 1 << 31;
/// Three waiting children on each of 16 levels, which hold more items than an index can name.
const MAX_WAITING: usize = 48;

/// Finds items by their boxes, in an order that is the same on every target.
#[derive(Clone, Debug)]
pub(super) struct Tree<T> {
    /// The root comes first. Empty if there are few items.
    nodes: Vec<Node>,
    items: Vec<(Aabb, T)>,
}

/// The boxes are by axis, then by child. A missing child's box is inside out.
#[derive(Clone, Debug)]
#[repr(align(16))]
struct Node {
    min: [[f32; 4]; 3],
    max: [[f32; 4]; 3],
    children: [u32; 4],
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), items: Vec::new() }
    }
}

impl<T> Tree<T> {
    pub(crate) fn new(items: Vec<(Aabb, T)>) -> Self {
        let mut tree = Self { nodes: Vec::new(), items };
        if tree.items.len() > FEW_ITEMS {
            let mut centres: Vec<_> = tree.items.iter().map(|item| item.0.centre() + 0.0).zip(0..).collect();
            tree.build(&mut centres);
        }
        tree
    }

    /// Visits the items whose boxes touch `region`.
    #[inline]
    pub(crate) fn each_in<'a>(&'a self, region: Aabb, mut visit: impl FnMut(Aabb, &'a T)) {
        if self.nodes.is_empty() {
            let near = self.items.iter().filter(|(bounds, _)| bounds.overlaps(region));
            return near.for_each(|(bounds, item)| visit(*bounds, item));
        }
        let (min, max) = (region.min.to_array(), region.max.to_array());
        let touched = |node: &Node| {
            let on = |axis: usize, at: usize| (node.min[axis][at] <= max[axis]) & (min[axis] <= node.max[axis][at]);
            from_fn(|child| on(0, child) & on(1, child) & on(2, child))
        };
        self.search(touched, visit);
    }

    /// Visits the items whose boxes come within `margin_m` of a line, and perhaps a few more.
    pub(crate) fn each_along(&self, from: Vec3, to: Vec3, margin_m: f32, mut visit: impl FnMut(Aabb, &T)) {
        if self.nodes.is_empty() {
            return self.each_in(Aabb::spanning(from, to).grown(margin_m), visit);
        }
        let scale = (to - from).to_array().map(|way| if way.abs() > 1e-20 { 1.0 / way } else { 1e20 });
        let (ahead, behind) = ((from + margin_m).to_array(), (from - margin_m).to_array());
        let crossed = |node: &Node| {
            let (mut enter, mut leave) = ([0.0; 4], [1.0; 4]);
            for axis in 0..3 {
                let low = node.min[axis].map(|min| (min - ahead[axis]) * scale[axis]);
                let high = node.max[axis].map(|max| (max - behind[axis]) * scale[axis]);
                let (near, far) = if scale[axis] > 0.0 { (low, high) } else { (high, low) };
                enter = from_fn(|at| if near[at] > enter[at] { near[at] } else { enter[at] });
                leave = from_fn(|at| if far[at] < leave[at] { far[at] } else { leave[at] });
            }
            from_fn(|child| enter[child] <= leave[child])
        };
        self.search(crossed, &mut visit);
    }

    fn search<'a>(&'a self, wanted: impl Fn(&Node) -> [bool; 4], mut visit: impl FnMut(Aabb, &'a T)) {
        let (mut waiting, mut count) = ([0_u32; MAX_WAITING], 1);
        while count > 0 {
            count -= 1;
            let next = waiting[count];
            if next & ITEM != 0 {
                let (bounds, item) = &self.items[(next - ITEM) as usize];
                visit(*bounds, item);
                continue;
            }
            let node = &self.nodes[next as usize];
            // Without a branch, as which children are wanted is hard to guess.
            for (child, is_wanted) in node.children.into_iter().zip(wanted(node)) {
                waiting[count] = child;
                count += usize::from(is_wanted);
            }
        }
    }

    /// The child that holds some items, and its box.
    fn build(&mut self, centres: &mut [(Vec3, u32)]) -> (u32, Aabb) {
        match *centres {
            [] => return (ITEM, Aabb { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY }),
            [(_, item)] => return (ITEM + item, self.items[item as usize].0),
            _ => {}
        }
        let index = self.nodes.len();
        self.nodes.push(Node { min: [[0.0; 4]; 3], max: [[0.0; 4]; 3], children: [0; 4] });
        let (low, high) = halve(centres);
        let ((a, b), (c, d)) = (halve(low), halve(high));
        let parts = [a, b, c, d].map(|part| self.build(part));
        self.nodes[index] = Node {
            min: from_fn(|axis| parts.map(|part| part.1.min[axis])),
            max: from_fn(|axis| parts.map(|part| part.1.max[axis])),
            children: parts.map(|part| part.0),
        };
        (index as u32, parts.iter().fold(parts[0].1, |all, part| all.union(part.1)))
    }
}

type Centres<'a> = &'a mut [(Vec3, u32)];

/// Splits across the longest axis. The order is total, so the halves do not depend on how `std` selects.
fn halve(centres: Centres<'_>) -> (Centres<'_>, Centres<'_>) {
    let middle = centres.len() / 2;
    if let Some(spread) = centres.iter().map(|centre| Aabb::point(centre.0)).reduce(Aabb::union) {
        let axis = (spread.max - spread.min).max_position();
        centres.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    }
    centres.split_at_mut(middle)
}
