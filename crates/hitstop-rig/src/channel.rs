//! One keyed property of one node, and its value at any time.

use crate::Transform;
use crate::document::{Interpolation, Path};
use crate::transform::slerp;
use glam::{DQuat, DVec4};
use std::sync::Arc;

/// Key values. Channels often share them, so they are read and checked once.
#[derive(Debug)]
pub(crate) struct Keys {
    /// For cubic keys, three elements each: in-tangent, value, out-tangent.
    pub numbers: Vec<f32>,
    pub largest_value: f64,
    pub largest_tangent: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub node: usize,
    pub path: Path,
    pub interpolation: Interpolation,
    /// Not empty, and increasing.
    pub times: Arc<[f32]>,
    pub keys: Arc<Keys>,
}

impl Channel {
    pub(crate) fn apply(&self, time: f64, local: &mut Transform) {
        let value = self.at(time);
        match self.path {
            Path::Translation => local.translation = value.truncate(),
            Path::Rotation => local.rotation = DQuat::from_vec4(value),
            Path::Scale => local.scale = value.truncate(),
            Path::Other => {}
        }
    }

    /// No component is ever larger than this.
    pub(crate) fn bound(&self) -> f64 {
        let span = f64::from(self.times[self.times.len() - 1]) - f64::from(self.times[0]);
        self.keys.largest_value + self.keys.largest_tangent * span / 4.0
    }

    pub(crate) fn at(&self, time: f64) -> DVec4 {
        // Keys are 32-bit, so a time such as 0.1 must count as having reached the key written as 0.1.
        let next = self.times.partition_point(|&key| key <= time as f32);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return self.value(next.saturating_sub(1));
        }
        let (key, begin) = (next - 1, f64::from(self.times[next - 1]));
        let span = f64::from(self.times[next]) - begin;
        let t = ((time - begin) / span).clamp(0.0, 1.0);
        match (self.interpolation, self.path) {
            (Interpolation::CubicSpline, Path::Rotation) => {
                self.cubic(key, span, t).try_normalize().unwrap_or_else(|| self.value(key))
            }
            (Interpolation::CubicSpline, _) => self.cubic(key, span, t),
            (_, Path::Rotation) => {
                slerp(DQuat::from_vec4(self.value(key)), DQuat::from_vec4(self.value(next)), t).into()
            }
            _ => self.value(key) + (self.value(next) - self.value(key)) * t,
        }
    }

    fn cubic(&self, key: usize, span: f64, t: f64) -> DVec4 {
        let [from, leaving, arriving, to] = [1, 2, 3, 4].map(|offset| self.element(3 * key + offset));
        let (t2, t3) = (t * t, t * t * t);
        from * (2.0 * t3 - 3.0 * t2 + 1.0)
            + leaving * (span * (t3 - 2.0 * t2 + t))
            + to * (3.0 * t2 - 2.0 * t3)
            + arriving * (span * (t3 - t2))
    }

    /// Rounded or quantised rotations are not quite of unit length.
    fn value(&self, key: usize) -> DVec4 {
        let value = self.element(if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key });
        if self.path == Path::Rotation { value.normalize() } else { value }
    }

    #[inline]
    fn element(&self, index: usize) -> DVec4 {
        let n = &self.keys.numbers[index * self.path.width()..];
        DVec4::new(n[0].into(), n[1].into(), n[2].into(), if self.path == Path::Rotation { n[3].into() } else { 0.0 })
    }
}

impl Path {
    pub(crate) fn width(self) -> usize {
        if self == Self::Rotation { 4 } else { 3 }
    }
}
