//! What a bot sees: the moment, its chosen opponent, and whether a move would reach.

use super::playbook::{BODY_M, Delivery, Facts, Playbook, Zone};
use crate::rules::{Kind, MoveId, Plane, Touches};
use crate::shape::{flat, raised};
use crate::{CharacterId, CharacterView, Rules, State, View};
use glam::{Vec2, Vec3};

/// More ticks than the longest tracking lag at the highest tick rate.
const TRAIL: usize = 20;

/// The moment that a bot decides in.
pub(super) struct Scene<'a> {
    pub view: &'a View,
    pub rules: &'a Rules,
    pub me: &'a CharacterView,
    pub kind: &'a Kind,
    pub playbook: &'a Playbook,
}

/// The opponent, where the bot believes it is.
pub(super) struct Foe<'a> {
    pub who: &'a CharacterView,
    pub position: Vec3,
    pub velocity: Vec3,
    /// A level unit vector from the bot.
    pub toward: Vec2,
    /// The level distance.
    pub range_m: f32,
    /// The ground under it, if there is any.
    pub floor_m: Option<f32>,
}

/// Whom a bot watches, and that one's recent places and velocities.
#[derive(Clone, Debug, Default)]
pub(super) struct Eyes {
    target: Option<(CharacterId, u8)>,
    trail: [(Vec3, Vec3); TRAIL],
    newest: usize,
}

impl Eyes {
    pub(crate) fn watch<'a>(&mut self, scene: &Scene<'a>, lag_ticks: u8) -> Option<Foe<'a>> {
        let current = self.target.and_then(|(id, _)| scene.view.character(id)).filter(|who| scene.is_enemy(who));
        self.newest = (self.newest + 1) % TRAIL;
        let who = current.filter(|_| self.newest != 0).or_else(|| scene.nearest_enemy(current))?;
        // A frozen body keeps a velocity that is not yet moving it.
        let now = (who.position, if who.hitstop_ticks > 0 { Vec3::ZERO } else { who.velocity });
        if self.target.replace((who.id, who.teleports)) != Some((who.id, who.teleports)) {
            self.trail = [now; TRAIL];
        }
        self.trail[self.newest] = now;
        let (seen, velocity) = self.trail[(self.newest + TRAIL - usize::from(lag_ticks)) % TRAIL];
        let position = seen + velocity * scene.seconds(lag_ticks.into());
        let (toward, range_m) = scene.bearing(position);
        let floor_m = if who.grounded { Some(who.position.y) } else { scene.ground_under(who.position) };
        Some(Foe { who, position, velocity, toward, range_m, floor_m })
    }
}

impl<'a> Scene<'a> {
    pub(crate) fn is_enemy(&self, other: &CharacterView) -> bool {
        other.state.is_alive() && other.side() != self.me.side()
    }

    pub(crate) fn enemies(&self) -> impl Iterator<Item = &'a CharacterView> {
        self.view.characters.iter().filter(|other| self.is_enemy(other))
    }

    /// Whether what this owner makes can hurt the bot. The arena's hazards have no owner.
    pub(crate) fn is_hostile(&self, owner: Option<CharacterId>) -> bool {
        owner.and_then(|id| self.view.character(id)).is_none_or(|owner| owner.side() != self.me.side())
    }

    /// The current one is kept until another is 30% nearer.
    fn nearest_enemy(&self, current: Option<&CharacterView>) -> Option<&'a CharacterView> {
        let cost = |other: &CharacterView| {
            let kept = current.is_some_and(|current| current.id == other.id);
            other.position.distance_squared(self.me.position) * if kept { 0.49 } else { 1.0 }
        };
        self.enemies().min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    pub(crate) fn on_a_line(&self) -> bool {
        self.rules.mode.plane == Plane::Line
    }

    pub(crate) fn seconds(&self, ticks: u16) -> f32 {
        f32::from(ticks) * self.rules.mode.tick_s()
    }

    /// The level direction and distance to a place.
    pub(crate) fn bearing(&self, to: Vec3) -> (Vec2, f32) {
        let offset = flat(to - self.me.position);
        let offset = if self.on_a_line() { offset.with_y(0.0) } else { offset };
        (offset.normalize_or(self.me.facing), offset.length())
    }

    /// The height of the ground that one at `place` would fall to.
    pub(crate) fn ground_under(&self, place: Vec3) -> Option<f32> {
        let arena = &self.rules.arena;
        arena.level.ground_below(place + Vec3::Y * 0.3, (place.y - arena.blast_zone.min.y).max(0.0))
    }

    /// Whether the level leaves a line from the bot's chest to the foe's.
    pub(crate) fn sees(&self, foe: &Foe) -> bool {
        self.rules.arena.level.ray(self.chest(self.me, self.me.position), self.chest(foe.who, foe.position)).is_none()
    }

    /// Where to aim at `who`, with its feet at `place`.
    pub(crate) fn chest(&self, who: &CharacterView, place: Vec3) -> Vec3 {
        place + Vec3::Y * self.height_m(who) * 0.7
    }

    fn height_m(&self, who: &CharacterView) -> f32 {
        let share = match who.state {
            State::Crouch | State::CrouchGuard | State::Slide => 0.68,
            State::Down => 0.25,
            _ => 0.95,
        };
        self.rules[who.kind].height_m * share
    }

    pub(crate) fn facts(&self, of: MoveId) -> &'a Facts {
        self.playbook.stage(of, 0)
    }

    /// Where the foe will be, if it carries on. One on the ground is trusted to do so only in part.
    pub(crate) fn predict(&self, foe: &Foe, seconds: f32) -> Vec3 {
        if foe.who.grounded {
            return foe.position + raised(flat(foe.velocity), 0.0) * seconds * 0.5;
        }
        let gravity = self.rules[foe.who.kind].movement.gravity;
        let place = foe.position + foe.velocity * seconds - Vec3::Y * (gravity * seconds * seconds / 2.0);
        place.with_y(place.y.max(foe.floor_m.unwrap_or(f32::MIN)))
    }

    /// How many ticks from now `of` would hit, if started in `lead_ticks` and its reach were `slack_m` longer.
    pub(crate) fn would_hit(&self, of: MoveId, foe: &Foe, lead_ticks: u16, slack_m: f32) -> Option<u16> {
        let facts = self.facts(of);
        if !facts.hit(self.rules)?.touches.contains(posture(foe.who)) {
            return None;
        }
        let warp = self.rules[of].warp.filter(|warp| foe.range_m < warp.range_m);
        let (run_m, run_ticks) = warp.map_or((0.0, 0), |warp| {
            let run_m = (foe.range_m - warp.attack_range_m).max(0.0);
            (run_m, (run_m / warp.speed / self.rules.mode.tick_s()) as u16)
        });
        let mut times =
            facts.zones.iter().map(|zone| (zone, zone.tick.saturating_add(lead_ticks).saturating_add(run_ticks)));
        let (zone, ticks) = times.find(|&(zone, ticks)| {
            let from = self.drift(of, ticks) + raised(foe.toward * run_m, 0.0);
            self.covers(zone, from, foe, ticks, slack_m)
        })?;
        let blocked = (run_m > 0.0 || facts.is_ranged(self.rules))
            && !matches!(zone.delivery, Delivery::Lobbed { .. })
            && !self.sees(foe);
        (!blocked).then(|| ticks.saturating_add((zone.flight_s(self, foe.range_m) / self.rules.mode.tick_s()) as u16))
    }

    /// Where the bot's own momentum takes it during a move.
    fn drift(&self, of: MoveId, ticks: u16) -> Vec3 {
        if self.me.grounded || self.facts(of).sets_velocity {
            return self.me.position;
        }
        let seconds = self.seconds(ticks);
        let gravity = self.kind.movement.gravity * self.rules[of].stages[0].gravity_factor;
        self.me.position + self.me.velocity * seconds - Vec3::Y * (gravity * seconds * seconds / 2.0)
    }

    fn covers(&self, zone: &Zone, from: Vec3, foe: &Foe, ticks: u16, slack_m: f32) -> bool {
        let offset = self.predict(foe, self.seconds(ticks)) - from;
        let range_m = flat(offset).dot(foe.toward);
        let between = |low_m: f32, high_m: f32| offset.y < high_m && offset.y + self.height_m(foe.who) > low_m;
        let level = match zone.delivery {
            Delivery::Direct => between(zone.low_m, zone.high_m),
            Delivery::Flies { slope: Some(slope), .. } => {
                let climb_m = slope * (range_m - zone.near_m);
                between(zone.low_m + climb_m, zone.high_m + climb_m)
            }
            Delivery::Aimed | Delivery::Flies { .. } => !self.on_a_line() || between(zone.low_m, zone.high_m),
            Delivery::Lobbed { .. } | Delivery::Laid => between(-2.0, 2.0),
        };
        level && range_m + BODY_M > zone.near_m && range_m - BODY_M < zone.charged_far_m + slack_m
    }
}

impl Zone {
    /// How long it travels to get this far.
    pub(crate) fn flight_s(&self, scene: &Scene, range_m: f32) -> f32 {
        match self.delivery {
            Delivery::Flies { speed, .. } => (range_m - self.near_m).max(0.0) / speed,
            Delivery::Lobbed { ticks, .. } => scene.seconds(ticks),
            Delivery::Laid => 1.0,
            Delivery::Direct | Delivery::Aimed => 0.0,
        }
    }
}

/// What an attack must be able to touch, to touch this character.
fn posture(who: &CharacterView) -> Touches {
    let mut touches = if who.grounded { Touches::GROUNDED } else { Touches::AIRBORNE };
    touches.set(Touches::STUNNED, who.state.is_hitstun() || (is_guarding(who) && who.locked_ticks > 0));
    touches.set(Touches::DOWN, who.state == State::Down);
    touches
}

pub(super) fn is_guarding(who: &CharacterView) -> bool {
    matches!(who.state, State::Guard | State::CrouchGuard)
}
