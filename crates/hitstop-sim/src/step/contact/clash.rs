//! Opposing projectiles cancel each other.

use crate::rules::Explodes;
use crate::shape::{Aabb, Placement, Segment, sweep};
use crate::step::{Log, spawn};
use crate::world::{Hitbox, Life};
use crate::{EventKind, Rules, World};

/// A projectile that can clash.
#[derive(Clone, Copy, Debug)]
pub(in crate::step) struct Flier {
    index: usize,
    swept: Aabb,
    priority: i8,
    /// The oldest that cancels it.
    beaten_by: Option<usize>,
}

pub(in crate::step) fn clash_projectiles(world: &mut World, rules: &Rules, fliers: &mut Vec<Flier>, log: &mut Log) {
    if !rules.mode.combat.projectiles_clash {
        return;
    }
    let hitboxes = &mut world.hitboxes;
    let flier = |(index, hitbox): (usize, &Hitbox)| {
        priority(hitbox, rules).map(|priority| Flier {
            index,
            swept: hitbox.swept_bounds(rules),
            priority,
            beaten_by: None,
        })
    };
    fliers.clear();
    fliers.extend(hitboxes.iter().enumerate().filter_map(flier));
    // Losers are marked first and ended afterwards, so that one that is cancelled still cancels others.
    mark_losers(fliers, hitboxes, rules);
    fliers.retain(|flier| flier.beaten_by.is_some());
    fliers.sort_unstable_by_key(|flier| flier.index);
    for &Flier { index, beaten_by, .. } in fliers.iter() {
        let Hitbox { source, frame, flying: Some(flying), .. } = hitboxes[index] else { continue };
        let winner = beaten_by.and_then(|winner| hitboxes[winner].source.owner);
        log.add_against(source, winner, frame.origin, EventKind::Clashed(flying.def));
        hitboxes[index].life = Life::Gone;
        if rules[flying.def].explodes.contains(Explodes::ON_CONTACT) {
            spawn::explode(hitboxes, index, rules, log);
        }
    }
}

/// In order along X, each need only be tried against those that start before it ends.
fn mark_losers(fliers: &mut [Flier], hitboxes: &[Hitbox], rules: &Rules) {
    fliers.sort_unstable_by(|a, b| a.swept.min.x.total_cmp(&b.swept.min.x));
    let mut rest = fliers;
    while let Some((own, later)) = rest.split_first_mut() {
        let swept = own.swept;
        for other in later.iter_mut().take_while(|other| other.swept.min.x <= swept.max.x) {
            let (a, b) = (&hitboxes[own.index], &hitboxes[other.index]);
            if swept.overlaps(other.swept) && opposes(a, b) && meet(a, b, rules) {
                own.face(other, a);
                other.face(own, b);
            }
        }
        rest = later;
    }
}

impl Flier {
    fn face(&mut self, other: &Self, hitbox: &Hitbox) {
        if other.priority >= self.priority && hitbox.life == Life::Live {
            self.beaten_by = Some(self.beaten_by.map_or(other.index, |earlier| earlier.min(other.index)));
        }
    }
}

/// The priority of a projectile that can clash.
fn priority(hitbox: &Hitbox, rules: &Rules) -> Option<i8> {
    let clashes = hitbox.flying.is_some() && hitbox.is_armed(rules);
    rules[hitbox.def].hit.as_ref().filter(|_| clashes).map(|hit| hit.priority)
}

fn opposes(a: &Hitbox, b: &Hitbox) -> bool {
    a.source.owner != b.source.owner && (a.team == 0 || a.team != b.team)
}

/// Each is swept against a capsule around the other, so that swapping them changes nothing.
fn meet(a: &Hitbox, b: &Hitbox, rules: &Rules) -> bool {
    let runs_into = |own: &Hitbox, other: &Hitbox| {
        let moved = other.at.a - other.previous.a;
        let from = Placement { a: own.previous.a + moved, b: own.previous.b + moved, ..own.previous };
        let (line, radius_m) = (Segment { a: other.at.a, b: other.at.b }, other.solid(rules).girth_m());
        sweep::nearest(rules[own.def].shape, from, own.at, &[line], |_| radius_m, 0.0).is_some()
    };
    runs_into(a, b) || runs_into(b, a)
}
