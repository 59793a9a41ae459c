//! Hitstop's simulation: [`Rules`], [`World`], [`tick`], [`Event`], [`View`] and [`Bot`].
//!
//! It touches no file, clock, thread or socket, and gives the same bits on x86-64, ARM64 and wasm.
//!
//! ```
//! use hitstop_sim::{Buttons, Command, Input, Inputs, Scratch, View, World, tick};
//!
//! let rules = hitstop_pack::Pack::embedded().compile("training", None)?;
//! let (mut world, mut scratch, mut events) = (World::new(&rules, 1), Scratch::new(&rules), Vec::new());
//! let id = world.next_id();
//! let join = Command::Join { id, kind: rules.kind_named("brawler").unwrap(), team: None };
//! tick(&mut world, &rules, &Inputs { commands: vec![join], ..Inputs::default() }, &mut scratch, &mut events);
//!
//! // Rollback is a copy of the world, and the same inputs again.
//! let mut saved = world.clone();
//! let jump = Inputs { players: vec![(id, Input { pressed: Buttons::JUMP, ..Input::default() })], commands: vec![] };
//! tick(&mut world, &rules, &jump, &mut scratch, &mut events);
//! tick(&mut saved, &rules, &jump, &mut scratch, &mut events);
//! assert_eq!(saved.hash(), world.hash());
//!
//! let mut view = View::default();
//! view.capture(&world, &rules);
//! assert!(view.character(id).unwrap().velocity.y > 0.0);
//! # Ok::<(), hitstop_pack::Errors>(())
//! ```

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
#[doc(hidden)]
pub mod track;
mod units;
mod view;
mod world;

pub use animation::{BlendSlot, Snapshot};
pub use bot::{Behaviour, Bot, Dummy};
pub use event::{Event, EventKey, EventKind, Events, Impact, Side, Source};
pub use glam::{Mat3, Vec2, Vec3};
pub use input::{Aim, Buttons, Command, Input, Inputs, SLOTS, Seen, Stick};
pub use random::Random;
pub use rules::Rules;
pub use step::{Contact, Rewind, Scratch, Verdict, tick};
pub use units::{CharacterId, Points, Tick};
pub use view::{
    AimPreview, AttackView, CharacterView, HitboxView, Leader, MonsterView, Outcome, ProjectileView, State, View,
};
pub use world::{ActiveStatus, Mood, Statuses, World, WorldError};

// What is hidden, here and elsewhere, is for Hitstop's other crates, and can change in any release.
#[doc(hidden)]
pub use {grid::Grid, step::Claimed};
