//! One keyframe of a track: where, how fast, doing what.

use crate::rules::{ClipId, Facing, Kind, MoveId};
use crate::units::nearest;
use crate::world::{Action, Character, Defence};
use crate::{Aim, CharacterId, Mood, Points, Rules, Snapshot, Source, State, Tick};
use glam::{IVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// The steps of a position in a metre.
pub const STEPS_PER_M: f32 = 128.0;
/// The steps of a velocity in a metre per second.
const STEPS_PER_M_S: f32 = 32.0;
const CHARGE_STEPS: f32 = 15.0;
/// The cosines of how far a facing can be off: 11° for one who only walks, and otherwise 3°.
const LOOSE_TURN: f32 = 0.98;
const TIGHT_TURN: f32 = 0.9986;
/// How many steps the pitch can be off.
const PITCH_SLACK: u8 = 2;

static FACINGS: LazyLock<[Vec2; 256]> =
    LazyLock::new(|| std::array::from_fn(|yaw| Aim { yaw: (yaw as u16) << 8, pitch: 0 }.facing()));

/// A character at one tick, quantised, from which the ticks after it follow until the next key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// How many ticks had been played.
    pub tick: Tick,
    /// In 128ths of a metre.
    pub position: IVec3,
    /// In 32nds of a metre per second.
    pub velocity: [i16; 3],
    /// Its facing, in 256ths of a turn.
    pub yaw: u8,
    /// Its aim's pitch in the same steps, while that shows.
    pub pitch: i8,
    /// What it is doing.
    pub doing: Doing,
    /// The move that it is in.
    pub strike: Option<Strike>,
    /// The clips that pose it.
    pub animation: Snapshot,
    /// The tick of the newest clip that shows.
    pub clip_tick: u16,
    /// How it is faring.
    pub vitals: Vitals,
}

/// The part of a [`Key`] that changes with the character's action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Doing {
    /// Its state.
    pub state: State,
    /// How it meets a hit.
    pub defence: Defence,
    /// Whether gravity bends its path.
    pub falls: bool,
    /// Whether its clip and its move stand still, in hitstop or a charge.
    pub paused: bool,
    /// It changes whenever the character is put somewhere else.
    pub teleports: u8,
}

/// A running stage of a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strike {
    /// The move.
    pub of: MoveId,
    /// The stage, from 0.
    pub stage: u8,
    /// The stage's tick that was last played.
    pub age: u16,
    /// In 15ths.
    pub charge: u8,
    /// The stage's [`activation`](crate::Source::activation).
    pub activation: u32,
}

impl Strike {
    /// The source of its timeline's entry `index`; with 255, that of its start.
    pub fn source(self, owner: CharacterId, index: u8) -> Source {
        Source::of_stage(owner, self.activation, self.of, self.stage, index)
    }

    pub(crate) fn charge(self) -> f32 {
        (f32::from(self.charge) / CHARGE_STEPS).min(1.0)
    }
}

/// What others can see of a character's health and standing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vitals {
    /// Damage taken.
    pub damage: Points,
    /// A bit for each of the rules' first 16 statuses that is on it.
    pub statuses: u16,
    /// KOs credited to it.
    pub kos: u16,
    /// KOs suffered.
    pub deaths: u16,
    /// Stocks left.
    pub stocks: u8,
    /// A monster's state.
    pub mood: Mood,
}

/// The nearest position that a key can hold.
pub fn quantise(position: Vec3) -> IVec3 {
    IVec3::from_array(position.to_array().map(|metres| nearest(metres * STEPS_PER_M)))
}

fn quantise_velocity(velocity: Vec3) -> [i16; 3] {
    velocity.to_array().map(|speed| nearest(speed * STEPS_PER_M_S).clamp(-32_767, 32_767) as i16)
}

impl Key {
    /// A key for `character`, which moves at `velocity`.
    pub(crate) fn of(character: &Character, velocity: Vec3, tick: Tick, rules: &Rules) -> Self {
        let yaw = Aim::new(libm::atan2f(character.facing.x + 0.0, character.facing.y + 0.0), 0.0).yaw;
        let clip_ticks = rules[character.kind].body.clip(ClipId(character.animation.slots[0].clip)).ticks;
        Self {
            tick,
            position: quantise(character.position),
            velocity: quantise_velocity(velocity),
            yaw: (yaw.wrapping_add(128) >> 8) as u8,
            pitch: pitch(character, rules),
            doing: doing(character, rules),
            strike: strike(character),
            animation: character.animation,
            clip_tick: character.posed_attack(rules).map_or(character.state_ticks.min(clip_ticks), |attack| attack.age),
            vitals: vitals(character),
        }
    }

    /// Whether this key still tells how `character` is at `tick`, to within `tolerance_m`.
    pub(crate) fn serves(
        &self,
        character: &Character,
        moves: bool,
        tick: Tick,
        tolerance_m: f32,
        rules: &Rules,
    ) -> bool {
        let (kind, is_free) = (&rules[character.kind], character.action == Action::Free);
        let turn = if is_free && rules.mode.facing != Facing::Aim { LOOSE_TURN } else { TIGHT_TURN };
        (moves | (self.velocity == [0; 3]))
            && self.position_at(tick, kind, rules).distance_squared(character.position) <= tolerance_m * tolerance_m
            && self.facing().dot(character.facing) >= turn
            && self.pitch.abs_diff(pitch(character, rules)) <= PITCH_SLACK
            && self.doing == doing(character, rules)
            && self.vitals == vitals(character)
            && self.strike_at(tick, rules) == strike(character)
            && self.animation_at(tick, kind, rules).0 == character.animation
    }

    /// The key that says the same from a later tick on, but for rounding.
    pub fn carried_to(&self, tick: Tick, kind: &Kind, rules: &Rules) -> Self {
        let (animation, clip_tick) = self.animation_at(tick, kind, rules);
        let velocity = quantise_velocity(self.carried_velocity(tick, kind, rules));
        let (position, strike) = (quantise(self.position_at(tick, kind, rules)), self.strike_at(tick, rules));
        Self { tick, position, velocity, strike, animation, clip_tick, ..*self }
    }

    /// Whether a character of this kind can have it. Check one that came from outside.
    pub fn fits(&self, kind: &Kind, rules: &Rules) -> bool {
        let is_known = |it: Strike| kind.has_move(it.of) && usize::from(it.stage) < rules[it.of].stages.len();
        let statuses = (u16::BITS - self.vitals.statuses.leading_zeros()) as usize;
        statuses <= rules.statuses.len() && self.animation.fits(&kind.body) && self.strike.is_none_or(is_known)
    }

    pub(crate) fn facing(&self) -> Vec2 {
        FACINGS[usize::from(self.yaw)]
    }

    pub(crate) fn aim(&self) -> Aim {
        Aim { yaw: u16::from(self.yaw) << 8, pitch: i16::from(self.pitch) << 8 }
    }

    pub(crate) fn carried_velocity(&self, tick: Tick, kind: &Kind, rules: &Rules) -> Vec3 {
        self.velocity() - Vec3::Y * (self.gravity(kind) * self.age(tick) as f32 * rules.mode.tick_s())
    }

    fn velocity(&self) -> Vec3 {
        Vec3::from_array(self.velocity.map(f32::from)) / STEPS_PER_M_S
    }

    pub(crate) fn position_at(&self, tick: Tick, kind: &Kind, rules: &Rules) -> Vec3 {
        let tick_s = rules.mode.tick_s();
        let seconds = self.age(tick) as f32 * tick_s;
        // A body gains each tick's speed before it moves.
        let drop_m = 0.5 * self.gravity(kind) * seconds * (seconds + tick_s);
        self.position.as_vec3() / STEPS_PER_M + self.velocity() * seconds - Vec3::Y * drop_m
    }

    pub(crate) fn strike_at(&self, tick: Tick, rules: &Rules) -> Option<Strike> {
        let strike = self.strike?;
        let age = u32::from(strike.age) + self.ticks_played(tick);
        let ticks = rules[strike.of].stages[usize::from(strike.stage)].ticks;
        (age < ticks.into()).then_some(Strike { age: age as u16, ..strike })
    }

    /// With the tick of the newest clip.
    pub(crate) fn animation_at(&self, tick: Tick, kind: &Kind, rules: &Rules) -> (Snapshot, u16) {
        let (mut animation, played) = (self.animation, self.ticks_played(tick));
        if played == 0 {
            return (animation, self.clip_tick);
        }
        let clip = kind.body.clip(ClipId(animation.slots[0].clip));
        let stage = self.strike.map(|it| &rules[it.of].stages[usize::from(it.stage)]).filter(|stage| !stage.keeps_pose);
        let ticks = stage.map_or(clip.ticks, |stage| stage.ticks);
        let reached = u32::from(self.clip_tick) + played;
        let clip_tick =
            if clip.looping && stage.is_none() { reached % u32::from(ticks) } else { reached.min(ticks.into()) };
        animation.seek(clip_tick as u16, ticks);
        if animation.slots[0].weight < u8::MAX {
            (0..played.min(kind.body.fade_ticks.into())).for_each(|_| animation.fade(kind.body.fade_ticks));
        }
        (animation, clip_tick as u16)
    }

    fn age(&self, tick: Tick) -> u32 {
        tick.since(self.tick).max(0) as u32
    }

    fn ticks_played(&self, tick: Tick) -> u32 {
        if self.doing.paused { 0 } else { self.age(tick) }
    }

    fn gravity(&self, kind: &Kind) -> f32 {
        if self.doing.falls { kind.movement.gravity } else { 0.0 }
    }
}

fn pitch(character: &Character, rules: &Rules) -> i8 {
    let shows = rules.mode.facing == Facing::Aim || matches!(character.action, Action::Attack(_));
    if shows { ((i32::from(character.input.aim.pitch) + 128) >> 8).clamp(-64, 64) as i8 } else { 0 }
}

fn doing(character: &Character, rules: &Rules) -> Doing {
    let (charges, floats) = match character.action {
        Action::Attack(attack) => (character.is_charging(&attack, rules), attack.stage(rules).gravity_factor < 0.5),
        Action::Burst { .. } | Action::Warp { .. } | Action::Out => (false, true),
        Action::Dead { .. } => (false, !rules.arena.blast_zone.contains(character.position)),
        _ => (false, false),
    };
    let frozen = character.hitstop_ticks > 0;
    Doing {
        state: character.state,
        defence: character.defence(rules),
        falls: !character.is_grounded() && !frozen && !floats,
        paused: frozen || charges || character.state == State::Out,
        teleports: character.teleports,
    }
}

fn strike(character: &Character) -> Option<Strike> {
    let Action::Attack(attack) = character.action else { return None };
    let (charge, activation) = ((attack.charge * CHARGE_STEPS) as u8, character.tally.stages);
    Some(Strike { of: attack.of, stage: attack.stage, age: attack.age, charge, activation })
}

fn vitals(character: &Character) -> Vitals {
    let statuses = character.statuses.iter().fold(0, |bits, it| bits | 1_u16.unbounded_shl(it.status.0.into()));
    let (score, damage, mood) = (character.score, character.damage, character.mind.mood);
    Vitals { damage, statuses, kos: score.kos, deaths: score.deaths, stocks: score.stocks, mood }
}
