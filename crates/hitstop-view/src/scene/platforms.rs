//! The platforms. The camera passes through them, so each turns see-through while it is in the way.

use super::stage;
use crate::camera::ease;
use crate::mesh::Mesh;
use crate::moment::Moment;
use crate::picture::{Eye, Finish, Picture};
use glam::{Affine3A, Vec3};
use hitstop_sim::CharacterView;
use hitstop_sim::level::{Block, BlockKind, Level};
use hitstop_sim::rules::Plane;
use hitstop_sim::shape::Aabb;
use std::sync::Arc;

const FAINT: f32 = 0.22;
/// One that is nearer to the eye than this fills too much of the picture.
const NEAR_M: f32 = 1.5;
/// Characters who are further from the camera's focus than this may be hidden.
const WATCHED_M: f32 = 12.0;

pub(crate) struct Platform {
    mesh: Arc<Mesh>,
    /// The platform as a solid, which stops rays from any side.
    solid: Level,
    opacity: f32,
}

impl Platform {
    pub(crate) fn new(block: &Block, colour: Vec3, accent: Vec3) -> Self {
        Self::of_mesh(stage::level([(block, colour)], accent), &[block.bounds])
    }

    /// Platforms that share a mesh, and so fade together.
    pub(crate) fn of_mesh(mesh: Mesh, boxes: &[Aabb]) -> Self {
        let solid = |bounds: &Aabb| Block { bounds: bounds.grown(0.001), kind: BlockKind::Solid };
        Self { mesh: Arc::new(mesh), solid: Level::new(boxes.iter().map(solid).collect()), opacity: 1.0 }
    }

    pub(crate) fn advance(&mut self, moment: &Moment, eye: &Eye, seconds: f32) {
        let wanted =
            if moment.rules.mode.plane == Plane::Free && self.is_in_the_way(moment, eye) { FAINT } else { 1.0 };
        // It aims a little past solid, so that it gets there.
        self.opacity = (self.opacity + (wanted * 1.02 - self.opacity) * ease(12.0, seconds)).min(1.0);
    }

    fn is_in_the_way(&self, moment: &Moment, eye: &Eye) -> bool {
        let is_watched = |it: &&CharacterView| it.state.is_alive() && it.position.distance(eye.focus) < WATCHED_M;
        let is_hidden = |it: &CharacterView| {
            let up = Vec3::Y * moment.rules[it.kind].height_m;
            [0.3, 0.6, 0.9].iter().any(|&share| self.solid.ray(eye.position, it.position + up * share).is_some())
        };
        self.solid.traps(eye.position - Vec3::Y * NEAR_M, NEAR_M, 2.0 * NEAR_M)
            || moment.view.characters.iter().filter(is_watched).any(is_hidden)
    }

    pub(crate) fn draw(&self, picture: &mut Picture) {
        picture.add(&self.mesh, [Affine3A::IDENTITY], Vec3::ONE, Finish::Level { opacity: self.opacity });
    }
}
