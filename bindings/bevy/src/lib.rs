//! Plays Hitstop in Bevy. Tell [`Hitstop`] to join or play, and write [`Controls`]. [`Character`] and [`Projectile`]
//! entities then follow the match, and its events arrive as [`Happened`] messages.
//!
//! ```
//! use bevy_app::prelude::*;
//! use bevy_ecs::prelude::*;
//! use hitstop_bevy::client::{Buttons, Offline, Player, Session};
//! use hitstop_bevy::{Character, Controls, Hitstop, HitstopPlugin, HitstopSystems};
//!
//! fn attack(mut controls: ResMut<Controls>) {
//!     controls.pressed |= Buttons::SLOT_1;
//! }
//!
//! let mut app = App::new();
//! app.add_plugins(HitstopPlugin).add_systems(Update, attack.in_set(HitstopSystems::Input));
//!
//! let session = Session::offline(Offline { bots: vec![Player::bot(5)], ..Offline::default() })?;
//! app.world_mut().resource_mut::<Hitstop>().play(session);
//! app.update();
//! assert_eq!(app.world_mut().query::<&Character>().iter(app.world()).count(), 2);
//! # Ok::<(), hitstop_bevy::client::Error>(())
//! ```

mod character;
mod controls;
mod messages;
mod projectile;
mod session;
mod space;
mod state;

pub use character::{Bone, Character, Characters, LocalPlayer, PlayerName, PlayingClip};
pub use controls::{Controls, OtherControls};
pub use hitstop_client as client;
pub use hitstop_sim as sim;
pub use messages::{Cancelled, Confirmed, Happened, MatchEvent};
pub use projectile::Projectile;
pub use session::{Connection, Hitstop};
pub use space::{FROM_GLTF, to_bevy};
pub use state::MatchState;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;

/// Adds the resources, messages and systems. Nothing happens until [`Hitstop`] is told to join or play.
#[derive(Clone, Copy, Debug, Default)]
pub struct HitstopPlugin;

/// The parts of a frame, which run in this order in [`Update`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HitstopSystems {
    /// For the game's systems that write [`Controls`].
    Input,
    /// The session takes the input and comes up to the present, and [`Connection`] is set.
    Advance,
    /// Entities and [`MatchState`] follow the view, and messages are written.
    Follow,
    /// For the game's systems that read all that, on the same frame.
    React,
}

impl Plugin for HitstopPlugin {
    fn build(&self, app: &mut App) {
        use HitstopSystems::{Advance, Follow, Input, React};
        let follow = (character::follow, projectile::follow, state::follow, messages::write);
        app.init_resource::<Hitstop>()
            .init_resource::<Connection>()
            .init_resource::<Controls>()
            .init_resource::<OtherControls>()
            .init_resource::<Characters>()
            .init_resource::<MatchState>()
            .add_message::<Happened>()
            .add_message::<Confirmed>()
            .add_message::<Cancelled>()
            .configure_sets(Update, (Input, Advance, Follow, React).chain())
            .add_systems(Update, (controls::give, session::advance).chain().in_set(Advance))
            .add_systems(Update, follow.chain().in_set(Follow));
    }
}
