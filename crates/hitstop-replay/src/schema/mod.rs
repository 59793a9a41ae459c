//! What the records hold, as protobuf messages that owe nothing to the simulation's own types.
//!
//! Every release must read what earlier ones wrote. So add fields, words and columns freely, but never change or reuse
//! a tag, a word or a column's number.

mod header;
mod second;

pub use header::*;
pub use second::*;

use hitstop_sim::Vec3;
use hitstop_sim::level::{self, BlockKind, Toward};
use hitstop_sim::shape::{Aabb, Placement, Shape, Solid};

const BLOCKS: [(&str, BlockKind); 7] = [
    ("floor", BlockKind::Floor),
    ("solid", BlockKind::Solid),
    ("platform", BlockKind::Platform),
    ("+x", BlockKind::Ramp(Toward::PlusX)),
    ("-x", BlockKind::Ramp(Toward::MinusX)),
    ("+z", BlockKind::Ramp(Toward::PlusZ)),
    ("-z", BlockKind::Ramp(Toward::MinusZ)),
];

impl Block {
    pub(crate) fn of(block: &level::Block) -> Self {
        let kind = BLOCKS.iter().find(|(_, kind)| *kind == block.kind).map_or("solid", |(word, _)| word);
        Self { kind: kind.into(), corners: [block.bounds.min.to_array(), block.bounds.max.to_array()].concat() }
    }

    /// As the simulation has it, for drawing.
    pub fn block(&self) -> level::Block {
        let kind = BLOCKS.iter().find(|(word, _)| *word == self.kind).map_or(BlockKind::Solid, |&(_, kind)| kind);
        level::Block { kind, bounds: Aabb::spanning(vector(&self.corners, 0), vector(&self.corners, 1)) }
    }
}

impl Pickup {
    /// Its position as a vector.
    pub fn centre(&self) -> Vec3 {
        vector(&self.position, 0)
    }
}

impl HitboxKind {
    /// This shape at stored coordinates.
    pub(crate) fn solid(&self, at_mm: &[i32]) -> Solid {
        let Vec3 { x, y, .. } = vector(&self.size, 0);
        let shape = match self.shape.as_str() {
            "capsule" => Shape::Capsule { radius_m: x },
            "box" => Shape::Box { half_width_m: x, half_height_m: y },
            "cone" => Shape::Cone { spread: x },
            _ => Shape::Ray,
        };
        let up = point(at_mm, 2).normalize_or(Vec3::Y);
        Solid { shape, at: Placement { a: point(at_mm, 0), b: point(at_mm, 1), up } }
    }
}

/// A shape's word and size.
pub(crate) fn describe(shape: Shape) -> (&'static str, Vec<f32>) {
    match shape {
        Shape::Capsule { radius_m } => ("capsule", vec![radius_m]),
        Shape::Box { half_width_m, half_height_m } => ("box", vec![half_width_m, half_height_m]),
        Shape::Cone { spread } => ("cone", vec![spread]),
        Shape::Ray => ("ray", Vec::new()),
    }
}

/// What [`HitboxKind::solid`] reads.
pub(crate) fn solid_mm(Solid { shape, at }: Solid) -> impl Iterator<Item = i32> {
    let up = matches!(shape, Shape::Box { .. }).then_some(at.up);
    [at.a, at.b].into_iter().chain(up).flat_map(millimetres)
}

pub(crate) fn millimetres(point: Vec3) -> [i32; 3] {
    (point * 1000.0).round().as_ivec3().to_array()
}

/// One point of a list of coordinates, in metres. What is missing is 0.
pub(crate) fn point(list_mm: &[i32], index: usize) -> Vec3 {
    Vec3::from_array(triple(list_mm, index).map(|mm| mm as f32 / 1000.0))
}

fn vector(list: &[f32], index: usize) -> Vec3 {
    Vec3::from_array(triple(list, index))
}

fn triple<T: Copy + Default>(list: &[T], index: usize) -> [T; 3] {
    std::array::from_fn(|axis| list.get(3 * index + axis).copied().unwrap_or_default())
}

fn in_metres<S: serde::Serializer>(list_mm: &[i32], serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&point(list_mm, 0), serializer)
}
