//! Which limb a clip strikes with, and when.

use super::capsule::mean;
use super::figure::{Anchor, Figure};
use super::flesh::{self, Part};
use super::{clips, words::Words};
use glam::DVec3;
use hitstop_rig::Pose;

/// Only so much of a clip is searched.
const MAX_FRAMES: usize = 360;
/// A body that moves further than this has root motion, which the game takes out.
const LEAST_TRAVEL_M: f64 = 0.5;
/// A shorter hitbox starts one bone further up its limb.
const LEAST_LENGTH_M: f64 = 0.3;

/// The words in a clip's name that tell its limb, and the words in the names of that limb's bones.
const LIMBS: [(&str, &str); 4] = [
    ("kick roundhouse", "foot leg shin calf ankle lowerleg"),
    ("punch jab cross hook uppercut haymaker", "hand arm fist wrist forearm lowerarm"),
    ("bite headbutt", "head jaw teeth fang mouth"),
    ("tail sting", "tail"),
];

#[derive(Clone)]
pub(super) struct Blow {
    pub clip: usize,
    /// From the limb to its end.
    pub ends: [Anchor; 2],
    pub is_weapon: bool,
    /// The first and last frame of the strike, at 60 a second from the clip's start.
    pub frames: [f64; 2],
    /// Where the limb's end is at its fastest, and its velocity in metres a second.
    pub place: DVec3,
    pub velocity: DVec3,
}

/// The path of a part's far end through a clip.
struct Swing<'a> {
    part: &'a Part,
    /// In its bone's space.
    tip: DVec3,
    path: Vec<DVec3>,
    reach: f64,
}

pub(super) fn find(figure: &Figure, clip: usize) -> Option<Blow> {
    let frames = ((figure.rig.clips()[clip].duration() * 60.0) as usize).min(MAX_FRAMES);
    let (name, mut swings) = (clips::words(figure.rig, clip), swings(figure, clip, frames));
    swings.retain(|swing| swing.reach > 0.0);
    let best = swings.iter().filter_map(|swing| {
        let (peak, force) = (1..frames).map(|at| (at, swing.force(at))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((swing, peak, force * favour(figure, &name, swing.part)))
    });
    let (swing, peak, _) = best.filter(|found| found.2 > 0.01).max_by(|a, b| a.2.total_cmp(&b.2))?;
    Some(Blow {
        clip,
        ends: swing.ends(figure, &figure.pose(clip, peak as f64 / 60.0)),
        is_weapon: swing.part.is_weapon,
        frames: swing.window(peak).map(|frame| frame as f64),
        place: swing.path[peak],
        velocity: swing.velocity(peak),
    })
}

fn swings<'a>(figure: &'a Figure, clip: usize, frames: usize) -> Vec<Swing<'a>> {
    let swing = |part: &'a Part| {
        let furthest = part.points.iter().map(|point| point.length()).fold(0.0, f64::max);
        let tip = mean(part.points.iter().copied().filter(|point| point.length() >= 0.85 * furthest));
        Swing { part, tip, path: Vec::new(), reach: 0.0 }
    };
    let (mut swings, mut middles): (Vec<_>, Vec<_>) = (figure.parts.iter().map(swing).collect(), Vec::new());
    for frame in 0..=frames {
        let pose = figure.pose(clip, frame as f64 / 60.0);
        swings
            .iter_mut()
            .for_each(|swing| swing.path.push(figure.bone(&pose, swing.part.bone).transform_point3(swing.tip)));
        middles.push(mean(figure.parts.iter().map(|part| figure.bone(&pose, part.bone).translation)).with_y(0.0));
    }
    let travels = middles.iter().any(|middle| middle.distance(middles[0]) > LEAST_TRAVEL_M);
    for swing in &mut swings {
        swing.path.iter_mut().zip(&middles).filter(|_| travels).for_each(|(place, middle)| *place -= *middle);
        swing.reach = swing.path.iter().map(|place| place.z).fold(0.0, f64::max);
    }
    swings
}

/// How well a part suits what the clip's name says.
fn favour(figure: &Figure, clip: &Words, part: &Part) -> f64 {
    let bone = flesh::words(figure.rig, part.bone);
    let limb = match LIMBS.iter().find(|(actions, _)| clip.any(actions)) {
        Some(_) if part.is_weapon => 0.1,
        Some((_, bones)) if bone.any(bones) => 10.0,
        None if part.is_weapon => 3.0,
        // A large head sweeps far whenever the body leans.
        None if bone.any("head neck") => 0.3,
        _ => 1.0,
    };
    limb * (1.0 + 0.6 * clip.side() * bone.side())
}

impl Swing<'_> {
    fn velocity(&self, frame: usize) -> DVec3 {
        let (before, after) = (frame.saturating_sub(1), (frame + 1).min(self.path.len() - 1));
        (self.path[after] - self.path[before]) * 60.0 / (after - before) as f64
    }

    /// High where the end is fast and far in front; low while it is drawn back or raised for the blow.
    fn force(&self, frame: usize) -> f64 {
        let (velocity, ahead) = (self.velocity(frame), self.path[frame].z.max(0.0));
        let way = velocity.normalize_or_zero();
        let intent = (1.0 + 1.5 * way.z.min(0.0)).max(0.1) * (1.0 - 0.5 * way.y.max(0.0));
        velocity.length() * intent * ahead * ahead / self.reach
    }

    /// The frames around the peak on which it strikes, up to where it stops reaching further.
    fn window(&self, peak: usize) -> [usize; 2] {
        let strikes = |frame: &usize| self.force(*frame) >= 0.4 * self.force(peak);
        let extends = |frame: &usize| self.path[*frame].z > self.path[frame - 1].z + 0.01;
        let last = (peak + 1..self.path.len()).take_while(|frame| strikes(frame) || extends(frame)).last();
        [(1..peak).rev().take_while(strikes).last().unwrap_or(peak), last.unwrap_or(peak)]
    }

    fn ends(&self, figure: &Figure, pose: &Pose) -> [Anchor; 2] {
        let bone = self.part.bone;
        let tip = figure.anchor(pose, bone, figure.bone(pose, bone).transform_point3(self.tip));
        let is_flesh = |parent: &usize| figure.parts.iter().any(|part| part.bone == *parent);
        let parent = figure.rig.nodes()[bone].parent.filter(is_flesh).filter(|_| tip.offset.length() < LEAST_LENGTH_M);
        [Anchor { bone: parent.unwrap_or(bone), offset: DVec3::ZERO }, tip]
    }
}

impl Blow {
    /// How little two blows look alike.
    pub(crate) fn unlikeness(&self, other: &Self) -> f64 {
        let ways = self.velocity.normalize_or_zero().distance(other.velocity.normalize_or_zero());
        f64::from(u8::from(self.ends[1].bone != other.ends[1].bone)) + ways + self.place.distance(other.place)
    }
}
