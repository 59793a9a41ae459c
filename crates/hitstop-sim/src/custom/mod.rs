//! A game's own rules, in Rust: see [`CustomRules`]. `docs/rules.md` is the guide.

mod block;
mod board;
mod hooks;
mod setup;

pub use crate::step::{Game, Hit};
pub(crate) use block::Block;
pub use block::{Fault, MAX_STATE_BYTES};
pub use board::{Board, Score, Zone};
pub use hooks::{Custom, Recipe};
pub use setup::{MAX_CUES, Setup};

use crate::{CharacterView, View};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Rules that run inside [`tick`](crate::tick), for the modes that name them in their `custom_rules` key.
///
/// A tick can be played many times and on many machines, and must always come out the same. So a hook depends only on its
/// arguments, and `self` never changes: all that does is in the [`State`](Self::State). `hitstop sync-test` checks that.
///
/// ```
/// use hitstop_pack::Pack;
/// use hitstop_sim::custom::{CustomRules, Game, Setup};
/// use hitstop_sim::{Inputs, Scratch, View, World, tick};
///
/// /// The match is a draw after ten ticks.
/// struct Hurry;
///
/// impl CustomRules for Hurry {
///     const NAME: &str = "hurry";
///     const VERSION: u32 = 1;
///     type State = u32;
///
///     fn new(_: &mut Setup) -> Result<Self, String> {
///         Ok(Self)
///     }
///
///     fn after_tick(&self, ticks: &mut u32, game: &mut Game) {
///         *ticks += 1;
///         if *ticks == 10 {
///             game.end_match(None);
///         }
///     }
/// }
///
/// let pack = Pack::from_files([
///     ("pack.toml", "format = 1\ndefault_characters = true"),
///     ("arenas/yard.toml", "floor = true\nspawns = [[-3, 0, 0], [3, 0, 0]]"),
///     ("modes/hurry.toml", "extends = 'arena'\ncustom_rules = 'hurry'"),
/// ])?;
/// let rules = pack.with_rules::<Hurry>().compile("hurry", None)?;
/// let (mut world, mut scratch, mut view) = (World::new(&rules, 1), Scratch::new(&rules), View::default());
/// for _ in 0..10 {
///     tick(&mut world, &rules, &Inputs::default(), &mut scratch, &mut Vec::new());
/// }
/// view.capture(&world, &rules);
/// assert_eq!(view.state::<Hurry>(&rules), Some(10));
/// assert!(view.match_result.is_some());
/// # Ok::<(), hitstop_pack::Errors>(())
/// ```
pub trait CustomRules: Sized + Send + Sync + 'static {
    /// What a mode's `custom_rules` key calls them, in any letter case.
    const NAME: &str;
    /// Raise it whenever they can give another result. A client must have its server's version.
    const VERSION: u32;

    /// All that they remember: whole numbers, `bool`, `f32`, and arrays, options, enums and structs of those. It starts
    /// as its default, and does so again at each `reset_match`. It takes at most [`MAX_STATE_BYTES`]:
    ///
    /// ```compile_fail,E0080
    /// # use hitstop_sim::custom::{CustomRules, Recipe, Setup};
    /// # struct Greedy;
    /// impl CustomRules for Greedy {
    ///     type State = [[u64; 32]; 2];
    /// #   const NAME: &str = "greedy";
    /// #   const VERSION: u32 = 1;
    /// #   fn new(_: &mut Setup) -> Result<Self, String> { Ok(Self) }
    /// }
    /// # Recipe::of::<Greedy>();
    /// ```
    type State: Copy + Default + Serialize + DeserializeOwned;

    /// Makes them for one mode and arena, as the pack compiles.
    ///
    /// # Errors
    /// What the mode or arena lacks, in words for its designer.
    fn new(setup: &mut Setup) -> Result<Self, String>;

    /// Runs after players have joined and left, and before anybody moves.
    fn before_tick(&self, _state: &mut Self::State, _game: &mut Game) {}

    /// Changes or refuses an attack that is about to land.
    ///
    /// All of a tick's hits are shown the same moment, and nothing else can be changed here, so their order cannot
    /// matter. To act on what landed, read the [`events`](Game::events) in [`after_tick`](Self::after_tick).
    fn on_hit(&self, _state: &Self::State, _hit: &mut Hit) {}

    /// Runs last, after damage, KOs and any change of phase.
    fn after_tick(&self, _state: &mut Self::State, _game: &mut Game) {}

    /// Says what players are shown. It is no part of the tick.
    fn show(&self, _state: &Self::State, _board: &mut Board) {}

    /// Where the bot that plays `me` should stand, and fight whoever comes. It is no part of the tick.
    fn bot_goal(&self, _state: &Self::State, _view: &View, _me: &CharacterView) -> Option<Zone> {
        None
    }
}

impl View {
    /// The state of the custom rules; `None` unless `rules` have `R`.
    pub fn state<R: CustomRules>(&self, rules: &crate::Rules) -> Option<R::State> {
        rules.custom.as_ref().filter(|custom| custom.is::<R>()).and_then(|_| block::read(&self.custom))
    }

    /// The zones and scores that the custom rules show; empty without them.
    pub fn board(&self, rules: &crate::Rules) -> Board {
        rules.custom.as_ref().map(|custom| custom.board(&self.custom)).unwrap_or_default()
    }
}
