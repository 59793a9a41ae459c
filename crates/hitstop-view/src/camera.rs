//! Where the match is seen from. The mode's plane decides: from the side on a line, over the
//! shoulder where characters face their aim, and else from behind.

use crate::moment::Moment;
use crate::picture::Eye;
use glam::{Vec2, Vec3};
use hitstop_sim::rules::{Facing, Plane, SyncStyle};
use hitstop_sim::shape::Aabb;
use hitstop_sim::{Aim, CharacterId, CharacterView, Rules, View};
use std::f32::consts::{PI, TAU};

/// How the camera hangs from what it follows. Lengths are for a character of 1.8 m.
#[derive(Clone, Copy)]
struct Mount {
    distance_m: f32,
    /// To the right, so that the player does not hide whom they face.
    beside_m: f32,
    /// How far it looks up while the aim is level.
    pitch_rad: f32,
    field_of_view_rad: f32,
    /// How fast it catches up, along the ground and in height.
    rates: (f32, f32),
}

const BEHIND: Mount =
    Mount { distance_m: 6.2, beside_m: 0.7, pitch_rad: -0.3, field_of_view_rad: 0.9, rates: (22.0, 9.0) };
const SHOULDER: Mount =
    Mount { distance_m: 2.9, beside_m: 0.85, pitch_rad: 0.0, field_of_view_rad: 1.0, rates: (1e4, 30.0) };
const CIRCLING: Mount = Mount { beside_m: 0.0, field_of_view_rad: 0.75, ..BEHIND };
const CLEARANCE_M: f32 = 0.35;
const SCUFFLE_M: f32 = 5.0;
const SWING_RAD: f32 = 0.5;

#[derive(Default)]
pub(crate) struct Camera {
    /// Whether it turns after the player by itself, since no hand turns it.
    pub drifts: bool,
    /// Whether it keeps its direction if the player has just been put somewhere else.
    pub forgives_jump: bool,
    /// How far right of the middle it puts a fight that it only watches, as a share of its distance.
    pub aside: f32,
    yaw_rad: f32,
    /// Of the aim; upward.
    pitch_rad: f32,
    /// How far it has gone round to the right of the aim, so that the player does not hide a near target.
    swing_rad: f32,
    focus: Vec3,
    distance_m: f32,
    /// Whom it last followed, and how often they had been put somewhere else.
    followed: Option<(CharacterId, u8)>,
    /// From 0 to 1.
    trauma: f32,
    seconds: f32,
    eye: Eye,
}

/// The share of a gap that closes in `seconds` at `rate`, the same at any frame rate.
pub(crate) fn ease(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * seconds).exp()
}

impl Camera {
    /// Turns right and down by these angles.
    pub(crate) fn turn(&mut self, by_rad: Vec2) {
        self.yaw_rad = (self.yaw_rad - by_rad.x).rem_euclid(TAU);
        self.pitch_rad = (self.pitch_rad - by_rad.y).clamp(-1.2, 1.2);
    }

    pub(crate) fn aim(&self) -> Aim {
        Aim::new(self.yaw_rad, self.pitch_rad)
    }

    /// Whether it has taken its direction from where this character was last put.
    pub(crate) fn follows(&self, character: &CharacterView) -> bool {
        self.followed == Some((character.id, character.teleports))
    }

    /// The direction in world X and Z of a stick that is pushed right and away.
    pub(crate) fn to_world(&self, plane: Plane, stick: Vec2) -> Vec2 {
        let forward = self.aim().facing();
        match plane {
            Plane::Free => forward * stick.y + forward.perp() * stick.x,
            Plane::Line => Vec2::new(stick.x, 0.0),
        }
    }

    /// Shakes it, the less the further away the cause is.
    pub(crate) fn jolt(&mut self, at: Vec3, strength: f32) {
        self.trauma = self.trauma.max(strength / (1.0 + (at.distance(self.focus) / 9.0).powi(2))).min(1.0);
    }

    pub(crate) fn advance(&mut self, moment: &Moment, aspect: f32, seconds: f32) {
        let Moment { rules, view, locked, .. } = *moment;
        self.seconds += seconds;
        self.trauma = (self.trauma - 2.2 * seconds).max(0.0);
        let player = moment.me().filter(|player| player.state.is_alive());
        match (rules.mode.plane, player) {
            (Plane::Line, _) => self.side_on(moment, aspect, seconds),
            (Plane::Free, Some(player)) => {
                self.behind(rules, player, locked.and_then(|id| view.character(id)), seconds)
            }
            (Plane::Free, None) => self.circle(rules, view, seconds),
        }
    }

    /// Where it is without any shake.
    pub(crate) fn steady_eye(&self) -> Eye {
        self.eye
    }

    pub(crate) fn eye(&self) -> Eye {
        let wave = |rate: f32| (self.seconds * rate).sin();
        let (right, up) = self.eye.axes();
        let shake = (right * wave(71.0) + up * wave(89.0)) * self.trauma.powf(1.5) * 0.04 * self.distance_m;
        Eye { position: self.eye.position + shake, focus: self.eye.focus + shake, ..self.eye }
    }

    fn behind(&mut self, rules: &Rules, player: &CharacterView, locked: Option<&CharacterView>, seconds: f32) {
        let size = (rules[player.kind].height_m / 1.8).max(0.5);
        let mount = if aims(rules) { SHOULDER } else { BEHIND };
        let mount = Mount { distance_m: mount.distance_m * size, beside_m: mount.beside_m * size, ..mount };
        let head = player.position + Vec3::Y * 1.75 * size;
        let jumped = !self.follows(player);
        self.followed = Some((player.id, player.teleports));
        if !std::mem::take(&mut self.forgives_jump) && jumped {
            (self.yaw_rad, self.pitch_rad) = (player.facing.x.atan2(player.facing.y), 0.0);
            (self.focus, self.distance_m) = (head, mount.distance_m);
        }
        let ahead = self.drifts.then(|| Vec3::new(player.facing.x, 0.0, player.facing.y) * 0.5);
        if let Some(toward) = locked.map(|locked| locked.position - player.position).or(ahead) {
            let gap_rad = (toward.x.atan2(toward.z) - self.yaw_rad + PI).rem_euclid(TAU) - PI;
            self.yaw_rad += gap_rad * ease(toward.with_y(0.0).length().min(3.0) * 2.5, seconds);
        }
        let nearness = locked.map_or(f32::from(self.drifts && !aims(rules)), |locked| {
            (1.5 - locked.position.distance(player.position) / (4.0 * size)).clamp(0.0, 1.0)
        });
        self.swing_rad += (SWING_RAD * nearness - self.swing_rad) * ease(3.0, seconds);
        if self.drifts && aims(rules) {
            (self.yaw_rad, self.pitch_rad) = (player.aim.yaw_rad(), player.aim.pitch_rad());
        }
        self.focus +=
            (head - self.focus) * Vec3::splat(ease(mount.rates.0, seconds)).with_y(ease(mount.rates.1, seconds));
        self.look(rules, mount, seconds);
    }

    fn circle(&mut self, rules: &Rules, view: &View, seconds: f32) {
        let standing = view.characters.iter().filter(|character| character.state.is_alive() && character.grounded);
        // It stays with one scuffle: where the company is, and not far from where it looks already.
        let remoteness = |it: &CharacterView| {
            let others = standing.clone().filter(|other| other.id != it.id);
            let nearest_m = others.map(|other| other.position.distance(it.position)).fold(SCUFFLE_M * 4.0, f32::min);
            nearest_m + 0.5 * it.position.distance(self.focus)
        };
        let star = standing.clone().map(|it| (remoteness(it), it.position)).min_by(|a, b| a.0.total_cmp(&b.0));
        let star = star.map_or(rules.arena.spawns[0].position, |(_, position)| position);
        let crowd = bounds(standing.filter(|it| it.position.distance(star) < SCUFFLE_M)).unwrap_or(Aabb::point(star));
        let share = if self.distance_m == 0.0 { 1.0 } else { ease(2.0, seconds) };
        self.followed = None;
        self.yaw_rad += 0.1 * seconds;
        self.pitch_rad += (0.04 - self.pitch_rad) * share;
        self.focus = self.focus.lerp(crowd.centre() + Vec3::Y * 1.4, share);
        let wanted_m = 7.0 + (crowd.max - crowd.min).length() * 0.55;
        self.distance_m += (wanted_m - self.distance_m) * share;
        self.look(
            rules,
            Mount { distance_m: self.distance_m, beside_m: -self.distance_m * self.aside, ..CIRCLING },
            seconds,
        );
    }

    /// Backs away from the focus, and stops short of any wall.
    fn look(&mut self, rules: &Rules, mount: Mount, seconds: f32) {
        let Mount { distance_m: wanted_m, field_of_view_rad, .. } = mount;
        let forward = Aim::new(self.yaw_rad + self.swing_rad, self.pitch_rad + mount.pitch_rad).direction();
        let right = self.aim().facing().perp() * mount.beside_m;
        let arm = Vec3::new(right.x, 0.0, right.y) - forward * wanted_m;
        // The picture's edges must clear the wall too.
        let (across, up) = Eye { position: Vec3::ZERO, focus: forward, field_of_view_rad }.axes();
        let ends = [across, -across, up, -up, Vec3::ZERO].map(|side| self.focus + arm * 1.06 + side * CLEARANCE_M);
        let free_m = wanted_m * ends.into_iter().map(|end| open_share(rules, self.focus, end)).fold(1.0, f32::min);
        self.distance_m = free_m.min(self.distance_m + (free_m - self.distance_m) * ease(5.0, seconds));
        let position = self.focus + arm * self.distance_m / wanted_m;
        self.eye = Eye { position, focus: position + forward * self.distance_m, field_of_view_rad };
    }

    fn side_on(&mut self, moment: &Moment, aspect: f32, seconds: f32) {
        const FIELD_OF_VIEW_RAD: f32 = 0.55;
        const IN_SIGHT_M: f32 = 16.0;
        let anchor = moment.me().map(|player| player.position);
        let is_near = |other: &&CharacterView| anchor.is_none_or(|anchor| anchor.distance(other.position) < IN_SIGHT_M);
        let present = moment.view.characters.iter().filter(|character| character.state != hitstop_sim::State::Out);
        let Some(fight) = bounds(present.filter(is_near)) else { return };
        // Where others come and go, the picture stays with the player.
        let around = |feet: Vec3| Aabb { min: feet - Vec3::new(6.0, 0.8, 0.0), max: feet + Vec3::X * 6.0 };
        let fight = anchor.filter(|_| moment.rules.mode.sync != SyncStyle::Full).map_or(fight, around);
        let size = fight.max - fight.min;
        let half_height_m = ((size.x / 2.0 + 1.8) / aspect).max(size.y / 2.0 + 1.7).max(2.1);
        let share = if self.distance_m == 0.0 { 1.0 } else { ease(7.0, seconds) };
        self.focus = self.focus.lerp(fight.centre().with_y(fight.min.y + size.y * 0.4 + half_height_m * 0.56), share);
        self.distance_m += (half_height_m / (FIELD_OF_VIEW_RAD / 2.0).tan() - self.distance_m) * share;
        let focus = self.focus - Vec3::X * self.distance_m * self.aside * 0.6;
        let position = focus + Vec3::new(0.0, 0.09, 1.0) * self.distance_m;
        self.eye = Eye { position, focus, field_of_view_rad: FIELD_OF_VIEW_RAD };
    }
}

/// How much of a line the camera can back along. It passes through platforms.
fn open_share(rules: &Rules, from: Vec3, to: Vec3) -> f32 {
    let (mut start, way) = (from, (to - from).normalize_or_zero());
    for _ in 0..8 {
        match rules.arena.level.ray(start, to) {
            Some(touch) if touch.one_way => start = touch.point + way * 0.05,
            Some(touch) => return (touch.point.distance(from) / to.distance(from) - 0.02).max(0.01),
            None => break,
        }
    }
    1.0
}

/// Whether players aim with a crosshair.
pub(crate) fn aims(rules: &Rules) -> bool {
    rules.mode.plane == Plane::Free && rules.mode.facing == Facing::Aim
}

fn bounds<'a>(characters: impl Iterator<Item = &'a CharacterView>) -> Option<Aabb> {
    characters.map(|character| Aabb::point(character.position)).reduce(Aabb::union)
}
