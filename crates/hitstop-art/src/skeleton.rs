//! The humanoid that every character shares. It rests in a T-pose with no bone turned, so at rest each bone's axes
//! are the character's: +X its left, +Y up, +Z forward.

use glam::{DMat3, DVec3, dvec3};

pub(crate) struct Bone {
    pub name: &'static str,
    pub parent: Option<usize>,
    /// From the parent, in metres.
    pub offset: DVec3,
}

const fn bone(name: &'static str, parent: usize, x: f64, y: f64) -> Bone {
    Bone { name, parent: Some(parent), offset: dvec3(x, y, 0.0) }
}

pub(crate) const BONES: [Bone; 18] = [
    Bone { name: "root", parent: None, offset: DVec3::ZERO },
    bone("hips", 0, 0.0, 0.92),
    bone("spine", HIPS, 0.0, 0.08),
    bone("chest", SPINE, 0.0, 0.18),
    bone("neck", CHEST, 0.0, 0.27),
    bone("head", NECK, 0.0, 0.06),
    bone("upper_arm_l", CHEST, 0.3, 0.19),
    bone("forearm_l", 6, 0.3, 0.0),
    bone("hand_l", 7, 0.28, 0.0),
    bone("upper_arm_r", CHEST, -0.3, 0.19),
    bone("forearm_r", 9, -0.3, 0.0),
    bone("hand_r", 10, -0.28, 0.0),
    bone("thigh_l", HIPS, 0.13, -0.04),
    bone("shin_l", 12, 0.0, -0.39),
    bone("foot_l", 13, 0.0, -0.39),
    bone("thigh_r", HIPS, -0.13, -0.04),
    bone("shin_r", 15, 0.0, -0.39),
    bone("foot_r", 16, 0.0, -0.39),
];

pub(crate) const HIPS: usize = 1;
pub(crate) const SPINE: usize = 2;
pub(crate) const CHEST: usize = 3;
pub(crate) const NECK: usize = 4;
pub(crate) const HEAD: usize = 5;
/// The first of each limb's three bones, left then right.
pub(crate) const ARMS: [usize; 2] = [6, 9];
pub(crate) const LEGS: [usize; 2] = [12, 15];
/// Swaps left and right.
pub(crate) const MIRROR: DVec3 = dvec3(-1.0, 1.0, 1.0);

pub(crate) fn find(name: &str) -> Option<usize> {
    BONES.iter().position(|bone| bone.name == name)
}

pub(crate) fn rest_position(bone: usize) -> DVec3 {
    BONES[bone].offset + BONES[bone].parent.map_or(DVec3::ZERO, rest_position)
}

/// A turn about a unit axis.
pub(crate) fn about(axis: DVec3, degrees: f64) -> DMat3 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    let turn = |v: DVec3| v * cos + axis.cross(v) * sin + axis * axis.dot(v) * (1.0 - cos);
    DMat3::from_cols(turn(DVec3::X), turn(DVec3::Y), turn(DVec3::Z))
}

/// A turn given as degrees of `[lean forward, turn left, tilt right]`.
pub(crate) fn turned(degrees: DVec3) -> DMat3 {
    about(DVec3::Y, degrees.y) * about(DVec3::X, degrees.x) * about(DVec3::Z, degrees.z)
}
