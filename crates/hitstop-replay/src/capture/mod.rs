//! From the simulation's types to the stored ones.

pub(crate) mod commands;
mod happenings;
mod header;

pub(crate) use header::header;

use crate::rows;
use crate::schema::Second;
use crate::tracks::{ABSENT, Changes, Table, Tracker};
use hitstop_net::Played;
use hitstop_sim::{CharacterId, EventKind, Rules, View};

/// Gathers one second at a time.
pub(crate) struct Capture {
    /// How many ticks this second has so far.
    pub ticks: u16,
    is_first: bool,
    second: Second,
    view: View,
    characters: Tracker,
    inputs: Tracker,
    hitboxes: Tracker,
    progress: Tracker,
    pickups: Tracker,
    custom: Tracker,
}

impl Capture {
    pub(crate) fn new() -> Self {
        Self {
            ticks: 0,
            is_first: true,
            second: Second::default(),
            view: View::default(),
            characters: Tracker::new(Table::Characters),
            inputs: Tracker::new(Table::Inputs),
            hitboxes: Tracker::new(Table::Hitboxes),
            progress: Tracker::new(Table::Match),
            pickups: Tracker::new(Table::Pickups),
            custom: Tracker::new(Table::Custom),
        }
    }

    pub(crate) fn add(&mut self, played: Played, rules: &Rules) {
        let (tick, Second { commands, events, contacts, .. }) = (self.ticks.into(), &mut self.second);
        commands.extend(played.inputs.commands.iter().map(|&command| commands::store(tick, command, rules)));
        events.extend(played.events.iter().map(|event| happenings::event(tick, event, rules)));
        happenings::contacts(tick, played, contacts);
        self.follow_characters(played, rules);
        self.follow_rest(played);
        self.ticks += 1;
    }

    /// Monsters that rest cost nothing, except at the start and when a phase begins, which can reset them.
    fn follow_characters(&mut self, Played { world, scratch, events, .. }: Played, rules: &Rules) {
        let is_new_phase = events.iter().any(|event| matches!(event.kind, EventKind::PhaseStarted(_)));
        if std::mem::take(&mut self.is_first) || is_new_phase {
            self.view.capture(world, rules);
        } else {
            self.view.capture_active(world, rules, scratch);
        }
        for character in &self.view.characters {
            self.characters.set(self.ticks, key(character.id), &rows::character::row(character));
        }
        // A command can remove a character, or change one that rests.
        let commands = self.second.commands.iter().rev().take_while(|command| command.tick == self.ticks.into());
        for id in commands.filter_map(|command| CharacterId::new(command.character?)) {
            let row = world.character(id, rules).map_or(ABSENT, |character| rows::character::row(&character));
            self.characters.set(self.ticks, key(id), &row);
        }
    }

    fn follow_rest(&mut self, played: Played) {
        let (tick, view) = (self.ticks, &mut self.view);
        self.inputs.set_all(tick, played.inputs.players.iter().map(|(id, input)| (key(*id), rows::input::row(input))));
        view.hitboxes.sort_by_key(|hitbox| hitbox.source.owner);
        let owned = view.hitboxes.chunk_by(|a, b| a.source.owner == b.source.owner).flat_map(|of_owner| {
            (of_owner[0].source.owner.map_or(0, key) << 32..).zip(of_owner.iter().map(rows::hitbox::row))
        });
        self.hitboxes.set_all(tick, owned);
        self.progress.set(tick, 0, &rows::progress::row(view));
        let there = (0..).zip(&view.pickups).filter(|&(_, &wait)| wait == 0);
        self.pickups.set_all(tick, there.map(|(index, _)| (index, rows::pickup())));
        self.custom.set_all(tick, (0..).zip(rows::custom::rows(&view.custom)));
    }

    /// Ends the second, and gives it with what its tracks are to be made from.
    pub(crate) fn finish(&mut self, hash: Option<u64>) -> (Second, Vec<Changes>) {
        let (second, mut changes) = (Second { hash, ..std::mem::take(&mut self.second) }, Vec::new());
        let Self { characters, inputs, hitboxes, progress, pickups, custom, .. } = self;
        for tracker in [characters, inputs, hitboxes, progress, pickups, custom] {
            tracker.finish(&mut changes);
        }
        self.ticks = 0;
        (second, changes)
    }
}

fn key(id: CharacterId) -> u64 {
    id.get().into()
}
