//! Frame data, worked out once from the rules: where and when each stage of each move can hit.

use crate::Rules;
use crate::rules::{
    Chains, Effect, Flight, Hit, HitboxDef, HitboxId, Kind, Knockback, Move, MoveId, Movement, ProjectileDef, Stage,
};
use crate::shape::{Placement, Shape};
use glam::Vec3;

/// A bot plans no further into a move than this.
const HORIZON_TICKS: u16 = 240;
/// About how far a body's hurtboxes stand out from its middle.
pub(super) const BODY_M: f32 = 0.3;

#[derive(Clone, Debug)]
pub(super) struct Playbook {
    /// For each move, for each stage.
    moves: Vec<Vec<Facts>>,
}

/// A stage, with those that always follow it. Distances are from where the character starts.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    /// In order of tick.
    pub zones: Vec<Zone>,
    pub ticks: u16,
    /// Of every hit from here to the move's end.
    pub damage: f32,
    /// The most that any of those launches grows with damage.
    pub growth: f32,
    pub travel_m: f32,
    pub rise_m: f32,
    /// Whether it replaces the velocity that the character came with.
    pub sets_velocity: bool,
}

/// A span of range and height that an attack covers at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Zone {
    pub tick: u16,
    pub hitbox: HitboxId,
    pub delivery: Delivery,
    pub near_m: f32,
    pub far_m: f32,
    pub charged_far_m: f32,
    pub low_m: f32,
    pub high_m: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Delivery {
    /// A hitbox that is there at once.
    Direct,
    /// The same, at any pitch.
    Aimed,
    /// In a line that climbs by `slope` per metre; with `None`, at any pitch.
    Flies { speed: f32, slope: Option<f32> },
    /// In an arc from this point.
    Lobbed { ticks: u16, from: Vec3 },
    /// Left for somebody to walk into.
    Laid,
}

impl Playbook {
    pub(crate) fn new(rules: &Rules) -> Self {
        let facts = |(index, of): (usize, &Move)| {
            let owns = |kind: &&Kind| kind.bindings.iter().any(|b| usize::from(b.starts.0) == index);
            let movement = &rules.kinds.iter().find(owns).unwrap_or(&rules.kinds[0]).movement;
            (0..of.stages.len()).map(|first| Facts::new(rules, movement, &of.stages[first..])).collect()
        };
        Self { moves: rules.moves.iter().enumerate().map(facts).collect() }
    }

    pub(crate) fn stage(&self, of: MoveId, stage: u8) -> &Facts {
        &self.moves[usize::from(of.0)][usize::from(stage)]
    }
}

impl Facts {
    fn new(rules: &Rules, movement: &Movement, stages: &[Stage]) -> Self {
        let mut facts = Self::default();
        let mut body = Body::default();
        for stage in stages {
            let places = body.perform(stage, movement, rules.mode.tick_s(), HORIZON_TICKS.saturating_sub(facts.ticks));
            facts.add(rules, stage, &places);
            if stage.chains != Chains::Always {
                break;
            }
        }
        facts.zones.sort_by_key(|zone| zone.tick);
        facts.sets_velocity = body.was_set;
        let effects = stages.iter().flat_map(|stage| &stage.timeline);
        for hit in effects.filter_map(|(_, effect)| rules[striker(rules, effect)?].hit.as_ref()) {
            facts.damage += hit.damage.get();
            if let Some(Knockback::Launch { growth, .. }) = hit.knockback {
                facts.growth = facts.growth.max(growth);
            }
        }
        facts
    }

    /// Adds a stage, in which the character is at `places`.
    fn add(&mut self, rules: &Rules, stage: &Stage, places: &[Vec3]) {
        for (tick, effect) in &stage.timeline {
            let (Some(hitbox), Some(rest)) = (striker(rules, effect), places.get(usize::from(*tick)..)) else {
                continue;
            };
            let Some(&place) = rest.first() else { continue };
            let tick = self.ticks + tick;
            if let Effect::Projectile { projectile, offset, direction } = *effect {
                self.zones.push(Zone::thrown(rules, &rules[projectile], hitbox, tick, place + offset, direction));
                continue;
            }
            let def = &rules[hitbox];
            for age in (0..def.ticks.min(rest.len() as u16)).step_by(usize::from(def.ticks / 6).max(2)) {
                let place = if def.follows { rest[usize::from(age)] } else { place };
                self.zones.extend(Zone::swung(def, hitbox, tick + age, age, place));
            }
        }
        self.ticks += places.len() as u16;
        for place in places {
            self.travel_m = self.travel_m.max(place.z);
            self.rise_m = self.rise_m.max(place.y);
        }
    }

    /// The furthest that it hits, at a full charge.
    pub(crate) fn reach_m(&self) -> f32 {
        self.zones.iter().fold(0.0, |most, zone| zone.charged_far_m.max(most))
    }

    /// What its first hitbox does.
    pub(crate) fn hit<'a>(&self, rules: &'a Rules) -> Option<&'a Hit> {
        rules[self.zones.first()?.hitbox].hit.as_ref()
    }

    /// Whether it strikes from a distance.
    pub(crate) fn is_ranged(&self, rules: &Rules) -> bool {
        self.zones.first().is_some_and(|zone| !rules[zone.hitbox].melee && zone.charged_far_m > 3.0)
    }
}

/// The hitbox with which an effect hurts: its own, its projectile's, or that of the projectile's explosion.
fn striker(rules: &Rules, effect: &Effect) -> Option<HitboxId> {
    let hurts = |id: &HitboxId| rules[*id].hit.as_ref().is_some_and(|hit| hit.damage.0 > 0 || hit.knockback.is_some());
    match *effect {
        Effect::Hitbox(id) => Some(id).filter(hurts),
        Effect::Projectile { projectile, .. } => {
            let def = &rules[projectile];
            Some(def.hitbox).filter(hurts).or_else(|| def.explosion.iter().find_map(|effect| striker(rules, effect)))
        }
        _ => None,
    }
}

impl Zone {
    /// What a hitbox covers straight ahead at one age; `None` while it is off to the side.
    fn swung(def: &HitboxDef, hitbox: HitboxId, tick: u16, age: u16, place: Vec3) -> Option<Self> {
        let Placement { a, b, .. } = def.path[usize::from(age).min(def.path.len() - 1)];
        let (ahead_m, half_m, side_m) = match def.shape {
            // A box round a capsule overstates it at the corners.
            Shape::Capsule { radius_m } => (radius_m * 0.85, radius_m * 0.85, radius_m),
            Shape::Box { half_width_m, half_height_m } => (0.0, half_height_m, half_width_m),
            Shape::Cone { spread } => (0.0, spread * a.distance(b) * 0.5, spread * a.distance(b)),
            Shape::Ray => (0.0, 0.0, 0.0),
        };
        let clear_m = side_m + BODY_M;
        let ahead = a.x.min(b.x) < clear_m && a.x.max(b.x) > -clear_m && a.z.max(b.z) + ahead_m > 0.0;
        let far_m = |tip: Vec3| place.z + a.z.max(tip.z) + ahead_m;
        ahead.then(|| Self {
            tick,
            hitbox,
            delivery: if def.aimed { Delivery::Aimed } else { Delivery::Direct },
            near_m: a.z.min(b.z) - ahead_m - BODY_M,
            far_m: far_m(b),
            charged_far_m: far_m(a + (b - a) * def.charged_reach_factor),
            low_m: place.y + a.y.min(b.y) - half_m,
            high_m: place.y + a.y.max(b.y) + half_m,
        })
    }

    fn thrown(rules: &Rules, def: &ProjectileDef, hitbox: HitboxId, tick: u16, from: Vec3, direction: Vec3) -> Self {
        let radius_m = if let Shape::Capsule { radius_m } = rules[hitbox].shape { radius_m } else { BODY_M };
        let (delivery, far_m, charged_far_m) = match def.flight {
            Flight::Straight { speed, aimed } => {
                let forward = direction.z.max(0.1);
                let far_m = from.z + speed * forward * f32::from(rules[def.hitbox].ticks) * rules.mode.tick_s();
                let slope = (!aimed).then_some(direction.y / forward);
                (Delivery::Flies { speed: (speed * forward).max(0.1), slope }, far_m, far_m)
            }
            Flight::Arc { reach_m, charged_reach_m, ticks, .. } => {
                (Delivery::Lobbed { ticks, from }, reach_m, charged_reach_m)
            }
            Flight::Mine { .. } => (Delivery::Laid, 9.0, 9.0),
        };
        let (low_m, high_m) = (from.y - radius_m, from.y + radius_m);
        let near_m = if matches!(delivery, Delivery::Flies { .. }) { from.z } else { 2.5 };
        Self { tick, hitbox, delivery, near_m, far_m, charged_far_m, low_m, high_m }
    }
}

/// A character that performs a move from rest, in its own starting space.
#[derive(Default)]
struct Body {
    position: Vec3,
    velocity: Vec3,
    flies: bool,
    was_set: bool,
}

impl Body {
    /// Where it is after each of the stage's ticks.
    fn perform(&mut self, stage: &Stage, movement: &Movement, tick_s: f32, most_ticks: u16) -> Vec<Vec3> {
        let step = |tick: u16| {
            if self.flies {
                self.velocity.y -= movement.gravity * stage.gravity_factor * tick_s;
            } else {
                self.velocity.z = (self.velocity.z - movement.acceleration * tick_s).max(0.0);
            }
            self.force(stage, tick);
            self.flies |= self.velocity.y != 0.0;
            self.position += self.velocity * tick_s;
            self.position
        };
        (0..stage.ticks.min(most_ticks)).map(step).collect()
    }

    fn force(&mut self, stage: &Stage, tick: u16) {
        for (_, effect) in stage.timeline.iter().filter(|(at, _)| *at == tick) {
            if let Effect::Impulse { velocity, adds } = *effect {
                self.velocity = if adds { self.velocity + velocity } else { velocity };
                self.was_set |= !adds;
            }
        }
        let lunge = stage.lunge.as_ref();
        if let Some(forced) = lunge.and_then(|lunge| lunge.velocities.get(usize::from(tick.checked_sub(lunge.start)?)))
        {
            self.velocity = if forced.y == 0.0 { forced.with_y(self.velocity.y) } else { *forced };
        }
    }
}
