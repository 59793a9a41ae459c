//! One character, as plain data.

use crate::HitstopVec3;
use crate::boundary::{index, who};
use hitstop_sim::{AttackView, CharacterView, Mood, Rules, State};

/// What a character is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum HitstopState {
    /// Standing.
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

impl From<State> for HitstopState {
    fn from(state: State) -> Self {
        match state {
            State::Idle => Self::Idle,
            State::Run => Self::Run,
            State::RunBack => Self::RunBack,
            State::Jump => Self::Jump,
            State::Fall => Self::Fall,
            State::Land => Self::Land,
            State::Crouch => Self::Crouch,
            State::Guard => Self::Guard,
            State::CrouchGuard => Self::CrouchGuard,
            State::Dash => Self::Dash,
            State::Slide => Self::Slide,
            State::Dodge => Self::Dodge,
            State::Attack => Self::Attack,
            State::HitLight => Self::HitLight,
            State::HitMedium => Self::HitMedium,
            State::HitHeavy => Self::HitHeavy,
            State::Down => Self::Down,
            State::WakeUp => Self::WakeUp,
            State::Dead => Self::Dead,
            State::Out => Self::Out,
        }
    }
}

/// The state of a monster's brain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum HitstopMood {
    /// It is no monster.
    None,
    /// Standing or patrolling.
    Idle,
    /// Going to its target.
    Chase,
    /// In an attack from afar.
    RangedAttack,
    /// Going home, and ignoring players.
    Return,
    /// In an attack from near.
    MeleeAttack,
}

impl From<Mood> for HitstopMood {
    fn from(mood: Mood) -> Self {
        match mood {
            Mood::Idle => Self::Idle,
            Mood::Chase => Self::Chase,
            Mood::RangedAttack => Self::RangedAttack,
            Mood::Return => Self::Return,
            Mood::MeleeAttack => Self::MeleeAttack,
        }
    }
}

/// One clip's part in a pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HitstopBlendSlot {
    /// An index into the clips of the character's kind.
    pub clip: i32,
    /// How far through the clip, from 0 to 1.
    pub progress: f32,
    /// Its share of the pose. The shares add up to 1.
    pub weight: f32,
}

/// A status that has not worn off yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct HitstopActiveStatus {
    /// An index into the rules' statuses.
    pub status: u16,
    /// Until it wears off.
    pub ticks_left: u16,
}

/// The move that a character is in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HitstopAttack {
    /// An index into the rules' moves; -1 if it is in none.
    pub move_index: i32,
    /// The move slot that started it, from 0; -1 for a motion alone.
    pub slot: i32,
    /// From 0 to 1.
    pub charge: f32,
    /// The stage's tick that was last played, from 0.
    pub age: u16,
    /// The stage, from 0.
    pub stage: u8,
    /// Whether this stage has hit, or been guarded.
    pub connected: bool,
    /// Whether it is waiting for the slot to be let go.
    pub charging: bool,
}

impl From<Option<AttackView>> for HitstopAttack {
    fn from(attack: Option<AttackView>) -> Self {
        let Some(AttackView { of, slot, stage, age, connected, charging, charge }) = attack else {
            return Self { move_index: -1, slot: -1, ..Self::default() };
        };
        Self { move_index: of.0.into(), slot: index(slot), charge, age, stage, connected, charging }
    }
}

/// One character. It holds no pointer, so a copy can be kept. Under area sync, a client has the timers, counters and
/// targets of its own character alone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct HitstopCharacter {
    /// Who: from 1, kept through death, and never reused in a room.
    pub id: u32,
    /// An index into the rules' kinds, which names its model, clips and bones.
    pub kind: i32,
    /// Where its feet are.
    pub position: HitstopVec3,
    /// In m/s.
    pub velocity: HitstopVec3,
    /// A level unit vector: where its model's +Z points.
    pub facing: HitstopVec3,
    /// Where it aims, from +Z toward +X.
    pub yaw_rad: f32,
    /// Where it aims, upward.
    pub pitch_rad: f32,
    /// What it is doing.
    pub state: HitstopState,
    /// The move that it is in.
    pub attack: HitstopAttack,
    /// The clips that pose it, the newest first.
    pub slots: [HitstopBlendSlot; 5],
    /// How many of those are in use.
    pub slot_count: u32,
    /// Where its bones start among the view's. They are in the order of its kind's.
    pub first_bone: u32,
    /// How many there are; 0 if bones are not asked for.
    pub bone_count: u32,
    /// Where its hurtboxes start among the view's. They are in the order of its kind's.
    pub first_hurtbox: u32,
    /// How many there are; 0 if hurtboxes are not asked for.
    pub hurtbox_count: u32,
    /// Whom it has locked or last tracked; 0 for nobody.
    pub target: u32,
    /// Its brain's state, if it is a monster.
    pub mood: HitstopMood,
    /// Whom a monster is after; 0 for nobody. Area sync does not tell clients.
    pub prey: u32,
    /// Damage taken: its percent, or what is missing from its bar.
    pub damage: f32,
    /// What is left of its bar.
    pub health: f32,
    /// The whole bar; 0 with damage percent.
    pub max_health: f32,
    /// The damage of the combo that it is caught in.
    pub combo_damage: f32,
    /// The value of each of the rules' counters.
    pub counters: [i32; 8],
    /// Ticks left on each cooldown timer. A move names its own.
    pub cooldowns: [u16; 16],
    /// The statuses on it.
    pub statuses: [HitstopActiveStatus; 6],
    /// How many of those are in use.
    pub status_count: u32,
    /// How many more ticks it will be unable to act, hitstop apart.
    pub locked_ticks: u16,
    /// Until it can dash again.
    pub dash_cooldown_ticks: u16,
    /// KOs credited to it in this match.
    pub kos: u16,
    /// KOs suffered in this match.
    pub deaths: u16,
    /// Its team, from 1; 0 for none.
    pub team: u8,
    /// An index into the game's colours for players: the lowest that was free when it joined.
    pub colour: u8,
    /// It changes whenever the character is put somewhere else. Never smooth across a change.
    pub teleports: u8,
    /// How many more ticks it is frozen.
    pub hitstop_ticks: u8,
    /// Stocks left, in modes that have them.
    pub stocks: u8,
    /// Rounds won in this match.
    pub round_wins: u8,
    /// How many hits the combo that it is caught in has landed.
    pub combo_hits: u8,
    /// Jumps that it can still make before landing.
    pub jumps_left: u8,
    /// Whether it stands on something.
    pub grounded: bool,
    /// Whether nothing can hit it.
    pub invulnerable: bool,
    /// Whether hits will not stun it.
    pub armoured: bool,
    /// Whether it holds the ready button.
    pub ready: bool,
    /// Whether it can still dodge before landing.
    pub can_dodge: bool,
}

impl HitstopCharacter {
    /// `bones` and `hurtboxes` are each a first index and a count.
    pub(crate) fn new(view: &CharacterView, rules: &Rules, bones: (u32, u32), hurtboxes: (u32, u32)) -> Self {
        // Taken apart in full, so that a new field does not compile until C has it.
        #[rustfmt::skip]
        let CharacterView {
            id, kind, team, colour, position, velocity, facing, aim, grounded, teleports, state, locked_ticks,
            hitstop_ticks, invulnerable, armoured, ready, attack, ref animation, target, damage, stocks, kos, deaths,
            round_wins, combo_hits, combo_damage, jumps_left, can_dodge, dash_cooldown_ticks, cooldowns, counters,
            ref statuses, monster,
        } = *view;
        let (health, max_health) = view.health(rules).unwrap_or_default();
        let blend = animation.blend().map(|(slot, weight)| HitstopBlendSlot {
            clip: slot.clip.into(),
            progress: slot.progress(),
            weight,
        });
        let (slots, slot_count) = inline(blend);
        let (statuses, status_count) = inline(
            statuses.iter().map(|it| HitstopActiveStatus { status: it.status.0.into(), ticks_left: it.ticks_left }),
        );
        Self {
            id: id.get(),
            kind: kind.0.into(),
            position: position.into(),
            velocity: velocity.into(),
            facing: HitstopVec3 { x: facing.x, y: 0.0, z: facing.y },
            yaw_rad: aim.yaw_rad(),
            pitch_rad: aim.pitch_rad(),
            state: state.into(),
            attack: attack.into(),
            slots,
            slot_count,
            first_bone: bones.0,
            bone_count: bones.1,
            first_hurtbox: hurtboxes.0,
            hurtbox_count: hurtboxes.1,
            target: who(target),
            mood: monster.map_or(HitstopMood::None, |monster| monster.mood.into()),
            prey: who(monster.and_then(|monster| monster.target)),
            damage: damage.get(),
            health: health.get(),
            max_health: max_health.get(),
            combo_damage: combo_damage.get(),
            counters,
            cooldowns,
            statuses,
            status_count,
            locked_ticks,
            dash_cooldown_ticks,
            kos,
            deaths,
            team,
            colour,
            teleports,
            hitstop_ticks,
            stocks,
            round_wins,
            combo_hits,
            jumps_left,
            grounded,
            invulnerable,
            armoured,
            ready,
            can_dodge,
        }
    }
}

/// The items at the start of an array, and how many they are.
fn inline<T: Copy + Default, const N: usize>(items: impl Iterator<Item = T>) -> ([T; N], u32) {
    let (mut array, mut count) = ([T::default(); N], 0);
    for item in items {
        array[count] = item;
        count += 1;
    }
    (array, count as u32)
}
