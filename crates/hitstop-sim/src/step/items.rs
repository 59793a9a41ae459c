//! The arena's hazards and pickups.

use super::Log;
use super::crowd::Crowd;
use super::spawn::{self, Maker};
use crate::rules::Pickup;
use crate::shape::{Aabb, Frame};
use crate::world::Character;
use crate::{EventKind, Points, Rules, Source, World};
use glam::Vec2;

pub(super) fn run_hazards(world: &mut World, rules: &Rules) {
    if world.focus.is_some() {
        return;
    }
    for ((entry, hazard), wait) in (0..).zip(&rules.arena.hazards).zip(&mut world.hazards) {
        if wait.ticks_left == 0 {
            (wait.ticks_left, wait.uses) = (hazard.period_ticks, wait.uses.wrapping_add(1));
            let source = Source { owner: None, activation: wait.uses, entry };
            let frame = Frame { origin: hazard.position, facing: Vec2::Y };
            let maker = Maker { source, team: 0, frame, pitch_rad: 0.0, charge: 0.0, wielded: false };
            spawn::add(&mut world.hitboxes, rules, maker.hitbox(hazard.hitbox, rules));
        }
        wait.ticks_left -= 1;
    }
}

pub(super) fn collect_pickups(world: &mut World, rules: &Rules, crowd: &Crowd, log: &mut Log) {
    if world.focus.is_some() {
        return;
    }
    for ((number, pickup), wait) in (0..).zip(&rules.arena.pickups).zip(&mut world.pickups) {
        wait.ticks_left = wait.ticks_left.saturating_sub(1);
        if wait.ticks_left > 0 {
            continue;
        }
        let Some(index) = nearest_taker(pickup, &world.characters, rules, crowd) else { continue };
        (wait.ticks_left, wait.uses) = (pickup.respawn_ticks, wait.uses.wrapping_add(1));
        let taker = &mut world.characters[index];
        let healed = Points::ZERO - taker.take(Points::ZERO - pickup.heal, rules);
        pickup.statuses.iter().for_each(|&status| taker.statuses.inflict(status));
        pickup.counters.iter().for_each(|&change| taker.change_counter(change, rules));
        let source = Source { owner: None, activation: wait.uses, entry: u32::from(number) };
        log.add_against(source, Some(taker.id), pickup.position, EventKind::Collected { pickup: number, healed });
    }
}

/// The nearest player who touches a pickup. While two are exactly as near, neither gets it.
fn nearest_taker(pickup: &Pickup, characters: &[Character], rules: &Rules, crowd: &Crowd) -> Option<usize> {
    let (mut nearest_m, mut taker) = (f32::INFINITY, None);
    crowd.each_near(Aabb::point(pickup.position).grown(pickup.radius_m), |index| {
        let (feet, kind) = (characters[index].position, &rules[characters[index].kind]);
        let spine = feet.with_y(pickup.position.y.min(feet.y + kind.height_m).max(feet.y));
        let gap_m = spine.distance(pickup.position) - kind.radius_m;
        if !characters[index].is_monster() && gap_m <= pickup.radius_m && gap_m <= nearest_m {
            (taker, nearest_m) = ((gap_m < nearest_m).then_some(index), gap_m);
        }
    });
    taker
}
