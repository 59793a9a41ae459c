//! Getting about: round walls and hazards, over gaps, up and down, and back to the stage.

use super::Mind;
use super::sight::Scene;
use crate::level::{Detour, Footing};
use crate::rules::{Binding, HitboxId};
use crate::shape::{Aabb, Solid, flat, raised, turned};
use crate::{Buttons, HitboxView};
use glam::{Vec2, Vec3};

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    /// Where it last stood.
    footing: Vec3,
    /// The far side of the gap that it is jumping.
    landing: Option<Vec3>,
    /// Which way it goes round things. It keeps to one side until that fails.
    lefthanded: bool,
    /// A way round something, and for how much longer it keeps to it.
    detour: (Vec2, u16),
    /// Its way round walls that it cannot jump.
    long_way: Detour,
    /// Whether it has used a rising move since it last stood or was hit.
    has_risen: bool,
}

impl Route {
    pub(crate) fn note_footing(&mut self, scene: &Scene) {
        if scene.me.grounded {
            self.footing = scene.me.position;
            self.landing = self.landing.filter(|&landing| scene.bearing(landing).0.dot(flat(scene.me.velocity)) > 0.0);
        }
        if scene.me.state.is_hitstun() {
            self.landing = None;
        }
        self.has_risen &= !scene.me.grounded && !scene.me.state.is_hitstun();
        self.detour.1 = self.detour.1.saturating_sub(1);
    }

    pub(crate) fn side(&self) -> f32 {
        if self.lefthanded { 1.0 } else { -1.0 }
    }

    /// The best place to fall toward.
    pub(crate) fn haven(&self, scene: &Scene) -> Vec3 {
        let cost = |place: &Vec3| scene.bearing(*place).1 + 3.0 * (place.y - scene.me.position.y).max(0.0);
        let known = scene.rules.arena.spawns.iter().map(|spawn| spawn.position).chain([self.footing]);
        self.landing.or_else(|| known.min_by(|a, b| cost(a).total_cmp(&cost(b)))).unwrap_or(self.footing)
    }
}

impl Scene<'_> {
    fn ahead(&self, direction: Vec2, distance_m: f32) -> Vec3 {
        self.me.position + raised(direction * distance_m, 0.0)
    }

    /// Whether one who went to `place` would meet anything before the blast zone.
    fn is_over_something(&self, place: Vec3) -> bool {
        let arena = &self.rules.arena;
        let walled = arena.bounds.is_some_and(|bounds| !bounds.contains(place.with_y(bounds.min.y)));
        walled || arena.level.ray(place + Vec3::Y, place.with_y(arena.blast_zone.min.y)).is_some()
    }

    /// Whether there is no drop off the stage this far along `direction`.
    pub(crate) fn has_ground_along(&self, direction: Vec2, distance_m: f32) -> bool {
        let probes = (distance_m / 1.5).clamp(0.0, 12.0) as u8 + 1;
        let share = |probe: u8| f32::from(probe) / f32::from(probes);
        (1..=probes).all(|probe| self.is_over_something(self.ahead(direction, distance_m * share(probe))))
    }

    /// Whether something too high to walk up is just ahead, for a body that is `lift_m` higher.
    fn is_blocked(&self, direction: Vec2, lift_m: f32) -> bool {
        let place = self.ahead(direction, 0.4) + Vec3::Y * (self.kind.movement.step_m + 0.15 + lift_m);
        self.rules.arena.level.traps(place, self.kind.radius_m, self.kind.height_m * 0.7)
    }

    /// Whether a wall or a ledge that is too high to jump lies between it and `place`.
    fn is_walled_off(&self, place: Vec3) -> bool {
        let (level, lift) = (&self.rules.arena.level, Vec3::Y * (self.climb_m() * 0.7).max(0.6));
        let is_solid = |from, to| level.ray(from, to).is_some_and(|touch| !touch.one_way);
        let is_high = place.y - self.me.position.y > self.climb_m();
        is_solid(self.me.position + lift, place + lift) || (is_high && is_solid(place + lift, place - Vec3::Y * 0.2))
    }

    /// How high its remaining jumps take it.
    fn climb_m(&self) -> f32 {
        let movement = &self.kind.movement;
        f32::from(self.me.jumps_left) * movement.jump_speed * movement.jump_speed / (2.0 * movement.gravity.max(1.0))
    }

    /// The middle of a hazard or mine that one at `place` would be caught in, now or very soon.
    fn danger_at(&self, place: Vec3) -> Option<Vec3> {
        let body = Aabb::spanning(place, place + Vec3::Y * self.kind.height_m).grown(self.kind.radius_m + 0.2);
        let hurts = |def: HitboxId| self.rules[def].hit.as_ref().is_none_or(|hit| hit.damage.0 > 0);
        let lies = |it: &&HitboxView| it.age > 10 && !self.rules[it.def].melee && hurts(it.def);
        let live = self.view.hitboxes.iter().filter(lies).filter(|it| self.is_hostile(it.source.owner));
        let due = self.rules.arena.hazards.iter().zip(&self.view.hazards);
        let due = due.filter(|&(hazard, &wait)| wait < u32::from(self.rules.mode.tick_hz) && hurts(hazard.hitbox));
        let due = due.map(|(hazard, _)| {
            let def = &self.rules[hazard.hitbox];
            Solid { shape: def.shape, at: def.path[0] }.bounds().plus(Aabb::point(hazard.position))
        });
        live.map(|it| it.solid.bounds()).chain(due).find(|bounds| bounds.overlaps(body)).map(Aabb::centre)
    }

    /// Whether walking this way keeps the bot on the stage and out of harm.
    fn is_safe(&self, direction: Vec2) -> bool {
        let movement = &self.kind.movement;
        let braking = if self.me.grounded { movement.acceleration } else { movement.air_acceleration }.max(10.0);
        let speed = flat(self.me.velocity).dot(direction).max(0.0);
        let stopping_m = 0.8 + speed * (0.08 + speed / (2.0 * braking));
        self.has_ground_along(direction, stopping_m) && self.danger_at(self.ahead(direction, 0.8)).is_none()
    }

    /// Where a jump along `direction` could land beyond a gap.
    fn far_side(&self, direction: Vec2) -> Option<Vec3> {
        let movement = &self.kind.movement;
        let span_m =
            movement.air_speed * 1.4 * f32::from(movement.jumps) * movement.jump_speed / movement.gravity.max(1.0);
        let lift_m = self.climb_m() * 0.6;
        let mut places =
            (2..=span_m.min(16.0) as u8).map(|metres| self.ahead(direction, metres.into()) + Vec3::Y * lift_m);
        let solid = |place: Vec3| self.ground_under(place).map(|height_m| place.with_y(height_m));
        places.find_map(|place| solid(place).and(solid(place + raised(direction, 0.0))))
    }
}

impl Mind {
    /// Heads for a place: up to it, down to it, and over a gap if it `leaps`.
    pub(super) fn go_to(&mut self, scene: &Scene, place: Vec3, leaps: bool) {
        if self.go_the_long_way(scene, place) {
            return;
        }
        let (toward, range_m) = scene.bearing(place);
        let (me, above_m) = (scene.me, place.y - scene.me.position.y);
        if leaps && me.grounded && range_m > 2.0 && !scene.has_ground_along(toward, 1.2) {
            self.route.landing = scene.far_side(toward);
            if self.route.landing.is_some() {
                self.hands.push(toward);
                self.hands.jump(scene);
                return;
            }
        }
        self.walk(scene, toward * (range_m * 2.0).min(1.0));
        if range_m > 7.0 {
            self.hands.hold(Buttons::SPRINT);
        }
        if above_m > 0.6 && range_m < 3.0 && (me.grounded || me.velocity.y < 1.0) {
            self.hands.jump(scene);
        } else if above_m < -1.0 && range_m < 4.0 && me.grounded {
            self.descend(scene);
        }
    }

    fn go_the_long_way(&mut self, scene: &Scene, place: Vec3) -> bool {
        let (me, long_way) = (scene.me, &mut self.route.long_way);
        if scene.on_a_line() || !me.grounded || (long_way.via.is_none() && !scene.is_walled_off(place)) {
            return false;
        }
        let walker = scene.kind.mover(me.position, Vec3::ZERO, Footing::Ground);
        let via = long_way.steer(&scene.rules.arena.level, walker, place, scene.rules.mode.tick_hz);
        let Some(way) = via.map(|via| (via - flat(me.position)).normalize_or_zero()) else { return false };
        let is_safe = scene.is_safe(way);
        if is_safe {
            self.hands.unlock();
            self.hands.push(way);
        }
        is_safe
    }

    /// Drops through a platform that has ground under it, or leaves something solid by its side.
    fn descend(&mut self, scene: &Scene) {
        let feet = scene.me.position;
        let platform =
            scene.rules.arena.level.ray(feet + Vec3::Y * 0.1, feet - Vec3::Y * 0.2).is_some_and(|it| it.one_way);
        if platform && scene.is_over_something(feet - Vec3::Y * 1.5) && self.hands.are_free(scene) {
            self.hands.push(Vec2::ZERO);
            self.hands.hold(Buttons::CROUCH);
            self.hands.tap(scene, Buttons::JUMP);
        } else if self.route.detour.1 == 0 && flat(scene.me.velocity).length() < 0.5 {
            self.route.detour = (
                scene.bearing(self.route.haven(scene) + Vec3::X * self.route.side()).0,
                scene.rules.mode.ticks_of_frames(20),
            );
        }
    }

    /// Moves along `wanted`, or the nearest way to it that is safe and open.
    pub(super) fn walk(&mut self, scene: &Scene, wanted: Vec2) {
        let (pace, me) = (wanted.length(), scene.me);
        self.hands.unlock();
        if let Some(middle) = scene.danger_at(me.position).filter(|_| !scene.on_a_line()) {
            let out = -scene.bearing(middle).0;
            return self.hands.push(if scene.has_ground_along(out, 1.5) { out } else { out.perp() });
        }
        let wanted = wanted.normalize_or(me.facing);
        let (kept, kept_ticks) = self.route.detour;
        if kept_ticks > 0 && scene.is_safe(kept) && !scene.is_blocked(kept, 0.0) {
            return self.hands.push(kept);
        }
        let blocked = scene.is_blocked(wanted, 0.0);
        if scene.is_safe(wanted) && !(blocked && me.grounded && scene.is_blocked(wanted, scene.climb_m() * 0.7)) {
            self.hands.push(wanted * pace);
            if blocked && me.velocity.y < 1.0 {
                self.hands.jump(scene);
            }
        } else if !scene.on_a_line() {
            self.go_round(scene, wanted);
        }
    }

    fn go_round(&mut self, scene: &Scene, wanted: Vec2) {
        let side = self.route.side();
        let mut ways = [0.8, 1.6, -0.8, -1.6, 2.4, -2.4]
            .into_iter()
            .map(|angle_rad| (angle_rad, turned(wanted, angle_rad * side)));
        if let Some((angle_rad, way)) = ways.find(|&(_, way)| scene.is_safe(way) && !scene.is_blocked(way, 0.0)) {
            self.route.lefthanded ^= angle_rad < 0.0;
            self.route.detour = (way, scene.rules.mode.ticks_of_frames(10));
            self.hands.push(way);
        }
    }

    /// Dashes or dodges, if it can, and that goes no further than `most_m` and ends on the stage.
    pub(super) fn dash(&mut self, scene: &Scene, direction: Vec2, most_m: f32) -> bool {
        let (me, movement) = (scene.me, &scene.kind.movement);
        let (burst, ready) =
            if me.grounded { (movement.dash, me.dash_cooldown_ticks == 0) } else { (movement.dodge, me.can_dodge) };
        let length_m = burst.map(|burst| burst.speed * scene.seconds(burst.ticks));
        let fits = |length_m: f32| length_m < most_m && scene.has_ground_along(direction, length_m + 1.5);
        let goes = ready && self.hands.are_free(scene) && length_m.is_some_and(fits);
        if goes {
            self.hands.push(direction);
            self.hands.tap(scene, Buttons::DASH);
        }
        goes
    }

    /// Steers for safety, if the bot is in the air with nothing under where it is heading.
    pub(super) fn steer_home(&mut self, scene: &Scene) -> bool {
        let me = scene.me;
        let soon = me.position + raised(flat(me.velocity) * 0.15, 0.0);
        if me.grounded || (scene.ground_under(me.position).is_some() && scene.is_over_something(soon)) {
            return false;
        }
        let toward = scene.bearing(self.route.haven(scene)).0;
        let overhead = scene.rules.arena.level.ray(me.position + Vec3::Y, me.position + Vec3::Y * 8.0);
        let way = if overhead.is_some_and(|touch| touch.share > 0.0) { -toward } else { toward };
        self.hands.push(way);
        self.hands.look(raised(way, 0.0));
        true
    }

    /// Spends jumps, then a rising move, then the dodge, each as late as is safe.
    pub(super) fn recover(&mut self, scene: &Scene) -> bool {
        if !self.steer_home(scene) {
            return false;
        }
        let (me, haven) = (scene.me, self.route.haven(scene));
        let sinks = me.velocity.y < 0.0 && me.position.y + me.velocity.y * 0.1 < haven.y + 0.3;
        if !sinks || !self.hands.are_free(scene) || self.hands.jump(scene) {
            return true;
        }
        let rise_m = |binding: &Binding| scene.facts(binding.starts).rise_m;
        let rising =
            scene.options(false).filter(|binding| rise_m(binding) > 1.0).max_by(|a, b| rise_m(a).total_cmp(&rise_m(b)));
        let (toward, range_m) = scene.bearing(haven);
        if me.can_dodge && range_m > 5.0 && scene.kind.movement.dodge.is_some() {
            self.hands.tap(scene, Buttons::DASH);
        } else if let Some(binding) = rising.filter(|_| !self.route.has_risen) {
            self.route.has_risen = true;
            self.hands.perform(scene, binding, toward);
        }
        true
    }
}
