//! What is written over a match. The rules' mechanisms choose it: bars or percent, rounds, stocks, aim.

mod banner;
pub(crate) mod board;
pub(crate) mod brains;
mod cards;
mod crosshair;
pub(crate) mod flow;
mod moves;
pub(crate) mod network;
mod overhead;
mod specials;
mod table;
mod versus;

use crate::controls::Hands;
use crate::moment::Moment;
use crate::picture::Eye;
use crate::scene::Cast;
use crate::sound::{Sound, Sounds};
use crate::ui::{self, Canvas, WHITE};
use egui::{Align2, Color32, vec2};
use flow::Stage;
use hitstop_sim::rules::{Facing, MONSTER_TEAM, Plane, SyncStyle};
use hitstop_sim::{CharacterId, CharacterView, Event, EventKind, Impact, Points, Side};
use overhead::Number;
use std::collections::{BTreeMap, VecDeque};

const NEWS_S: f32 = 4.0;
const MAX_NEWS: usize = 4;
const MAX_NUMBERS: usize = 64;

/// A moment, with the names and colours of those in it.
#[derive(Clone, Copy)]
pub(crate) struct Sheet<'a> {
    pub moment: &'a Moment<'a>,
    pub cast: &'a Cast,
}

impl Sheet<'_> {
    pub(crate) fn kind(&self, character: &CharacterView) -> String {
        self.cast.look(character).map_or(&self.moment.rules[character.kind].name, |look| &look.title).clone()
    }

    /// "Pyro", and for the next of that kind who is not played here, "Pyro 2".
    fn numbered_kind(&self, character: &CharacterView) -> String {
        let alike = self.moment.contestants().filter(|it| it.kind == character.kind && self.tag(it.id).is_none());
        match alike.take_while(|it| it.id < character.id).count() {
            0 => self.kind(character),
            earlier => format!("{} {}", self.kind(character), earlier + 1),
        }
    }

    /// What tells it from the others on this machine: "You", or "P1" and "P2".
    fn tag(&self, id: CharacterId) -> Option<String> {
        let seat = self.moment.players.iter().position(|&player| player == id)?;
        Some(if self.moment.players.len() > 1 { format!("P{}", seat + 1) } else { "You".into() })
    }

    pub(crate) fn name(&self, id: CharacterId) -> String {
        let given = self.moment.names.of(id).filter(|name| !name.is_empty()).map(str::to_owned);
        let rules = self.moment.rules;
        // Where others come and go from view, a count of those in it would rename them.
        let number = id.get().checked_sub(rules.arena.monsters.len() as u32).filter(|&number| number > 0);
        let kind = || match number.filter(|_| rules.mode.sync != SyncStyle::Full) {
            Some(number) => Some(format!("Player {number}")),
            None => self.moment.view.character(id).map(|character| self.numbered_kind(character)),
        };
        given.or_else(|| self.tag(id)).or_else(kind).unwrap_or_else(|| "Somebody".into())
    }

    fn colour(&self, character: &CharacterView) -> Color32 {
        ui::colour(crate::colour::of_character(self.moment.rules, character))
    }

    /// The announcement that a side has won, and that side's colour.
    fn winner(&self, side: Side) -> (String, Color32) {
        let member = self.moment.view.characters.iter().find(|character| character.side() == side);
        let words = match side {
            Side::Team(MONSTER_TEAM) => "Defeat".into(),
            Side::Team(_) if self.moment.rules.mode.teams == 1 => "Victory".into(),
            Side::Team(team) => format!("Team {team} wins"),
            Side::Solo(id) if self.moment.players == [id] => "You win".into(),
            Side::Solo(id) => format!("{} wins", self.name(id)),
        };
        (words, member.map_or(WHITE, |member| self.colour(member)))
    }
}

/// How the fighters' health is laid out.
#[derive(Clone, Copy, PartialEq)]
enum Roster {
    /// Two who face each other: a bar each, along the top.
    Versus,
    /// A card each, along the bottom.
    Cards,
    /// Too many for that: a card for the player, and bars over the others' heads.
    Crowd,
}

impl Roster {
    fn of(moment: &Moment) -> Self {
        let mode = &moment.rules.mode;
        let fighters = moment.contestants();
        if mode.sync != SyncStyle::Full {
            Self::Crowd
        } else if mode.plane == Plane::Line
            && mode.facing == Facing::Opponent
            && fighters.clone().count() <= 2
            && fighters.clone().all(|fighter| fighter.health(moment.rules).is_some())
        {
            Self::Versus
        } else {
            Self::Cards
        }
    }
}

/// What the HUD remembers of a character.
#[derive(Clone, Copy)]
struct Trace {
    damage: Points,
    /// Since its damage last rose.
    hurt_s: f32,
    /// The damage that its bar has caught up with.
    settled: f32,
    /// The last combo of two or more hits that caught it, and how long ago that ended.
    combo: (u8, Points),
    combo_s: f32,
    /// Since it took a counter hit.
    countered_s: f32,
}

impl Trace {
    fn new(character: &CharacterView) -> Self {
        let (damage, long_ago) = (character.damage, f32::MAX);
        Self {
            damage,
            hurt_s: long_ago,
            settled: damage.get(),
            combo: (0, Points::ZERO),
            combo_s: long_ago,
            countered_s: long_ago,
        }
    }

    fn advance(&mut self, character: &CharacterView, seconds: f32) {
        self.hurt_s = if character.damage > self.damage { 0.0 } else { self.hurt_s + seconds };
        self.damage = character.damage;
        if character.combo_hits == 0 && self.hurt_s > 0.35 {
            self.settled += (self.damage.get() - self.settled) * (8.0 * seconds).min(1.0);
        }
        self.settled = self.settled.min(self.damage.get());
        self.combo_s += seconds;
        self.countered_s += seconds;
        if character.combo_hits >= 2 {
            (self.combo, self.combo_s) = ((character.combo_hits, character.combo_damage), 0.0);
        }
    }

    /// From 1 as it is hit to 0 a moment later.
    fn sting(&self) -> f32 {
        (1.0 - self.hurt_s / 0.25).max(0.0)
    }
}

#[derive(Default)]
pub(crate) struct Hud {
    traces: BTreeMap<CharacterId, Trace>,
    numbers: VecDeque<Number>,
    /// Knockouts, each with its colour and age.
    news: VecDeque<(String, Color32, f32)>,
    /// The stage, and how long it has lasted.
    stage: Option<(Stage, f32)>,
    /// Whether the fight followed a countdown, and so is announced.
    counted_in: bool,
    crosshair: crosshair::Crosshair,
}

impl Hud {
    pub(crate) fn advance(&mut self, moment: &Moment, seconds: f32, sounds: &mut Sounds) {
        self.traces.retain(|&id, _| moment.view.character(id).is_some());
        for character in &moment.view.characters {
            self.traces.entry(character.id).or_insert_with(|| Trace::new(character)).advance(character, seconds);
        }
        self.crosshair.advance(seconds);
        self.numbers.retain_mut(|number| number.advance(seconds));
        self.news.iter_mut().for_each(|(.., age_s)| *age_s += seconds);
        self.news.retain(|&(.., age_s)| age_s < NEWS_S);

        let now = flow::stage(moment.rules, moment.view);
        if let Some((_, age_s)) = self.stage.as_mut().filter(|(stage, _)| *stage == now) {
            *age_s += seconds;
            return;
        }
        self.counted_in = matches!(self.stage.replace((now, 0.0)), Some((Stage::Countdown(_), _)));
        match now {
            Stage::Countdown(_) | Stage::Round(_) => sounds.announce(Sound::Count),
            Stage::Fight if self.counted_in => sounds.announce(Sound::Go),
            _ => {}
        }
    }

    pub(crate) fn react(&mut self, event: &Event, sheet: &Sheet) {
        self.crosshair.react(event, sheet.moment);
        match event.kind {
            EventKind::Hit { impact, .. } => {
                let victim = event.victim.and_then(|id| self.traces.get_mut(&id));
                victim.into_iter().filter(|_| impact == Impact::Counter).for_each(|trace| trace.countered_s = 0.0);
            }
            EventKind::KnockedOut { by, .. } => self.report_knockout(sheet, event.source.owner, by),
            _ => {}
        }
        if Roster::of(sheet.moment) != Roster::Versus {
            self.numbers.extend(Number::of(event, sheet.moment));
            self.numbers.drain(..self.numbers.len().saturating_sub(MAX_NUMBERS));
        }
    }

    fn report_knockout(&mut self, sheet: &Sheet, victim: Option<CharacterId>, by: Option<CharacterId>) {
        let Some(victim) = sheet.moment.contestants().find(|character| Some(character.id) == victim) else { return };
        let words = match by {
            Some(by) => format!("{} KO'd {}", sheet.name(by), sheet.name(victim.id)),
            None => format!("{} fell", sheet.name(victim.id)),
        };
        let credited = by.and_then(|id| sheet.moment.view.character(id)).unwrap_or(victim);
        self.news.push_front((words, sheet.colour(credited), 0.0));
        self.news.truncate(MAX_NEWS);
    }

    fn trace(&self, character: &CharacterView) -> Trace {
        self.traces.get(&character.id).copied().unwrap_or_else(|| Trace::new(character))
    }

    /// `hands` are those of the moment's players.
    pub(crate) fn draw(&self, canvas: &Canvas, sheet: &Sheet, eye: &Eye, hands: &[Hands]) {
        let (roster, (stage, age_s)) = (Roster::of(sheet.moment), self.stage.unwrap_or((Stage::Between, 0.0)));
        self.draw_overhead(canvas, sheet, eye, roster);
        match stage {
            Stage::Results(_) | Stage::Lobby => {
                return table::draw(&canvas.faded(age_s * 4.0), sheet, stage, hands.first());
            }
            _ if roster == Roster::Versus => self.draw_versus(canvas, sheet),
            _ => {
                self.draw_cards(canvas, sheet, roster);
                self.draw_boss(canvas, sheet);
                self.draw_news(canvas);
            }
        }
        for (seat, (player, hands)) in sheet.moment.local_characters().zip(hands).enumerate() {
            if player.state != hitstop_sim::State::Out {
                moves::draw(canvas, sheet.moment, player, hands, roster == Roster::Versus, seat);
            }
        }
        board::draw(
            canvas,
            &sheet.moment.view.board(sheet.moment.rules),
            |id| sheet.name(id),
            |side| Some(sheet.colour(sheet.moment.view.characters.iter().find(|it| it.side() == side)?)),
        );
        self.crosshair.draw(canvas, sheet.moment, eye);
        banner::draw_clock(canvas, sheet.moment, stage, roster == Roster::Versus);
        if stage != Stage::Fight || self.counted_in {
            banner::draw(canvas, sheet, stage, age_s);
        }
    }

    fn draw_news(&self, canvas: &Canvas) {
        for (line, (words, colour, age_s)) in self.news.iter().enumerate() {
            let at = canvas.screen.center_top() + vec2(0.0, 108.0 + 22.0 * line as f32);
            canvas.faded((NEWS_S - age_s) * 2.0).title(at, Align2::CENTER_TOP, words, 13.0, *colour);
        }
    }
}
