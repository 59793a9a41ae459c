//! Levels to test on.

use super::*;
use crate::shape::tests::Dice;

/// Two triangles.
pub(crate) fn quad([a, b, c, d]: [Vec3; 4]) -> [Triangle; 2] {
    [[a, b, c], [a, c, d]].map(|corners| Triangle { corners, one_way: false })
}

/// A square of ground, `cells` along each side.
pub(crate) fn terrain(half_m: f32, cells: u32, height: impl Fn(f32, f32) -> f32) -> Vec<Triangle> {
    let corner = |column: u32, row: u32| {
        let [x, z] = [column, row].map(|index| (index as f32 / cells as f32 * 2.0 - 1.0) * half_m);
        vec3(x, height(x, z), z)
    };
    let cell = |x, z| quad([corner(x, z), corner(x, z + 1), corner(x + 1, z + 1), corner(x + 1, z)]);
    (0..cells * cells).flat_map(|index| cell(index % cells, index / cells)).collect()
}

pub(crate) fn hills(x: f32, z: f32) -> f32 {
    libm::sinf(x * 0.4) * libm::cosf(z * 0.3) * 1.2 + libm::sinf(x * 1.3 + z) * 0.15
}

/// A closed box, from its middle and half of each edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crate {
    pub centre: Vec3,
    pub half: [Vec3; 3],
}

impl Crate {
    pub(crate) fn upright(min: Vec3, max: Vec3) -> Self {
        Self { centre: min.midpoint(max), half: Vec3::AXES.map(|axis| axis * (max - min) / 2.0) }
    }

    pub(crate) fn triangles(self) -> impl Iterator<Item = Triangle> {
        (0..6).flat_map(move |face| {
            let sign = if face < 3 { 1.0 } else { -1.0 };
            let [out, u, v] = [(0, sign), (1, sign), (2, 1.0)].map(|(next, sign)| self.half[(face + next) % 3] * sign);
            quad([-u - v, u - v, u + v, v - u].map(|corner| self.centre + out + corner))
        })
    }

    pub(crate) fn contains(self, point: Vec3) -> bool {
        self.half.iter().all(|half| (point - self.centre).dot(*half).abs() < half.length_squared())
    }
}

/// The side of a [`yard`], from its middle.
pub(crate) const YARD_M: f32 = 12.0;

/// A closed room of rough ground with cliffs and pits, stairs, thin walls and tumbled crates.
pub(crate) fn yard(seed: u64, origin: Vec3) -> (Level, Level, Vec<Crate>) {
    let dice = &mut Dice::new(seed);
    let roughness_m = [0.0, 0.3, 2.5][seed as usize % 3];
    let noise = |x: f32, z: f32| Dice::new(seed ^ (x * 977.0 + z * 31_337.0).to_bits() as u64).unit() * roughness_m;
    let ground = terrain(YARD_M + 1.0, 20, |x, z| hills(x, z) + noise(x, z));
    let mut crates: Vec<_> = (0..10)
        .map(|step| Crate::upright(vec3(step as f32 * 0.3, -2.0, 4.0), vec3(6.0, step as f32 * 0.25, 7.0)))
        .collect();
    for index in 0..16 {
        let along = dice.point(1.0).with_y(if index < 10 { 0.0 } else { dice.between(-1.0, 1.0) }).normalize();
        let across = along.cross(if index < 10 { Vec3::Y } else { dice.point(1.0) }).normalize();
        let thickness_m = if index % 2 == 0 { 0.005 } else { dice.between(0.3, 1.5) };
        let half = [along * dice.between(0.5, 3.0), across * thickness_m, along.cross(across) * dice.between(0.5, 2.0)];
        crates.push(Crate { centre: dice.point(YARD_M).with_y(dice.between(0.0, 2.5)), half });
    }
    let room = Crate::upright(vec3(-YARD_M, -9.0, -YARD_M), vec3(YARD_M, 9.0, YARD_M));
    let all = crates.iter().chain([&room]).flat_map(|solid| solid.triangles()).chain(ground.clone());
    let all = all.map(|triangle| Triangle { corners: triangle.corners.map(|corner| corner + origin), ..triangle });
    (Level::of_triangles(all.collect()), Level::of_triangles(ground), crates)
}

/// Boxes, thin walls, ramps and platforms on a floor, inside a closed room.
pub(crate) fn clutter(seed: u64) -> Vec<Block> {
    let dice = &mut Dice::new(seed);
    let room = Aabb { min: vec3(-YARD_M, 0.0, -YARD_M), max: vec3(YARD_M, 12.0, YARD_M) };
    let side = |axis: Vec3, at: Vec3| {
        let flatten = |corner: Vec3| Vec3::select(axis.cmpgt(Vec3::ZERO), at, corner);
        Block { bounds: Aabb { min: flatten(room.min), max: flatten(room.max) }.grown(0.005), kind: BlockKind::Solid }
    };
    let mut blocks: Vec<_> =
        Vec3::AXES.into_iter().flat_map(|axis| [side(axis, room.min), side(axis, room.max)]).collect();
    let ramps = [Toward::PlusX, Toward::MinusX, Toward::PlusZ, Toward::MinusZ].map(BlockKind::Ramp);
    for kind in [[BlockKind::Solid, BlockKind::Solid, BlockKind::Solid, BlockKind::Platform], ramps].repeat(4).concat()
    {
        let min = dice.tidy_point(YARD_M).with_y(if dice.chance(0.7) { 0.0 } else { dice.between(0.0, 3.0) });
        let size = dice.tidy_point(4.0).abs().max(Vec3::splat(0.01));
        blocks.push(Block { bounds: Aabb { min, max: min + size }, kind });
    }
    blocks
}
