//! What a replay stores once.

use prost::Message;

/// The first record: what was played, and all that is needed to draw it.
#[derive(Clone, PartialEq, Message)]
pub struct Header {
    /// The release of Hitstop that recorded it.
    #[prost(string, tag = "1")]
    pub release: String,
    /// The hash of the pack's files.
    #[prost(string, tag = "2")]
    pub pack_hash: String,
    /// The mode's name.
    #[prost(string, tag = "3")]
    pub mode: String,
    /// The server's name for the room; empty without a server.
    #[prost(string, tag = "4")]
    pub room: String,
    /// What the world was seeded with.
    #[prost(fixed64, tag = "5")]
    pub seed: u64,
    /// The number of the first tick. Later ones wrap round to 0.
    #[prost(uint32, tag = "6")]
    pub first_tick: u32,
    /// Ticks in a second.
    #[prost(uint32, tag = "7")]
    pub tick_hz: u32,
    /// Whether characters move along X alone.
    #[prost(bool, tag = "8")]
    pub on_line: bool,
    /// Where it was played.
    #[prost(message, optional, tag = "9")]
    pub arena: Option<Arena>,
    /// The characters that could take part.
    #[prost(message, repeated, tag = "10")]
    pub kinds: Vec<Kind>,
    /// Every hitbox.
    #[prost(message, repeated, tag = "11")]
    pub hitboxes: Vec<HitboxKind>,
    /// The names of the moves.
    #[prost(string, repeated, tag = "12")]
    pub moves: Vec<String>,
    /// The names of the states that a character can be in.
    #[prost(string, repeated, tag = "13")]
    pub states: Vec<String>,
    /// The names of the match's phases.
    #[prost(string, repeated, tag = "14")]
    pub phases: Vec<String>,
    /// The names of the characters' counters.
    #[prost(string, repeated, tag = "15")]
    pub counters: Vec<String>,
    /// That of the rules.
    #[prost(fixed64, tag = "16")]
    pub fingerprint: u64,
    /// The name and version of the custom rules, such as `king-of-the-hill v1`; empty without any.
    #[prost(string, tag = "17")]
    pub custom_rules: String,
}

/// An arena.
#[derive(Clone, PartialEq, Message)]
pub struct Arena {
    /// Its name in the pack.
    #[prost(string, tag = "1")]
    pub name: String,
    /// Its boxes and ramps.
    #[prost(message, repeated, tag = "2")]
    pub blocks: Vec<Block>,
    /// Its mesh, with nine coordinates for each triangle.
    #[prost(float, repeated, tag = "3")]
    pub triangles: Vec<f32>,
    /// What can be collected.
    #[prost(message, repeated, tag = "4")]
    pub pickups: Vec<Pickup>,
}

/// A part of the level.
#[derive(Clone, PartialEq, Message)]
pub struct Block {
    /// `floor`, `solid`, `platform`, or the way that a ramp rises: `+x`, `-x`, `+z` or `-z`.
    #[prost(string, tag = "1")]
    pub kind: String,
    /// Its least corner, then its greatest.
    #[prost(float, repeated, tag = "2")]
    pub corners: Vec<f32>,
}

/// Something to collect.
#[derive(Clone, PartialEq, Message)]
pub struct Pickup {
    /// Its name in the pack.
    #[prost(string, tag = "1")]
    pub name: String,
    /// Its centre.
    #[prost(float, repeated, tag = "2")]
    pub position: Vec<f32>,
    /// Its size.
    #[prost(float, tag = "3")]
    pub radius_m: f32,
}

/// A kind of character.
#[derive(Clone, PartialEq, Message)]
pub struct Kind {
    /// Its name in the pack.
    #[prost(string, tag = "1")]
    pub name: String,
    /// Its whole bar; `None` with damage percent.
    #[prost(float, optional, tag = "2")]
    pub health: Option<f32>,
    /// How tall it stands.
    #[prost(float, tag = "3")]
    pub height_m: f32,
    /// What can be hit.
    #[prost(message, repeated, tag = "4")]
    pub hurtboxes: Vec<Hurtbox>,
    /// Its baked poses.
    #[prost(message, repeated, tag = "5")]
    pub clips: Vec<Clip>,
}

/// A capsule that can be hit.
#[derive(Clone, PartialEq, Message)]
pub struct Hurtbox {
    /// Its name in the pack.
    #[prost(string, tag = "1")]
    pub name: String,
    /// Its radius.
    #[prost(float, tag = "2")]
    pub radius_m: f32,
    /// Multiplies the damage of a hit on it.
    #[prost(float, tag = "3")]
    pub damage_factor: f32,
}

/// Where the hurtboxes are, in the character's own space, at even steps from a clip's start to its end.
#[derive(Clone, PartialEq, Message)]
pub struct Clip {
    /// Its name in the rig.
    #[prost(string, tag = "1")]
    pub name: String,
    /// How many steps there are.
    #[prost(uint32, tag = "2")]
    pub samples: u32,
    /// For each of the six coordinates of each hurtbox's line, its change at each sample, starting from 0.
    #[prost(sint32, repeated, tag = "3")]
    pub changes_mm: Vec<i32>,
}

/// A kind of hitbox.
#[derive(Clone, PartialEq, Message)]
pub struct HitboxKind {
    /// Its name in the pack.
    #[prost(string, tag = "1")]
    pub name: String,
    /// `capsule`, `box`, `cone` or `ray`.
    #[prost(string, tag = "2")]
    pub shape: String,
    /// A capsule's radius; a box's half width and half height; a cone's radius for each metre of its length.
    #[prost(float, repeated, tag = "3")]
    pub size: Vec<f32>,
    /// Which guard stops it: `high`, `mid`, `low` or `unguardable`; empty if it is harmless, or nobody guards.
    #[prost(string, tag = "4")]
    pub height: String,
    /// The higher wins where two attacks meet.
    #[prost(sint32, tag = "5")]
    pub priority: i32,
}
