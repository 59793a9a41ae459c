//! Playing a replay's inputs through today's rules.

use crate::capture::{commands, starts_phase};
use crate::schema::{millimetres, point};
use crate::tracks::Table;
use crate::{Error, Moment, Replay, rows};
use hitstop_sim::{CharacterId, CharacterView, Events, Inputs, Rules, Scratch, Tick, View, World};
use serde::Serialize;

/// What came of [`Replay::verify`].
#[derive(Clone, Debug, PartialEq)]
pub struct Verification {
    /// The world's hash after the last tick, under today's rules.
    pub hash: u64,
    /// Whether the rules came from the same pack, mode and arena as the recording's.
    pub same_pack: bool,
    /// The first tick after which the world's hash is not the recorded one. There is a hash for each second, or
    /// fewer in a world of 5,000 monsters or more.
    pub wrong_hash_at: Option<u32>,
    /// The first thing that a player could see go otherwise. If only the hashes differ there is none, as when a later
    /// release keeps its state in another form.
    pub difference: Option<Difference>,
}

/// Where today's rules part from a replay.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The first tick.
    pub tick: u32,
    /// Both outcomes, in words.
    pub what: String,
}

impl Verification {
    /// Whether the rules gave exactly the recorded match.
    pub fn is_exact(&self) -> bool {
        self.wrong_hash_at.is_none() && self.difference.is_none()
    }
}

impl Replay {
    /// Plays its inputs under `rules`, and compares each tick with what it holds.
    ///
    /// # Errors
    /// If it holds no tick, or its records cannot be read.
    pub fn verify(&mut self, rules: &Rules) -> Result<Verification, Error> {
        self.elapsed_at(self.tick_at(0))?;
        let mut world = World::starting_at(rules, self.header().seed, Tick(self.tick_at(0)));
        let (mut inputs, mut scratch, mut events) = (Inputs::default(), Scratch::new(rules), Events::new());
        let (mut view, mut wrong_hash_at, mut difference) = (View::default(), None, None);
        for elapsed in 0..self.ticks() {
            let moment = self.seek(world.tick.0)?;
            fill(&mut inputs, moment, rules);
            events.clear();
            hitstop_sim::tick(&mut world, rules, &inputs, &mut scratch, &mut events);
            // Those who rest stay as they were, unless a command or a new phase resets them.
            let is_routine = elapsed > 0 && inputs.commands.is_empty() && !starts_phase(events.iter());
            if difference.is_none() && !(is_routine && agree_on_changes(moment, &world, rules, &scratch, &mut view)) {
                view.capture(&world, rules);
                difference = compare(moment, &view, rules).map(|what| Difference { tick: moment.tick, what });
            }
            if wrong_hash_at.is_none() && moment.replay.hash().is_some_and(|hash| hash != world.hash()) {
                wrong_hash_at = Some(moment.tick);
            }
        }
        let same_pack = rules.fingerprint == self.header().fingerprint;
        Ok(Verification { hash: world.hash(), same_pack, wrong_hash_at, difference })
    }
}

fn fill(inputs: &mut Inputs, moment: Moment, rules: &Rules) {
    inputs.clear();
    let players = moment.rows(Table::Inputs);
    inputs.players.extend(players.filter_map(|(id, row)| Some((CharacterId::new(id as u32)?, rows::input::read(row)))));
    inputs.commands.extend(moment.commands().iter().filter_map(|command| commands::restore(command, rules)));
}

/// Whether all is the same for those who were active, then or now. Most of a large world is not.
fn agree_on_changes(moment: Moment, world: &World, rules: &Rules, scratch: &Scratch, view: &mut View) -> bool {
    view.capture_active(world, rules, scratch);
    let agrees = |now: &CharacterView| {
        moment.character(now.id.get()).is_some_and(|then| compare_character(&then, now, rules).is_none())
    };
    let cursor = &moment.replay.cursor;
    let tracks = cursor.second.tracks.iter().filter(|track| track.table == Table::Characters as u32);
    let mut others = tracks.filter_map(|it| CharacterId::new(it.id as u32)).filter(|id| view.character(*id).is_none());
    cursor.tables.rows(Table::Characters).len() == world.population()
        && compare_match(moment, view, rules).is_none()
        && view.characters.iter().all(agrees)
        && others.all(|id| world.character(id, rules).as_ref().map_or(moment.character(id.get()).is_none(), agrees))
}

fn compare(moment: Moment, view: &View, rules: &Rules) -> Option<String> {
    let (then, now) = (moment.rows(Table::Characters).count(), view.characters.len());
    if then != now {
        return Some(format!("the number of characters was {then}, and is now {now}"));
    }
    let character = moment.characters().zip(&view.characters).find_map(|(then, now)| {
        let (what, was, is) = compare_character(&then, now, rules)?;
        Some(format!("{}'s {what} was {was}, and is now {is}", moment.label(then.id)))
    });
    character.or_else(|| compare_match(moment, view, rules))
}

fn compare_match(moment: Moment, view: &View, rules: &Rules) -> Option<String> {
    let (then, now) = (moment.phase(), &rules[view.phase].name);
    let custom = || {
        let field = rules.custom.as_ref()?.first_difference(&moment.custom_state(), &view.custom)?;
        Some(format!("the recorded state and today's differ in {field}"))
    };
    custom().or_else(|| (then != now).then(|| format!("the phase was {then}, and is now {now}")))
}

fn compare_character(
    then: &crate::Character,
    now: &CharacterView,
    rules: &Rules,
) -> Option<(&'static str, String, String)> {
    fn differs<T: PartialEq + ToString>(what: &'static str, was: T, is: T) -> Option<(&'static str, String, String)> {
        (was != is).then(|| (what, was.to_string(), is.to_string()))
    }
    let attack = now.attack.map(|attack| rules[attack.of].name.as_str());
    differs("id", then.id, now.id.get())
        .or_else(|| differs("damage", then.damage, now.damage.get()))
        .or_else(|| differs("move", then.attack.unwrap_or("none"), attack.unwrap_or("none")))
        .or_else(|| differs("state", then.state, now.state.name()))
        .or_else(|| differs("position", then.position, point(&millimetres(now.position), 0)))
}
