//! What one frame shows, wherever it came from: a match here, a server or a replay.

use hitstop_sim::{CharacterId, CharacterView, Rules, View};

#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub rules: &'a Rules,
    pub view: &'a View,
    /// The characters that are played on this machine, the first player's first.
    pub players: &'a [CharacterId],
    /// Whom the first player has locked.
    pub locked: Option<CharacterId>,
    /// A player's own name, if they gave one.
    pub names: &'a dyn Names,
}

/// Knows what players call themselves.
pub(crate) trait Names {
    fn of(&self, id: CharacterId) -> Option<&str>;
}

impl Names for hitstop_client::Session {
    fn of(&self, id: CharacterId) -> Option<&str> {
        self.name(id)
    }
}

impl<'a> Moment<'a> {
    pub(crate) fn local_characters(&self) -> impl Iterator<Item = &'a CharacterView> + use<'a> {
        let view = self.view;
        self.players.iter().filter_map(|&id| view.character(id))
    }

    pub(crate) fn me(&self) -> Option<&'a CharacterView> {
        self.view.character(*self.players.first()?)
    }

    /// The characters of players and bots, but not monsters.
    pub(crate) fn contestants(&self) -> impl Iterator<Item = &'a CharacterView> + Clone + use<'a> {
        let rules = self.rules;
        self.view.characters.iter().filter(|character| rules[character.kind].playable)
    }

    pub(crate) fn seconds(&self, ticks: u32) -> f32 {
        ticks as f32 * self.rules.mode.tick_s()
    }
}
