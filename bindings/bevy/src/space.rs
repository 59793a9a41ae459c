//! From Hitstop's space to Bevy's. Both worlds are right-handed, in metres, with Y up, so places are the same. But a
//! character's own space faces +Z, as in glTF, and a Bevy entity faces -Z. Vectors go through arrays, as the two may
//! use different versions of `glam`.

use bevy_math::{Mat3, Mat4, Quat, Vec3};
use bevy_transform::components::Transform;
use hitstop_sim::rules::BonePose;

/// A half turn about Y. Give it to a model that faces +Z, as glTF's do, when it is a [`Character`](crate::Character)'s
/// child.
pub const FROM_GLTF: Transform = Transform::from_rotation(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));

/// A place or direction in Hitstop's world, as Bevy's type.
pub fn to_bevy(vector: hitstop_sim::Vec3) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

pub(crate) fn from_bevy(vector: Vec3) -> hitstop_sim::Vec3 {
    hitstop_sim::Vec3::from_array(vector.to_array())
}

/// A bone, within its character's entity. A mirrored bone gets a negative scale.
pub(crate) fn of_bone(pose: BonePose) -> Transform {
    let axes = Mat4::from_mat3(Mat3::from_cols_array(&pose.axes.to_cols_array()));
    FROM_GLTF * Transform::from_matrix(axes).with_translation(to_bevy(pose.position))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirrored_bone_stays_mirrored() {
        use hitstop_sim::{Mat3, Vec3};
        let axes = Mat3::from_cols(Vec3::Y, Vec3::X, Vec3::Z);
        let bone = of_bone(BonePose { position: Vec3::new(1.0, 2.0, 3.0), axes });
        let tip = bone.transform_point(bevy_math::Vec3::new(0.1, 0.2, 0.3));
        assert!(tip.abs_diff_eq(bevy_math::Vec3::new(-1.2, 2.1, -3.3), 1e-5), "{tip}");
    }
}
