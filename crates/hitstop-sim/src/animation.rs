//! Blend slots, and the poses that they give.

use crate::rules::{Body, BonePose, Clip, ClipId, MAX_HURTBOXES};
use crate::shape::Segment;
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
