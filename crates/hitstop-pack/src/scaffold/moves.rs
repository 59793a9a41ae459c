//! Six moves, from a quick poke to a slow finisher, out of whatever attack clips there are.

use super::blow::{self, Blow};
use super::clips::{self, States};
use super::figure::Figure;

/// The most clips that are searched for a blow.
const MAX_CANDIDATES: usize = 64;
/// A nameless clip is an attack if a limb is at least this fast, in metres a second.
const LEAST_NAMELESS_SPEED: f64 = 4.0;
const LEAST_WIND_UP_FRAMES: f64 = 3.0;
const SPEEDS: [f64; 2] = [0.6, 2.5];
const ACTIVE_FRAMES: [f64; 2] = [3.0, 8.0];

/// What a slot's move is for. Times are frames.
pub(super) struct Role {
    pub name: &'static str,
    startup: f64,
    recovery: f64,
    /// The move's other keys, given its hitbox's first and last frame.
    pub keys: fn([u32; 2]) -> String,
    pub radius_m: f64,
    pub damage: u32,
    /// The hitbox's other keys. With `None` it [pushes](Move::push).
    pub effect: Option<&'static str>,
}

#[rustfmt::skip]
const ROLES: [Role; 6] = [
    Role { name: "poke", startup: 5.0, recovery: 10.0, radius_m: 0.26, damage: 4,
        keys: |active| lunge(active, 0.3),
        effect: None },
    Role { name: "strike", startup: 8.0, recovery: 14.0, radius_m: 0.28, damage: 7,
        keys: |active| lunge(active, 0.4),
        effect: Some("launch = { base = 14, growth = 36, angle = 35 }") },
    Role { name: "charge", startup: 11.0, recovery: 20.0, radius_m: 0.3, damage: 8,
        keys: |active| lunge(active, 1.8) + "\nwarp = { range = 8, attack_range = 2.5 }\nonce_per_air = true\ngravity_factor = 0.3",
        effect: Some("launch = { base = 20, growth = 45, angle = 30 }") },
    Role { name: "launcher", startup: 12.0, recovery: 22.0, radius_m: 0.32, damage: 9,
        keys: rise,
        effect: Some("launch = { base = 30, growth = 48, angle = 78 }") },
    Role { name: "smash", startup: 16.0, recovery: 24.0, radius_m: 0.34, damage: 13,
        keys: |active| lunge(active, 0.7),
        effect: Some("launch = { base = 24, growth = 62, angle = 40 }\nknocks_down = true\ncue = \"heavy_spark\"") },
    Role { name: "finisher", startup: 21.0, recovery: 30.0, radius_m: 0.38, damage: 17,
        keys: |active| format!("{}\narmoured = \"{}-{}\"", lunge(active, 0.9), active[0].min(4), active[0]),
        effect: Some("launch = { base = 28, growth = 72, angle = 38 }\nknocks_down = true\ncue = \"heavy_spark\"") },
];

fn lunge([first, last]: [u32; 2], metres: f64) -> String {
    format!("lunge = {{ frames = \"{}-{last}\", distance = {metres} }}", first.div_ceil(2))
}

/// The way back to the stage, without which a fighter loses most stocks to the first launch.
fn rise([first, _]: [u32; 2]) -> String {
    let events = format!("[{{ frame = 1, velocity = [0, 0, 4] }}, {{ frame = {first}, velocity = [0, 13.5, 3] }}]");
    format!("once_per_air = true\nsteering = 0.5\ninvulnerable = \"{}-{first}\"\nevents = {events}", first.min(3))
}

pub(super) struct Move {
    pub role: &'static Role,
    /// With `None`, the body lunges behind a hitbox.
    pub blow: Option<Blow>,
    /// The part of the clip that plays, in its own frames.
    pub cut: [f64; 2],
    /// The hitbox's first and last frame, counted from 1.
    pub active: [u32; 2],
    pub length: u32,
}

impl Move {
    /// A knockback that leaves it two frames ahead, whatever its clip made of its length: too few to hit again.
    pub(super) fn push(&self, metres: f64) -> String {
        format!("push = {{ distance = {metres}, stun = {} }}", self.length - self.active[0] + 2)
    }
}

pub(super) fn plan(figure: &Figure, states: &States) -> [Move; 6] {
    let mut blows = varied(candidates(figure, states));
    blows.sort_by(|a, b| a.frames[0].total_cmp(&b.frames[0]));
    let timed = |(slot, role): (usize, &'static Role)| match blows.get(slot * blows.len() / ROLES.len()) {
        Some(blow) => time(role, blow, figure.rig.clips()[blow.clip].duration() * 60.0),
        None => {
            let active = [1, 4].map(|frame| role.startup as u32 + frame);
            Move { role, blow: None, cut: [0.0; 2], active, length: active[1] + role.recovery as u32 }
        }
    };
    std::array::from_fn(|slot| timed((slot, &ROLES[slot])))
}

fn candidates(figure: &Figure, states: &States) -> Vec<Blow> {
    let groups = clips::for_attacks(figure.rig, states).into_iter().zip([0.0, 0.0, LEAST_NAMELESS_SPEED]);
    let mut blows = groups.map(|(clips, least_speed)| -> Vec<_> {
        let found = clips.into_iter().take(MAX_CANDIDATES).filter_map(|clip| blow::find(figure, clip));
        found.filter(|blow| blow.velocity.length() >= least_speed).collect()
    });
    blows.find(|blows| !blows.is_empty()).unwrap_or_default()
}

/// One blow for each role at most: the quickest, and then always the one least like those before.
fn varied(mut left: Vec<Blow>) -> Vec<Blow> {
    left.sort_by(|a, b| b.frames[0].total_cmp(&a.frames[0]));
    // A clip that strikes from its first frames is a loop, or the second half of another.
    let winds_up = |blow: &Blow| blow.frames[0] >= LEAST_WIND_UP_FRAMES;
    if left.iter().any(winds_up) {
        left.retain(winds_up);
    }
    let mut chosen = Vec::from_iter(left.pop());
    while chosen.len() < ROLES.len() {
        let novelty = |at: usize| chosen.iter().map(|blow| blow.unlikeness(&left[at])).fold(f64::MAX, f64::min);
        let Some(next) = (0..left.len()).max_by(|&a, &b| novelty(a).total_cmp(&novelty(b))) else { break };
        chosen.push(left.remove(next));
    }
    chosen
}

/// Speeds and trims a clip so that its blow lands when the role wants it to.
fn time(role: &'static Role, blow: &Blow, clip_frames: f64) -> Move {
    let [first, last] = blow.frames;
    let speed = (first / role.startup).clamp(SPEEDS[0], SPEEDS[1]);
    let from = (first - role.startup * speed).max(0.0).round();
    let to = (last + role.recovery * speed).min(clip_frames + 0.01).floor();
    let startup = ((first - from) / speed).round().max(1.0);
    let active = ((last - first + 1.0) / speed).ceil().clamp(ACTIVE_FRAMES[0], ACTIVE_FRAMES[1]);
    let length = ((to - from) / speed).round().max(startup + active);
    let active = [startup + 1.0, startup + active].map(|frame| frame as u32);
    Move { role, blow: Some(blow.clone()), cut: [from, to], active, length: length as u32 }
}
