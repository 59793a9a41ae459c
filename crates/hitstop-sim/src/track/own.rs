//! One character's exact state, as its own client gets it.

use super::Thing;
use crate::bytes::{put, take};
use crate::rules::MAX_TARGETS;
use crate::world::{Character, Hitbox, Life, is_tame};
use crate::{CharacterId, Rules, World};
use serde::{Deserialize, Serialize};
use tinyvec::ArrayVec;

/// A character with its newest hitboxes and projectiles: all that is needed to play it on alone.
#[derive(Debug, Default, PartialEq)]
pub struct Own {
    pub(super) character: Character,
    hitboxes: Vec<Carried>,
}

/// A hitbox without what can be worked out again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Carried {
    thing: Thing,
    life: Life,
    wielded: bool,
    victims: ArrayVec<[CharacterId; MAX_TARGETS]>,
}

/// The one table of a character's fields. Those that change most come first, which keeps the mask short.
macro_rules! each_field {
    ($apply:ident) => {
        $apply!(
            state_ticks,
            animation,
            position,
            velocity,
            facing,
            input,
            action,
            state,
            tally,
            cooldowns,
            counters,
            footing,
            jumps_left,
            press,
            movement_press,
            short_hop_ticks,
            burst_cooldowns,
            target,
            damage,
            combo,
            last_attacker,
            hitstop_ticks,
            invulnerable_ticks,
            dodged,
            air_moves,
            statuses,
            directions,
            score,
            teleports,
            id,
            kind,
            team,
            colour,
            mind
        )
    };
}

impl Own {
    /// How many of a character's hitboxes it holds.
    pub const MAX_HITBOXES: usize = 5;

    /// Takes the character at `index`, and the last of `hitboxes`, which are the indices of its own in rising order.
    pub fn capture(&mut self, world: &World, index: usize, hitboxes: impl DoubleEndedIterator<Item = usize>) {
        self.character = world.characters[index];
        self.hitboxes.clear();
        self.hitboxes.extend(hitboxes.rev().take(Self::MAX_HITBOXES).map(|index| {
            let hitbox @ Hitbox { life, wielded, victims, .. } = &world.hitboxes[index];
            Carried { thing: Thing::of(hitbox), life: *life, wielded: *wielded, victims: *victims }
        }));
    }

    /// Becomes a copy of `other`, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.character = other.character;
        self.hitboxes.clone_from(&other.hitboxes);
    }

    pub(super) fn hitboxes<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = Hitbox> + 'a {
        let team = self.character.team;
        let whole = move |&Carried { thing, life, wielded, victims }| Hitbox {
            team,
            life,
            wielded,
            victims,
            ..thing.hitbox(rules)
        };
        self.hitboxes.iter().rev().map(whole)
    }

    /// Appends how it differs from `earlier`.
    pub fn write_change(&self, earlier: &Self, bytes: &mut Vec<u8>) {
        let (now, was) = (&self.character, &earlier.character);
        macro_rules! write {
            ($($field:ident),*) => {
                let Character { $($field),* } = now;
                let changes = [$(*$field != was.$field),*];
                put(&changes.iter().rev().fold(0_u64, |mask, &changed| mask << 1 | u64::from(changed)), bytes);
                let mut changes = changes.into_iter();
                $(if changes.next() == Some(true) {
                    put($field, bytes);
                })*
            };
        }
        each_field!(write);
        put(&self.hitboxes, bytes);
    }

    /// Applies what [`write_change`](Self::write_change) wrote. After `None`, it is no longer fit to be played.
    pub fn read_change(&mut self, mut bytes: &[u8], rules: &Rules) -> Option<()> {
        let mut mask: u64 = take(&mut bytes)?;
        macro_rules! read {
            ($($field:ident),*) => {$(
                if mask & 1 == 1 {
                    self.character.$field = take(&mut bytes)?;
                }
                mask >>= 1;
            )*};
        }
        each_field!(read);
        self.hitboxes.clear();
        for _ in 0..take::<usize>(&mut bytes).filter(|&count| count <= Self::MAX_HITBOXES)? {
            let fits = |it: &Carried| it.thing.fits(rules) && it.victims.len() < MAX_TARGETS;
            self.hitboxes.push(take(&mut bytes).filter(fits)?);
        }
        let character = &self.character;
        (mask == 0 && bytes.is_empty() && is_tame(character) && character.fits(rules) && !character.is_monster())
            .then_some(())
    }
}
