//! All the state of a match, as plain data.

mod action;
mod character;
mod check;
mod hitbox;
mod status;
mod walk;

pub(crate) use action::{Action, Attack, BurstKind, Held, Stun};
pub(crate) use character::{Character, Combo, Direction, Press};
pub use check::WorldError;
pub(crate) use hitbox::{Flying, Hitbox, Life};
pub use status::{ActiveStatus, Statuses};

use crate::rules::PhaseId;
use crate::{CharacterId, Outcome, Random, Rules, Side, Tick};
use serde::{Deserialize, Serialize};

/// All the state of a match. Save it with `clone`, and restore it with `clone_from`, which allocates nothing.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    /// The tick that is played next.
    pub tick: Tick,
    pub(crate) next_id: CharacterId,
    pub(crate) random: Random,
    pub(crate) progress: Progress,
    /// In order of id.
    pub(crate) characters: Vec<Character>,
    /// In order of creation. A projectile is a hitbox that flies.
    pub(crate) hitboxes: Vec<Hitbox>,
    pub(crate) pickups: Vec<Wait>,
    pub(crate) hazards: Vec<Wait>,
}

/// How far the match has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub phase: PhaseId,
    pub phase_ticks: u32,
    /// How many phases have been entered, which keeps their events apart.
    pub phases_entered: u32,
    pub rounds: u8,
    /// Who won the last round, and how many in a row.
    pub streak: Option<(Side, u8)>,
    pub round_result: Option<Outcome>,
    pub match_result: Option<Outcome>,
}

/// The clock of a pickup or hazard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wait {
    pub ticks_left: u32,
    /// How often it has been used, which keeps its events apart.
    pub uses: u32,
}

impl World {
    /// A room without players, in the mode's first phase.
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let wait = |ticks_left| Wait { ticks_left, uses: 0 };
        Self {
            tick: Tick(0),
            next_id: CharacterId::FIRST,
            random: Random::new(seed),
            progress: Progress::default(),
            characters: Vec::with_capacity(usize::from(rules.mode.limits.players)),
            hitboxes: Vec::with_capacity(rules.mode.limits.hitboxes as usize),
            pickups: rules.arena.pickups.iter().map(|pickup| wait(pickup.first_ticks)).collect(),
            hazards: rules.arena.hazards.iter().map(|hazard| wait(hazard.first_ticks)).collect(),
        }
    }

    /// The lowest id that a [`Command::Join`](crate::Command::Join) can give out.
    pub fn next_id(&self) -> CharacterId {
        self.next_id
    }

    /// Whether this character is in the room.
    pub fn contains(&self, id: CharacterId) -> bool {
        self.index_of(id).is_some()
    }

    /// A hash of all the state, the same on every platform. -0 hashes as 0.
    pub fn hash(&self) -> u64 {
        walk::hash(self)
    }

    /// The first field in which `other` differs, with both values, such as `characters[1].position[0]: 2.5 != 2`.
    pub fn first_difference(&self, other: &World) -> Option<String> {
        walk::first_difference(self, other)
    }

    /// The state as bytes, which only the same version of the engine reads.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a world is plain data")
    }

    /// Reads what [`encode`](Self::encode) wrote.
    ///
    /// # Errors
    /// If the bytes are damaged, or are not a state that `rules` can play.
    pub fn decode(bytes: &[u8], rules: &Rules) -> Result<Self, WorldError> {
        let Ok((decoded, [])) = postcard::take_from_bytes::<World>(bytes) else { return Err(WorldError::Malformed) };
        decoded.check(rules)?;
        let mut world = Self::new(rules, 0);
        world.clone_from(&decoded);
        Ok(world)
    }

    pub(crate) fn index_of(&self, id: CharacterId) -> Option<usize> {
        index_of(&self.characters, id, |character| character.id)
    }

    pub(crate) fn character_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        self.index_of(id).map(|index| &mut self.characters[index])
    }
}

/// Finds `id` in a list that is in order of id. Until somebody leaves, the first guess is right.
pub(crate) fn index_of<T>(list: &[T], id: CharacterId, id_of: impl Fn(&T) -> CharacterId) -> Option<usize> {
    let guess = id.get() as usize - 1;
    if list.get(guess).is_some_and(|entry| id_of(entry) == id) {
        return Some(guess);
    }
    list.binary_search_by_key(&id, id_of).ok()
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self {
            characters: Vec::with_capacity(self.characters.capacity()),
            hitboxes: Vec::with_capacity(self.hitboxes.capacity()),
            pickups: Vec::new(),
            hazards: Vec::new(),
            ..*self
        };
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { tick, next_id, random, progress, characters, hitboxes, pickups, hazards } = source;
        (self.tick, self.next_id, self.random, self.progress) = (*tick, *next_id, *random, *progress);
        self.characters.clone_from(characters);
        self.hitboxes.clone_from(hitboxes);
        self.pickups.clone_from(pickups);
        self.hazards.clone_from(hazards);
    }
}
