//! The fight while nobody is open: choosing a move to set up, keeping a distance, and roaming.

use super::Mind;
use super::playbook::{BODY_M, Delivery};
use super::sight::{Foe, Scene, is_guarding};
use crate::State;
use crate::rules::{Binding, Facing, Height, MoveId, Stances};
use crate::shape::{raised, turned};
use glam::{Vec2, Vec3};

#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    intent: Intent,
    ticks_left: u16,
    /// How far it misjudges its reach, this time.
    slack_m: f32,
    /// Whether it has just attacked, and takes a breath next.
    rests: bool,
}

#[derive(Clone, Copy, Debug, Default)]
enum Intent {
    /// Get to where this would hit, and use it.
    SetUp(Binding),
    /// Nothing is ready: get closer.
    #[default]
    Close,
    /// Move at this angle from the foe: a quarter turn circles, and a half turn backs off.
    Skirt(f32),
    Guard,
    /// Go to a pickup, or anywhere.
    Visit(Vec3),
}

impl Plan {
    pub(crate) fn finish(&mut self) {
        self.ticks_left = 0;
        self.rests = true;
    }
}

impl Mind {
    pub(super) fn contend(&mut self, scene: &Scene, foe: &Foe) {
        if self.plan.ticks_left == 0 {
            self.replan(scene, foe);
        }
        self.plan.ticks_left = self.plan.ticks_left.saturating_sub(1);
        if self.hands.are_free(scene) && self.take_a_chance(scene, foe) {
            return;
        }
        match self.plan.intent {
            Intent::SetUp(binding) => self.set_up(scene, foe, binding),
            Intent::Close => self.chase(scene, foe),
            Intent::Skirt(angle_rad) if scene.on_a_line() => self.walk(scene, -foe.toward * angle_rad.abs().min(1.0)),
            Intent::Skirt(angle_rad) => self.walk(scene, turned(foe.toward, angle_rad)),
            Intent::Guard => self.hands.guard(scene, foe.who.grounded),
            Intent::Visit(place) => self.visit(scene, place),
        }
    }

    fn replan(&mut self, scene: &Scene, foe: &Foe) {
        self.plan.slack_m = (self.random.unit() * 1.5 - 0.5) * self.skill.range_error_m - 0.1;
        let rests = std::mem::take(&mut self.plan.rests);
        let (intent, least_frames, most_frames) = if let Some(binding) = self.upkeep(scene, foe.range_m > 8.0) {
            (Intent::SetUp(binding), 10, 10)
        } else if let Some(pickup) = scene.wanted_pickup(foe).filter(|_| self.chance(0.6)) {
            (Intent::Visit(pickup), 60, 120)
        } else if rests || (foe.range_m < 6.0 && self.chance(0.2)) {
            (self.breather(scene, foe), self.skill.rest_frames / 3, self.skill.rest_frames)
        } else {
            let options = scene.options(true).chain(scene.options(false));
            let wish = self.pick(options.map(|binding| (binding, scene.appeal(binding, foe))));
            wish.map_or((Intent::Close, 10, 20), |binding| (Intent::SetUp(binding), 30, 60))
        };
        self.plan.intent = intent;
        self.plan.ticks_left = self.some_ticks(scene, least_frames, most_frames);
    }

    fn breather(&mut self, scene: &Scene, foe: &Foe) -> Intent {
        let guards = scene.rules.mode.combat.guard.is_some() && foe.range_m < 3.0;
        let shoots = scene.options(true).filter(|binding| scene.facts(binding.starts).is_ranged(scene.rules)).count();
        let side = if self.chance(0.5) { 1.0 } else { -1.0 };
        let choices = [
            (Intent::Guard, if guards { 5.0 * self.skill.vigilance } else { 0.0 }),
            (Intent::Skirt(side * 1.4), 1.5),
            (Intent::Skirt(side * 2.6), if foe.range_m < 7.0 { 0.7 + shoots as f32 } else { 0.0 }),
            (Intent::Close, 1.0),
        ];
        self.pick(choices).unwrap_or_default()
    }

    /// A move that hits nobody, such as a reload: when attacks have run out, or now and then at leisure.
    fn upkeep(&mut self, scene: &Scene, at_leisure: bool) -> Option<Binding> {
        let mut chores =
            scene.options(scene.me.grounded).filter(|binding| scene.facts(binding.starts).zones.is_empty());
        let first = chores.next()?;
        let spent =
            scene.kind.bindings.iter().any(|it| !scene.can_afford(it.starts) && scene.facts(it.starts).damage > 0.0);
        let due = self.chance(if spent { 0.7 } else { 0.05 * f32::from(u8::from(at_leisure)) });
        due.then(|| self.pick([first].into_iter().chain(chores).map(|binding| (binding, 1.0)))).flatten()
    }

    /// Attacks with whatever is quick and in range, though the plan was another.
    pub(super) fn take_a_chance(&mut self, scene: &Scene, foe: &Foe) -> bool {
        let planned = matches!(self.plan.intent, Intent::SetUp(_));
        let per_second = match (scene.me.grounded, foe.who.grounded) {
            (false, _) if planned => 20.0,
            (true, false) => 14.0 * self.skill.execution * self.skill.execution,
            _ if planned => 5.0 * self.skill.execution,
            _ => 2.0 * self.skill.execution,
        };
        if foe.range_m > 4.0 || !self.chance(per_second * scene.rules.mode.tick_s()) {
            return false;
        }
        let quick = scene.strikes(foe, self.plan.slack_m).filter(|&(_, ticks)| scene.seconds(ticks) < 0.25);
        let choice = self.pick(quick.map(|(binding, _)| (binding, scene.appeal(binding, foe))));
        choice.map(|binding| self.attack(scene, foe, binding)).is_some()
    }

    fn set_up(&mut self, scene: &Scene, foe: &Foe, binding: Binding) {
        let facts = scene.facts(binding.starts);
        let from_ground = binding.stances != Stances::AIRBORNE;
        let stands_right = if scene.me.grounded { from_ground } else { binding.stances.contains(Stances::AIRBORNE) };
        let hits = || facts.zones.is_empty() || scene.strike(binding, foe, self.plan.slack_m).is_some();
        if stands_right && self.hands.are_free(scene) && hits() {
            return self.attack(scene, foe, binding);
        }
        let near_m = facts.zones.first().map_or(0.0, |zone| zone.near_m);
        if foe.range_m + BODY_M < near_m {
            return self.walk(scene, -foe.toward);
        }
        self.chase(scene, foe);
        let movement = &scene.kind.movement;
        let leap_m = facts.reach_m() + movement.air_speed * movement.jump_speed / movement.gravity.max(1.0);
        if !from_ground
            && scene.me.grounded
            && foe.range_m < leap_m
            && scene.has_ground_along(foe.toward, leap_m.min(5.0))
        {
            self.hands.jump(scene);
        }
    }

    /// Goes to the foe, and stops short of walking into it.
    pub(super) fn chase(&mut self, scene: &Scene, foe: &Foe) {
        let touching_m = scene.kind.radius_m + scene.rules[foe.who.kind].radius_m + 0.1;
        let place = foe.position.with_y(foe.floor_m.unwrap_or(scene.me.position.y));
        if foe.range_m > touching_m || (place.y - scene.me.position.y).abs() > 1.0 {
            self.go_to(scene, place, foe.floor_m.is_some());
        }
        if foe.range_m > 2.5 && scene.me.grounded && self.chance(0.6 * scene.rules.mode.tick_s()) {
            self.dash(scene, foe.toward, foe.range_m - 1.0);
        }
    }

    /// With nobody in sight, wanders from place to place.
    pub(super) fn roam(&mut self, scene: &Scene) {
        if let (Intent::Visit(place), 1..) = (self.plan.intent, self.plan.ticks_left) {
            self.plan.ticks_left -= 1;
            if scene.rules.mode.facing == Facing::Aim {
                self.hands.look(raised(scene.bearing(place).0, 0.0));
            }
            return self.visit(scene, place);
        }
        let spawns = &scene.rules.arena.spawns;
        let spawn = spawns[self.random.below(spawns.len() as u32) as usize].position;
        let stroll = turned(Vec2::X, self.random.unit() * std::f32::consts::TAU) * 25.0;
        let far = scene.me.position + raised(stroll, 0.0);
        let open =
            scene.ground_under(far).is_some() && scene.rules.arena.bounds.is_none_or(|bounds| bounds.contains(far));
        self.plan.intent = Intent::Visit(if open { far } else { spawn });
        self.plan.ticks_left = self.some_ticks(scene, 120, 240);
    }

    fn visit(&mut self, scene: &Scene, place: Vec3) {
        if scene.me.position.distance(place) < 0.5 {
            self.plan.ticks_left = self.plan.ticks_left.min(8);
        } else {
            self.go_to(scene, place, true);
        }
    }
}

impl Scene<'_> {
    /// How much a bot likes to try a move on a foe who can answer.
    fn appeal(&self, binding: Binding, foe: &Foe) -> f32 {
        let of = binding.starts;
        let facts = self.facts(of);
        let Some(zone) = facts.zones.first() else { return 0.0 };
        let startup_s = self.seconds(zone.tick) + 0.05;
        let far = foe.range_m > 3.0;
        let timing = match zone.delivery {
            Delivery::Laid => 2.0,
            _ if facts.is_ranged(self.rules) && foe.range_m > facts.reach_m() + 4.0 => 1.0,
            _ if facts.is_ranged(self.rules) && far => 12.0,
            _ if facts.is_ranged(self.rules) => 0.3 / startup_s,
            _ if self.rules[of].warp.is_some() && far => 14.0,
            _ => 1.0 / startup_s,
        };
        // Leaving the ground is a risk, unless the foe already has.
        let leaps = facts.rise_m > 0.5 || binding.stances == Stances::AIRBORNE;
        let footing = if leaps && foe.who.grounded && self.me.grounded { 0.25 } else { 1.0 };
        let ways = self.kind.bindings.iter().filter(|other| other.starts == of).count() as f32;
        self.worth(of, foe).sqrt() * timing * footing * self.beats_guard(of, foe) / ways
    }

    fn beats_guard(&self, of: MoveId, foe: &Foe) -> f32 {
        let Some(hit) = self.facts(of).hit(self.rules).filter(|_| self.rules.mode.combat.guard.is_some()) else {
            return 1.0;
        };
        let low = matches!(foe.who.state, State::Crouch | State::CrouchGuard);
        let high = !low && (is_guarding(foe.who) || foe.who.state == State::RunBack);
        match hit.height {
            _ if hit.throw_escape_ticks.is_some() && (low || high) => 2.5,
            Height::High if low => 3.0,
            Height::Low if high => 2.5,
            _ => 1.0,
        }
    }

    /// Where to stand to take a pickup that is worth leaving the foe for.
    fn wanted_pickup(&self, foe: &Foe) -> Option<Vec3> {
        let there = self.rules.arena.pickups.iter().zip(&self.view.pickups).filter(|&(_, &ticks)| ticks == 0);
        let mut useful = there.map(|(pickup, _)| pickup).filter(|pickup| pickup.heal <= self.me.damage);
        let near =
            useful.find(|pickup| pickup.position.distance(self.me.position) < (foe.range_m * 1.5).clamp(5.0, 14.0))?;
        Some(near.position.with_y(self.ground_under(near.position)?))
    }
}
