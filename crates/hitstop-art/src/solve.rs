//! Turns a pose's controls into bone rotations, with two-bone inverse kinematics for the limbs.

use crate::pose::{Control, Pose};
use crate::skeleton::{ARMS, BONES, CHEST, HEAD, HIPS, LEGS, MIRROR, NECK, SPINE, about, rest_position, turned};
use glam::{DMat3, DQuat, DVec3, dvec3};

/// From the ankle to the ball of the foot, on which a planted foot pivots.
const TOE_M: f64 = 0.2;
/// A foot lifted this high has stopped lying flat, and follows its shin.
const FREE_FOOT_M: f64 = 0.25;

/// One instant of a clip, as glTF stores it.
pub(crate) struct Sample {
    pub hips: DVec3,
    /// Relative to each bone's parent.
    pub rotations: [DQuat; BONES.len()],
}

pub(crate) fn solve(pose: &Pose) -> Sample {
    use Control::*;
    let mut world = [DMat3::IDENTITY; BONES.len()];
    world[HIPS] = turned(pose[&Pelvis]);
    world[SPINE] = world[HIPS] * turned(pose[&Torso] * 0.5);
    world[CHEST] = world[HIPS] * turned(pose[&Torso]);
    world[NECK] = world[CHEST];
    world[HEAD] = turned(pose[&Look]);
    for (side, [hand, arm_angles, foot, leg_angles]) in
        [[HandL, ArmL, FootL, LegL], [HandR, ArmR, FootR, LegR]].into_iter().enumerate()
    {
        // A right limb is solved as the left limb of the mirrored body.
        let flip = DMat3::from_diagonal(if side == 0 { DVec3::ONE } else { MIRROR });
        let hip = flip * (pose[&Hips] + world[HIPS] * BONES[LEGS[side]].offset);
        let arm = arm(flip * world[CHEST] * flip, pose[&hand], pose[&arm_angles]);
        let leg = leg(hip, pose[&foot], pose[&leg_angles]);
        for joint in 0..3 {
            world[ARMS[side] + joint] = flip * arm[joint] * flip;
            world[LEGS[side] + joint] = flip * leg[joint] * flip;
        }
    }
    let mut local: [DMat3; BONES.len()] =
        std::array::from_fn(|bone| BONES[bone].parent.map_or(DMat3::IDENTITY, |p| world[p].transpose() * world[bone]));
    local[HIPS] = turned(pose[&Spin]) * local[HIPS];
    Sample { hips: pose[&Hips], rotations: local.map(|matrix| DQuat::from_mat3(&matrix).normalize()) }
}

/// `angles` is `[elbow raised, wrist cocked, wrist twisted]`.
fn arm(chest: DMat3, hand: DVec3, angles: DVec3) -> [DMat3; 3] {
    let aim = hand.normalize_or(DVec3::Z);
    let hanging = carry(chest * DVec3::NEG_Y, chest * dvec3(0.6, 0.0, 0.8), aim);
    let [upper, fore] = limb(ARMS[0], hand, about(aim, angles.x) * hanging, DVec3::NEG_Z);
    [upper, fore, fore * about(DVec3::X, angles.z) * about(DVec3::Y, angles.y)]
}

/// `angles` is `[knee out, toes down, toes out]`.
fn leg(hip: DVec3, foot: DVec3, angles: DVec3) -> [DMat3; 3] {
    let free = (foot.y / FREE_FOOT_M).clamp(0.0, 1.0);
    let heel = TOE_M * libm::sin(angles.y.max(0.0).to_radians()) * (1.0 - free);
    let reach = foot + DVec3::Y * (rest_position(LEGS[0] + 2).y + heel) - hip;
    let forward = about(DVec3::Y, angles.x + angles.z) * DVec3::Z;
    let knee = carry(forward, DVec3::NEG_Y, reach.normalize_or(DVec3::NEG_Y));
    let [thigh, shin] = limb(LEGS[0], reach, knee, DVec3::Z);
    let flat = DQuat::from_mat3(&about(DVec3::Y, angles.z));
    let sole = DMat3::from_quat(flat.lerp(DQuat::from_mat3(&shin), free));
    [thigh, shin, sole * about(DVec3::X, angles.y)]
}

/// Carries `vector` along the shortest turn between two unit directions, so a joint never flips as its limb swings.
fn carry(vector: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    vector - (from + to) * vector.dot(to) / (1.0 + from.dot(to)).max(1e-6)
}

/// Turns the two bones from `first` so that they end at `reach` or point at it, with the joint toward `pole`.
fn limb(first: usize, reach: DVec3, pole: DVec3, rest_pole: DVec3) -> [DMat3; 2] {
    let rest_aim = BONES[first + 1].offset.normalize();
    let [upper, lower] = [1, 2].map(|child| BONES[first + child].offset.length());
    let aim = reach.normalize_or(rest_aim);
    let pole = pole.reject_from_normalized(aim).normalize_or(rest_pole);
    let distance = reach.length().clamp(0.1, (upper + lower) * 0.998);
    let along = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
    let joint = aim * along + pole * (upper * upper - along * along).sqrt();
    let frame = |bone: DVec3, hinge: DVec3| DMat3::from_cols(bone, hinge, bone.cross(hinge));
    let rest = frame(rest_aim, rest_aim.cross(rest_pole)).transpose();
    [joint, aim * distance - joint].map(|bone| frame(bone.normalize(), aim.cross(pole)) * rest)
}
