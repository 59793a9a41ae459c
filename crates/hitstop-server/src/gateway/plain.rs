//! A guest of plain UDP: 22 bytes in, and 44 bytes out for each character and tick.

use super::{Frames, Scene, request};
use hitstop_sim::{Aim, Buttons, CharacterId, CharacterView, Input, SLOTS, State, Stick, Vec3};
use prost::bytes::{Buf, BufMut};
use std::collections::BTreeMap;

/// The entity number of the character with the first id, unless that is a plain client's.
const FIRST_OTHER: u64 = 100;

/// A plain client's datagram, checked.
#[derive(Clone, Copy, Default)]
pub struct Packet {
    /// From 1 to 99.
    pub entity: u64,
    tick: u32,
    stick: Stick,
    held: Buttons,
}

impl Packet {
    /// The size of each datagram that goes the other way.
    pub(crate) const REPORT_BYTES: usize = 44;

    /// Reads a datagram.
    ///
    /// # Errors
    /// The reason for dropping it.
    pub fn read(mut datagram: &[u8]) -> Result<Self, &'static str> {
        if datagram.len() != 22 {
            return Err("it is not 22 bytes long");
        }
        let (entity, tick) = (datagram.get_u64_le(), datagram.get_u32_le());
        let direction = Vec3::new(datagram.get_f32_le(), 0.0, datagram.get_f32_le());
        let (flags, slot) = (datagram.get_u8(), datagram.get_u8());
        let [up, down, left, right, jump, dash, crouch, attack] = std::array::from_fn(|bit| flags >> bit & 1 == 1);
        let keys = Vec3::new(f32::from(right) - f32::from(left), 0.0, f32::from(up) - f32::from(down));
        let mut held = slot.max(attack.into()).checked_sub(1).map_or(Buttons::empty(), Buttons::slot);
        held.set(Buttons::JUMP, jump);
        held.set(Buttons::DASH, dash);
        held.set(Buttons::CROUCH, crouch);
        match () {
            () if !(1..FIRST_OTHER).contains(&entity) => Err("its entity is not from 1 to 99"),
            () if !direction.is_finite() => Err("its stick is not finite"),
            () if slot > SLOTS => Err("its slot is above 6"),
            () => Ok(Self {
                entity,
                tick,
                held,
                stick: request::stick(if direction == Vec3::ZERO { keys } else { direction }),
            }),
        }
    }
}

#[derive(Default)]
pub(super) struct PlainGuest {
    last: Packet,
}

impl PlainGuest {
    /// A button is pressed when it was not held in the packet before.
    pub(super) fn input(&mut self, packet: Packet, me: &CharacterView) -> Input {
        let Packet { stick, held, .. } = packet;
        let pressed = held - std::mem::replace(&mut self.last, packet).held;
        let ahead = if stick == Stick::default() { me.facing } else { stick.vector() };
        let aim = Aim::along(Vec3::new(ahead.x, 0.0, ahead.y));
        Input { stick, aim, held: held | Buttons::READY, pressed, ..Input::default() }
    }

    pub(super) fn report(&self, scene: &Scene, entities: &BTreeMap<CharacterId, u64>, out: &mut Frames) {
        for it in scene.sight.seen.iter().filter_map(|id| scene.gazette.character(*id)) {
            let mut datagram = [0; Packet::REPORT_BYTES];
            let mut rest = &mut datagram[..];
            rest.put_u64_le(entities.get(&it.id).copied().unwrap_or(FIRST_OTHER - 1 + u64::from(it.id.get())));
            rest.put_u32_le(self.last.tick);
            rest.put_u32_le(scene.played.world.tick.0);
            [it.position, it.velocity].iter().flat_map(Vec3::to_array).for_each(|number| rest.put_f32_le(number));
            rest.put_slice(&[state(it.state), it.grounded.into()]);
            rest.put_u16_le(it.locked_ticks);
            out.send_bytes(&datagram);
        }
    }
}

fn state(state: State) -> u8 {
    match state {
        State::Dash => 1,
        State::HitLight | State::HitMedium | State::HitHeavy | State::Down | State::WakeUp => 2,
        State::Slide => 3,
        State::Attack => 4,
        State::Dodge => 5,
        _ => 0,
    }
}
