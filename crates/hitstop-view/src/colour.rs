//! Colours that the scene and the HUD share.

use glam::{Vec3, Vec4};
use hitstop_sim::{CharacterView, Rules};

/// An sRGB colour from `0xRRGGBB`.
pub(crate) const fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

pub(crate) fn of_pack(colour: hitstop_pack::Colour) -> Vec3 {
    Vec3::from(colour.0.map(f32::from)) / 255.0
}

/// A sprite's colour that covers what is behind it.
pub(crate) const fn paint(colour: Vec3, opacity: f32) -> Vec4 {
    Vec4::new(colour.x * opacity, colour.y * opacity, colour.z * opacity, opacity)
}

/// A sprite's colour that mostly adds to what is behind it, but still shows against a bright sky.
pub(crate) const fn light(colour: Vec3, strength: f32) -> Vec4 {
    Vec4::new(colour.x * strength, colour.y * strength, colour.z * strength, 0.35 * strength)
}

/// From sRGB to linear light, by the same curve that the shaders undo.
pub(crate) fn linear(colour: Vec3) -> Vec3 {
    colour.powf(2.2)
}

/// A character's colour, in sRGB: its team's, or else its own.
pub(crate) fn of_player(character: &CharacterView) -> Vec3 {
    const PLAYERS: [u32; 8] = [0xff4757, 0x2e9bff, 0xffc928, 0x35d97c, 0xb45cff, 0xff8a2b, 0x22e0e0, 0xff6ec7];
    let index = character.team.checked_sub(1).unwrap_or(character.colour);
    rgb(PLAYERS[usize::from(index) % PLAYERS.len()])
}

/// As [`of_player`]; but monsters are all one colour, and where all players are one team each keeps its own.
pub(crate) fn of_character(rules: &Rules, character: &CharacterView) -> Vec3 {
    match character.monster {
        Some(_) => rgb(0xff7a1a),
        None if rules.mode.teams == 1 => of_player(&CharacterView { team: 0, ..*character }),
        None => of_player(character),
    }
}
