//! A rig as the game sees it. This is the one place where it is turned and scaled, and where root motion comes out.

use crate::Model;
use crate::format;
use crate::report::Report;
use glam::{DAffine3, DMat3, DVec3};
use hitstop_rig::{Pose, Subset};

/// A part of one of a rig's clips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// The clip's index in the rig; with `None`, the rest pose.
    pub clip: Option<usize>,
    /// Where it starts, on the file's own timeline.
    pub from_s: f64,
    /// Where it ends.
    pub to_s: f64,
    /// The node whose level travel is taken out of the pose.
    pub root: Option<usize>,
}

impl Cut {
    pub(crate) const REST: Self = Self { clip: None, from_s: 0.0, to_s: 0.0, root: None };

    pub(crate) fn length(&self) -> format::Time {
        format::Time { frames: (self.to_s - self.from_s) * 60.0 }
    }

    /// The progress of each sample: one for each frame, and one for the end.
    pub(crate) fn samples(&self) -> impl ExactSizeIterator<Item = f64> + use<> {
        let steps = self.length().ticks(60);
        (0..steps + 1).map(move |step| f64::from(step) / f64::from(steps.max(1)))
    }
}

pub(crate) struct Skeleton {
    pub model: Model,
    /// From the file's space to the character's.
    pub import: DAffine3,
}

/// A pose in the character's own space.
pub(crate) struct Posed<'a> {
    pose: &'a Pose,
    to_character: DAffine3,
}

impl Posed<'_> {
    pub(crate) fn node(&self, node: usize) -> DAffine3 {
        self.to_character * self.pose.world[node]
    }
}

impl Skeleton {
    pub(crate) fn new(model: Model, spec: &format::Rig, report: &mut Report) -> Option<Self> {
        report.at_most_one(&spec.source, &["height", "scale"]);
        let (up, forward) = (spec.up.0, spec.facing);
        if up.dot(forward) != 0.0 {
            let help = "give the two axes of the file; one with `up = \"+z\"` mostly has `facing = \"-y\"`";
            report.add(spec.source.place_of("up"), "`facing` must be square to `up`", help);
            return None;
        }
        let heights = model.bounds().map_or([0.0; 2], |bounds| [bounds.min.dot(up), bounds.max.dot(up)]);
        let (lowest, height) = (heights[0].min(heights[1]), (heights[1] - heights[0]).abs());
        let scale = spec.height.map_or(spec.scale.map_or(1.0, f64::from), |wanted| f64::from(wanted) / height);
        if !(1e-12..=1e12).contains(&scale) {
            report.add(spec.source.place_of("height"), "the rig has no height to measure", "give `scale` instead");
            return None;
        }
        Some(Self { model, import: import_matrix(up, forward, scale, f64::from(spec.lift) - lowest * scale) })
    }

    /// The pose `progress` of the way through a cut. With a subset, other nodes are stale.
    pub(crate) fn posed<'a>(
        &'a self,
        cut: &Cut,
        progress: f64,
        subset: Option<&Subset>,
        scratch: &'a mut Pose,
    ) -> Posed<'a> {
        let time = cut.from_s + (cut.to_s - cut.from_s) * progress;
        match (cut.clip, subset) {
            (None, _) => return Posed { pose: self.model.rest(), to_character: self.import },
            (Some(clip), Some(subset)) => self.model.rig().sample_subset(clip, time, subset, scratch),
            (Some(clip), None) => self.model.rig().sample(clip, time, scratch),
        }
        let mut to_character = self.import;
        to_character.translation -= cut.root.map_or(DVec3::ZERO, |root| self.travel(scratch, root));
        Posed { pose: scratch, to_character }
    }

    /// How far a node is from its place at rest, level with the ground.
    pub(crate) fn travel(&self, pose: &Pose, node: usize) -> DVec3 {
        let moved = pose.world[node].translation - self.model.rest().world[node].translation;
        self.import.transform_vector3(moved).with_y(0.0)
    }
}

/// From a file's space to a character's: turned, scaled and then raised.
pub(crate) fn import_matrix(up: DVec3, forward: DVec3, scale: f64, raised_m: f64) -> DAffine3 {
    let turn = DMat3::from_cols(up.cross(forward), up, forward).transpose();
    DAffine3::from_mat3_translation(turn * scale, DVec3::Y * raised_m)
}

/// A bone's matrix with axes of length 1, along which offsets are metres at any scale.
pub(crate) fn unscaled(matrix: DAffine3) -> DAffine3 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
    let axes = DMat3::from_cols(x.normalize_or(DVec3::X), y.normalize_or(DVec3::Y), z.normalize_or(DVec3::Z));
    DAffine3::from_mat3_translation(axes, matrix.translation)
}
