//! Which way is up and which is forward, in the file's own space.

use super::capsule::mean;
use super::flesh::{Part, words};
use glam::DVec3;
use hitstop_rig::{Bounds, Pose, Rig};

const GAIT_SAMPLES: u32 = 32;

pub(super) struct Stance<'a> {
    pub rig: &'a Rig,
    /// Without weapons.
    pub body: Vec<&'a Part>,
    pub pose: &'a Pose,
}

/// The axis that a direction nearly lies on.
fn axis_of(direction: DVec3, least_cosine: f64) -> Option<DVec3> {
    let direction = direction.try_normalize()?;
    DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).find(|axis| axis.dot(direction) > least_cosine)
}

impl Stance<'_> {
    fn size(&self) -> f64 {
        let bounds = Bounds::around(self.body.iter().flat_map(|part| part.posed(self.pose)));
        bounds.map_or(0.0, |bounds| bounds.size().max_element())
    }

    /// The middle of the bones with one of these words.
    fn place(&self, named: &str) -> Option<DVec3> {
        let bones: Vec<_> = (0..self.rig.nodes().len()).filter(|&node| words(self.rig, node).any(named)).collect();
        let joints: Vec<_> = bones.into_iter().filter(|&node| self.rig.nodes()[node].is_joint).collect();
        (!joints.is_empty()).then(|| mean(joints.iter().map(|&node| self.pose.world[node].translation)))
    }

    /// +Y, unless feet, hips and head lie in a row along another axis.
    pub(crate) fn up(&self) -> DVec3 {
        let row = || {
            let (feet, hips, head) = (self.place("foot")?, self.place("hips")?, self.place("head")?);
            axis_of(hips - feet, 0.9).filter(|&axis| axis_of(head - hips, 0.9) == Some(axis))
        };
        row().unwrap_or(DVec3::Y)
    }

    /// The way it faces, and the clue that told.
    pub(crate) fn forward(&self, up: DVec3, run: Option<usize>) -> (DVec3, &'static str) {
        let level = |way: DVec3, least: f64| {
            let way = way.reject_from_normalized(up);
            axis_of(way, 0.75).filter(|_| way.length() > least * self.size())
        };
        let sides = || level(self.leftward()?.cross(up), 0.02);
        let middle = mean(self.body.iter().flat_map(|part| part.posed(self.pose)));
        let usual = if up.z == 0.0 { DVec3::Z } else { DVec3::NEG_Y * up.z };
        (sides().map(|way| (way, "from the bones named left and right")))
            .or_else(|| Some((level(self.place("head")? - middle, 0.2)?, "from where the head is")))
            .or_else(|| Some((self.gait(run?, up)?, "from how the feet move")))
            .unwrap_or((usual, "as is usual; nothing in the rig tells"))
    }

    fn leftward(&self) -> Option<DVec3> {
        // A fighting stance is often turned, and the rest pose is square.
        let rest = self.rig.rest_pose();
        let side = |side: f64| {
            let parts: Vec<_> = self.body.iter().filter(|part| words(self.rig, part.bone).side() == side).collect();
            let points = parts.iter().flat_map(|part| part.posed(&rest).chain(part.posed(self.pose)));
            (!parts.is_empty()).then(|| mean(points))
        };
        Some(side(1.0)? - side(-1.0)?)
    }

    /// If a clip is a walk, the way that it leads: whichever foot is lowest keeps moving backward under the body.
    pub(crate) fn gait(&self, clip: usize, up: DVec3) -> Option<DVec3> {
        let (timing, mut pose) = (&self.rig.clips()[clip], self.pose.clone());
        let mut centres = |step: u32| -> Vec<_> {
            self.rig.sample(
                clip,
                timing.start + timing.duration() * f64::from(step) / f64::from(GAIT_SAMPLES),
                &mut pose,
            );
            let centres: Vec<_> = self.body.iter().map(|part| mean(part.posed(&pose))).collect();
            let middle = mean(centres.iter().copied());
            centres.into_iter().map(|centre| centre - middle).collect()
        };
        let frames: Vec<_> = (0..=GAIT_SAMPLES).map(&mut centres).collect();
        let steps = frames.windows(2).filter_map(|pair| {
            let foot = (0..self.body.len()).min_by(|&a, &b| pair[0][a].dot(up).total_cmp(&pair[0][b].dot(up)))?;
            Some((pair[0][foot] - pair[1][foot]).reject_from_normalized(up))
        });
        let (stride, path) = steps.fold((DVec3::ZERO, 0.0), |(sum, path), step| (sum + step, path + step.length()));
        axis_of(stride, 0.9).filter(|_| stride.length() > f64::max(0.25 * self.size(), 0.5 * path))
    }
}
