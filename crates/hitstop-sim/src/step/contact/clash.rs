//! Opposing projectiles cancel each other.

use crate::rules::Explodes;
use crate::shape::{Placement, Segment, Solid, sweep};
use crate::step::{Log, spawn};
use crate::world::{Hitbox, Life};
use crate::{EventKind, Rules, World};

pub(in crate::step) fn clash_projectiles(world: &mut World, rules: &Rules, log: &mut Log) {
    if !rules.mode.combat.projectiles_clash {
        return;
    }
    // Losers are marked first and ended afterwards, so that one that is cancelled still cancels others.
    let (hitboxes, mut any) = (&mut world.hitboxes, false);
    for index in 0..hitboxes.len() {
        let own = &hitboxes[index];
        let (Some(flying), Some(rank)) = (own.flying, priority(own, rules)) else { continue };
        let wins =
            |other: &&Hitbox| priority(other, rules) >= Some(rank) && opposes(own, other) && meet(own, other, rules);
        if let Some(winner) = hitboxes.iter().find(wins).filter(|_| own.life == Life::Live) {
            log.add_against(own.source, winner.source.owner, own.frame.origin, EventKind::Clashed(flying.def));
            (hitboxes[index].life, any) = (Life::Detonated, true);
        }
    }
    for index in (0..hitboxes.len()).filter(|_| any) {
        let Hitbox { life: Life::Detonated, flying: Some(flying), .. } = hitboxes[index] else { continue };
        hitboxes[index].life = Life::Gone;
        if rules[flying.def].explodes.contains(Explodes::ON_CONTACT) {
            spawn::explode(hitboxes, index, rules, log);
        }
    }
}

/// The priority of a projectile that can clash.
fn priority(hitbox: &Hitbox, rules: &Rules) -> Option<i8> {
    let clashes = hitbox.flying.is_some() && (hitbox.is_armed(rules) || hitbox.life == Life::Detonated);
    rules[hitbox.def].hit.as_ref().filter(|_| clashes).map(|hit| hit.priority)
}

fn opposes(a: &Hitbox, b: &Hitbox) -> bool {
    a.source.owner != b.source.owner && (a.team == 0 || a.team != b.team)
}

/// Each is swept against a capsule around the other, so that swapping them changes nothing.
fn meet(a: &Hitbox, b: &Hitbox, rules: &Rules) -> bool {
    let swept = |hitbox: &Hitbox| {
        let solid = hitbox.solid(rules);
        solid.bounds().union(Solid { at: hitbox.previous, ..solid }.bounds())
    };
    let runs_into = |own: &Hitbox, other: &Hitbox| {
        let moved = other.at.a - other.previous.a;
        let from = Placement { a: own.previous.a + moved, b: own.previous.b + moved, ..own.previous };
        let (line, radius_m) = (Segment { a: other.at.a, b: other.at.b }, other.solid(rules).girth_m());
        sweep::nearest(rules[own.def].shape, from, own.at, &[line], |_| radius_m, 0.0).is_some()
    };
    swept(a).overlaps(swept(b)) && (runs_into(a, b) || runs_into(b, a))
}
