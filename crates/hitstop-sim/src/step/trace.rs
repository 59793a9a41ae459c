//! Tracks follow their characters.

use super::Scratch;
use crate::lists::fetch_ahead;
use crate::shape::flat;
use crate::track::{Defence, Key};
use crate::{Rules, World};
use glam::Vec3;

/// Each track gets a key at least this often, so that none grows old enough for its tick to wrap.
const RENEWAL_TICKS: u32 = 1 << 24;

pub(super) fn extend_tracks(world: &mut World, rules: &Rules, scratch: &mut Scratch) {
    let Some(area) = rules.mode.area().filter(|_| world.focus.is_none()) else { return };
    let (World { tick, characters, tracks, .. }, Scratch { crowd, extended, .. }) = (world, scratch);
    let due = (tick.0 % RENEWAL_TICKS) as usize;
    let due = tracks.get(due).is_some_and(|track| tick.since(track.key.tick) > RENEWAL_TICKS as i32).then_some(due);
    crowd.rouse(due);
    extended.clear();
    let mut stride_m: f32 = 0.0;
    for (turn, &index) in crowd.active.iter().enumerate() {
        fetch_ahead(characters, &crowd.active, turn);
        fetch_ahead(tracks, &crowd.active, turn);
        let at = index as usize;
        let (character, key) = (&characters[at], &tracks[at].key);
        let teleported = character.teleports != key.doing.teleports;
        let stride = if teleported { Vec3::ZERO } else { character.position - crowd.spots[at].position };
        stride_m = stride_m.max(flat(stride).abs().max_element());
        // On the ground, the way that it went also tells of slopes and of bodies that push it.
        let walks = character.is_grounded() && !key.doing.defence.contains(Defence::AIRBORNE);
        let velocity = match character.hitstop_ticks {
            0 if walks => stride * f32::from(rules.mode.tick_hz),
            0 if character.is_alive() || stride != Vec3::ZERO => character.velocity,
            _ => Vec3::ZERO,
        };
        if due == Some(at) || !key.serves(character, velocity != Vec3::ZERO, *tick, area.tolerance_m, rules) {
            tracks.extend(at, Key::of(character, velocity, *tick, rules));
            extended.push(index);
        }
    }
    tracks.age(*tick, area.rewind_ticks + 1, stride_m);
}
