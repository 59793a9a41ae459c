//! Which bones make up the body, and the shape that each carries.

use super::capsule::{directions, outermost};
use super::words::Words;
use glam::DVec3;
use hitstop_rig::{Bounds, Pose, Rig};
use std::collections::BTreeMap;

/// The most parts that are kept: the largest.
const MAX_PARTS: usize = 96;
/// These bones count with their parents.
const MINOR: &str = "thumb index middle ring pinky little finger fingers palm toe toes ball twist end tip eye ear";
const WEAPONS: &str = "weapon sword axe spear staff dagger knife blade club mace hammer bat wand katana scythe";
const BAGGAGE: &str = "shield cape cloak bow crossbow gun rifle quiver backpack";
/// Bones that steer others, and lie outside the body.
const CONTROLS: &str = "root ik pole target control ctrl armature";

/// A piece of the character that one bone moves.
pub(super) struct Part {
    pub bone: usize,
    /// Its outermost points, in the bone's own space.
    pub points: Vec<DVec3>,
    pub is_weapon: bool,
}

impl Part {
    pub(crate) fn posed<'a>(&'a self, pose: &'a Pose) -> impl Iterator<Item = DVec3> + 'a {
        self.points.iter().map(|&point| pose.world[self.bone].transform_point3(point))
    }
}

pub(super) fn words(rig: &Rig, node: usize) -> Words {
    Words::of(rig.nodes()[node].name.as_deref())
}

/// The parts, and whether they were measured on a mesh or only estimated from the joints.
pub(super) fn parts(rig: &Rig) -> (Vec<Part>, bool) {
    let (rest, owners) = (rig.rest_pose(), owners(rig));
    let named = |words_in| -> Vec<_> { (0..owners.len()).map(|node| words(rig, node).any(words_in)).collect() };
    let (weapons, baggage, surface) = (named(WEAPONS), named(BAGGAGE), rig.surface(&rest));
    let mut clouds = BTreeMap::<_, Vec<_>>::new();
    // A mesh that holds most of the character is its body, even if it is called `Bat` or `Sword Knight`.
    let mut counts = vec![0; owners.len()];
    surface.iter().for_each(|point| counts[point.mesh_node] += 1);
    for point in &surface {
        let is_piece = counts[point.mesh_node] * 2 < surface.len();
        let is =
            |kind: &[bool], node: usize| (is_piece && kind[point.mesh_node]) || (kind[node] && node != point.mesh_node);
        if let Some(node) = point.node.filter(|&node| !is(&baggage, node)) {
            clouds.entry((owners[node], is(&weapons, node))).or_default().push(point.position);
        }
    }
    let is_measured =
        clouds.keys().any(|(_, is_weapon)| !is_weapon) && surface.iter().all(|point| point.node.is_some());
    if !is_measured {
        estimate(rig, &rest, &owners).for_each(|(bone, point)| clouds.entry((bone, false)).or_default().push(point));
    }
    let mut clouds: Vec<_> = clouds.into_iter().map(|(key, cloud)| (key, outermost(&cloud))).collect();
    let size = |cloud: &[DVec3]| Bounds::around(cloud.iter().copied()).map_or(0.0, |bounds| bounds.size().length());
    clouds.sort_by(|a, b| size(&b.1).total_cmp(&size(&a.1)));
    let parts = clouds.into_iter().filter_map(|((bone, is_weapon), cloud)| {
        let inverse = rest.world[bone].inverse();
        let points: Vec<_> = cloud.into_iter().map(|point| inverse.transform_point3(point)).collect();
        points.iter().all(|point| point.is_finite()).then_some(Part { bone, points, is_weapon })
    });
    (parts.take(MAX_PARTS).collect(), is_measured)
}

/// For each node, the bone that stands for it: itself, or its nearest ancestor that moves and is not minor.
fn owners(rig: &Rig) -> Vec<usize> {
    let mut moves: Vec<_> = rig.nodes().iter().map(|node| node.is_joint).collect();
    let has_skin = moves.contains(&true);
    rig.clips().iter().filter(|_| !has_skin).flat_map(|clip| clip.nodes()).for_each(|node| moves[node] = true);
    let mut owners = vec![None; moves.len()];
    for &node in rig.parents_first() {
        let (above, name) = (rig.nodes()[node].parent.and_then(|parent| owners[parent]), words(rig, node));
        let is_minor = name.any(MINOR) && !name.any("leg spine tail");
        owners[node] = if moves[node] && !(is_minor && above.is_some()) { Some(node) } else { above };
    }
    owners.into_iter().enumerate().map(|(node, owner)| owner.unwrap_or(node)).collect()
}

/// Points around each bone, for a rig whose vertices cannot be read.
fn estimate(rig: &Rig, rest: &Pose, owners: &[usize]) -> impl Iterator<Item = (usize, DVec3)> {
    let has_skin = rig.nodes().iter().any(|node| node.is_joint);
    let is_body = |node: usize| (rig.nodes()[node].is_joint || !has_skin) && !words(rig, node).any(CONTROLS);
    let (bounds, mut balls) = (rig.bounds(), Vec::new());
    let size = bounds.map_or(0.0, |bounds| bounds.size().max_element());
    let girth = |node| size * if words(rig, owners[node]).side() == 0.0 { 0.11 } else { 0.05 };
    for node in (0..owners.len()).filter(|&node| is_body(node)) {
        let joint = rest.world[node].translation;
        let parent = rig.nodes()[node].parent.filter(|&parent| is_body(parent));
        balls.extend(parent.map(|parent| (owners[parent], joint, girth(parent))));
        // A head's joint is at its base, and the mesh's box says where its top is.
        let above = bounds.filter(|_| words(rig, node).any("head")).map_or(0.0, |bounds| bounds.max.y - joint.y);
        let half = (above / 2.0).clamp(0.0, size / 4.0);
        balls.push((owners[node], joint + DVec3::Y * half, girth(node).max(half)));
    }
    balls.into_iter().flat_map(|(bone, centre, radius)| directions().map(move |way| (bone, centre + way * radius)))
}
