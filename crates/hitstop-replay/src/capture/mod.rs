//! From the simulation's types to the stored ones.

pub(crate) mod commands;
mod happenings;
mod header;

pub(crate) use header::header;

use crate::rows;
use crate::schema::Second;
use crate::tracks::{Table, Tracker};
use hitstop_net::Played;
use hitstop_sim::{CharacterId, Rules, View};

/// Gathers one second at a time.
pub(crate) struct Capture {
    /// How many ticks this second has so far.
    pub ticks: u16,
    second: Second,
    view: View,
    characters: Tracker,
    inputs: Tracker,
    hitboxes: Tracker,
    progress: Tracker,
    pickups: Tracker,
}

impl Capture {
    pub(crate) fn new() -> Self {
        Self {
            ticks: 0,
            second: Second::default(),
            view: View::default(),
            characters: Tracker::new(Table::Characters),
            inputs: Tracker::new(Table::Inputs),
            hitboxes: Tracker::new(Table::Hitboxes),
            progress: Tracker::new(Table::Match),
            pickups: Tracker::new(Table::Pickups),
        }
    }

    pub(crate) fn add(&mut self, played: Played, rules: &Rules) {
        let (tick, Second { commands, events, contacts, .. }) = (self.ticks.into(), &mut self.second);
        commands.extend(played.inputs.commands.iter().map(|&command| commands::store(tick, command, rules)));
        events.extend(played.events.iter().map(|event| happenings::event(tick, event, rules)));
        happenings::contacts(tick, played, contacts);
        self.follow_rows(played, rules);
        self.ticks += 1;
    }

    fn follow_rows(&mut self, played: Played, rules: &Rules) {
        let (tick, view, key) = (self.ticks, &mut self.view, |id: CharacterId| u64::from(id.get()));
        self.inputs.set_all(tick, played.inputs.players.iter().map(|(id, input)| (key(*id), rows::input::row(input))));
        view.capture(played.world, rules);
        self.characters.set_all(tick, view.characters.iter().map(|it| (key(it.id), rows::character::row(it))));
        view.hitboxes.sort_by_key(|hitbox| hitbox.source.owner);
        let owned = view.hitboxes.chunk_by(|a, b| a.source.owner == b.source.owner).flat_map(|of_owner| {
            (of_owner[0].source.owner.map_or(0, key) << 32..).zip(of_owner.iter().map(rows::hitbox::row))
        });
        self.hitboxes.set_all(tick, owned);
        self.progress.set(tick, 0, &rows::progress::row(view));
        let there = (0..).zip(&view.pickups).filter(|&(_, &wait)| wait == 0);
        self.pickups.set_all(tick, there.map(|(index, _)| (index, rows::pickup())));
    }

    /// Ends the second, and gives it with its number of ticks.
    pub(crate) fn finish(&mut self, hash: Option<u64>) -> (Second, u16) {
        let mut second = Second { hash, ..std::mem::take(&mut self.second) };
        let Self { characters, inputs, hitboxes, progress, pickups, .. } = self;
        for tracker in [characters, inputs, hitboxes, progress, pickups] {
            tracker.finish(&mut second.tracks);
        }
        (second, std::mem::take(&mut self.ticks))
    }
}
