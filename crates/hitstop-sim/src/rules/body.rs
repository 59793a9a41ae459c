//! Hurtboxes and baked poses. All of it is in the character's own space: feet at the origin, facing +Z.

use crate::State;
use crate::shape::{Aabb, Segment};
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The most hurtboxes on one body.
pub const MAX_HURTBOXES: usize = 16;
/// The most clips of one body.
pub const MAX_CLIPS: usize = 255;

/// Names a clip in [`Body::clips`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClipId(pub u8);

/// What can be hit on a character, in every pose that it takes.
///
/// A character without a rig has a body too: its fixed capsules, and their overrides, are baked as clips.
#[derive(Clone, Debug)]
pub struct Body {
    /// At least one, and at most [`MAX_HURTBOXES`].
    pub hurtboxes: Vec<Hurtbox>,
    /// The names of the bones that carry a hurtbox, hitbox, cue or prop.
    pub bones: Vec<String>,
    /// At least one, and at most [`MAX_CLIPS`].
    pub clips: Vec<Clip>,
    /// The clip for each state, indexed by `state as usize`. Those of `Attack` and `Out` are not used.
    pub state_clips: [ClipId; State::COUNT],
    /// How long a cross-fade takes; 1 cuts.
    pub fade_ticks: u8,
    /// [`Body::measure`] of the hurtboxes and clips.
    pub bounds: Aabb,
}

impl Body {
    /// A box that holds every hurtbox in every pose, whichever way the character faces.
    #[doc(hidden)]
    pub fn measure(hurtboxes: &[Hurtbox], clips: &[Clip]) -> Aabb {
        let capsules = clips.iter().flat_map(|clip| clip.hurtboxes.iter().zip(hurtboxes.iter().cycle()));
        let ends = capsules.flat_map(|(at, hurtbox)| [(at.a, hurtbox.radius_m), (at.b, hurtbox.radius_m)]);
        ends.fold(Aabb::point(Vec3::ZERO), |bounds, (end, radius_m)| {
            let reach_m = end.with_y(0.0).length();
            let ring = Aabb::around(Vec3::new(0.0, end.y, 0.0), Vec3::new(reach_m, 0.0, reach_m));
            bounds.union(ring.grown(radius_m))
        })
    }

    /// The clip with this id.
    pub fn clip(&self, id: ClipId) -> &Clip {
        &self.clips[usize::from(id.0)]
    }
}

/// A capsule that can be hit. A sphere is a capsule whose ends meet.
#[derive(Clone, Debug)]
pub struct Hurtbox {
    /// Its name in the pack.
    pub name: String,
    /// Its radius.
    pub radius_m: f32,
    /// Multiplies the damage of a hit on it.
    pub damage_factor: f32,
}

/// A clip, sampled evenly from its start to its end, both included, about 60 times a second.
#[derive(Clone, Debug)]
pub struct Clip {
    /// Its name in the rig, or the name of the state or stage that it was made for.
    pub name: String,
    /// How long it plays for a state; at least 1. A move stretches it to its stage instead.
    pub ticks: u16,
    /// Whether a state plays it again from the start, or holds its end.
    pub looping: bool,
    /// At least 1.
    pub samples: usize,
    /// For each sample, where each of the body's hurtboxes is.
    pub hurtboxes: Arc<[Segment]>,
    /// For each sample, where each of the body's bones is.
    pub bones: Arc<[BonePose]>,
}

/// Where a bone is, and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BonePose {
    /// The bone's origin.
    pub position: Vec3,
    /// The bone's axes, each of length 1.
    pub axes: Mat3,
}
