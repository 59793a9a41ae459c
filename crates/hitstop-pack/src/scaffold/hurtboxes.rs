//! A few capsules that cover the body.

use super::capsule::{Capsule, mean, outermost};
use super::clips::States;
use super::figure::{Anchor, Figure};
use super::flesh::Part;
use glam::DVec3;
use hitstop_rig::Pose;

const MAX_HURTBOXES: usize = 12;
/// Joins go on while they cost at most this much more than the last that was needed, so that both sides end alike.
const LIKE_COST: f64 = 1.3;
/// The share of a group's outermost points that its capsule is thick enough for. The rest are corners.
const COVERED: f64 = 0.6;
const LEAST_RADIUS_M: f64 = 0.1;

pub(super) struct Hurtbox {
    /// The largest bone in it.
    pub bone: usize,
    pub ends: [Anchor; 2],
    pub radius: f64,
}

/// Parts that share a capsule.
struct Group<'a> {
    /// The largest first.
    parts: Vec<&'a Part>,
    /// The outermost points in each pose.
    clouds: Vec<Vec<DVec3>>,
    volume: f64,
}

impl<'a> Group<'a> {
    fn new(parts: Vec<&'a Part>, clouds: Vec<Vec<DVec3>>) -> Self {
        let volume = clouds.iter().map(|cloud| capsule_around(cloud, 1.0).volume()).sum();
        Self { parts, clouds, volume }
    }

    fn join(&self, other: &Self) -> Self {
        let clouds = self.clouds.iter().zip(&other.clouds).map(|(a, b)| outermost(&[&a[..], b].concat()));
        Self::new([&self.parts[..], &other.parts].concat(), clouds.collect())
    }

    /// How much the larger would grow. Small parts cost little, so they go first.
    fn cost(&self, other: &Self) -> f64 {
        self.join(other).volume - self.volume.max(other.volume)
    }
}

/// Starts with a capsule for each bone, and joins the two that one capsule fits best until few are left.
pub(super) fn fit(figure: &Figure, states: &States) -> Vec<Hurtbox> {
    let mut poses = vec![figure.stance.clone(), figure.rig.rest_pose()];
    if let Some(&run) = states.get("run") {
        poses.extend([0.0, 0.25, 0.5, 0.75].map(|share| figure.pose(run, share * figure.rig.clips()[run].duration())));
    }
    let alone = |part| Group::new(vec![part], poses.iter().map(|pose| figure.points(part, pose)).collect());
    let mut groups: Vec<_> = figure.parts.iter().filter(|part| !part.is_weapon).map(alone).collect();
    let row = |groups: &[Group], b: usize| -> Vec<_> { (0..b).map(|a| groups[a].cost(&groups[b])).collect() };
    let mut costs: Vec<_> = (0..groups.len()).map(|b| row(&groups, b)).collect();
    let mut allowed = 0.0;
    loop {
        let pairs =
            costs.iter().enumerate().flat_map(|(b, row)| row.iter().enumerate().map(move |(a, &cost)| (cost, a, b)));
        let Some((cost, a, b)) = pairs.min_by(|x, y| x.0.total_cmp(&y.0)) else { break };
        if groups.len() > MAX_HURTBOXES {
            allowed = cost * LIKE_COST;
        } else if cost > allowed || groups.len() <= MAX_HURTBOXES / 2 {
            break;
        }
        let (larger, smaller) = if groups[a].volume >= groups[b].volume { (a, b) } else { (b, a) };
        let joined = groups[larger].join(&groups[smaller]);
        for gone in [b, a] {
            groups.remove(gone);
            costs.remove(gone);
            costs[gone..].iter_mut().for_each(|row| _ = row.remove(gone));
        }
        groups.push(joined);
        costs.push(row(&groups, groups.len() - 1));
    }
    groups.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    groups.iter().map(|group| hurtbox(figure, group, &poses[0])).collect()
}

fn capsule_around(points: &[DVec3], share: f64) -> Capsule {
    let capsule = Capsule::around(points, share);
    Capsule { radius: capsule.radius.max(LEAST_RADIUS_M), ..capsule }
}

/// Each end of the capsule rides on the bone that is nearest to it.
fn hurtbox(figure: &Figure, group: &Group, pose: &Pose) -> Hurtbox {
    let capsule = capsule_around(&group.clouds[0], COVERED);
    let ends = capsule.ends.map(|end| {
        let distance = |part: &Part| mean(figure.points(part, pose)).distance(end);
        let nearest = group.parts.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        figure.anchor(pose, nearest.unwrap_or(&group.parts[0]).bone, end)
    });
    Hurtbox { bone: group.parts[0].bone, ends, radius: capsule.radius }
}
