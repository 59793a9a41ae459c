//! `pack.toml`, and the keys that every character, arena and mode has.

use super::*;
use crate::Colour;
use crate::node::Value;
use hitstop_sim::rules::MAX_MOTION_STEPS;

const GREY: Colour = Colour([0x9a, 0xa0, 0xa6]);

tables! {
    /// A pack's format number, and what its characters share.
    struct Shared {
        /// The number of the pack format.
        format: Option<Whole<1, { crate::FORMAT as i32 }>>,
        /// What players see the game called.
        title: String = "",
        /// A line about the game.
        description: String = "",
        /// Whether the default pack's characters, moves, rigs and counters are added to its own.
        default_characters: bool = false,
        /// Effects that wear off. A built-in name changes that status.
        statuses: Named<Status>,
        /// Whole numbers that every character has. A built-in name changes that counter.
        counters: Named<Counter>,
        /// Stick motions. A built-in name changes that motion.
        motions: Named<Motion>,
        /// Projectiles that any character can launch.
        projectiles: Named<Later<Projectile>>,
    }

    /// What menus show.
    struct Header {
        /// What menus show; the name by default.
        title: Option<String>,
        /// A line for menus.
        description: String = "",
        /// Menus sort by this, then by name.
        order: Count = 0,
        /// Starts from another file of the same kind.
        extends: Option<Name>,
    }

    /// An effect on a character that wears off.
    struct Status {
        /// Multiplies walking and air speed.
        speed_factor: Factor = 1,
        /// Multiplies damage taken from hits.
        taken_factor: Factor = 1,
        /// Damage at the end of each period; negative heals.
        damage: Damage = 0,
        /// The time between two doses of damage.
        period: Duration<true> = 30,
    }

    /// A whole number that every character has.
    struct Counter {
        /// The least that it can be.
        min: Count = 0,
        /// The most that it can be.
        max: Count = 100,
        /// Its value as a match starts; `min` by default.
        start: Option<Count>,
        /// Whether it lasts through respawns and rounds.
        kept: bool = false,
        /// What is added to it, and when.
        gains: Gains = true,
    }

    /// What is added to a counter, and when.
    struct Gains {
        /// When the character's attack hits.
        hits: Count = 0,
        /// When the character is hit.
        is_hit: Count = 0,
        /// When the character's attack is guarded.
        is_guarded: Count = 0,
        /// When the character guards an attack.
        guards: Count = 0,
        /// When the character lands.
        lands: Count = 0,
        /// How often `amount` is added.
        every: Option<Duration<true>>,
        /// What is added each `every`.
        amount: Count = 1,
    }

    /// Changes to a character's counters.
    struct Changes {
        /// What to add to each counter; negative spends.
        add: Named<Count>,
        /// What to set each counter to.
        set: Named<Count>,
    }

    /// A sequence of stick directions.
    struct Motion {
        /// Number pad directions, such as "236": 6 is forward, 2 is down, 5 is neutral.
        steps: Steps,
        /// The longest from leaving the first step to the press.
        window: Brief<true> = 15,
    }

    /// One step of a motion.
    struct Step {
        /// The number pad directions that count, such as "147".
        directions: Numpad,
        /// How long it must be held, for a charge.
        hold: Brief = 0,
    }
}

impl Header {
    pub(crate) fn entry(&self, name: &str) -> crate::Entry {
        let colour = self.source.get("colour").and_then(|node| Colour::read(node, &mut Report::default()));
        crate::Entry {
            name: name.into(),
            title: self.title.clone().unwrap_or_else(|| name.into()),
            description: self.description.clone(),
            colour: colour.unwrap_or(GREY),
        }
    }
}

/// Number pad directions, as a bit for each.
pub(crate) struct Numpad;

impl Format for Numpad {
    type Value = u16;

    fn read(node: &Node, report: &mut Report) -> Option<u16> {
        let word =
            node.word().filter(|word| !word.is_empty() && word.bytes().all(|digit| matches!(digit, b'1'..=b'9')));
        let bits = word.map(|word| word.bytes().fold(0, |bits, digit| bits | 1 << (digit - b'0')));
        bits.or_else(|| report.expected(node, "digits from 1 to 9", "6 is forward, 2 is down and 5 is neutral"))
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": ["string", "integer"], "pattern": "^[1-9]+$" })
    }
}

/// A list of steps, or a digit for each.
pub(crate) struct Steps;

impl Format for Steps {
    type Value = Vec<Step>;

    fn read(node: &Node, report: &mut Report) -> Option<Vec<Step>> {
        let digit = |digit: char| node.with(Value::Text(digit.to_string().into()));
        let list = match node.word() {
            Some(word) => {
                Numpad::read(node, report).map(|_| node.with(Value::List(word.chars().map(digit).collect())))?
            }
            None => node.clone(),
        };
        if !(1..=MAX_MOTION_STEPS).contains(&list.items().len()) {
            return report.expected(node, &format!("1 to {MAX_MOTION_STEPS} steps"), "write them as in \"236\"");
        }
        Vec::<Short<Step, Numpad>>::read(&list, report)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        Vec::<Short<Step, Numpad>>::schema(definitions)
    }
}
