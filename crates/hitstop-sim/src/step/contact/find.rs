//! Which hitboxes touch which bodies.

use super::{Claimed, Contact, Rewind, Verdict};
use crate::rules::{Affects, Body};
use crate::shape::{Aabb, Frame, Gap, Placement, Segment, Shape, Solid, flat, sweep};
use crate::step::Scratch;
use crate::step::crowd::{Crowd, Spot};
use crate::track::Moment;
use crate::world::{Defence, Hitbox};
use crate::{Rules, Snapshot, World};
use glam::{Vec2, Vec3};

/// A body as a hitbox meets it.
struct Stand<'a> {
    body: &'a Body,
    frame: Frame,
    /// Where its feet were a tick earlier.
    from: Vec3,
    animation: Snapshot,
    /// With `None`, the victim's at present.
    past: Option<(Defence, Rewind)>,
}

/// One hitbox on its way through a tick.
struct Search<'a> {
    world: &'a World,
    rules: &'a Rules,
    crowd: &'a Crowd,
    claims: &'a [Claimed],
    hitbox: &'a Hitbox,
    solid: Solid,
    swept: Aabb,
    attacker_index: Option<usize>,
    /// When its owner sees the others, if not at present.
    moment: Option<Moment>,
    within_m: f32,
}

pub(in crate::step) fn find(world: &World, rules: &Rules, scratch: &mut Scratch) {
    let Scratch { crowd, contacts, claims, near_miss_m, .. } = scratch;
    contacts.clear();
    let within_m = near_miss_m.unwrap_or(0.0);
    for (live, hitbox) in world.hitboxes.iter().enumerate().filter(|(_, hitbox)| hitbox.is_armed(rules)) {
        let solid = hitbox.solid(rules);
        let swept = hitbox.swept_bounds(rules).grown(within_m);
        let attacker_index = hitbox.source.owner.and_then(|owner| crowd.index_of(owner));
        // A client has nothing but the past to test its projectiles against.
        let looks_back = hitbox.wielded || world.focus.is_some();
        let moment = attacker_index.filter(|_| looks_back).and_then(|owner| world.moment_seen_by(owner, rules));
        let stray_m = moment.map_or(0.0, |moment| world.tracks.stray_m(-moment.since(world.tick), rules));
        let search = Search { world, rules, crowd, claims, hitbox, solid, swept, attacker_index, moment, within_m };
        crowd.each_near(swept.grown(stray_m), |index| {
            let spot = &crowd.spots[index];
            if let Some(stand) = seeks(hitbox, spot, rules).then(|| search.stand(index)).flatten()
                && (near_miss_m.is_some() || !hitbox.victims.contains(&spot.id))
            {
                contacts.extend(search.contact(live, index, &stand));
            }
        });
    }
}

impl<'a> Search<'a> {
    /// A body that is near enough to be posed.
    fn stand(&self, index: usize) -> Option<Stand<'a>> {
        let victim = &self.world.characters[index];
        if let Some(moment) = self.moment.filter(|_| self.attacker_index != Some(index)) {
            return self.past_stand(index, moment);
        }
        let (body, was) = (&*self.rules[victim.kind].body, self.crowd.spots[index].position);
        // What has only just appeared is not swept, even against a body that moves.
        let from = if self.hitbox.age == 0 { victim.position } else { was };
        let stand = || Stand { body, frame: victim.frame(), from, animation: victim.animation, past: None };
        self.is_near(body, from, victim.position).then(stand)
    }

    /// The same at `moment`, unless it has been put somewhere else since.
    fn past_stand(&self, index: usize, moment: Moment) -> Option<Stand<'a>> {
        let Self { world, rules, hitbox, .. } = *self;
        let (victim, position) = (&world.characters[index], world.tracks.position(index, moment, rules)?);
        let earlier = (hitbox.age > 0).then(|| world.tracks.earlier_position(index, moment, rules)).flatten();
        let (body, from) = (&*rules[victim.kind].body, earlier.unwrap_or(position));
        let seen = self.is_near(body, from, position).then(|| world.tracks.sighting(index, moment, rules))??;
        let doing =
            Some(seen.key.doing).filter(|doing| doing.teleports == victim.teleports && doing.state.is_alive())?;
        let is_its = |it: &&Claimed| (Some(it.by), it.target) == (hitbox.source.owner, victim.id);
        let claim = self.claims.iter().find(is_its).copied().filter(|_| self.solid.shape == Shape::Ray);
        let animation = claim.filter(|claim| claim.used).map_or(seen.animation, |claim| claim.snapshot);
        let past = Some((doing.defence, Rewind { ticks: 1.0 - moment.since(world.tick), claim }));
        Some(Stand { body, frame: Frame { origin: position, facing: seen.facing }, from, animation, past })
    }

    fn is_near(&self, body: &Body, from: Vec3, to: Vec3) -> bool {
        // A long shot's box holds much that its line is nowhere near.
        let is_beside_shot = || {
            let (along, aside) = (flat(self.solid.at.b - self.solid.at.a), flat(to - self.solid.at.a));
            along.perp_dot(aside).abs() > (body.bounds.max.x + self.within_m) * along.length()
        };
        self.swept.overlaps(Aabb::spanning(from, to).plus(body.bounds))
            && !(self.solid.shape == Shape::Ray && is_beside_shot())
    }

    fn contact(&self, live: usize, victim_index: usize, stand: &Stand) -> Option<Contact> {
        let Self { world, rules, hitbox, solid, attacker_index, .. } = *self;
        let (hurtbox, gap, line) = meet(solid, hitbox.previous, stand, self.within_m)?;
        let victim = &world.characters[victim_index];
        let attacker = attacker_index.filter(|_| hitbox.wielded).map(|index| world.characters[index].frame());
        let middle = stand.frame.origin + Vec3::Y * (0.5 * rules[victim.kind].height_m);
        let verdict = match gap.distance_m {
            distance_m if distance_m > 0.0 => Verdict::Missed,
            _ if hitbox.victims.contains(&victim.id) => Verdict::AlreadyHit,
            _ if is_walled_off(hitbox, [line.a.midpoint(line.b), middle], rules) => Verdict::BehindWall,
            _ => Verdict::Sensed,
        };
        let (reference, reached) = match solid.shape {
            Shape::Ray => (solid.at.a, gap.point),
            _ => (attacker.map_or(hitbox.previous.a, |frame| frame.origin), stand.frame.origin),
        };
        let (mut defence, rewind) =
            stand.past.map_or_else(|| (victim.defence(rules), None), |(it, how)| (it, Some(how)));
        // Poise guards against being stunned for good, so looking back does not get round it.
        if victim.is_poised(rules) && world.focus.is_none() {
            defence |= Defence::POISED;
        }
        Some(Contact {
            source: hitbox.source,
            hitbox: hitbox.def,
            solid,
            victim: victim.id,
            hurtbox: hurtbox as u8,
            line,
            gap_m: gap.distance_m,
            point: gap.point,
            verdict,
            rewind,
            defence,
            victim_facing: stand.frame.facing,
            live: Some(live),
            victim_index,
            attacker_index,
            distance_m: reference.distance(reached),
            outward: outward(hitbox, attacker, stand.frame, rules),
            charge: hitbox.charge,
            changed: None,
        })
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
    let (pose, hurtboxes) = (stand.body.pose(&stand.animation), &stand.body.hurtboxes);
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
