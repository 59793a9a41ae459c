//! An entity for each character in view, with a child for each bone.

use crate::Hitstop;
use crate::space::{of_bone, to_bevy};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use hitstop_client::Session;
use hitstop_sim::rules::{Body, ClipId};
use hitstop_sim::{CharacterId, CharacterView, Rules};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A player, bot or monster, which dereferences to its [`CharacterView`].
///
/// Its [`Transform`] is at its feet, with [`forward`](Transform::forward) the way that it faces. It is despawned, with
/// its children, when it leaves the room or the view.
#[derive(Component)]
#[require(Transform)]
pub struct Character {
    view: CharacterView,
    rules: Arc<Rules>,
    bones: Vec<Entity>,
}

impl std::ops::Deref for Character {
    type Target = CharacterView;

    fn deref(&self) -> &CharacterView {
        &self.view
    }
}

impl Character {
    /// The name of its kind in the pack, such as `brawler`.
    pub fn kind_name(&self) -> &str {
        &self.rules[self.kind].name
    }

    /// The rules that its ids index.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The clips that pose it, the newest first.
    pub fn clips(&self) -> impl Iterator<Item = PlayingClip<'_>> {
        self.animation.blend().map(|(slot, weight)| PlayingClip {
            name: &self.body().clip(ClipId(slot.clip)).name,
            progress: slot.progress(),
            weight,
        })
    }

    /// The [`Bone`] with this name.
    pub fn bone(&self, name: &str) -> Option<Entity> {
        self.body().bones.iter().position(|bone| bone == name).map(|index| self.bones[index])
    }

    fn body(&self) -> &Body {
        &self.rules[self.kind].body
    }

    fn transform(&self) -> Transform {
        let facing = Vec3::new(self.facing.x, 0.0, self.facing.y);
        Transform::from_translation(to_bevy(self.position)).looking_to(facing, Vec3::Y)
    }

    fn bone_transform(&self, index: usize) -> Transform {
        of_bone(self.body().bone(&self.animation, index))
    }
}

/// One clip's part in a pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayingClip<'a> {
    /// Its name in the rig.
    pub name: &'a str,
    /// How far through it, from 0 to 1.
    pub progress: f32,
    /// Its share of the pose. The shares add up to 1.
    pub weight: f32,
}

/// A child of a [`Character`], to hang things on, with the bone's [`Name`]. There is one for each bone that carries a
/// hurtbox, hitbox, cue or prop, and its axes are the rig's own.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct Bone;

/// On each [`Character`] that this game plays: which local player it is, from 0.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalPlayer(pub usize);

/// On a [`Character`] whose player gave a name. Online it comes a round trip after the character.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct PlayerName(pub String);

/// Finds a character's entity by its id.
#[derive(Resource, Debug, Default)]
pub struct Characters {
    entities: BTreeMap<CharacterId, Entity>,
    generation: u32,
}

impl Characters {
    /// The entity, if that character is in view.
    pub fn get(&self, id: CharacterId) -> Option<Entity> {
        self.entities.get(&id).copied()
    }
}

pub(crate) fn follow(
    mut commands: Commands,
    hitstop: Res<Hitstop>,
    mut index: ResMut<Characters>,
    mut characters: Query<(&mut Character, &mut Transform, Option<&LocalPlayer>, Option<&PlayerName>)>,
    mut bones: Query<&mut Transform, (With<Bone>, Without<Character>)>,
) {
    let is_same_match = std::mem::replace(&mut index.generation, hitstop.generation) == hitstop.generation;
    index.entities.retain(|&id, &mut entity| {
        let now = hitstop.session().filter(|_| is_same_match).and_then(|session| session.view().character(id));
        let stays = now.zip(characters.get(entity).ok()).is_some_and(|(now, (was, ..))| now.kind == was.kind);
        if !stays {
            commands.entity(entity).try_despawn();
        }
        stays
    });
    let Some(session) = hitstop.session() else { return };
    for &view in &session.view().characters {
        let entity = *index.entities.entry(view.id).or_insert_with(|| spawn(&mut commands, session, view));
        let Ok((mut character, mut transform, player, name)) = characters.get_mut(entity) else { continue };
        character.view = view;
        transform.set_if_neq(character.transform().with_scale(transform.scale));
        for (index, &bone) in character.bones.iter().enumerate() {
            if let Ok(mut transform) = bones.get_mut(bone) {
                transform.set_if_neq(character.bone_transform(index));
            }
        }
        label(commands.entity(entity), session, view.id, player, name);
    }
}

fn spawn(commands: &mut Commands, session: &Session, view: CharacterView) -> Entity {
    let mut character = Character { view, rules: session.rules().clone(), bones: Vec::new() };
    let entity = commands.spawn((Name::new(character.kind_name().to_owned()), character.transform())).id();
    let bone = |(index, name): (usize, &String)| {
        commands.spawn((Bone, Name::new(name.clone()), character.bone_transform(index), ChildOf(entity))).id()
    };
    character.bones = character.body().bones.iter().enumerate().map(bone).collect();
    label(commands.entity(entity), session, view.id, None, None);
    // Last, so that an observer of `Character` finds the rest in place.
    commands.entity(entity).insert(character);
    entity
}

/// Sets who plays a character, where that differs from what it has.
fn label(
    mut entity: EntityCommands,
    session: &Session,
    id: CharacterId,
    had_player: Option<&LocalPlayer>,
    had_name: Option<&PlayerName>,
) {
    let player = (0..).map_while(|player| session.player_character(player)).position(|played| played == id);
    match (player.map(LocalPlayer), had_player) {
        (Some(player), had) if had != Some(&player) => _ = entity.insert(player),
        (None, Some(_)) => _ = entity.remove::<LocalPlayer>(),
        _ => {}
    }
    if let Some(name) = session.name(id).filter(|name| had_name.is_none_or(|had| had.0 != *name)) {
        entity.insert(PlayerName(name.to_owned()));
    }
}
