//! Hitstop's simulation: [`Rules`], [`World`], [`tick`], [`Event`], [`View`] and [`Bot`].
//!
//! It touches no file, clock, thread or socket, and gives the same bits on x86-64, ARM64 and wasm.

#![warn(missing_docs)]

mod animation;
mod bot;
#[doc(hidden)]
pub mod bytes;
pub mod custom;
mod event;
mod grid;
mod input;
pub mod level;
#[doc(hidden)]
pub mod lists;
mod random;
pub mod rules;
pub mod shape;
mod step;
pub mod track;
mod units;
mod view;
mod world;

pub use animation::{BlendSlot, Snapshot};
pub use bot::{Behaviour, Bot, Dummy};
pub use event::{Event, EventKey, EventKind, Events, Impact, Side, Source};
pub use glam::{Mat3, Vec2, Vec3};
pub use grid::Grid;
pub use input::{Aim, Buttons, Command, Input, Inputs, SLOTS, Seen, Stick};
pub use random::Random;
pub use rules::Rules;
pub use step::{Claimed, Contact, Rewind, Scratch, Verdict, tick};
pub use units::{CharacterId, Points, Tick};
pub use view::{
    AimPreview, AttackView, CharacterView, HitboxView, Leader, MonsterView, Outcome, ProjectileView, State, View,
};
pub use world::{ActiveStatus, Mood, Statuses, World, WorldError};
