//! What a game needs to draw a pack, and the simulation does not.

use crate::Model;
use crate::bake::{Cut, Skeleton, unscaled};
use glam::{DAffine3, DQuat, DVec3};
use hitstop_rig::Transform;
use hitstop_sim::rules::{ClipId, MoveId};
use hitstop_sim::{CharacterView, Snapshot, State};

/// Red, green and blue, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

/// How one [`Rules`](hitstop_sim::Rules) looks.
#[derive(Clone, Debug)]
pub struct Looks {
    /// One for each of the rules' kinds, in their order.
    pub characters: Vec<CharacterLook>,
    /// The arena.
    pub arena: ArenaLook,
}

/// An arena's colours.
#[derive(Clone, Debug)]
pub struct ArenaLook {
    /// What players see it called.
    pub title: String,
    /// Overhead.
    pub sky: Colour,
    /// Where the sky meets the ground.
    pub horizon: Colour,
    /// The light.
    pub sun: Colour,
    /// One for each of the level's blocks, in their order.
    pub blocks: Vec<Colour>,
    /// Its `level` file.
    pub level: Option<LevelLook>,
}

/// What to draw of a level's file. Its other nodes are markers and colliders.
#[derive(Clone, Debug)]
pub struct LevelLook {
    /// The file, whose space is the world's.
    pub model: Model,
    /// The nodes that are drawn, but for platforms; in order.
    pub nodes: Vec<usize>,
    /// The nodes of one-way platforms, in order.
    pub platform_nodes: Vec<usize>,
    /// The box around each platform.
    pub platforms: Vec<hitstop_sim::shape::Aabb>,
}

/// How a kind of character looks.
#[derive(Clone, Debug)]
pub struct CharacterLook {
    /// What players see it called.
    pub title: String,
    /// Its own colour.
    pub colour: Colour,
    /// With `None`, draw its hurtboxes.
    pub rig: Option<RigLook>,
    /// What hangs on its bones.
    pub props: Vec<PropLook>,
}

/// A character's rig, and the clips that its animation snapshots name.
#[derive(Clone, Debug)]
pub struct RigLook {
    /// Its file.
    pub model: Model,
    /// From the file's space to the character's own: metres, feet at the origin, facing +Z.
    pub import: DAffine3,
    /// The nodes whose meshes are not drawn.
    pub hidden: Vec<usize>,
    /// The character's `scale`, which comes after `import`.
    pub(crate) scale: f64,
    /// By clip of the baked body.
    pub(crate) cuts: Vec<Cut>,
}

impl RigLook {
    /// From the file's space to the character's own, with its `scale`: for an engine that plays the clips itself.
    pub fn to_character(&self) -> DAffine3 {
        DAffine3::from_scale(DVec3::splat(self.scale)) * self.import
    }

    /// What a clip of the baked body plays.
    pub fn cut(&self, clip: ClipId) -> Option<Cut> {
        self.cuts.get(usize::from(clip.0)).copied()
    }

    /// Every glTF node's matrix in the character's own space, with the import and root motion applied.
    ///
    /// Clips are mixed as the simulation mixes them, in that space, so bones are where their hurtboxes are.
    pub fn pose(&self, animation: &Snapshot) -> Vec<DAffine3> {
        let skeleton = Skeleton { model: self.model.clone(), import: self.import };
        let grown = DAffine3::from_scale(DVec3::splat(self.scale));
        let mut scratch = self.model.rest().clone();
        let mut nodes = |cut: &Cut, progress: f32| {
            let posed = skeleton.posed(cut, progress.into(), None, &mut scratch);
            (0..self.model.rig().nodes().len()).map(|node| grown * posed.node(node)).collect::<Vec<_>>()
        };
        let mut poses: Vec<_> = animation
            .blend()
            .filter_map(|(slot, share)| Some((nodes(self.cuts.get(usize::from(slot.clip))?, slot.progress()), share)))
            .collect();
        match poses.len() {
            0 => nodes(&Cut::REST, 0.0),
            1 => poses.remove(0).0,
            _ => {
                (0..poses[0].0.len()).map(|node| mix(poses.iter().map(|(pose, share)| (pose[node], *share)))).collect()
            }
        }
    }
}

fn mix(matrices: impl Iterator<Item = (DAffine3, f32)>) -> DAffine3 {
    let mut sum = Transform { translation: DVec3::ZERO, rotation: DQuat::IDENTITY * 0.0, scale: DVec3::ZERO };
    for (matrix, share) in matrices {
        let (part, share) = (Transform::from_matrix(matrix), f64::from(share));
        sum.translation += part.translation * share;
        sum.scale += part.scale * share;
        sum.rotation += part.rotation * share.copysign(sum.rotation.dot(part.rotation));
    }
    Transform { rotation: sum.rotation.normalize(), ..sum }.matrix()
}

/// Something that hangs on a bone.
#[derive(Clone, Debug)]
pub struct PropLook {
    /// Its name in the pack.
    pub name: String,
    /// Its file.
    pub model: Model,
    pub(crate) node: usize,
    pub(crate) on_bone: DAffine3,
    /// With `None` it always shows.
    pub(crate) shown_in: Option<(Vec<State>, Vec<MoveId>)>,
}

impl PropLook {
    /// Whether it is drawn now.
    pub fn shows(&self, character: &CharacterView) -> bool {
        self.shown_in.as_ref().is_none_or(|(states, moves)| {
            states.contains(&character.state) || character.attack.is_some_and(|attack| moves.contains(&attack.of))
        })
    }

    /// From its file's space to the character's own, given that character's [`RigLook::pose`].
    pub fn matrix(&self, pose: &[DAffine3]) -> DAffine3 {
        unscaled(pose[self.node]) * self.on_bone
    }
}
