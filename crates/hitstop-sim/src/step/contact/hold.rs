//! How a throw's hold ends: escaped, interrupted, or landed.

use super::{Contact, Verdict};
use crate::shape::{Segment, flat};
use crate::step::Scratch;
use crate::world::{Action, Held};
use crate::{Impact, Rules, World};
use glam::Vec3;

/// Adds a contact for each hold that is escaped or lands on this tick, keeping the order of victims.
pub(in crate::step) fn end_holds(world: &mut World, rules: &Rules, scratch: &mut Scratch) {
    let active = scratch.crowd.active.iter().map(|&index| index as usize);
    for victim_index in active.filter(|&index| scratch.crowd.spots[index].held) {
        let Action::Held(held) = world.characters[victim_index].action else { continue };
        if let Some(mut contact) = end_hold(world, rules, victim_index, held) {
            rules.custom.iter().for_each(|custom| super::review::review(&mut contact, custom, world, rules));
            let place = scratch.contacts.partition_point(|other| other.victim < contact.victim);
            scratch.contacts.insert(place, contact);
        }
    }
}

fn end_hold(world: &mut World, rules: &Rules, victim_index: usize, held: Held) -> Option<Contact> {
    let def = &rules[held.hitbox];
    let attacker_index = held.source.owner.and_then(|owner| world.index_of(owner));
    let holds_on = attacker_index.is_some_and(|index| world.characters[index].attack_behind(held.source).is_some());
    let thrower = attacker_index.map(|index| world.characters[index].frame());
    let victim = &mut world.characters[victim_index];
    let verdict = if def.melee && !holds_on {
        (victim.action, victim.hitstop_ticks) = (Action::Free, 0);
        return None;
    } else if victim.input.pressed.intersects(rules.mode.combat.throw_escape.buttons) {
        Verdict::ThrowBroken
    } else if victim.hitstop_ticks == 0 {
        Verdict::Hit(Impact::Clean)
    } else {
        return None;
    };
    let from = thrower.unwrap_or(victim.frame());
    let point = victim.position + Vec3::Y * (0.6 * rules[victim.kind].height_m);
    Some(Contact {
        source: held.source,
        hitbox: held.hitbox,
        solid: def.solid(0, from, 0.0, held.charge),
        victim: victim.id,
        hurtbox: held.hurtbox,
        line: Segment { a: point, b: point },
        gap_m: 0.0,
        point,
        verdict,
        rewind: None,
        defence: victim.defence(rules),
        victim_facing: victim.facing,
        live: None,
        victim_index,
        attacker_index,
        distance_m: 0.0,
        outward: rules.mode.plane.heading(flat(victim.position - from.origin)).unwrap_or(-victim.facing),
        charge: held.charge,
        changed: None,
    })
}
