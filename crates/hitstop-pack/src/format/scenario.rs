//! A file in `scenarios/`.

use super::{
    Count, Damage, Definitions, Degrees, Flag, Format, Frames, Key, Length, Moment, Name, Named, Number, Pair, Point,
    Short, Span, Table, Whole, keyword, keyword_schema,
};
use crate::node::{Node, Value};
use crate::report::Report;
use crate::scenario::{BUTTONS, EVENTS, Heading, OWN_WAYS};
use glam::Vec2;
use hitstop_sim::{Aim, Buttons, State};
use serde_json::{Value as Json, json};
use std::ops::RangeInclusive;

const MAX_MOTION_STEPS: usize = 120;

tables! {
    /// Fighters are placed and given inputs, and what must happen is checked.
    struct Scenario {
        /// What it shows.
        description: String = "",
        /// The mode; the pack's first by default.
        mode: Option<Name>,
        /// The arena. Without one, the ground is flat and all but endless.
        arena: Option<Name>,
        /// On flat ground, the metres from the origin to a wall on each side.
        walls: Option<Length>,
        /// Whether the arena has its hazards, pickups and monsters.
        hazards: bool = true,
        /// Whether the mode's phases run, so that rounds and matches end. Frame 1 is the first of the fight.
        phases: bool = false,
        /// Seeds the world, the bots and the links.
        seed: Whole<0, 2_000_000_000> = 1,
        /// How long it runs.
        length: Span<36_000, true> = 120,
        /// Plays it online: a round trip in milliseconds, or a table.
        latency: Option<Short<Latency, Whole<0, 1000>>>,
        /// Up to 8, by names of your own.
        fighters: Named<Fighter>,
        /// What must happen.
        expect: Vec<Expect>,
    }

    /// Each fighter's connection to the host.
    struct Latency {
        /// The round trip, in milliseconds.
        rtt: Whole<0, 1000> = 0,
        /// How much each packet's delay can differ, in milliseconds.
        jitter: Whole<0, 500> = 0,
        /// Packets lost each way, in percent.
        loss: Number<0, 50> = 0,
    }

    /// One who takes part.
    struct Fighter {
        /// Which character; the mode's first by default.
        character: Option<Name>,
        /// Where its feet are on frame 1; a spawn point by default.
        at: Option<Point>,
        /// Which way it faces and aims; toward the first other fighter by default.
        facing: Option<Bearing>,
        /// The damage that it has taken already.
        damage: Damage = 0,
        /// Its counters' values.
        counters: Named<Count>,
        /// Its team.
        team: Option<Whole<1, 255>>,
        /// A bot of this level plays it.
        bot: Option<Whole<1, 9>>,
        /// What it does, and when.
        inputs: Vec<Input>,
    }

    /// When something applies. With neither key, throughout.
    struct When {
        /// One frame, counted from 1.
        frame: Option<Moment>,
        /// A range of frames.
        frames: Option<Frames>,
    }

    /// What a fighter does on some frames.
    struct Input {
        /// Performs a move, with whatever slot, stance and motion it needs. The slot is held for the frames.
        r#move: Option<Name>,
        /// Buttons that are pressed anew on each of the frames.
        press: Vec<Button>,
        /// Buttons that are pressed once, and held for the frames.
        hold: Vec<Button>,
        /// Number-pad directions, such as "236", one a tick, ending on the first frame.
        motion: Option<Numpad>,
        /// Where the stick points: by the fighter's facing, or as [x, z] in the world.
        stick: Option<Stick>,
        /// Where it aims: a direction, or another fighter.
        aim: Option<Aiming>,
        /// Degrees that it aims upward.
        pitch: Option<Number<-90, 90>>,
        /// The fighter that it has locked as its target.
        lock: Option<Name>,
        /// Sets the damage that it has taken, on the first frame.
        damage: Option<Damage>,
    } with {
        when: When,
    }

    /// What must hold: of events, with `event`, or of a fighter, with `who`.
    struct Expect {
        /// The kind of event.
        event: Option<EventName>,
        /// How many such events there must be; at least one by default.
        count: Option<Amount>,
        /// The fighter, or the kind of monster, that caused the event.
        by: Option<Name>,
        /// The one that it happened to.
        on: Option<Name>,
        /// The event's move, projectile, cue, status, pickup or phase.
        name: Option<Name>,
        /// The hurtbox that was hit.
        hurtbox: Option<Name>,
        /// How a hit landed.
        impact: Option<Impact>,
        /// A hit's frames of stun.
        stun: Option<Amount>,
        /// Whether a round or match was drawn.
        draw: Flag,
        /// The team that won a round or match.
        team: Option<Amount>,
        /// The fighter that the other keys describe, on each of the frames, or else on the last.
        who: Option<Name>,
        /// A letter for each tick from the first frame on, such as "sssAArrr."; `?` stands for any.
        timeline: Option<String>,
        /// How many frames sooner than its victim it can act, after its last hit.
        advantage: Option<Amount>,
        /// What it is doing.
        state: Option<StateName>,
        /// The move that it is in; `false` for none.
        r#move: Option<Name>,
        /// The stage of a move, from 1.
        stage: Option<Amount>,
        /// Whether a press on the next frame would take effect.
        can_act: Flag,
        /// Whether it stands on something.
        grounded: Flag,
        /// Whether nothing can hit it.
        invulnerable: Flag,
        /// Whether hits will not stun it.
        armoured: Flag,
        /// An event's damage, or all that a fighter has taken.
        damage: Option<Amount>,
        /// What is left of its bar.
        health: Option<Amount>,
        /// The hits of the combo that it is caught in.
        combo: Option<Amount>,
        /// Its stocks.
        stocks: Option<Amount>,
        /// In metres a second.
        speed: Option<Amount>,
        /// Degrees from +Z toward +X, from -180 to 180.
        facing: Option<Amount>,
        /// The place of the event or the fighter.
        x: Option<Amount>,
        /// The place of the event or the fighter.
        y: Option<Amount>,
        /// The place of the event or the fighter.
        z: Option<Amount>,
        /// Its counters' values.
        counters: Named<Amount>,
        /// Whether it has each of these statuses.
        statuses: Named<bool>,
    } with {
        when: When,
    }

    /// A range of numbers, ends included.
    struct Between {
        /// The least.
        min: Option<Figure>,
        /// The most.
        max: Option<Figure>,
    }
}

type Figure = Number<-1_000_000, 1_000_000>;

/// A number, or `{ min, max }`.
pub(crate) struct Amount;

impl Format for Amount {
    type Value = RangeInclusive<f64>;

    fn read(node: &Node, report: &mut Report) -> Option<Self::Value> {
        if !node.is_table() {
            return Figure::read(node, report).and(node.number()).map(|number| number..=number);
        }
        Between::read(node, report)?;
        let [min, max] = ["min", "max"].map(|key| node.get(key).and_then(Node::number));
        let range = min.unwrap_or(f64::NEG_INFINITY)..=max.unwrap_or(f64::INFINITY);
        if range.is_empty() || min.or(max).is_none() {
            return report.expected(node, "a range", "give `min`, `max`, or both, with `min` the lower");
        }
        Some(range)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Figure::schema(definitions), Between::schema(definitions)] })
    }
}

/// Declares formats that are one word of a list, each with its value.
macro_rules! listed {
    ($($name:ident: $value:ty = $list:expr;)*) => {$(
        pub(crate) struct $name;

        impl Format for $name {
            type Value = $value;

            fn read(node: &Node, report: &mut Report) -> Option<$value> {
                Some($list[keyword(node, &$list.map(|(word, _)| word), report)?].1)
            }

            fn schema(_: &mut Definitions) -> Json {
                keyword_schema(&$list.map(|(word, _)| word))
            }
        }
    )*};
}

listed! {
    Button: Buttons = BUTTONS;
    OwnWay: Vec2 = OWN_WAYS;
    Axis: Vec2 = [("+x", Vec2::X), ("-x", Vec2::NEG_X), ("+z", Vec2::Y), ("-z", Vec2::NEG_Y)];
    EventName: () = EVENTS.map(|word| (word, ()));
    StateName: () = State::ALL.map(|state| (state.name(), ()));
    Impact: () = ["clean", "counter", "armoured"].map(|word| (word, ()));
}

/// A level direction: an axis, or degrees from +Z toward +X.
pub(crate) struct Bearing;

impl Format for Bearing {
    type Value = Vec2;

    fn read(node: &Node, report: &mut Report) -> Option<Vec2> {
        match node.value {
            Value::Number(_) => Some(Aim::new(Degrees::read(node, report)?.to_radians(), 0.0).facing()),
            _ => Axis::read(node, report),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Axis::schema(definitions), Degrees::schema(definitions)] })
    }
}

pub(crate) enum Aiming {
    Along(Vec2),
    At(Name),
}

impl Format for Aiming {
    type Value = Self;

    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        match &node.value {
            Value::Text(text) if !text.starts_with(['+', '-']) => Name::read(node, report).map(Self::At),
            _ => Bearing::read(node, report).map(Self::Along),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [Bearing::schema(definitions), Name::schema(definitions)] })
    }
}

pub(crate) struct Stick;

impl Format for Stick {
    type Value = Heading;

    fn read(node: &Node, report: &mut Report) -> Option<Heading> {
        match node.value {
            Value::List(_) => Pair::<Number<-1, 1>>::read(node, report).map(Heading::World),
            _ => OwnWay::read(node, report).map(Heading::Own),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [OwnWay::schema(definitions), Pair::<Number<-1, 1>>::schema(definitions)] })
    }
}

pub(crate) struct Numpad;

impl Format for Numpad {
    type Value = Vec<u8>;

    fn read(node: &Node, report: &mut Report) -> Option<Vec<u8>> {
        let fits = |word: &String| {
            (1..=MAX_MOTION_STEPS).contains(&word.len()) && word.bytes().all(|digit| (b'1'..=b'9').contains(&digit))
        };
        let steps = node.word().filter(fits).map(|word| word.bytes().map(|digit| digit - b'0').collect());
        let wanted = format!("up to {MAX_MOTION_STEPS} digits from 1 to 9");
        steps.or_else(|| report.expected(node, &wanted, "write it as in \"236\", where 6 is forward and 2 is down"))
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": ["string", "integer"], "pattern": "^[1-9]+$" })
    }
}
