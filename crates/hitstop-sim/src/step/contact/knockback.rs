//! How far a hit throws its victim, and how long it stuns and freezes.

use crate::rules::{Hit, Knockback, Pushed};
use crate::shape::raised;
use crate::world::{Action, Character, Stun};
use crate::{Buttons, Impact, Points, Rules, State};
use glam::{Vec2, Vec3};

/// The hitstun, in frames, from which the medium and the heavy reaction show.
const MEDIUM_FROM_FRAMES: u16 = 16;
const HEAVY_FROM_FRAMES: u16 = 32;
/// How long the push of a guarded hit or a broken throw takes at most, in frames.
const PUSHBACK_FRAMES: u16 = 8;
/// No launch is faster, in m/s.
const FASTEST: f32 = 1000.0;

/// What one hit does to its victim's motion.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub velocity: Vec3,
    pub stun: Stun,
    outward: Vec2,
}

impl Blow {
    /// The blow of a hit that did `damage` to a victim whose damage is already updated.
    pub(crate) fn of(
        hit: &Hit,
        impact: Impact,
        damage: Points,
        outward: Vec2,
        victim: &Character,
        rules: &Rules,
    ) -> Option<Self> {
        let (mode, combat) = (&rules.mode, &rules.mode.combat);
        let knockback = match victim.brain(rules).and_then(|brain| brain.pushed) {
            Some(Pushed { distance_m, ticks }) => {
                hit.knockback.map(|_| Knockback::Push { distance_m, ticks, stun_ticks: 0 })
            }
            None => hit.knockback,
        };
        let mut blow = match (impact, knockback?) {
            (Impact::Armoured, _) => return None,
            (Impact::Guarded, _) => return Some(Self::pushback(outward, hit.pushback_m, hit.blockstun_ticks, rules)),
            (_, Knockback::Launch { base, growth, direction }) => {
                let raw = base + growth * (1.0 + victim.percent(rules) / 100.0) + damage.get() / 10.0;
                let magnitude = (raw * 200.0 / (rules[victim.kind].weight + 100.0)).max(0.0);
                // The margin keeps a product that is whole on paper from rounding down a frame.
                let stun_ticks = mode.ticks_of_frames((combat.launch.stun_frames * magnitude + 1e-3) as u16);
                let blow =
                    Self::thrown(outward, direction * (combat.launch.speed * magnitude).min(FASTEST), stun_ticks);
                Self { stun: Stun { bends: true, ..blow.stun }, ..blow }
            }
            (_, Knockback::Fixed { velocity, stun_ticks }) => Self::thrown(outward, velocity, stun_ticks),
            (_, Knockback::Push { distance_m, ticks, stun_ticks }) => {
                Self::pushed(outward, distance_m, ticks, stun_ticks, rules)
            }
        };
        let stun = &mut blow.stun;
        if let (Impact::Counter, Some(reward)) = (impact, combat.counter_hit) {
            stun.ticks_left = stun.ticks_left.saturating_add(reward.extra_stun_ticks);
        }
        stun.falls = combat.knockdown.is_some() && (hit.knocks_down || !victim.is_grounded());
        stun.state = match stun.ticks_left {
            ticks if stun.falls || ticks >= mode.ticks_of_frames(HEAVY_FROM_FRAMES) => State::HitHeavy,
            ticks if ticks >= mode.ticks_of_frames(MEDIUM_FROM_FRAMES) => State::HitMedium,
            _ => State::HitLight,
        };
        Some(blow)
    }

    fn thrown(outward: Vec2, velocity: Vec2, ticks_left: u16) -> Self {
        Self {
            velocity: raised(outward * velocity.x, velocity.y),
            stun: Stun { ticks_left, ..Stun::default() },
            outward,
        }
    }

    fn pushed(outward: Vec2, distance_m: f32, ticks: u16, stun_ticks: u16, rules: &Rules) -> Self {
        let speed = distance_m * f32::from(rules.mode.tick_hz) / f32::from(ticks);
        let blow = Self::thrown(outward, Vec2::new(speed, 0.0), stun_ticks.max(ticks));
        Self { stun: Stun { push_ticks: Some(ticks), ..blow.stun }, ..blow }
    }

    /// Blockstun, with its push.
    pub(crate) fn pushback(outward: Vec2, distance_m: f32, stun_ticks: u16, rules: &Rules) -> Self {
        let ticks = stun_ticks.min(rules.mode.ticks_of_frames(PUSHBACK_FRAMES)).max(1);
        let blow = Self::pushed(outward, distance_m, ticks, stun_ticks, rules);
        Self { stun: Stun { state: State::Guard, ..blow.stun }, ..blow }
    }

    pub(crate) fn scale(&mut self, factor: f32) {
        if factor != 1.0 {
            self.velocity = (self.velocity * factor).clamp_length_max(FASTEST);
        }
    }

    /// The stronger of two. A hit beats a guarded one, and the direction settles a tie, so that the order does not.
    pub(crate) fn stronger(self, other: Self) -> Self {
        let rank = |blow: &Self| {
            let (velocity, stun) = (blow.velocity, blow.stun);
            (stun.state != State::Guard, velocity.length_squared(), stun.ticks_left, stun.falls, velocity.to_array())
        };
        if rank(&other) > rank(&self) { other } else { self }
    }

    /// Ends what the victim was doing.
    pub(crate) fn strike(self, victim: &mut Character, rules: &Rules) {
        victim.keep_press(rules);
        let falling = if self.stun.push_ticks.is_some() { victim.velocity.y } else { self.velocity.y };
        (victim.velocity, victim.action) = (self.velocity.with_y(falling), Action::Stun(self.stun));
        (victim.air_moves, victim.short_hop_ticks) = (0, 0);
        let state = match self.stun.state {
            State::Guard if victim.holds(Buttons::CROUCH) => State::CrouchGuard,
            State::Guard => State::Guard,
            reaction => {
                victim.face(-self.outward, rules);
                reaction
            }
        };
        victim.show_at_once(state, rules);
    }
}

/// How long a hit that did `damage` freezes its victim and a melee attacker.
pub(super) fn hitstop_ticks(hit: &Hit, damage: Points, rules: &Rules) -> u8 {
    let Some(rule) = rules.mode.combat.hitstop.filter(|_| hit.knockback.is_some()) else { return 0 };
    hit.hitstop_ticks.unwrap_or_else(|| {
        let frames = ((rule.base_frames + damage.get() / rule.damage_per_frame + 1e-3) as u8).min(rule.most_frames);
        u8::try_from(rules.mode.ticks_of_frames(frames.into())).unwrap_or(u8::MAX)
    })
}
