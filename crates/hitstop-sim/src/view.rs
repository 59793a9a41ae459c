//! What a game draws and a bot reads: one moment of a match, as plain data.

use crate::rules::{CueId, HitboxId, KindId, MAX_COOLDOWNS, MAX_COUNTERS, MoveId, PhaseId, ProjectileId};
use crate::shape::Solid;
use crate::{Aim, CharacterId, Mood, Points, Side, Snapshot, Source, Statuses, Tick};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

mod capture;
mod query;

/// One moment of a match. Its ids name entries of the [`Rules`](crate::Rules). Refilling one allocates nothing.
#[derive(Debug, Default, PartialEq)]
pub struct View {
    /// How many ticks have been played.
    pub tick: Tick,
    /// The phase.
    pub phase: PhaseId,
    /// How long the phase has run.
    pub phase_ticks: u32,
    /// What is left on its timer, if it has one.
    pub phase_ticks_left: Option<u32>,
    /// How many rounds have been scored.
    pub rounds: u8,
    /// How the last round ended, until the next starts.
    pub round_result: Option<Outcome>,
    /// How the match ended, until the next starts.
    pub match_result: Option<Outcome>,
    /// In order of id.
    pub characters: Vec<CharacterView>,
    /// Every live hitbox, those of projectiles and hazards included.
    pub hitboxes: Vec<HitboxView>,
    /// Every projectile.
    pub projectiles: Vec<ProjectileView>,
    /// For each of the arena's pickups, the ticks until it appears; 0 if it is there, and `u32::MAX` if it is out of view.
    pub pickups: Vec<u32>,
    /// For each of the arena's hazards, the ticks until it next appears.
    pub hazards: Vec<u32>,
    /// Under area sync, the players with the most KOs, near or far, the best first.
    pub leaders: Vec<Leader>,
    /// The state of the [custom rules](crate::custom::CustomRules) in `postcard`'s encoding; empty without them.
    /// [`state`](Self::state) reads it.
    pub custom: Vec<u8>,
}

// A derived `clone_from` would allocate each list afresh.
impl Clone for View {
    fn clone(&self) -> Self {
        let mut view = Self::default();
        view.clone_from(self);
        view
    }

    fn clone_from(&mut self, from: &Self) {
        fn refill<T: Clone>(list: &mut Vec<T>, from: &[T]) -> Vec<T> {
            from.clone_into(list);
            std::mem::take(list)
        }
        *self = Self {
            characters: refill(&mut self.characters, &from.characters),
            hitboxes: refill(&mut self.hitboxes, &from.hitboxes),
            projectiles: refill(&mut self.projectiles, &from.projectiles),
            pickups: refill(&mut self.pickups, &from.pickups),
            hazards: refill(&mut self.hazards, &from.hazards),
            leaders: refill(&mut self.leaders, &from.leaders),
            custom: refill(&mut self.custom, &from.custom),
            ..*from
        };
    }
}

/// A line of the scoreboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leader {
    /// Who.
    pub id: CharacterId,
    /// Its team, from 1; 0 for none.
    pub team: u8,
    /// KOs credited to it in this match.
    pub kos: u16,
    /// KOs suffered in this match.
    pub deaths: u16,
}

/// A monster's brain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MonsterView {
    /// Its state.
    pub mood: Mood,
    /// Whom it is after. Area sync does not tell clients.
    pub target: Option<CharacterId>,
}

/// How a round or match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// This side won.
    Won(Side),
    /// Nobody did.
    Draw,
}

/// What a character is doing. The state picks its clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub enum State {
    /// Standing.
    #[default]
    Idle,
    /// Moving on the ground at more than 1 m/s.
    Run,
    /// The same, away from the way that it faces.
    RunBack,
    /// Rising.
    Jump,
    /// Falling.
    Fall,
    /// Standing, just after a fall. It can act.
    Land,
    /// Crouching.
    Crouch,
    /// Standing with the guard button held, or in blockstun.
    Guard,
    /// The same, crouching.
    CrouchGuard,
    /// Dashing, or warping to a target.
    Dash,
    /// Sliding.
    Slide,
    /// Dodging in the air.
    Dodge,
    /// In a stage of a move.
    Attack,
    /// In a short hitstun.
    HitLight,
    /// In a longer hitstun, or held by a throw.
    HitMedium,
    /// In a long hitstun, or on the way to a knockdown.
    HitHeavy,
    /// Knocked down.
    Down,
    /// Getting up.
    WakeUp,
    /// Knocked out.
    Dead,
    /// Not in the arena: eliminated, or waiting for the next match.
    Out,
}

impl State {
    /// How many states there are.
    pub const COUNT: usize = Self::Out as usize + 1;

    /// Every state, in order.
    pub const ALL: [State; Self::COUNT] = {
        use State::*;
        [
            Idle,
            Run,
            RunBack,
            Jump,
            Fall,
            Land,
            Crouch,
            Guard,
            CrouchGuard,
            Dash,
            Slide,
            Dodge,
            Attack,
            HitLight,
            HitMedium,
            HitHeavy,
            Down,
            WakeUp,
            Dead,
            Out,
        ]
    };

    /// Its name in packs.
    pub fn name(self) -> &'static str {
        #[rustfmt::skip]
        const NAMES: [&str; State::COUNT] = [
            "idle", "run", "run_back", "jump", "fall", "land", "crouch", "guard", "crouch_guard", "dash", "slide",
            "dodge", "attack", "hit_light", "hit_medium", "hit_heavy", "knockdown", "wake_up", "death", "out",
        ];
        NAMES[self as usize]
    }

    /// Whether it is one of the three strengths of hitstun.
    pub fn is_hitstun(self) -> bool {
        matches!(self, Self::HitLight | Self::HitMedium | Self::HitHeavy)
    }

    /// Whether the character is in the fight.
    pub fn is_alive(self) -> bool {
        !matches!(self, Self::Dead | Self::Out)
    }
}

/// One character. Under area sync, a client has the timers, counters and targets of its own alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CharacterView {
    /// Who.
    pub id: CharacterId,
    /// What kind.
    pub kind: KindId,
    /// Its team, from 1; 0 for none.
    pub team: u8,
    /// An index into the game's colours for players: the lowest that was free when it joined.
    pub colour: u8,
    /// Where its feet are.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// A unit vector in world X and Z.
    pub facing: Vec2,
    /// Where it aims.
    pub aim: Aim,
    /// Whether it stands on something.
    pub grounded: bool,
    /// It changes whenever the character is put somewhere else. Never interpolate or smooth across a change.
    pub teleports: u8,
    /// What it is doing.
    pub state: State,
    /// How many more ticks it will be unable to act, hitstop apart; 0 if it can act on the next.
    pub locked_ticks: u16,
    /// How many more ticks it is frozen.
    pub hitstop_ticks: u8,
    /// Whether nothing can hit it.
    pub invulnerable: bool,
    /// Whether hits will not stun it.
    pub armoured: bool,
    /// Whether it holds the ready button.
    pub ready: bool,
    /// The move that it is in.
    pub attack: Option<AttackView>,
    /// The clips that pose it.
    pub animation: Snapshot,
    /// Whom it has locked or last tracked.
    pub target: Option<CharacterId>,
    /// Damage taken: its percent, or what is missing from its bar.
    pub damage: Points,
    /// Stocks left, in modes that have them.
    pub stocks: u8,
    /// KOs credited to it in this match.
    pub kos: u16,
    /// KOs suffered in this match.
    pub deaths: u16,
    /// Rounds won in this match.
    pub round_wins: u8,
    /// How many hits the combo that it is caught in has landed; 0 once it can act.
    pub combo_hits: u8,
    /// That combo's damage.
    pub combo_damage: Points,
    /// Jumps that it can still make before landing.
    pub jumps_left: u8,
    /// Whether it can still dodge before landing.
    pub can_dodge: bool,
    /// Until it can dash again.
    pub dash_cooldown_ticks: u16,
    /// Ticks left on each timer that [`Cooldown::timer`](crate::rules::Cooldown::timer) names.
    pub cooldowns: [u16; MAX_COOLDOWNS],
    /// The value of each of the rules' counters.
    pub counters: [i32; MAX_COUNTERS],
    /// The statuses on it.
    pub statuses: Statuses,
    /// Set for a monster, whose spawn point is the arena's `monsters[id - 1]`.
    pub monster: Option<MonsterView>,
}

/// A running move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttackView {
    /// Which.
    pub of: MoveId,
    /// The slot that started it, from 0; `None` for a motion alone.
    pub slot: Option<u8>,
    /// The stage, from 0.
    pub stage: u8,
    /// The stage's tick that was last played, from 0.
    pub age: u16,
    /// Whether this stage has hit, or been guarded.
    pub connected: bool,
    /// Whether it is waiting for the slot to be let go.
    pub charging: bool,
    /// From 0 to 1.
    pub charge: f32,
}

/// A live hitbox.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HitboxView {
    /// Its stable identity, with its owner.
    pub source: Source,
    /// Which.
    pub def: HitboxId,
    /// Its shape in the world.
    pub solid: Solid,
    /// How many ticks it has lived before this one.
    pub age: u16,
    /// How to draw it.
    pub look: Option<CueId>,
}

/// A projectile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProjectileView {
    /// Its stable identity, with its owner.
    pub source: Source,
    /// Which.
    pub def: ProjectileId,
    /// Its centre.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// Whether it can touch anybody yet.
    pub armed: bool,
}

/// Where a move that is being aimed would go if it were let go now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AimPreview {
    /// The volume that it would fill.
    Volume(Solid),
    /// The arc of its projectile: `from + velocity × t - gravity × t² / 2` upward, until `seconds`.
    Arc {
        /// Where it starts.
        from: Vec3,
        /// In m/s.
        velocity: Vec3,
        /// In m/s².
        gravity: f32,
        /// How long it flies.
        seconds: f32,
    },
}
