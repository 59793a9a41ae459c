//! All the state of a match, as plain data.

mod action;
mod character;
mod check;
mod defence;
mod hitbox;
mod mind;
mod status;
pub(crate) mod walk;

pub(crate) use action::{Action, Attack, BurstKind, Held, Stun};
pub(crate) use character::{Character, Combo, Direction, Press};
pub use check::WorldError;
pub use defence::Defence;
pub(crate) use hitbox::{Flying, Hitbox, Life};
pub(crate) use mind::Mind;
pub use mind::Mood;
pub use status::{ActiveStatus, Statuses};
pub(crate) use walk::is_tame;

use crate::custom::Block;
use crate::rules::{MONSTER_TEAM, PhaseId};
use crate::track::Tracks;
use crate::{CharacterId, CharacterView, Outcome, Random, Rules, Side, Tick};
use serde::{Deserialize, Serialize};

/// All the state of a match. Save it with `clone`, and restore it with `clone_from`, which allocates nothing.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    /// The tick that is played next.
    pub tick: Tick,
    pub(crate) next_id: CharacterId,
    pub(crate) random: Random,
    pub(crate) progress: Progress,
    /// In order of id, and so with the monsters first.
    pub(crate) characters: Vec<Character>,
    /// In order of creation. A projectile is a hitbox that flies.
    pub(crate) hitboxes: Vec<Hitbox>,
    pub(crate) pickups: Vec<Wait>,
    pub(crate) hazards: Vec<Wait>,
    /// Under area sync, one for each character.
    pub(crate) tracks: Tracks,
    /// On a client under area sync, the one character that is played. The others are puppets of their tracks.
    pub(crate) focus: Option<CharacterId>,
    /// It is hashed and encoded after the rest, so that a world without one has no trace of it.
    #[serde(skip)]
    pub(crate) custom: Option<Box<Block>>,
}

/// How far the match has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub(crate) phase: PhaseId,
    pub(crate) phase_ticks: u32,
    /// How many phases have been entered, which keeps their events apart.
    pub(crate) phases_entered: u32,
    pub(crate) rounds: u8,
    /// Who won the last round, and how many in a row.
    pub(crate) streak: Option<(Side, u8)>,
    pub(crate) round_result: Option<Outcome>,
    pub(crate) match_result: Option<Outcome>,
}

impl Progress {
    /// What it is after this many ticks in which nothing but time passes.
    pub fn after(self, ticks: i32) -> Self {
        Self { phase_ticks: self.phase_ticks.saturating_add_signed(ticks), ..self }
    }

    /// The phase.
    pub fn phase(&self) -> PhaseId {
        self.phase
    }

    /// Whether `rules` have its phase.
    pub fn fits(&self, rules: &Rules) -> bool {
        self.phase.is_in(rules)
    }
}

/// The clock of a pickup or hazard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wait {
    pub ticks_left: u32,
    /// How often it has been used, which keeps its events apart.
    pub uses: u32,
}

impl World {
    /// A room with the arena's monsters and no players, in the mode's first phase.
    pub fn new(rules: &Rules, seed: u64) -> Self {
        Self::starting_at(rules, seed, Tick(0))
    }

    /// The same, counting ticks from `tick`.
    #[doc(hidden)]
    pub fn starting_at(rules: &Rules, seed: u64, tick: Tick) -> Self {
        let (limits, monsters) = (rules.mode.limits, &rules.arena.monsters);
        let mut world = Self { tick, ..Self::empty(rules, seed) };
        world.characters.reserve_exact(monsters.len() + usize::from(limits.players));
        world.hitboxes.reserve_exact(limits.hitboxes as usize);
        for home in monsters {
            let mut monster = Character::new(world.next_id, home.kind, MONSTER_TEAM, 0, rules);
            monster.renew(home.spawn, rules);
            world.admit(monster, rules);
        }
        world
    }

    pub(crate) fn empty(rules: &Rules, seed: u64) -> Self {
        let wait = |ticks_left| Wait { ticks_left, uses: 0 };
        Self {
            tick: Tick(0),
            next_id: CharacterId::FIRST,
            random: Random::new(seed),
            progress: Progress::default(),
            characters: Vec::new(),
            hitboxes: Vec::new(),
            pickups: rules.arena.pickups.iter().map(|pickup| wait(pickup.first_ticks)).collect(),
            hazards: rules.arena.hazards.iter().map(|hazard| wait(hazard.first_ticks)).collect(),
            tracks: Tracks::default(),
            focus: None,
            custom: rules.custom.as_ref().map(|custom| custom.start.clone()),
        }
    }

    /// How many characters there are, monsters included.
    pub fn population(&self) -> usize {
        self.characters.len()
    }

    /// The id of the character at an index below [`population`](Self::population).
    #[doc(hidden)]
    pub fn id_at(&self, index: usize) -> CharacterId {
        self.characters[index].id
    }

    /// Adds a character whose id is above all others.
    pub(crate) fn admit(&mut self, character: Character, rules: &Rules) {
        if rules.mode.area().is_some() {
            self.tracks.open(&character, self.tick, rules);
        }
        self.next_id = character.id.next();
        self.characters.push(character);
    }

    /// Removes a character, with its track and hitboxes.
    pub(crate) fn dismiss(&mut self, index: usize) -> Character {
        self.tracks.close(index);
        let character = self.characters.remove(index);
        self.hitboxes.retain(|hitbox| hitbox.source.owner != Some(character.id));
        character
    }

    /// The index of the first player.
    pub(crate) fn first_player(&self, rules: &Rules) -> usize {
        if self.focus.is_some() { 0 } else { rules.arena.monsters.len() }
    }

    pub(crate) fn players(&self, rules: &Rules) -> &[Character] {
        &self.characters[self.first_player(rules)..]
    }

    /// One character, as a game reads it.
    pub fn character(&self, id: CharacterId, rules: &Rules) -> Option<CharacterView> {
        Some(self.characters[self.index_of(id)?].view(rules))
    }

    /// The state of the custom rules, encoded as in [`View::custom`](crate::View::custom).
    pub fn custom_state(&self) -> &[u8] {
        self.custom.as_ref().map_or(&[], |block| &block.state)
    }

    /// How far the match has come.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// Where each character has been, in order of id. There are none without area sync.
    #[doc(hidden)]
    pub fn tracks(&self) -> &Tracks {
        &self.tracks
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
        self.custom.as_ref().map_or_else(|| walk::hash(self), |block| walk::hash(&(walk::hash(self), block)))
    }

    /// The first field in which `other` differs, with both values, such as `characters[1].position[0]: 2.5 != 2`.
    pub fn first_difference(&self, other: &World) -> Option<String> {
        let blocks = self.custom.as_ref().zip(other.custom.as_ref());
        blocks.and_then(|(ours, theirs)| ours.first_difference(theirs)).or_else(|| walk::first_difference(self, other))
    }

    /// The state as bytes, which only the same version of the engine reads.
    pub fn encode(&self) -> Vec<u8> {
        let bytes = match &self.custom {
            Some(block) => postcard::to_allocvec(&(self, block)),
            None => postcard::to_allocvec(self),
        };
        bytes.expect("a world is plain data")
    }

    /// Reads what [`encode`](Self::encode) wrote.
    ///
    /// # Errors
    /// If the bytes are damaged, or are not a state that `rules` can play.
    pub fn decode(bytes: &[u8], rules: &Rules) -> Result<Self, WorldError> {
        let (mut decoded, rest) = postcard::take_from_bytes::<World>(bytes).map_err(|_| WorldError::Malformed)?;
        decoded.custom = match (&rules.custom, postcard::take_from_bytes::<Block>(rest)) {
            (Some(custom), Ok((block, []))) if custom.hooks.accepts(&block.state) => {
                Some(Box::new(Block { differ: custom.start.differ, ..block }))
            }
            (None, _) if rest.is_empty() => None,
            _ => return Err(WorldError::Malformed),
        };
        decoded.check(rules)?;
        let mut world = Self::new(rules, 0);
        world.clone_from(&decoded);
        Ok(world)
    }

    /// A character's place in the order of ids. It changes when an earlier one leaves.
    #[doc(hidden)]
    pub fn index_of(&self, id: CharacterId) -> Option<usize> {
        index_of(&self.characters, id, |character| character.id)
    }

    pub(crate) fn character_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        self.index_of(id).map(|index| &mut self.characters[index])
    }
}

/// Finds `id` in a list that is in order of id.
pub(crate) fn index_of<T>(list: &[T], id: CharacterId, id_of: impl Fn(&T) -> CharacterId) -> Option<usize> {
    crate::lists::find_numbered(list, id.get().into(), |entry| id_of(entry).get().into())
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self {
            characters: Vec::with_capacity(self.characters.capacity()),
            hitboxes: Vec::with_capacity(self.hitboxes.capacity()),
            pickups: Vec::new(),
            hazards: Vec::new(),
            tracks: Tracks::default(),
            custom: None,
            ..*self
        };
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { tick, next_id, random, progress, characters, hitboxes, pickups, hazards, tracks, focus, custom } =
            source;
        (self.tick, self.next_id, self.random, self.progress) = (*tick, *next_id, *random, *progress);
        self.characters.clone_from(characters);
        self.hitboxes.clone_from(hitboxes);
        self.pickups.clone_from(pickups);
        self.hazards.clone_from(hazards);
        self.tracks.copy_from(tracks);
        self.focus = *focus;
        if custom.is_some() || self.custom.is_some() {
            self.custom.clone_from(custom);
        }
    }
}
