//! An entity for each projectile.

use crate::Hitstop;
use crate::space::to_bevy;
use bevy_ecs::prelude::*;
use bevy_math::{Dir3, Vec3};
use bevy_transform::components::Transform;
use hitstop_sim::{ProjectileView, Rules};
use std::sync::Arc;

/// A projectile, which dereferences to its [`ProjectileView`].
///
/// Its [`Transform`] is at its centre, with [`forward`](Transform::forward) the way that it flies, or last flew.
#[derive(Component)]
#[require(Transform)]
pub struct Projectile {
    view: ProjectileView,
    rules: Arc<Rules>,
    generation: u32,
}

impl std::ops::Deref for Projectile {
    type Target = ProjectileView;

    fn deref(&self) -> &ProjectileView {
        &self.view
    }
}

impl Projectile {
    /// Its name in the pack.
    pub fn name(&self) -> &str {
        &self.rules[self.def].name
    }

    /// The key by which the pack says how to draw it.
    pub fn look(&self) -> Option<&str> {
        self.rules[self.def].look.map(|cue| self.rules[cue].as_str())
    }

    fn placed(&self, was: Transform) -> Transform {
        let moved = was.with_translation(to_bevy(self.position));
        Dir3::new(to_bevy(self.velocity)).map_or(moved, |heading| moved.looking_to(heading, Vec3::Y))
    }
}

pub(crate) fn follow(
    mut commands: Commands,
    hitstop: Res<Hitstop>,
    mut projectiles: Query<(Entity, &mut Projectile, &mut Transform)>,
    // Each with whether it still lacks an entity.
    mut in_view: Local<Vec<(ProjectileView, bool)>>,
) {
    let identity = |view: &ProjectileView| (view.source, view.def);
    in_view.clear();
    in_view.extend(hitstop.session().iter().flat_map(|it| &it.view().projectiles).map(|&view| (view, true)));
    in_view.sort_unstable_by_key(|(view, _)| identity(view));
    for (entity, mut projectile, mut transform) in &mut projectiles {
        match in_view.binary_search_by_key(&identity(&projectile), |(view, _)| identity(view)) {
            Ok(at) if projectile.generation == hitstop.generation && in_view[at].1 => {
                (projectile.view, in_view[at].1) = (in_view[at].0, false);
                transform.set_if_neq(projectile.placed(*transform));
            }
            _ => commands.entity(entity).try_despawn(),
        }
    }
    let Some(session) = hitstop.session() else { return };
    for &(view, _) in in_view.iter().filter(|(_, is_new)| *is_new) {
        let projectile = Projectile { view, rules: session.rules().clone(), generation: hitstop.generation };
        commands.spawn((Name::new(projectile.name().to_owned()), projectile.placed(Transform::IDENTITY), projectile));
    }
}
