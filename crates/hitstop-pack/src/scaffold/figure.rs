//! A rig as a character: upright, facing +Z, in metres and on the ground.

use super::clips::{self, States};
use super::flesh::{self, Part};
use super::stance::Stance;
use crate::bake::{import_matrix, unscaled};
use glam::{DAffine3, DVec3};
use hitstop_rig::{Bounds, Pose, Rig};

const HEIGHT_M: f64 = 1.8;
const MAX_LENGTH_M: f64 = 2.6;
const MAX_OFF_CENTRE_M: f64 = 1.0;
/// The most nameless clips that are tried as a walk.
const MAX_NAMELESS: usize = 32;

pub(super) struct Figure<'a> {
    pub rig: &'a Rig,
    pub parts: Vec<Part>,
    /// Whether the parts come from a mesh.
    pub is_measured: bool,
    /// The start of the idle clip, or else the rest pose.
    pub stance: Pose,
    pub up: DVec3,
    pub forward: DVec3,
    pub facing_clue: &'static str,
    pub scale: f64,
    pub lift_m: f64,
    /// Around the body in its stance, in the character's space.
    pub bounds: Bounds,
    import: DAffine3,
}

/// A place that moves with a bone, as a pack gives it.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub bone: usize,
    pub offset: DVec3,
}

impl<'a> Figure<'a> {
    /// Also fills in `run` with a nameless clip that walks. An error is a cause and a fix.
    pub(crate) fn of(rig: &'a Rig, states: &mut States) -> Result<Self, (&'static str, &'static str)> {
        let no_body = ("the rig has no body to measure", "export it with its mesh, or with all of its bones");
        let ((parts, is_measured), mut pose) = (flesh::parts(rig), rig.rest_pose());
        states.get("idle").inspect(|&&idle| rig.sample(idle, rig.clips()[idle].start, &mut pose));
        let stance = Stance { rig, body: parts.iter().filter(|part| !part.is_weapon).collect(), pose: &pose };
        let up = stance.up();
        if !states.contains_key("run") {
            let nameless = (0..rig.clips().len()).filter(|&clip| clips::words(rig, clip).len() == 0);
            states.extend(
                nameless.take(MAX_NAMELESS).find(|&clip| stance.gait(clip, up).is_some()).map(|clip| ("run", clip)),
            );
        }
        let (forward, facing_clue) = stance.forward(up, states.get("run").copied());
        let around = |import: DAffine3| {
            let points = stance.body.iter().flat_map(|part| part.posed(&pose));
            Bounds::around(points.map(|point| import.transform_point3(point))).ok_or(no_body)
        };
        let turned = around(import_matrix(up, forward, 1.0, 0.0))?;
        let scale = (HEIGHT_M / turned.size().y).min(MAX_LENGTH_M / turned.size().with_y(0.0).max_element());
        if scale < 1e-6 {
            return Err(("the body is millions of units long", "apply the scale of its nodes, and export it again"));
        }
        let whole = rig.bounds().filter(|_| scale < 1e6).ok_or(no_body)?;
        // A pack puts the lowest point of the rest pose on the ground, even if that is the tip of a sword.
        let lowest = whole.min.dot(up).min(whole.max.dot(up));
        let lift_m = if is_measured { (lowest - turned.min.y) * scale } else { 0.0 };
        let import = import_matrix(up, forward, scale, lift_m - lowest * scale);
        let bounds = around(import)?;
        if DVec3::ZERO.clamp(bounds.min, bounds.max).with_y(0.0).length() > MAX_OFF_CENTRE_M {
            return Err((
                "the character stands far from the file's origin",
                "move it to the origin, and export it again",
            ));
        }
        Ok(Self { rig, parts, is_measured, stance: pose, up, forward, facing_clue, scale, lift_m, bounds, import })
    }

    /// A clip's pose, this long after its start.
    pub(crate) fn pose(&self, clip: usize, seconds: f64) -> Pose {
        let mut pose = self.stance.clone();
        self.rig.sample(clip, self.rig.clips()[clip].start + seconds, &mut pose);
        pose
    }

    /// From a bone's space to the character's.
    pub(crate) fn bone(&self, pose: &Pose, bone: usize) -> DAffine3 {
        self.import * pose.world[bone]
    }

    pub(crate) fn points(&self, part: &Part, pose: &Pose) -> Vec<DVec3> {
        part.posed(pose).map(|point| self.import.transform_point3(point)).collect()
    }

    /// Fixes a point of the character's space to a bone.
    pub(crate) fn anchor(&self, pose: &Pose, bone: usize, point: DVec3) -> Anchor {
        let offset = unscaled(self.bone(pose, bone)).inverse().transform_point3(point);
        Anchor { bone, offset: if offset.is_finite() { offset } else { DVec3::ZERO } }
    }
}
