//! Which hitboxes touch which bodies.

use super::{Contact, Verdict};
use crate::rules::{Affects, Body};
use crate::shape::{Aabb, Frame, Gap, Placement, Segment, Shape, Solid, flat, sweep};
use crate::step::Scratch;
use crate::step::crowd::Spot;
use crate::world::Hitbox;
use crate::{Rules, Snapshot, World};
use glam::{Vec2, Vec3};

/// A body as a hitbox meets it.
struct Stand<'a> {
    body: &'a Body,
    frame: Frame,
    /// Where its feet were a tick earlier.
    from: Vec3,
    animation: &'a Snapshot,
}

pub(in crate::step) fn find(world: &World, rules: &Rules, scratch: &mut Scratch) {
    let Scratch { crowd, contacts, near_miss_m, .. } = scratch;
    contacts.clear();
    let within_m = near_miss_m.unwrap_or(0.0);
    for (live, hitbox) in world.hitboxes.iter().enumerate().filter(|(_, hitbox)| hitbox.is_armed(rules)) {
        let solid = hitbox.solid(rules);
        let swept = solid.bounds().union(Solid { at: hitbox.previous, ..solid }.bounds()).grown(within_m);
        crowd.each_near(swept, |victim_index| {
            let (spot, victim) = (&crowd.spots[victim_index], &world.characters[victim_index]);
            let body = &*rules[victim.kind].body;
            let near = swept.overlaps(Aabb::spanning(spot.position, victim.position).plus(body.bounds));
            if !near || !seeks(hitbox, spot, rules) || (near_miss_m.is_none() && hitbox.victims.contains(&spot.id)) {
                return;
            }
            // What has only just appeared is not swept, even against a body that moves.
            let from = if hitbox.age == 0 { victim.position } else { spot.position };
            let stand = Stand { body, frame: victim.frame(), from, animation: &victim.animation };
            let Some((hurtbox, gap, line)) = meet(solid, hitbox.previous, &stand, within_m) else { return };
            let attacker_index = hitbox.source.owner.and_then(|owner| crowd.index_of(owner));
            let attacker = attacker_index.filter(|_| hitbox.wielded).map(|index| world.characters[index].frame());
            let middle = stand.frame.origin + Vec3::Y * (0.5 * rules[victim.kind].height_m);
            let verdict = match gap.distance_m {
                distance_m if distance_m > 0.0 => Verdict::Missed,
                _ if hitbox.victims.contains(&spot.id) => Verdict::AlreadyHit,
                _ if is_walled_off(hitbox, [line.a.midpoint(line.b), middle], rules) => Verdict::BehindWall,
                _ => Verdict::Sensed,
            };
            let (reference, reached) = match solid.shape {
                Shape::Ray => (solid.at.a, gap.point),
                _ => (attacker.map_or(hitbox.previous.a, |frame| frame.origin), stand.frame.origin),
            };
            contacts.push(Contact {
                source: hitbox.source,
                hitbox: hitbox.def,
                solid,
                victim: spot.id,
                hurtbox: hurtbox as u8,
                line,
                gap_m: gap.distance_m,
                point: gap.point,
                verdict,
                live: Some(live),
                victim_index,
                attacker_index,
                distance_m: reference.distance(reached),
                outward: outward(hitbox, attacker, stand.frame, rules),
                charge: hitbox.charge,
            });
        });
    }
}

fn seeks(hitbox: &Hitbox, victim: &Spot, rules: &Rules) -> bool {
    let affects = rules[hitbox.def].affects;
    if hitbox.source.owner == Some(victim.id) {
        affects.contains(Affects::OWNER)
    } else if hitbox.team != 0 && hitbox.team == victim.team {
        affects.contains(Affects::ALLIES) || (rules.mode.friendly_fire && affects.contains(Affects::ENEMIES))
    } else {
        affects.contains(Affects::ENEMIES)
    }
}

/// The hurtbox that a shape touches on its way from `previous`, or the nearest one `within_m`; how near they came; and
/// that hurtbox's line. The test is made in the victim's own space, so the body is posed once and never turned.
fn meet(solid: Solid, previous: Placement, stand: &Stand, within_m: f32) -> Option<(usize, Gap, Segment)> {
    let (pose, hurtboxes) = (stand.body.pose(stand.animation), &stand.body.hurtboxes);
    let radius_m = |index: usize| hurtboxes[index].radius_m;
    let to = stand.frame.localise(solid.at);
    let (index, gap) = if solid.shape == Shape::Ray {
        shoot(Solid { at: to, ..solid }, &pose, radius_m, within_m)?
    } else {
        let from = Frame { origin: stand.from, ..stand.frame }.localise(previous);
        sweep::nearest(solid.shape, from, to, &pose, radius_m, within_m)?
    };
    let line = Segment { a: stand.frame.point(pose[index].a), b: stand.frame.point(pose[index].b) };
    Some((index, Gap { point: stand.frame.point(gap.point), ..gap }, line))
}

/// The first hurtbox on a shot's way, or the nearest one `within_m`.
fn shoot(shot: Solid, pose: &[Segment], radius_m: impl Fn(usize) -> f32, within_m: f32) -> Option<(usize, Gap)> {
    let gap = |index: usize| shot.gap(pose[index], radius_m(index));
    let entries = (0..pose.len()).filter_map(|index| Some((index, shot.entry(pose[index], radius_m(index))?)));
    if let Some((index, share)) = entries.min_by(|a, b| a.1.total_cmp(&b.1)) {
        return Some((
            index,
            Gap { distance_m: gap(index).distance_m.min(0.0), point: shot.at.a.lerp(shot.at.b, share) },
        ));
    }
    let misses = (0..pose.len()).filter(|_| within_m > 0.0).map(|index| (index, gap(index)));
    let (index, gap) = misses.min_by(|a, b| a.1.distance_m.total_cmp(&b.1.distance_m))?;
    (gap.distance_m <= within_m).then_some((index, Gap { distance_m: gap.distance_m.max(f32::MIN_POSITIVE), ..gap }))
}

/// Whether solid level hides both of `points` from where the attack comes from. A shot is cut at the level already,
/// and a hazard is part of it.
fn is_walled_off(hitbox: &Hitbox, points: [Vec3; 2], rules: &Rules) -> bool {
    if hitbox.source.owner.is_none() || rules[hitbox.def].shape == Shape::Ray {
        return false;
    }
    let origin = hitbox.frame.origin;
    let from = origin + Vec3::Y * (hitbox.at.a.y - origin.y).clamp(0.05, 1.0);
    points.iter().all(|&to| rules.arena.level.ray(from, to).is_some_and(|touch| !touch.one_way))
}

/// Away from the attacker's body, even if the hitbox has passed the victim; along a projectile's flight; or away from
/// the middle of an explosion, mine or hazard.
fn outward(hitbox: &Hitbox, attacker: Option<Frame>, victim: Frame, rules: &Rules) -> Vec2 {
    let heading = |direction| rules.mode.plane.heading(direction);
    let flight = hitbox.flying.and_then(|flying| heading(flat(flying.velocity)));
    let from = attacker.unwrap_or(hitbox.frame);
    let head_on = if hitbox.source.owner.is_some() { from.facing } else { -victim.facing };
    flight.or_else(|| heading(flat(victim.origin - from.origin))).unwrap_or(head_on)
}
