//! Blend slots, and the poses that they give.

use crate::rules::{Body, BonePose, Clip, ClipId, MAX_HURTBOXES};
use crate::shape::Segment;
use crate::units::nearest;
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};
use tinyvec::ArrayVec;

/// One clip's part in a pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlendSlot {
    /// The clip's index in the body; 255 when inactive.
    pub clip: u8,
    /// How far through the clip, in 65,535ths.
    pub time: u16,
    /// In 255ths. The slot is active when this is above 0.
    pub weight: u8,
}

impl BlendSlot {
    /// A slot that plays nothing.
    pub const INACTIVE: Self = Self { clip: u8::MAX, time: 0, weight: 0 };

    /// A slot from a time and a weight, which are clamped to 0..1 and rounded to nearest.
    pub fn new(clip: u8, time: f32, weight: f32) -> Self {
        let steps = |share: f32, most: f32| nearest(share.clamp(0.0, 1.0) * most);
        Self { clip, time: steps(time, 65_535.0) as u16, weight: steps(weight, 255.0) as u8 }
    }

    fn delta(self, other: Self, loops: impl Fn(u8) -> bool) -> f32 {
        match (self.weight > 0, other.weight > 0) {
            (false, false) => 0.0,
            (true, true) if self.clip != other.clip => 1.0,
            (true, true) => {
                let apart = f32::from(self.time.abs_diff(other.time)) / 65_535.0;
                let apart = if loops(self.clip) { apart.min(1.0 - apart) } else { apart };
                (apart * f32::from(self.weight.max(other.weight)) + 0.5 * f32::from(self.weight.abs_diff(other.weight)))
                    / 255.0
            }
            _ => 0.5,
        }
    }

    /// How far through the clip, from 0 to 1.
    pub fn progress(self) -> f32 {
        f32::from(self.time) / f32::from(u16::MAX)
    }
}

/// A character's animation at one moment. The first slot is the newest clip; the others hold still and fade out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The blend slots.
    pub slots: [BlendSlot; 5],
}

impl Default for Snapshot {
    fn default() -> Self {
        Self { slots: [BlendSlot::INACTIVE; 5] }
    }
}

impl Snapshot {
    /// One clip alone, at its start.
    pub fn of(clip: ClipId) -> Self {
        let mut snapshot = Self::default();
        snapshot.slots[0] = BlendSlot { clip: clip.0, time: 0, weight: u8::MAX };
        snapshot
    }

    /// Its 20 bytes: for each slot the clip, the time (little-endian) and the weight.
    pub fn to_bytes(self) -> [u8; 20] {
        let slots = self.slots.map(|slot| [slot.clip, slot.time as u8, (slot.time >> 8) as u8, slot.weight]);
        std::array::from_fn(|at| slots[at / 4][at % 4])
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: [u8; 20]) -> Self {
        let slot =
            |[clip, low, high, weight]: [u8; 4]| BlendSlot { clip, time: u16::from_le_bytes([low, high]), weight };
        Self { slots: std::array::from_fn(|at| slot(bytes.as_chunks().0[at])) }
    }

    /// How unlike two snapshots are, summed over the slots. `loops` tells whether a clip starts again at its end.
    ///
    /// A slot that only one has active counts 0.5, and one with different clips 1. With the same clip it counts the
    /// difference in time, the short way round if it loops, times the larger weight, plus half the difference in weight.
    pub fn delta(&self, other: &Self, loops: impl Fn(u8) -> bool) -> f32 {
        self.slots.iter().zip(other.slots).map(|(own, other)| own.delta(other, &loops)).sum()
    }

    /// The active slots, each with its share of the pose. The shares add up to 1.
    pub fn blend(&self) -> impl Iterator<Item = (BlendSlot, f32)> + '_ {
        let total: u16 = self.slots.iter().map(|slot| u16::from(slot.weight)).sum();
        let active = self.slots.iter().filter(|slot| slot.weight > 0);
        active.map(move |&slot| (slot, f32::from(slot.weight) / f32::from(total)))
    }

    /// Starts `clip` at 0, without any weight until the next [`fade`](Self::fade).
    pub(crate) fn start(&mut self, clip: ClipId) {
        self.slots.copy_within(0..4, 1);
        self.slots[0] = BlendSlot { clip: clip.0, time: 0, weight: 0 };
    }

    /// Puts the newest clip `tick` of `ticks` of the way through.
    pub(crate) fn seek(&mut self, tick: u16, ticks: u16) {
        self.slots[0].time = (u32::from(tick.min(ticks)) * u32::from(u16::MAX) / u32::from(ticks)) as u16;
    }

    /// One tick of a cross-fade that takes `fade_ticks`.
    pub(crate) fn fade(&mut self, fade_ticks: u8) {
        if self.slots[0].weight == u8::MAX {
            return;
        }
        let step = u8::MAX.div_ceil(fade_ticks);
        self.slots[0].weight = self.slots[0].weight.saturating_add(step);
        for slot in &mut self.slots[1..] {
            *slot = if slot.weight > step {
                BlendSlot { weight: slot.weight - step, ..*slot }
            } else {
                BlendSlot::INACTIVE
            };
        }
    }

    /// The animation part of the way from `earlier`, the tick before, to this one.
    pub(crate) fn interpolated_from(mut self, earlier: &Snapshot, body: &Body, progress: f32) -> Self {
        let (was, now) = (earlier.slots[0], &mut self.slots[0]);
        let wrapped = now.time < was.time;
        if was.clip == now.clip && was.weight <= now.weight && (!wrapped || body.clip(ClipId(now.clip)).looping) {
            now.time = was.time.wrapping_add((f32::from(now.time.wrapping_sub(was.time)) * progress) as u16);
        }
        self
    }
}

impl Clip {
    /// The two samples around `slot`'s time, each with its share of the pose.
    pub fn samples_at(&self, slot: BlendSlot) -> [(usize, f32); 2] {
        let last = self.samples - 1;
        let at = slot.progress() * last as f32;
        let before = at as usize;
        let past = at - before as f32;
        [(before, 1.0 - past), ((before + 1).min(last), past)]
    }
}

impl Body {
    /// Calls `add` with each baked sample that `animation` mixes, and its share.
    fn mix(&self, animation: &Snapshot, mut add: impl FnMut(&Clip, usize, f32)) {
        for (slot, share) in animation.blend() {
            let clip = self.clip(ClipId(slot.clip));
            for (sample, part) in clip.samples_at(slot) {
                add(clip, sample, share * part);
            }
        }
    }

    /// The line of each hurtbox, in the character's own space.
    pub fn pose(&self, animation: &Snapshot) -> ArrayVec<[Segment; MAX_HURTBOXES]> {
        let count = self.hurtboxes.len();
        let mut pose = ArrayVec::from_array_len([Segment::default(); MAX_HURTBOXES], count);
        self.mix(animation, |clip, sample, share| {
            for (sum, line) in pose.iter_mut().zip(&clip.hurtboxes[sample * count..][..count]) {
                sum.a += line.a * share;
                sum.b += line.b * share;
            }
        });
        pose
    }

    /// One of [`Body::bones`], in the character's own space.
    pub fn bone(&self, animation: &Snapshot, bone: usize) -> BonePose {
        let (mut position, mut axes) = (Vec3::ZERO, Mat3::ZERO);
        self.mix(animation, |clip, sample, share| {
            let pose = clip.bones[sample * self.bones.len() + bone];
            position += pose.position * share;
            axes += pose.axes * share;
        });
        let y = axes.y_axis.normalize_or(Vec3::Y);
        let x = axes.x_axis.reject_from_normalized(y).normalize_or(y.any_orthonormal_vector());
        let z = if x.cross(y).dot(axes.z_axis) < 0.0 { y.cross(x) } else { x.cross(y) };
        BonePose { position, axes: Mat3::from_cols(x, y, z) }
    }
}
