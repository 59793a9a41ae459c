//! `hitstop replay info`.

use crate::output::{Output, inline};
use hitstop_replay::{Error, Replay};
use serde::Serialize;
use std::fmt;
use std::path::Path;

/// The text lists no more players than this.
const MOST_LISTED: usize = 32;

pub(super) fn run(file: &Path, output: &Output) -> anyhow::Result<()> {
    let report = super::with_replay(file, |replay| {
        let mut report = Report { about: About::of(replay), bytes: file.metadata()?.len(), ..Report::default() };
        report.header_bytes = replay.header_bytes();
        report.count(replay)?;
        Ok(report)
    })?;
    output.report(&report)
}

/// What a replay says of itself.
#[derive(Default, Serialize)]
pub(super) struct About {
    format: u32,
    release: String,
    pack_hash: String,
    mode: String,
    arena: String,
    custom_rules: Option<String>,
    room: Option<String>,
    tick_hz: u32,
    first_tick: u32,
    ticks: u32,
    closed: bool,
    counters: Vec<String>,
}

impl About {
    pub(super) fn of(replay: &Replay) -> Self {
        let header = replay.header();
        Self {
            format: replay.format(),
            release: header.release.clone(),
            pack_hash: header.pack_hash.clone(),
            mode: header.mode.clone(),
            arena: super::arena(replay).into(),
            custom_rules: Some(header.custom_rules.clone()).filter(|name| !name.is_empty()),
            room: Some(header.room.clone()).filter(|room| !room.is_empty()),
            tick_hz: header.tick_hz,
            first_tick: header.first_tick,
            ticks: replay.ticks(),
            closed: replay.is_closed(),
            counters: header.counters.clone(),
        }
    }
}

#[derive(Default, Serialize)]
struct Report {
    #[serde(flatten)]
    about: About,
    bytes: u64,
    header_bytes: u64,
    players: Vec<Player>,
    hits: usize,
    near_misses: usize,
    kos: usize,
    matches: usize,
}

#[derive(Serialize)]
struct Player {
    id: u32,
    character: String,
    name: Option<String>,
}

impl Report {
    fn count(&mut self, replay: &mut Replay) -> Result<(), Error> {
        for second in replay.seconds() {
            let (second, _) = second?;
            let events = |kind| second.events.iter().filter(|event| event.kind == kind).count();
            self.hits += events("hit");
            self.kos += events("knocked_out");
            self.matches += events("match_ended");
            self.near_misses += second.contacts.iter().filter(|contact| contact.verdict == "missed").count();
            let joins = second.commands.into_iter().filter(|command| command.kind == "join");
            self.players
                .extend(joins.filter_map(|it| Some(Player { id: it.character?, character: it.name?, name: None })));
        }
        self.players.iter_mut().for_each(|player| player.name = replay.name(player.id).map(str::to_owned));
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { about, bytes, header_bytes, hits, near_misses, kos, matches, .. } = self;
        let (seconds, room) = (about.ticks / about.tick_hz, about.room.as_ref().map(|room| format!(", room {room}")));
        writeln!(f, "played   {}", inline(format!("{} in {}{}", about.mode, about.arena, room.unwrap_or_default())))?;
        about.custom_rules.iter().try_for_each(|rules| writeln!(f, "rules    {}", inline(rules)))?;
        write!(
            f,
            "length   {}:{:02}, {} ticks from tick {}",
            seconds / 60,
            seconds % 60,
            about.ticks,
            about.first_tick
        )?;
        writeln!(f, "{}", if about.closed { "" } else { "; it was cut off, or is still being written" })?;
        writeln!(f, "fight    {hits} hits, {near_misses} near misses, {kos} KOs, {matches} matches")?;
        for Player { id, character, name } in self.players.iter().take(MOST_LISTED) {
            let who = name.as_ref().map_or(character.clone(), |name| format!("{name}, as {character}"));
            writeln!(f, "player   {id}: {}", inline(who))?;
        }
        if self.players.len() > MOST_LISTED {
            writeln!(f, "         and {} more, whom --json lists", self.players.len() - MOST_LISTED)?;
        }
        writeln!(f, "size     {bytes} bytes, of which {header_bytes} are the arena and poses")?;
        writeln!(f, "made by  Hitstop {}, in format {}", inline(&about.release), about.format)?;
        writeln!(f, "pack     {}", inline(&about.pack_hash))
    }
}
