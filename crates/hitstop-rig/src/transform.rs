//! Translation, rotation and scale, with arithmetic that is the same on every target.

use glam::{DAffine3, DMat3, DQuat, DVec3};

/// A node's place relative to its parent: scaled, then rotated, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the parent's units.
    pub translation: DVec3,
    /// Of unit length.
    pub rotation: DQuat,
    /// May be negative or zero.
    pub scale: DVec3,
}

impl Transform {
    /// The same as one matrix.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Splits a matrix. Mirroring becomes a negative X scale, shear is lost, and a flattened matrix has no rotation.
    pub fn from_matrix(matrix: DAffine3) -> Self {
        let m = matrix.matrix3;
        let mirror = if m.determinant() < 0.0 { -1.0 } else { 1.0 };
        let scale = DVec3::new(m.x_axis.length() * mirror, m.y_axis.length(), m.z_axis.length());
        let rotation = m.y_axis.try_normalize().and_then(|y| {
            let z = (m.x_axis * mirror).cross(y).try_normalize()?;
            Some(DQuat::from_mat3(&DMat3::from_cols(y.cross(z), y, z)).normalize())
        });
        Self { translation: matrix.translation, rotation: rotation.unwrap_or(DQuat::IDENTITY), scale }
    }
}

/// Spherical interpolation of unit quaternions along the shortest path.
pub(crate) fn slerp(from: DQuat, to: DQuat, t: f64) -> DQuat {
    let dot = from.dot(to);
    let (to, cosine) = if dot < 0.0 { (-to, -dot) } else { (to, dot) };
    // Below a tenth of a degree, the chord is the arc to within 1e-10.
    if cosine > 1.0 - 1e-6 {
        return (from * (1.0 - t) + to * t).normalize();
    }
    let angle = libm::acos(cosine);
    (from * libm::sin((1.0 - t) * angle) + to * libm::sin(t * angle)).normalize()
}
