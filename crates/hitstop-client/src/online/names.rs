//! Players' names, which are asked for until they come.

use hitstop_join::printable;
use hitstop_sim::{CharacterId, Rules, View};
use std::collections::BTreeMap;
use std::time::Duration;

const ASK_EVERY: Duration = Duration::from_millis(250);
const MAX_ASKS: usize = 16;
/// Past this many, all are forgotten, and those in view are asked for again.
const MAX_NAMES: usize = 20_000;

#[derive(Default)]
pub(crate) struct Names {
    /// Empty for a player who gave none.
    known: BTreeMap<CharacterId, String>,
    next_ask: Duration,
}

impl Names {
    pub(crate) fn get(&self, id: CharacterId) -> Option<&str> {
        self.known.get(&id).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub(super) fn learn(&mut self, id: CharacterId, name: &str) {
        if self.known.len() >= MAX_NAMES {
            self.known.clear();
        }
        self.known.insert(id, printable(name));
    }

    pub(super) fn missing(&mut self, now: Duration, view: &View, rules: &Rules) -> Vec<CharacterId> {
        if now < self.next_ask {
            return Vec::new();
        }
        self.next_ask = now + ASK_EVERY;
        let players = view.characters.iter().filter(|character| rules[character.kind].playable);
        let ids = players.map(|character| character.id).chain(view.leaders.iter().map(|leader| leader.id));
        ids.filter(|id| !self.known.contains_key(id)).take(MAX_ASKS).collect()
    }
}
