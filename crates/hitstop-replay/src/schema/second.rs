//! What a replay stores as the match goes. A `tick` here counts from the start of its second.

use super::in_metres;
use prost::Message;
use serde::Serialize;

/// One second of the match. The last can be shorter.
#[derive(Clone, PartialEq, Message)]
pub struct Second {
    /// The rows that changed.
    #[prost(message, repeated, tag = "1")]
    pub tracks: Vec<Track>,
    /// What the host did, in order.
    #[prost(message, repeated, tag = "2")]
    pub commands: Vec<Command>,
    /// What happened, in order.
    #[prost(message, repeated, tag = "3")]
    pub events: Vec<Event>,
    /// Each hit and near miss, in order.
    #[prost(message, repeated, tag = "4")]
    pub contacts: Vec<Contact>,
    /// The world's hash after its last tick; `None` if it is short, and for most seconds of a large world.
    #[prost(fixed64, optional, tag = "5")]
    pub hash: Option<u64>,
}

/// How one row of one table changed during a second.
#[derive(Clone, PartialEq, Message)]
pub struct Track {
    /// Characters 0, inputs 1, hitboxes 2, the match 3, pickups 4, the state of custom rules 5.
    #[prost(uint32, tag = "1")]
    pub table: u32,
    /// The row.
    #[prost(uint64, tag = "2")]
    pub id: u64,
    /// Those that changed.
    #[prost(message, repeated, tag = "3")]
    pub columns: Vec<Column>,
}

/// How one number changed during a second.
#[derive(Clone, PartialEq, Message)]
pub struct Column {
    /// Which of its row's numbers.
    #[prost(uint32, tag = "1")]
    pub index: u32,
    /// Pairs of a count of ticks, and what is added on each of them.
    #[prost(sint32, repeated, tag = "2")]
    pub runs: Vec<i32>,
}

/// Every row as it stands between two seconds, so that seeking need not start from the beginning.
#[derive(Clone, PartialEq, Message)]
pub struct Key {
    /// Those that are present.
    #[prost(message, repeated, tag = "1")]
    pub rows: Vec<Row>,
}

/// One row of a [`Key`].
#[derive(Clone, PartialEq, Message)]
pub struct Row {
    /// As in a [`Track`].
    #[prost(uint32, tag = "1")]
    pub table: u32,
    /// As in a [`Track`].
    #[prost(uint64, tag = "2")]
    pub id: u64,
    /// Its numbers. Those left out are 0.
    #[prost(sint32, repeated, tag = "3")]
    pub values: Vec<i32>,
}

/// What those who joined during the next second call themselves.
#[derive(Clone, PartialEq, Message)]
pub struct Names {
    /// One for each who gave a name.
    #[prost(message, repeated, tag = "1")]
    pub names: Vec<Name>,
}

/// A player's name.
#[derive(Clone, PartialEq, Message)]
pub struct Name {
    /// Whose.
    #[prost(uint32, tag = "1")]
    pub character: u32,
    /// As the player gave it.
    #[prost(string, tag = "2")]
    pub name: String,
}

/// A change that the host made.
#[derive(Clone, PartialEq, Message, Serialize)]
pub struct Command {
    /// When.
    #[prost(uint32, tag = "1")]
    #[serde(skip)]
    pub tick: u32,
    /// `join`, `leave`, `restart`, `place`, `set_damage`, `set_counter` or `claim`.
    #[prost(string, tag = "2")]
    pub kind: String,
    /// To whom, or whose claim.
    #[prost(uint32, optional, tag = "3")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character: Option<u32>,
    /// The kind of character that joined, or the counter.
    #[prost(string, optional, tag = "4")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The team, the damage in hundredths, or the counter's value.
    #[prost(sint32, optional, tag = "5")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<i32>,
    /// X, Y and Z, then the facing's X and Z.
    #[prost(float, repeated, tag = "6")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub place: Vec<f32>,
    /// Whom a claim is about.
    #[prost(uint32, optional, tag = "7")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<u32>,
    /// The clip, time and weight of each blend slot of a claim.
    #[prost(uint32, repeated, tag = "8")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub animation: Vec<u32>,
}

/// Something that happened.
#[derive(Clone, PartialEq, Message, Serialize)]
pub struct Event {
    /// When.
    #[prost(uint32, tag = "1")]
    #[serde(skip)]
    pub tick: u32,
    /// Such as `hit`, `jumped` or `knocked_out`.
    #[prost(string, tag = "2")]
    pub kind: String,
    /// Who did it.
    #[prost(uint32, optional, tag = "3")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<u32>,
    /// To whom; or who is credited with a knockout, or won alone.
    #[prost(uint32, optional, tag = "4")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<u32>,
    /// Where.
    #[prost(sint32, repeated, tag = "5")]
    #[serde(skip_serializing_if = "Vec::is_empty", rename = "position", serialize_with = "in_metres")]
    pub position_mm: Vec<i32>,
    /// The move, hitbox, projectile, cue, status, pickup or phase.
    #[prost(string, optional, tag = "6")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Negative heals.
    #[prost(float, optional, tag = "7")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<f32>,
    /// The stage of a move, from 0; the ticks of stun; or the team that won.
    #[prost(uint32, optional, tag = "8")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<u32>,
    /// Where a shot stopped.
    #[prost(sint32, repeated, tag = "9")]
    #[serde(skip_serializing_if = "Vec::is_empty", rename = "end", serialize_with = "in_metres")]
    pub end_mm: Vec<i32>,
}

/// A hitbox and a character that met, or nearly did.
#[derive(Clone, PartialEq, Message)]
pub struct Contact {
    /// When.
    #[prost(uint32, tag = "1")]
    pub tick: u32,
    /// Whose hitbox; `None` for the arena's.
    #[prost(uint32, optional, tag = "2")]
    pub attacker: Option<u32>,
    /// Whom it met.
    #[prost(uint32, tag = "3")]
    pub victim: u32,
    /// Its index in the header.
    #[prost(uint32, tag = "4")]
    pub hitbox: u32,
    /// The index of the victim's hurtbox.
    #[prost(uint32, tag = "5")]
    pub hurtbox: u32,
    /// The rule that decided, such as `hit`, `guarded` or `missed`.
    #[prost(string, tag = "6")]
    pub verdict: String,
    /// The distance between the two shapes; 0 or less if they touched.
    #[prost(float, tag = "7")]
    pub gap_m: f32,
    /// The two ends of the hitbox, and for a box its up in thousandths.
    #[prost(sint32, repeated, tag = "8")]
    pub hitbox_mm: Vec<i32>,
    /// The two ends of the hurtbox, as it was tested.
    #[prost(sint32, repeated, tag = "9")]
    pub hurtbox_mm: Vec<i32>,
    /// Midway between the two shapes.
    #[prost(sint32, repeated, tag = "10")]
    pub point_mm: Vec<i32>,
    /// What it dealt.
    #[prost(float, optional, tag = "11")]
    pub damage: Option<f32>,
    /// In modes that rewind.
    #[prost(message, optional, tag = "12")]
    pub rewind: Option<Rewind>,
}

/// How a victim was tested as the attacker saw it.
#[derive(Clone, PartialEq, Message, Serialize)]
pub struct Rewind {
    /// How far back.
    #[prost(float, tag = "1")]
    pub ticks: f32,
    /// How far the pose that the attacker claimed was from the server's; `None` without a claim.
    #[prost(float, optional, tag = "2")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim_delta: Option<f32>,
    /// Whether the claimed pose was the one tested.
    #[prost(bool, tag = "3")]
    pub claim_used: bool,
}
