//! A monster's brain makes its input, and starts its attacks.

use super::Actor;
use crate::level::Detour;
use crate::rules::{Brain, MonsterAttack, MonsterSpawn, Plane, Retarget};
use crate::shape::{Aabb, flat};
use crate::step::crowd::Spot;
use crate::world::{Action, Mind};
use crate::{Aim, Mood, Random, Stick};
use glam::{Vec2, Vec3};

/// How near to a place counts as there.
const ARRIVED_M: f32 = 0.01;
/// How much nearer to home counts as getting on.
const PROGRESS_M: f32 = 0.02;

impl<'a> Actor<'a, '_> {
    /// Makes at most one change of mood, and then acts on the mood.
    pub(super) fn think(&mut self, brain: &Brain, paused: bool) {
        self.me.input = self.me.input.neutral();
        if !self.me.is_alive() {
            self.me.mind.wait_ticks = self.me.mind.wait_ticks.saturating_sub(1);
            return;
        }
        if paused {
            return;
        }
        let flinches = self.me.mind.flinch_ticks > 0;
        self.me.mind.flinch_ticks -= u16::from(flinches);
        let mood = self.me.mind.mood;
        self.change_mood(brain, flinches);
        if self.me.mind.mood != mood {
            self.me.mind.detour = Detour::default();
        }
        match (self.me.mind.mood, self.quarry()) {
            (Mood::Idle, _) => self.patrol(brain),
            (Mood::Return, _) => self.head_for(self.home().spawn.position, 1.0),
            (mood, Some(quarry)) => {
                self.watch(quarry);
                let reach_m = self.attacks_at_this_health(brain).map(|attack| attack.range_m).reduce(f32::min);
                let is_far = self.me.position.distance(quarry.position) > reach_m.unwrap_or(0.0);
                if mood == Mood::Chase && (is_far || !self.sees(quarry)) {
                    self.head_for(quarry.position, 1.0);
                }
            }
            (_, None) => {}
        }
    }

    fn change_mood(&mut self, brain: &Brain, flinches: bool) {
        let (home, quarry) = (self.home().spawn, self.quarry());
        let strayed = brain.leash_m.is_some_and(|leash_m| self.me.position.distance(home.position) > leash_m);
        match (self.me.mind.mood, quarry) {
            (Mood::Idle, Some(_)) if !brain.attacks.is_empty() => self.me.mind.mood = Mood::Chase,
            (Mood::Idle, _) => self.me.mind.target = None,
            (Mood::Chase, Some(quarry)) if !strayed => {
                if self.me.action == Action::Free && !flinches {
                    self.attack(brain, quarry);
                }
            }
            (Mood::Chase, _) => self.give_up(brain, strayed),
            (Mood::MeleeAttack | Mood::RangedAttack, _) => {
                if !matches!(self.me.action, Action::Attack(_) | Action::Warp { .. }) {
                    self.me.mind.steadfast &= self.me.action != Action::Free;
                    (self.me.mind.mood, self.me.mind.target) = (Mood::Chase, self.next_target(brain));
                }
            }
            (Mood::Return, _) => self.go_home(brain),
        }
    }

    /// One with no leash turns to another player first.
    fn give_up(&mut self, brain: &Brain, strayed: bool) {
        let other =
            (brain.leash_m.is_none() && !strayed).then(|| self.noticed(brain, |_, distance_m| distance_m)).flatten();
        let mind = &mut self.me.mind;
        mind.target = other;
        if other.is_none() {
            (mind.mood, mind.wait_ticks, mind.nearest_m) = (Mood::Return, 0, 1e6);
        }
    }

    fn go_home(&mut self, brain: &Brain) {
        let home = self.home().spawn;
        let (distance_m, mind) = (self.distance_to(home.position), &mut self.me.mind);
        if distance_m < mind.nearest_m - PROGRESS_M {
            (mind.nearest_m, mind.wait_ticks) = (distance_m, 0);
        } else if mind.detour.via.is_none() || flat(self.me.velocity).length() < self.kind.movement.speed / 2.0 {
            mind.wait_ticks = mind.wait_ticks.saturating_add(1);
        }
        let is_blocked = mind.wait_ticks >= brain.blocked_ticks;
        if is_blocked {
            self.me.place(home, self.rules);
        }
        if is_blocked || distance_m <= ARRIVED_M {
            self.me.mind = Mind::default();
        }
    }

    fn attack(&mut self, brain: &Brain, quarry: Spot) {
        let distance_m = self.me.position.distance(quarry.position);
        let usable = self.attacks_at_this_health(brain).filter(|attack| {
            (attack.least_range_m..=attack.range_m).contains(&distance_m)
                && !self.is_on_cooldown(attack.starts)
                && self.rules[attack.starts].allows(&self.me.counters)
        });
        let weight = |attack: &MonsterAttack| attack.weight.map_or(0, u32::from);
        let mut draw = self.chance().below(usable.clone().map(weight).sum());
        let drawn = || usable.clone().find(|it| draw.checked_sub(weight(it)).inspect(|&left| draw = left).is_none());
        let Some(&attack) = usable.clone().find(|attack| attack.weight.is_none()).or_else(drawn) else { return };
        if !self.sees(quarry) {
            return;
        }
        self.me.mind.mood = if attack.ranged { Mood::RangedAttack } else { Mood::MeleeAttack };
        self.watch(quarry);
        self.me.face(flat(quarry.position - self.me.position), self.rules);
        self.start_move(attack.starts, None);
    }

    fn attacks_at_this_health<'b>(
        &self,
        brain: &'b Brain,
    ) -> impl Iterator<Item = &'b MonsterAttack> + Clone + use<'b> {
        let left = (1.0 - self.me.percent(self.rules) / 100.0).max(f32::MIN_POSITIVE);
        brain.attacks.iter().filter(move |attack| attack.health.0 < left && left <= attack.health.1)
    }

    fn next_target(&self, brain: &Brain) -> Option<crate::CharacterId> {
        let seed = self.chance().next_u64();
        let other = match brain.retarget {
            Retarget::Keep => None,
            Retarget::Nearest => self.noticed(brain, |_, distance_m| distance_m),
            Retarget::LastAttacker => self.me.last_attacker.map(|(id, _)| id),
            Retarget::Random => self.noticed(brain, |spot, _| Random::new(seed ^ u64::from(spot.id.get())).unit()),
        };
        other.or(self.me.mind.target)
    }

    /// Of the players that it notices, the one whose `cost` is least.
    fn noticed(&self, brain: &Brain, cost: impl Fn(&Spot, f32) -> f32) -> Option<crate::CharacterId> {
        let mut best = None;
        self.crowd.each_over(Aabb::point(self.me.position).grown(brain.notice_m), |index| {
            let spot = &self.crowd.spots[index];
            let distance_m = spot.position.distance(self.me.position);
            let rank = Some((cost(spot, distance_m), spot.id));
            if spot.team != self.me.team && distance_m <= brain.notice_m && (best.is_none() || rank < best) {
                best = rank;
            }
        });
        best.map(|(_, id)| id)
    }

    /// Its own randomness, which follows from its state, so that it does not depend on the other monsters.
    fn chance(&self) -> Random {
        Random::new(self.seed ^ (u64::from(self.me.id.get()) << 32 | u64::from(self.me.tally.stages)))
    }

    fn patrol(&mut self, brain: &Brain) {
        let route = &self.home().route;
        if route.is_empty() || !self.crowd.company.reaches(self.me.position) {
            return;
        }
        let mind = &mut self.me.mind;
        if mind.wait_ticks > 0 {
            mind.wait_ticks -= 1;
            return;
        }
        let waypoint = usize::from(mind.waypoint) % route.len();
        if self.distance_to(route[waypoint]) <= ARRIVED_M {
            let mind = &mut self.me.mind;
            (mind.waypoint, mind.wait_ticks) = ((waypoint + 1) as u8, brain.patrol_wait_ticks.saturating_sub(1));
        } else {
            self.head_for(route[waypoint], brain.patrol_pace);
        }
    }

    /// Whether no wall is between them.
    fn sees(&self, quarry: Spot) -> bool {
        let eyes = self.me.position + Vec3::Y * self.kind.height_m * 0.7;
        self.rules.arena.level.ray(eyes, quarry.position + Vec3::Y).is_none_or(|touch| touch.one_way)
    }

    /// Walks at `pace` of its speed, round any wall, and slows in time to stop on the place.
    fn head_for(&mut self, place: Vec3, pace: f32) {
        let (mode, walker) = (&self.rules.mode, self.kind.mover(self.me.position, Vec3::ZERO, self.me.footing));
        if mode.plane == Plane::Free
            && let Some(via) = self.me.mind.detour.steer(&self.rules.arena.level, walker, place, mode.tick_hz)
        {
            self.me.input.stick = Stick::new((via - flat(self.me.position)).normalize_or_zero() * pace);
            return;
        }
        let (movement, way) = (&self.kind.movement, self.way_to(place));
        let distance_m = way.length();
        let most = (distance_m * f32::from(self.rules.mode.tick_hz)).min((movement.acceleration * distance_m).sqrt());
        self.me.input.stick = Stick::new(way.normalize_or_zero() * (most / movement.speed).min(pace));
    }

    fn way_to(&self, place: Vec3) -> Vec2 {
        let way = flat(place - self.me.position);
        if self.rules.mode.plane == Plane::Line { way.with_y(0.0) } else { way }
    }

    /// Along the ground, unless the place is on another level.
    fn distance_to(&self, place: Vec3) -> f32 {
        let climb_m = (place.y - self.me.position.y).abs();
        self.way_to(place).length() + if climb_m > self.kind.height_m { climb_m } else { 0.0 }
    }

    /// Locks its target, and in an attack also aims at it.
    fn watch(&mut self, quarry: Spot) {
        self.me.input.target = Some(quarry.id);
        if self.me.mind.mood != Mood::Chase {
            self.me.input.aim = Aim::along(quarry.position - self.me.position);
        }
    }

    /// Its target, while that is alive and in the room.
    fn quarry(&self) -> Option<Spot> {
        Some(self.crowd.spots[self.crowd.index_of(self.me.mind.target?)?]).filter(|spot| spot.alive)
    }

    fn home(&self) -> &'a MonsterSpawn {
        &self.rules.arena.monsters[self.me.id.get() as usize - 1]
    }

    /// Whether ticks would change nothing that matters. Under full sync everybody is seen, and so goes on breathing.
    pub(super) fn can_rest(&self) -> bool {
        let me = &*self.me;
        let is_calm = me.mind.mood == Mood::Idle && me.mind.flinch_ticks == 0 && me.input.stick == Stick::default();
        let is_still =
            || me.state == crate::State::Idle && me.velocity == Vec3::ZERO && me.animation.slots[0].weight == u8::MAX;
        let has_no_timers =
            || me.cooldowns.iter().all(|&ticks| ticks == 0) && me.statuses.is_empty() && me.last_attacker.is_none();
        is_calm && self.rules.mode.area().is_some() && is_still() && has_no_timers()
    }
}
