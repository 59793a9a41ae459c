//! Custom rules of any type, as the engine holds and calls them.

use super::block::read;
use super::{Block, Board, CustomRules, Game, Hit, MAX_STATE_BYTES, Setup, Zone};
use crate::rules::CueId;
use crate::{CharacterView, Rules, View};
use std::any::{Any, TypeId};
use std::fmt;
use std::sync::Arc;

/// How to make one type of [`CustomRules`]. It prints as its name and version, which is how both ends compare theirs.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// Its [`CustomRules::NAME`].
    pub name: &'static str,
    /// Its [`CustomRules::VERSION`].
    pub version: u32,
    make: fn(&mut Rules) -> Result<Custom, String>,
}

impl Recipe {
    /// That of `R`.
    pub fn of<R: CustomRules>() -> Self {
        const { assert!(size_of::<R::State>() <= MAX_STATE_BYTES, "the state of custom rules takes at most 256 bytes") };
        Self { name: R::NAME, version: R::VERSION, make: Custom::new::<R> }
    }

    /// Makes them for `rules`, and puts them there.
    ///
    /// # Errors
    /// That of [`CustomRules::new`], or the [`Fault`](super::Fault) of the default state.
    pub fn add_to(self, rules: &mut Rules) -> Result<(), String> {
        rules.custom = Some((self.make)(rules)?);
        Ok(())
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} v{}", self.name, self.version)
    }
}

/// The custom rules of a match. It prints as its [`Recipe`].
#[derive(Clone)]
pub struct Custom {
    recipe: Recipe,
    pub(crate) hooks: Arc<dyn Hooks>,
    /// A new world's.
    pub(crate) start: Box<Block>,
    /// In the order of the block's counts.
    pub(crate) cues: Vec<CueId>,
}

impl Custom {
    fn new<R: CustomRules>(rules: &mut Rules) -> Result<Self, String> {
        let start = Box::new(Block::new::<R::State>().map_err(|fault| fault.to_string())?);
        let mut setup = Setup { rules, cues: Vec::new() };
        Ok(Self { recipe: Recipe::of::<R>(), hooks: Arc::new(R::new(&mut setup)?), start, cues: setup.cues })
    }

    pub(super) fn is<R: CustomRules>(&self) -> bool {
        (&*self.hooks as &dyn Any).type_id() == TypeId::of::<R>()
    }

    /// What they show of an encoded state.
    pub fn board(&self, state: &[u8]) -> Board {
        self.hooks.board(state).unwrap_or_default()
    }

    /// The first field in which two encoded states differ, with both values.
    pub fn first_difference(&self, ours: &[u8], theirs: &[u8]) -> Option<String> {
        self.start.state_difference(ours, theirs)
    }
}

impl fmt::Display for Custom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.recipe.fmt(f)
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// [`CustomRules`] over encoded state.
pub(crate) trait Hooks: Any + Send + Sync {
    fn accepts(&self, state: &[u8]) -> bool;
    fn before_tick(&self, game: &mut Game);
    fn on_hit(&self, state: &[u8], hit: &mut Hit);
    fn after_tick(&self, game: &mut Game);
    fn board(&self, state: &[u8]) -> Option<Board>;
    fn bot_goal(&self, view: &View, me: &CharacterView) -> Option<Zone>;
}

impl<R: CustomRules> Hooks for R {
    fn accepts(&self, state: &[u8]) -> bool {
        read::<R::State>(state).is_some()
    }

    fn before_tick(&self, game: &mut Game) {
        change(game, |state, game| CustomRules::before_tick(self, state, game));
    }

    fn on_hit(&self, state: &[u8], hit: &mut Hit) {
        CustomRules::on_hit(self, &read(state).unwrap_or_default(), hit);
    }

    fn after_tick(&self, game: &mut Game) {
        change(game, |state, game| CustomRules::after_tick(self, state, game));
    }

    fn board(&self, state: &[u8]) -> Option<Board> {
        let mut board = Board::default();
        self.show(&read(state)?, &mut board);
        Some(board)
    }

    fn bot_goal(&self, view: &View, me: &CharacterView) -> Option<Zone> {
        CustomRules::bot_goal(self, &read(&view.custom)?, view, me)
    }
}

fn change<S: Default + serde::Serialize + serde::de::DeserializeOwned>(
    game: &mut Game,
    hook: impl FnOnce(&mut S, &mut Game),
) {
    let mut state = read(game.state()).unwrap_or_default();
    hook(&mut state, game);
    game.keep(&state);
}
