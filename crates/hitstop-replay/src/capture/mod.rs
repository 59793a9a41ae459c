//! From the simulation's types to the stored ones.

pub(crate) mod commands;
mod happenings;
mod header;

pub(crate) use header::header;

use crate::rows;
use crate::schema::Second;
use crate::tracks::{ABSENT, Changes, Others, Table, Tracker};
use hitstop_net::Played;
use hitstop_sim::{CharacterId, Event, EventKind, Input, Rules, View};
use std::collections::BTreeSet;

/// Gathers one second at a time.
pub(crate) struct Capture {
    /// How many ticks this second has so far.
    pub ticks: u16,
    is_first: bool,
    second: Second,
    view: View,
    players: Vec<(CharacterId, Input)>,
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
            players: Vec::new(),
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
        if std::mem::take(&mut self.is_first) || starts_phase(events) {
            self.view.capture(world, rules);
        } else {
            self.view.capture_active(world, rules, scratch);
        }
        // A command can remove a character, or change one that rests.
        let commands = self.second.commands.iter().rev().take_while(|command| command.tick == self.ticks.into());
        let commanded = commands.filter_map(|command| CharacterId::new(command.character?));
        let unseen: BTreeSet<_> = commanded.filter(|id| self.view.character(*id).is_none()).collect();
        let mut unseen = unseen.into_iter().peekable();
        let mut seen = self.view.characters.iter().peekable();
        let in_order = std::iter::from_fn(|| match unseen.next_if(|id| seen.peek().is_none_or(|it| *id < it.id)) {
            Some(id) => Some((key(id), world.character(id, rules).as_ref().map_or(ABSENT, rows::character::row))),
            None => seen.next().map(|it| (key(it.id), rows::character::row(it))),
        });
        self.characters.set(self.ticks, in_order, Others::Unchanged);
    }

    fn follow_rest(&mut self, played: Played) {
        let (tick, view) = (self.ticks, &mut self.view);
        self.players.clone_from(&played.inputs.players);
        self.players.sort_by_key(|(id, _)| *id);
        self.inputs.set(tick, self.players.iter().map(|(id, input)| (key(*id), rows::input::row(input))), Others::Gone);
        view.hitboxes.sort_by_key(|hitbox| hitbox.source.owner);
        let owned = view.hitboxes.chunk_by(|a, b| a.source.owner == b.source.owner).flat_map(|of_owner| {
            (of_owner[0].source.owner.map_or(0, key) << 32..).zip(of_owner.iter().map(rows::hitbox::row))
        });
        self.hitboxes.set(tick, owned, Others::Gone);
        self.progress.set(tick, [(0, rows::progress::row(view))], Others::Gone);
        let there = (0..).zip(&view.pickups).filter(|&(_, &wait)| wait == 0);
        self.pickups.set(tick, there.map(|(index, _)| (index, rows::pickup())), Others::Gone);
        self.custom.set(tick, (0..).zip(rows::custom::rows(&view.custom)), Others::Gone);
    }

    /// Ends the second, and gives it with what its tracks are to be made from.
    pub(crate) fn finish(&mut self, hash: Option<u64>) -> (Second, Vec<Changes>) {
        let second = Second { hash, ..std::mem::take(&mut self.second) };
        let Self { characters, inputs, hitboxes, progress, pickups, custom, ticks, .. } = self;
        *ticks = 0;
        (second, [characters, inputs, hitboxes, progress, pickups, custom].map(Tracker::finish).into())
    }
}

pub(crate) fn starts_phase<'a>(events: impl IntoIterator<Item = &'a Event>) -> bool {
    events.into_iter().any(|event| matches!(event.kind, EventKind::PhaseStarted(_)))
}

fn key(id: CharacterId) -> u64 {
    id.get().into()
}
