//! Hitboxes and projectiles age, move and end.

use super::crowd::Crowd;
use super::spawn::{self, CLEARANCE_M};
use super::{Log, flight};
use crate::rules::{Explodes, Flight};
use crate::shape::Shape;
use crate::world::{Character, Flying, Hitbox, Life};
use crate::{Rules, World};
use glam::Vec3;

pub(super) fn move_hitboxes(world: &mut World, rules: &Rules, crowd: &Crowd, log: &mut Log) {
    // An explosion joins the end of the list, and so has its first tick now.
    let mut index = 0;
    while let Some(hitbox) = world.hitboxes.get_mut(index) {
        let first_tick = hitbox.life == Life::New;
        let owner = hitbox.source.owner.filter(|_| hitbox.wielded).and_then(|owner| crowd.index_of(owner));
        let explodes = match (hitbox.life, owner) {
            (Life::Gone | Life::Ending, _) => false,
            (Life::Detonated, _) => end(hitbox, Life::Gone, rules, Explodes::empty()),
            (_, Some(owner)) => wield(hitbox, &mut world.characters[owner], crowd.spots[owner].frozen, rules),
            (_, None) => grow_older(hitbox, rules) || (!first_tick && fly(hitbox, rules)),
        };
        place(hitbox, first_tick, rules);
        if explodes {
            spawn::explode(&mut world.hitboxes, index, rules, log);
        }
        index += 1;
    }
}

/// Removes what has ended, and what belongs to a stage that a hit has just cut short.
pub(super) fn sweep_up(world: &mut World, rules: &Rules) {
    let World { hitboxes, characters, .. } = world;
    hitboxes.retain(|hitbox| {
        let owner = hitbox.source.owner.and_then(|id| crate::world::index_of(characters, id, |each| each.id));
        !matches!(hitbox.life, Life::Gone | Life::Ending)
            && !owner.is_some_and(|owner| is_cut_short(hitbox, &mut characters[owner], rules))
    });
}

fn is_cut_short(hitbox: &Hitbox, owner: &mut Character, rules: &Rules) -> bool {
    hitbox.wielded && !rules[hitbox.def].persists && owner.attack_behind(hitbox.source).is_none()
}

/// Ends a hitbox, and tells whether it is a projectile that `cause` sets off.
fn end(hitbox: &mut Hitbox, life: Life, rules: &Rules, cause: Explodes) -> bool {
    hitbox.life = life;
    hitbox.flying.is_some_and(|flying| rules[flying.def].explodes.contains(cause))
}

/// Tells whether it goes off with age.
fn grow_older(hitbox: &mut Hitbox, rules: &Rules) -> bool {
    if hitbox.life == Life::New {
        hitbox.life = Life::Live;
    } else if hitbox.age + 1 < rules[hitbox.def].ticks {
        hitbox.age += 1;
    } else {
        return end(hitbox, Life::Gone, rules, Explodes::ON_EXPIRY);
    }
    false
}

/// Keeps a stage's hitbox with its owner. It never explodes.
fn wield(hitbox: &mut Hitbox, owner: &mut Character, frozen: bool, rules: &Rules) -> bool {
    let def = &rules[hitbox.def];
    if def.follows || hitbox.life == Life::New {
        hitbox.frame = owner.frame();
        hitbox.pitch_rad = flight::pitch_rad(rules, owner.input.aim);
    }
    // A shot is over in an instant, even if its owner is frozen.
    if !frozen || def.shape == Shape::Ray || (def.persists && !def.follows) {
        grow_older(hitbox, rules);
    }
    if is_cut_short(hitbox, owner, rules) || (def.follows && !owner.is_alive()) {
        hitbox.life = Life::Gone;
    }
    false
}

/// Moves a projectile, and tells whether the level sets it off.
fn fly(hitbox: &mut Hitbox, rules: &Rules) -> bool {
    let Some(flying @ Flying { resting: false, .. }) = &mut hitbox.flying else { return false };
    if hitbox.life != Life::Live {
        return false;
    }
    let (def, seconds, from) = (&rules[flying.def], rules.mode.tick_s(), hitbox.frame.origin);
    let pull = match def.flight {
        Flight::Straight { .. } => 0.0,
        Flight::Arc { gravity, .. } | Flight::Mine { gravity, .. } => gravity * seconds,
    };
    // The mean of the old and new velocity keeps an arc on its parabola at any tick rate.
    let to = from + (flying.velocity - Vec3::Y * (0.5 * pull)) * seconds;
    flying.velocity.y -= pull;
    let Some(touch) = rules.arena.level.ray(from, to) else {
        hitbox.frame.origin = to;
        if !rules.arena.blast_zone.contains(to) {
            hitbox.life = Life::Ending;
        }
        return false;
    };
    hitbox.frame.origin = touch.point + touch.normal * CLEARANCE_M;
    if def.explodes.contains(Explodes::ON_GROUND) || matches!(def.flight, Flight::Straight { .. }) {
        return end(hitbox, Life::Ending, rules, Explodes::ON_GROUND);
    }
    flying.resting = touch.is_ground();
    flying.velocity = if flying.resting { Vec3::ZERO } else { flying.velocity.reject_from_normalized(touch.normal) };
    false
}

fn place(hitbox: &mut Hitbox, first_tick: bool, rules: &Rules) {
    let def = &rules[hitbox.def];
    let mut at = def.solid(hitbox.age, hitbox.frame, hitbox.pitch_rad, hitbox.charge).at;
    if def.shape == Shape::Ray {
        // A muzzle that pokes through a wall fires nothing beyond it.
        let (level, body) = (&rules.arena.level, hitbox.frame.origin.with_y(at.a.y));
        match level.ray(body, at.a) {
            Some(wall) => (at.a, at.b) = (wall.point, wall.point),
            None => at.b = level.ray(at.a, at.b).map_or(at.b, |wall| wall.point),
        }
    }
    hitbox.previous = if first_tick { at } else { hitbox.at };
    hitbox.at = at;
}
