//! What a pack compiles to: one mode, one arena and the characters, in ticks, metres and seconds.
//!
//! `hitstop-pack` checks designers' files and builds these types. The simulation trusts them: every id is in range,
//! every number is finite, and every stated limit holds.

mod arena;
mod body;
mod counter;
mod flow;
mod hit;
mod kind;
mod mode;
mod monster;
mod moves;
mod projectile;

pub use arena::*;
pub use body::*;
pub use counter::*;
pub use flow::*;
pub use hit::*;
pub use kind::*;
pub use mode::*;
pub use monster::*;
pub use moves::*;
pub use projectile::*;

use serde::{Deserialize, Serialize};

/// Everything about a match that does not change while it runs. Index it with an id: `rules[move_id]`.
#[derive(Clone, Debug)]
pub struct Rules {
    /// Equal on two machines exactly when they compiled the same pack, mode and arena.
    pub fingerprint: u64,
    /// The mechanisms that are switched on, and the match flow.
    pub mode: Mode,
    /// Where the match is played.
    pub arena: Arena,
    /// The characters. The first is the default.
    pub kinds: Vec<Kind>,
    /// Every character's moves.
    pub moves: Vec<Move>,
    /// Every hitbox of every move, projectile and hazard.
    pub hitboxes: Vec<HitboxDef>,
    /// Every kind of projectile.
    pub projectiles: Vec<ProjectileDef>,
    /// Every status.
    pub statuses: Vec<Status>,
    /// The named counters that every character has; at most [`MAX_COUNTERS`].
    pub counters: Vec<Counter>,
    /// The motion inputs; at most [`MAX_MOTIONS`].
    pub motions: Vec<Motion>,
    /// The keys that a game turns into effects and sounds.
    pub cues: Vec<String>,
    /// The game's own rules, if the mode names some.
    pub custom: Option<crate::custom::Custom>,
}

impl Rules {
    /// The character with this name, in any letter case.
    pub fn kind_named(&self, name: &str) -> Option<KindId> {
        self.kinds.iter().position(|kind| kind.name.eq_ignore_ascii_case(name)).map(|index| KindId(index as u16))
    }

    /// The move that a press starts, cooldown apart. `motions` has a bit for each motion that led up to it.
    pub fn bound_move(
        &self,
        kind: KindId,
        counters: &[i32; MAX_COUNTERS],
        slot: Option<u8>,
        motions: u16,
        stance: Stances,
    ) -> Option<MoveId> {
        let fits = |binding: &&Binding| {
            binding.slot == slot
                && binding.stances.contains(stance)
                && binding.motion.is_none_or(|motion| motions >> motion.0 & 1 == 1)
                && self[binding.starts].allows(counters)
        };
        self[kind].bindings.iter().find(fits).map(|binding| binding.starts)
    }
}

macro_rules! table_ids {
    ($($id:ident($number:ty) => $($table:ident).+: $entry:ty;)*) => {$(
        #[doc = concat!("Names a [`", stringify!($entry), "`] in [`Rules`].")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $id(pub $number);

        impl $id {
            /// Whether `rules` has this entry. Check an id that came from outside before indexing with it.
            pub fn is_in(self, rules: &Rules) -> bool {
                usize::from(self.0) < rules.$($table).+.len()
            }
        }

        impl std::ops::Index<$id> for Rules {
            type Output = $entry;
            fn index(&self, id: $id) -> &$entry {
                &self.$($table).+[usize::from(id.0)]
            }
        }
    )*};
}

table_ids! {
    KindId(u16) => kinds: Kind;
    MoveId(u16) => moves: Move;
    HitboxId(u16) => hitboxes: HitboxDef;
    ProjectileId(u16) => projectiles: ProjectileDef;
    StatusId(u8) => statuses: Status;
    CounterId(u8) => counters: Counter;
    MotionId(u8) => motions: Motion;
    CueId(u16) => cues: String;
    PhaseId(u8) => mode.flow.phases: Phase;
}

/// A span of a stage's ticks, counted from 0: `start` is in it and `end` is not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window {
    /// The first tick.
    pub start: u16,
    /// The tick after the last.
    pub end: u16,
}

impl Window {
    /// Whether `tick` is in the window.
    pub fn contains(self, tick: u16) -> bool {
        self.start <= tick && tick < self.end
    }
}
