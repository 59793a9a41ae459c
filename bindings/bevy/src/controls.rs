//! What the players ask for.

use crate::space::from_bevy;
use crate::{Character, Hitstop};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use hitstop_sim::{Aim, Buttons, Input, Stick, Vec2};

/// The player's input. Each press is played once, at any frame rate, and the rest holds until it is changed.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// Which way to move, in the world. Y is ignored, and a length of 1 or more is full speed.
    pub movement: Vec3,
    /// Which way to attack and shoot, in the world, at any length.
    pub aim: Vec3,
    /// The [`Character`] that the player has locked.
    pub target: Option<Entity>,
    /// The buttons that are down.
    pub held: Buttons,
    /// The buttons that went down on this frame. The plugin clears them.
    pub pressed: Buttons,
}

/// The input of an offline match's other local players. The first entry is player 1's.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct OtherControls(pub Vec<Controls>);

pub(crate) fn give(
    mut hitstop: ResMut<Hitstop>,
    mut first: ResMut<Controls>,
    mut others: ResMut<OtherControls>,
    characters: Query<&Character>,
) {
    for (player, controls) in std::iter::once(&mut *first).chain(&mut others.0).enumerate() {
        let input = Input {
            stick: Stick::new(Vec2::new(controls.movement.x, controls.movement.z)),
            aim: Aim::along(from_bevy(controls.aim)),
            target: controls.target.and_then(|entity| Some(characters.get(entity).ok()?.id)),
            held: controls.held,
            pressed: std::mem::take(&mut controls.pressed),
            ..Input::default()
        };
        if let Some(session) = hitstop.session_mut() {
            session.set_player_input(player, input);
        }
    }
}
