//! One character's state.

use super::{Action, Attack, Mind, Statuses};
use crate::level::Footing;
use crate::rules::{
    Brain, ClipId, CounterChange, Health, KindId, MAX_COOLDOWNS, MAX_COUNTERS, MONSTER_TEAM, Plane, Spawn, Stances,
    Trigger, Window,
};
use crate::shape::Frame;
use crate::{Buttons, CharacterId, Input, Points, Rules, Side, Snapshot, Source, State};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The most damage percent.
const MOST_PERCENT: Points = Points(99_900);

/// Its fields stay in this order in memory, so that a pass over a zone's places and actions reads few cache lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Character {
    pub id: CharacterId,
    pub kind: KindId,
    pub team: u8,
    pub colour: u8,
    pub position: Vec3,
    pub velocity: Vec3,
    pub facing: Vec2,
    pub footing: Footing,
    pub teleports: u8,
    pub action: Action,
    pub hitstop_ticks: u8,
    pub invulnerable_ticks: u16,
    /// This tick's input.
    pub input: Input,
    /// The press of a slot that waits for its turn.
    pub press: Option<Press>,
    /// The press of jump or dash that waits, and for how many more ticks.
    pub movement_press: Option<(Buttons, u8)>,
    /// The latest directions, newest first, in modes with motion inputs.
    pub directions: [Direction; 16],
    pub jumps_left: u8,
    pub dodged: bool,
    /// For how much longer letting go of jump makes it a short hop.
    pub short_hop_ticks: u16,
    /// A bit for each move used since landing that is allowed once per airtime.
    pub air_moves: u64,
    /// By [`BurstKind`](super::BurstKind).
    pub burst_cooldowns: [u16; 3],
    pub cooldowns: [u16; MAX_COOLDOWNS],
    pub counters: [i32; MAX_COUNTERS],
    pub statuses: Statuses,
    pub target: Option<CharacterId>,
    pub damage: Points,
    pub combo: Combo,
    /// Who gets the credit for a KO, and for how many more ticks.
    pub last_attacker: Option<(CharacterId, u16)>,
    pub score: Score,
    pub state: State,
    /// The tick of the state's clip that shows.
    pub state_ticks: u16,
    pub animation: Snapshot,
    pub tally: Tally,
    pub mind: Mind,
}

/// A remembered press.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Press {
    /// `None` for a motion alone.
    pub slot: Option<u8>,
    /// A bit for each motion that led up to it.
    pub motions: u16,
    /// How much longer it waits; `None` for as long as it takes.
    pub ticks_left: Option<u8>,
}

/// One entry of the input history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Direction {
    /// As on a number pad, where 6 is +X; 0 for an unused entry.
    pub numpad: u8,
    /// Whether the character faced -X.
    pub mirrored: bool,
    /// How long it was held, hitstop apart.
    pub ticks: u8,
}

/// The combo that a character is caught in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Combo {
    pub hits: u8,
    /// The hits that found it stunned in the air.
    pub juggles: u8,
    pub damage: Points,
}

/// A character's standing in the match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    pub stocks: u8,
    pub round_wins: u8,
    pub kos: u16,
    pub deaths: u16,
}

/// How many actions of each sort a character has started. They are counted apart, so that a rollback that adds a jump
/// does not rename the attack after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub stages: u32,
    pub jumps: u16,
    pub landings: u16,
    pub bursts: u16,
    pub deaths: u16,
    pub status_pulses: u16,
}

impl Character {
    pub(crate) fn new(id: CharacterId, kind: KindId, team: u8, colour: u8, rules: &Rules) -> Self {
        let mut character = Self { id, kind, team, colour, ..Self::default() };
        character.clear_record(rules);
        character
    }

    /// Forgets the match so far.
    pub(crate) fn clear_record(&mut self, rules: &Rules) {
        self.score = Score { stocks: rules.mode.lives.stocks.unwrap_or(0), ..Score::default() };
        for (value, counter) in self.counters.iter_mut().zip(&rules.counters) {
            *value = counter.start;
        }
    }

    /// Makes it whole, at a spawn point.
    pub(crate) fn renew(&mut self, spawn: Spawn, rules: &Rules) {
        let Self { id, kind, team, colour, teleports, input, counters, score, tally, .. } = *self;
        *self = Self { id, kind, team, colour, teleports, input, counters, score, tally, ..Self::default() };
        for (value, counter) in self.counters.iter_mut().zip(&rules.counters).filter(|(_, counter)| !counter.kept) {
            *value = counter.start;
        }
        self.place(spawn, rules);
    }

    /// Puts it somewhere, at rest and free to act.
    pub(crate) fn place(&mut self, spawn: Spawn, rules: &Rules) {
        let kind = &rules[self.kind];
        let mut mover = kind.mover(spawn.position, Vec3::ZERO, Footing::Air);
        // A short drop tells whether there is ground just under its feet.
        mover.velocity.y = -0.02;
        mover.advance(&rules.arena.level, 1.0);
        let grounded = mover.footing != Footing::Air;
        self.position = if grounded { mover.position } else { spawn.position };
        (self.velocity, self.footing) = (Vec3::ZERO, mover.footing);
        self.facing = if rules.mode.plane == Plane::Line { Vec2::X } else { Vec2::Y };
        self.face(spawn.facing, rules);
        self.teleports = self.teleports.wrapping_add(1);
        self.jumps_left = kind.movement.jumps.saturating_sub(u8::from(!grounded));
        (self.action, self.hitstop_ticks, self.combo) = (Action::Free, 0, Combo::default());
        (self.state, self.state_ticks, self.mind.resting) = (State::Idle, 0, false);
        self.animation = Snapshot::of(kind.body.state_clips[State::Idle as usize]);
    }

    /// Turns toward `direction`, if that points anywhere.
    pub(crate) fn face(&mut self, direction: Vec2, rules: &Rules) {
        self.facing = rules.mode.plane.heading(direction).unwrap_or(self.facing);
    }

    pub(crate) fn is_monster(&self) -> bool {
        self.team == MONSTER_TEAM
    }

    /// What drives it, if it is a monster.
    pub(crate) fn brain<'a>(&self, rules: &'a Rules) -> Option<&'a Brain> {
        if self.is_monster() { rules[self.kind].brain.as_ref() } else { None }
    }

    pub(crate) fn side(&self) -> Side {
        Side::of(self.id, self.team)
    }

    pub(crate) fn frame(&self) -> Frame {
        Frame { origin: self.position, facing: self.facing }
    }

    pub(crate) fn is_grounded(&self) -> bool {
        self.footing != Footing::Air
    }

    pub(crate) fn is_alive(&self) -> bool {
        !matches!(self.action, Action::Dead { .. } | Action::Out)
    }

    pub(crate) fn holds(&self, buttons: Buttons) -> bool {
        self.input.held.intersects(buttons)
    }

    pub(crate) fn stance(&self) -> Stances {
        match (self.is_grounded(), self.holds(Buttons::CROUCH)) {
            (false, _) => Stances::AIRBORNE,
            (true, true) => Stances::CROUCHING,
            (true, false) => Stances::STANDING,
        }
    }

    /// The stage that it is in, if that is the one that `source` came from.
    pub(crate) fn attack_behind(&mut self, source: Source) -> Option<&mut Attack> {
        match &mut self.action {
            Action::Attack(attack) if self.tally.stages == source.activation => Some(attack),
            _ => None,
        }
    }

    /// The running move, unless it leaves the pose alone.
    pub(crate) fn posed_attack(&self, rules: &Rules) -> Option<Attack> {
        match self.action {
            Action::Attack(attack) if !attack.stage(rules).keeps_pose => Some(attack),
            _ => None,
        }
    }

    /// Whether its stage waits for the slot to be let go.
    pub(crate) fn is_charging(&self, attack: &Attack, rules: &Rules) -> bool {
        attack.stage(rules).charge.is_some_and(|charge| {
            let lets_go = charge.releases && attack.held_ticks >= charge.longest_ticks;
            charge.at == attack.age && !lets_go && attack.slot.is_some_and(|slot| self.holds(Buttons::slot(slot)))
        })
    }

    /// How many more ticks it will be unable to act, as things stand, hitstop apart.
    pub(crate) fn locked_ticks(&self, rules: &Rules) -> u16 {
        let (down_ticks, wake_up_ticks) =
            rules.mode.combat.knockdown.map_or((0, 0), |rule| (rule.down_ticks, rule.wake_up_ticks));
        match self.action {
            Action::Free => 0,
            Action::Burst { kind, age, .. } => kind.of(&rules[self.kind].movement).map_or(0, |of| of.ticks - 1 - age),
            Action::Warp { attack, .. } => attack.ticks_left(rules).saturating_add(1),
            Action::Attack(attack) => attack.ticks_left(rules),
            Action::Stun(stun) if stun.falls => down_ticks.saturating_add(wake_up_ticks),
            Action::Stun(stun) => stun.ticks_left,
            Action::Down { ticks_left } => ticks_left.saturating_add(wake_up_ticks),
            Action::WakeUp { ticks_left } | Action::Dead { ticks_left: Some(ticks_left) } => ticks_left,
            Action::Held(_) | Action::Dead { ticks_left: None } | Action::Out => u16::MAX,
        }
    }

    pub(crate) fn is_invulnerable(&self, rules: &Rules) -> bool {
        self.invulnerable_ticks > 0
            || match self.action {
                Action::Burst { kind, age, .. } => {
                    kind.of(&rules[self.kind].movement).is_some_and(|burst| age < burst.invulnerable_ticks)
                }
                Action::Attack(attack) => covers(&attack.stage(rules).invulnerable, attack.age),
                Action::WakeUp { .. } => true,
                _ => false,
            }
    }

    pub(crate) fn is_armoured(&self, rules: &Rules) -> bool {
        matches!(self.action, Action::Attack(attack) if covers(&attack.stage(rules).armoured, attack.age))
    }

    /// Adds damage, or heals, and tells by how much that changed it.
    pub(crate) fn take(&mut self, damage: Points, rules: &Rules) -> Points {
        let most = match rules[self.kind].health {
            Health::Percent => MOST_PERCENT,
            Health::Bar(whole) => whole,
        };
        let before = self.damage;
        self.mind.resting = false;
        self.damage = (before + damage).clamp(Points::ZERO, most);
        self.damage - before
    }

    /// The share of its bar that it has lost, in percent; without a bar, its damage percent.
    pub(crate) fn percent(&self, rules: &Rules) -> f32 {
        match rules[self.kind].health {
            Health::Percent => self.damage.get(),
            Health::Bar(whole) => 100.0 * self.damage.get() / whole.get(),
        }
    }

    pub(crate) fn change_counter(&mut self, change: CounterChange, rules: &Rules) {
        let (CounterChange::Add(id, amount) | CounterChange::Set(id, amount)) = change;
        let value = &mut self.counters[usize::from(id.0)];
        let base = if matches!(change, CounterChange::Add(..)) { *value } else { 0 };
        *value = base.saturating_add(amount).clamp(rules[id].min, rules[id].max);
    }

    /// Adds to each counter what it gains from the triggers that `happened`.
    pub(crate) fn gain(&mut self, rules: &Rules, happened: impl Fn(Trigger) -> bool) {
        for (value, counter) in self.counters.iter_mut().zip(&rules.counters) {
            for (_, amount) in counter.gains.iter().filter(|(trigger, _)| happened(*trigger)) {
                *value = value.saturating_add(*amount).clamp(counter.min, counter.max);
            }
        }
    }

    /// Enters a state, and starts `clip` from 0.
    pub(crate) fn show(&mut self, state: State, clip: ClipId) {
        (self.state, self.state_ticks) = (state, 0);
        self.animation.start(clip);
    }

    /// The source of an event that comes from no timeline.
    pub(crate) fn source(&self, activation: u16) -> Source {
        Source { owner: Some(self.id), activation: u32::from(activation), entry: 0 }
    }
}

fn covers(windows: &[Window], tick: u16) -> bool {
    windows.iter().any(|window| window.contains(tick))
}
