mod properties;

use super::*;
use glam::vec3;

const UPRIGHT: Segment = Segment { a: vec3(0.0, 0.5, 0.0), b: vec3(0.0, 1.5, 0.0) };

/// Seeded numbers for property tests.
pub(crate) struct Dice(crate::Random);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(crate::Random::new(seed))
    }

    pub(crate) fn unit(&mut self) -> f32 {
        self.0.unit()
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub(crate) fn chance(&mut self, share: f32) -> bool {
        self.unit() < share
    }

    pub(crate) fn point(&mut self, reach: f32) -> Vec3 {
        Vec3::from(std::array::from_fn(|_| self.between(-reach, reach)))
    }

    /// A point that often lines up with others, as what people build does.
    pub(crate) fn tidy_point(&mut self, reach: f32) -> Vec3 {
        let is_tidy = self.chance(0.3);
        self.point(reach).map(|number| if is_tidy { number.round() } else { number })
    }
}

pub(crate) fn mirrored(v: Vec3) -> Vec3 {
    v.with_x(-v.x)
}

fn placed(a: Vec3, b: Vec3) -> Placement {
    Placement { a, b, up: Vec3::Y }
}

#[test]
fn each_shape_measures_to_its_own_surface() {
    let at = placed(vec3(2.0, 1.0, -1.0), vec3(2.0, 1.0, 1.0));
    for (shape, distance_m) in [
        (Shape::Ray, 1.75),
        (Shape::Capsule { radius_m: 0.5 }, 1.25),
        (Shape::Box { half_width_m: 1.0, half_height_m: 0.1 }, 0.75),
        (Shape::Cone { spread: 1.0 }, 0.5_f32.sqrt() - 0.25),
    ] {
        let gap = Solid { shape, at }.gap(UPRIGHT, 0.25);
        assert!((gap.distance_m - distance_m).abs() < 1e-5, "{shape:?}: {gap:?}");
        assert!((flat(gap.point).length() - 0.25 - distance_m / 2.0).abs() < 1e-5, "{shape:?}: {gap:?}");
    }
}

#[test]
fn a_shot_enters_at_the_surface() {
    let shot = |x| Solid { shape: Shape::Ray, at: placed(vec3(x, 1.0, -10.0), vec3(x, 1.0, 10.0)) }.entry(UPRIGHT, 0.5);
    assert_eq!((shot(0.0), shot(0.51)), (Some(0.475), None));
}

#[test]
fn a_fast_shape_hits_the_first_hurtbox_on_its_way() {
    let hurtboxes = [Segment { a: UPRIGHT.a + Vec3::X, b: UPRIGHT.b + Vec3::X }, UPRIGHT];
    for length_m in [0.0, 1.0] {
        let at = |x| placed(vec3(x, 1.0, 0.0), vec3(x, 1.0, length_m));
        let first =
            |from, to| sweep::nearest(Shape::Capsule { radius_m: 0.1 }, at(from), at(to), &hurtboxes, |_| 0.1, 0.0);
        let hit = [first(-3.0, 3.0), first(3.0, -3.0), first(3.0, 2.0)].map(|hit| hit.map(|(index, _)| index));
        assert_eq!(hit, [Some(1), Some(0), None]);
    }
}
