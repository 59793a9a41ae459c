//! One tick of a replay. An index that names nothing reads as `?`, and never fails.

use crate::rows::{self, character as column};
use crate::schema::{self, Header, point};
use crate::tracks::{ABSENT, Row, Table};
use crate::{Explanation, Replay, explain};
use hitstop_sim::shape::{Frame, Segment, Solid};
use hitstop_sim::{Aim, BlendSlot, Points, Snapshot, Vec2, Vec3};
use serde::{Serialize, Serializer};

/// What entered one tick, what happened on it, and how things stood after it.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub(crate) replay: &'a Replay,
    /// Its number.
    pub tick: u32,
}

/// A character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Character<'a> {
    /// Who.
    pub id: u32,
    /// What its player is called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'a str>,
    /// Its kind's name.
    pub kind: &'a str,
    /// Whether the rules play it.
    pub monster: bool,
    /// From 1; 0 for none.
    pub team: u8,
    /// An index into the game's colours.
    pub colour: u8,
    /// Where its feet are, to a millimetre.
    pub position: Vec3,
    /// A unit vector in world X and Z.
    pub facing: Vec2,
    /// Its state, as packs name it.
    pub state: &'a str,
    /// The move that it is in.
    #[serde(rename = "move")]
    pub attack: Option<&'a str>,
    /// Its percent, or what is missing from its bar.
    pub damage: f32,
    /// Whether it stands on something.
    pub grounded: bool,
    /// Whether nothing can hit it.
    pub invulnerable: bool,
    /// Whether hits will not stun it.
    pub armoured: bool,
    /// Whether it is in hitstop.
    pub frozen: bool,
    /// The hits of the combo that it is caught in.
    pub combo_hits: i32,
    /// Stocks left.
    pub stocks: i32,
    /// KOs credited to it in this match.
    pub kos: i32,
    /// KOs suffered in this match.
    pub deaths: i32,
    /// Rounds won in this match.
    pub round_wins: i32,
    /// In the order of the header's counters.
    pub counters: &'a [i32],
    /// It changes whenever the character is put somewhere else.
    pub teleports: u8,
    /// The clips of its kind that pose it.
    #[serde(skip)]
    pub animation: Snapshot,
    /// Its kind's entry in the header.
    #[serde(skip)]
    pub body: Option<&'a schema::Kind>,
}

/// A live hitbox.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Hitbox<'a> {
    /// `None` for the arena's.
    pub owner: Option<u32>,
    /// Its name in the pack.
    pub name: &'a str,
    /// Its shape in the world.
    #[serde(serialize_with = "shape")]
    pub solid: Solid,
}

/// What a player did on one tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayerInput {
    /// Who.
    pub id: u32,
    /// Along world X and Z, from -127 to 127.
    pub stick: [i8; 2],
    /// Yaw and pitch, in 65,536ths of a turn.
    pub aim: [i32; 2],
    /// Whom it has locked.
    pub target: Option<u32>,
    /// The buttons that are down.
    pub held: Vec<&'static str>,
    /// The buttons that went down.
    pub pressed: Vec<&'static str>,
    /// The moment that it was looking at: the low 16 bits of its time in 256ths of a tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<u16>,
}

impl<'a> Moment<'a> {
    /// The name of the match's phase.
    pub fn phase(self) -> &'a str {
        name(&self.header().phases, self.progress()[rows::progress::PHASE])
    }

    /// What is left on the phase's timer, if it has one.
    pub fn phase_ticks_left(self) -> Option<u32> {
        (self.progress()[rows::progress::TIMER] as u32).checked_sub(1)
    }

    /// The state of the custom rules, encoded as in [`View::custom`](hitstop_sim::View::custom).
    pub fn custom_state(self) -> Vec<u8> {
        self.rows(Table::Custom).flat_map(|(_, row)| rows::custom::read(row)).collect()
    }

    /// In order of id.
    pub fn characters(self) -> impl Iterator<Item = Character<'a>> + Clone {
        self.rows(Table::Characters).map(move |(id, row)| self.read_character(id as u32, row))
    }

    /// The character with this id.
    pub fn character(self, id: u32) -> Option<Character<'a>> {
        Some(self.read_character(id, self.replay.cursor.tables.rows(Table::Characters).get(&id.into())?))
    }

    /// The characters that differ from the tick before, and the ids of those that have gone.
    pub fn changes(self) -> (Vec<Character<'a>>, Vec<u32>) {
        let cursor = &self.replay.cursor;
        let tracks = cursor.second.tracks.iter().filter(|track| track.table == Table::Characters as u32);
        let ids = tracks.filter(|track| crate::tracks::changes_on(track, cursor.played)).map(|track| track.id as u32);
        let (mut changed, mut gone) = (Vec::new(), Vec::new());
        ids.for_each(|id| self.character(id).map_or_else(|| gone.push(id), |character| changed.push(character)));
        changed.sort_by_key(|character| character.id);
        (changed, gone)
    }

    /// Every live hitbox, those of projectiles and hazards included.
    pub fn hitboxes(self) -> impl Iterator<Item = Hitbox<'a>> {
        self.rows(Table::Hitboxes).filter_map(move |(id, row)| {
            let kind = self.header().hitboxes.get(row[rows::hitbox::KIND] as usize)?;
            let owner = Some((id >> 32) as u32).filter(|&owner| owner != 0);
            Some(Hitbox { owner, name: &kind.name, solid: kind.solid(&row[rows::hitbox::PLACE..]) })
        })
    }

    /// The pickups that are there to collect.
    pub fn pickups(self) -> impl Iterator<Item = &'a schema::Pickup> {
        self.rows(Table::Pickups).filter_map(move |(id, _)| self.header().arena.as_ref()?.pickups.get(id as usize))
    }

    /// Each player's input, in order of id.
    pub fn inputs(self) -> impl Iterator<Item = PlayerInput> {
        self.rows(Table::Inputs).map(|(id, row)| {
            let input = rows::input::read(row);
            PlayerInput {
                id: id as u32,
                stick: [input.stick.x, input.stick.z],
                aim: [input.aim.yaw.into(), input.aim.pitch.into()],
                target: input.target.map(|id| id.get()),
                held: rows::input::names(input.held),
                pressed: rows::input::names(input.pressed),
                seen: input.seen.map(|seen| seen.0),
            }
        })
    }

    /// What the host did before this tick.
    pub fn commands(self) -> &'a [schema::Command] {
        self.own(&self.replay.cursor.second.commands, |it| it.tick)
    }

    /// What happened on it.
    pub fn events(self) -> &'a [schema::Event] {
        self.own(&self.replay.cursor.second.events, |it| it.tick)
    }

    /// Each hit and near miss on it, with the reason.
    pub fn explanations(self) -> impl Iterator<Item = Explanation<'a>> {
        self.contacts().iter().filter_map(move |contact| explain::contact(self, contact))
    }

    /// What to call a character: its player's name, or else its kind and id.
    pub fn label(self, id: u32) -> String {
        let kind = || {
            let mut letters = self.character(id).map_or("character", |it| it.kind).chars();
            let initial: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
            format!("{initial}{} {id}", explain::words(letters.as_str()))
        };
        self.replay.name(id).map_or_else(kind, str::to_owned)
    }

    pub(crate) fn contacts(self) -> &'a [schema::Contact] {
        self.own(&self.replay.cursor.second.contacts, |it| it.tick)
    }

    pub(crate) fn header(self) -> &'a Header {
        self.replay.header()
    }

    pub(crate) fn rows(self, table: Table) -> impl Iterator<Item = (u64, &'a Row)> + Clone {
        self.replay.cursor.tables.rows(table).iter().map(|(&id, row)| (id, row))
    }

    fn progress(self) -> &'a Row {
        self.rows(Table::Match).next().map_or(&ABSENT, |(_, row)| row)
    }

    /// This tick's part of a list that is in order of tick.
    fn own<T>(self, list: &'a [T], tick_of: impl Fn(&T) -> u32) -> &'a [T] {
        let tick = u32::from(self.replay.cursor.played.saturating_sub(1));
        let rest = &list[list.partition_point(|it| tick_of(it) < tick)..];
        &rest[..rest.partition_point(|it| tick_of(it) <= tick)]
    }

    fn read_character(self, id: u32, row: &'a Row) -> Character<'a> {
        let (header, has) = (self.header(), |flag| row[column::FLAGS] & flag != 0);
        let body = header.kinds.get(row[column::KIND] as usize);
        let slot = |index: usize| match row[column::ANIMATION + 3 * index..] {
            [clip, time, weight @ 1..=255, ..] => {
                BlendSlot { clip: clip as u8, time: time as u16, weight: weight as u8 }
            }
            _ => BlendSlot::INACTIVE,
        };
        let [stocks, kos, deaths, round_wins] = std::array::from_fn(|index| row[column::SCORE + index]);
        Character {
            id,
            name: self.replay.name(id),
            kind: body.map_or("?", |kind| &kind.name),
            monster: has(column::MONSTER),
            team: row[column::TEAM] as u8,
            colour: row[column::COLOUR] as u8,
            position: point(&row[column::POSITION..], 0),
            facing: Aim { yaw: row[column::YAW] as u16, pitch: 0 }.facing(),
            state: name(&header.states, row[column::STATE]),
            attack: (row[column::MOVE] > 0).then(|| name(&header.moves, row[column::MOVE] - 1)),
            damage: Points(row[column::DAMAGE]).get(),
            grounded: has(column::GROUNDED),
            invulnerable: has(column::INVULNERABLE),
            armoured: has(column::ARMOURED),
            frozen: has(column::FROZEN),
            combo_hits: row[column::COMBO_HITS],
            stocks,
            kos,
            deaths,
            round_wins,
            counters: &row[column::COUNTERS..][..header.counters.len().min(8)],
            teleports: row[column::TELEPORTS] as u8,
            animation: Snapshot { slots: std::array::from_fn(slot) },
            body,
        }
    }
}

impl Character<'_> {
    /// The line and radius of each hurtbox in the world, from the poses that the replay holds.
    pub fn hurtboxes(&self) -> impl Iterator<Item = (Segment, f32)> {
        let frame = Frame { origin: self.position, facing: self.facing };
        self.body.into_iter().flat_map(|body| &body.hurtboxes).enumerate().map(move |(index, hurtbox)| {
            let [a, b] = [0, 3].map(|end| Vec3::from_array([0, 1, 2].map(|axis| self.posed(6 * index + end + axis))));
            (Segment { a: frame.point(a), b: frame.point(b) }, hurtbox.radius_m)
        })
    }

    fn posed(&self, coordinate: usize) -> f32 {
        let parts = self.animation.blend().filter_map(|(slot, share)| {
            let clip = self.body?.clips.get(usize::from(slot.clip))?;
            let changes = clip.changes_mm.chunks(clip.samples.max(1) as usize).nth(coordinate)?;
            let reached = 1.0 + slot.progress() * (changes.len() - 1) as f32;
            let steps = changes.iter().enumerate().map(|(at, &mm)| mm as f32 * (reached - at as f32).clamp(0.0, 1.0));
            Some(steps.sum::<f32>() * share / 1000.0)
        });
        parts.sum()
    }
}

fn name(names: &[String], index: i32) -> &str {
    names.get(index as usize).map_or("?", String::as_str)
}

/// The simulation's own way to serialise a shape is free to change, and this is not.
pub(crate) fn shape<S: Serializer>(solid: &Solid, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Stable {
        shape: &'static str,
        size: Vec<f32>,
        from: Vec3,
        to: Vec3,
    }
    let (shape, size) = schema::describe(solid.shape);
    Stable { shape, size, from: solid.at.a, to: solid.at.b }.serialize(serializer)
}
