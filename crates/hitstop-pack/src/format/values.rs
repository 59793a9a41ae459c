//! Numbers, points, names and other single values.

use super::{Definitions, Format};
use crate::Colour;
use crate::error::{is_unprintable, quoted};
use crate::node::{Node, Place, Value};
use crate::report::Report;
use glam::{Vec2, Vec3};
use serde_json::{Value as Json, json};
use std::marker::PhantomData;

const MAX_NAME_BYTES: usize = 64;
const MAX_TEXT_BYTES: usize = 1000;

/// The least that counts as above 0, so that nothing overflows when divided by it.
const LEAST_POSITIVE: f64 = 0.001;

pub(crate) type Share = Number<0, 1>;
pub(crate) type Factor = Number<0, 100>;
pub(crate) type Speed = Number<0, 1000>;
pub(crate) type Acceleration = Number<0, 10_000>;
pub(crate) type Distance = Number<0, 4000>;
pub(crate) type Length = Positive<4000>;
pub(crate) type Damage = Number<-100_000, 100_000>;
pub(crate) type Degrees = Number<-360, 360>;
pub(crate) type Count = Whole<-1_000_000, 1_000_000>;
pub(crate) type Coordinate = Number<-4000, 4000>;
pub(crate) type Point = Triple<Coordinate>;
pub(crate) type Velocity = Triple<Number<-1000, 1000>>;

fn number(node: &Node, min: f64, max: f64, is_whole: bool, report: &mut Report) -> Option<f64> {
    let help = match &node.value {
        // Adding zero turns -0 into 0.
        &Value::Number(number) if (min..=max).contains(&number) && (!is_whole || number.fract() == 0.0) => {
            return Some(number + 0.0);
        }
        Value::Text(_) => "write only the number, with no quotes or unit",
        _ => "use a number in that range",
    };
    let kind = if is_whole { "a whole number" } else { "a number" };
    report.expected(node, &format!("{kind} from {min} to {max}"), help)
}

pub(crate) struct Number<const MIN: i32, const MAX: i32>;

impl<const MIN: i32, const MAX: i32> Format for Number<MIN, MAX> {
    type Value = f32;

    fn read(node: &Node, report: &mut Report) -> Option<f32> {
        number(node, MIN.into(), MAX.into(), false, report).map(|number| number as f32)
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": "number", "minimum": MIN, "maximum": MAX })
    }
}

pub(crate) struct Positive<const MAX: i32>;

impl<const MAX: i32> Format for Positive<MAX> {
    type Value = f32;

    fn read(node: &Node, report: &mut Report) -> Option<f32> {
        number(node, LEAST_POSITIVE, MAX.into(), false, report).map(|number| number as f32)
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": "number", "minimum": LEAST_POSITIVE, "maximum": MAX })
    }
}

pub(crate) struct Whole<const MIN: i32, const MAX: i32>;

impl<const MIN: i32, const MAX: i32> Format for Whole<MIN, MAX> {
    type Value = i32;

    fn read(node: &Node, report: &mut Report) -> Option<i32> {
        number(node, MIN.into(), MAX.into(), true, report).map(|number| number as i32)
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": "integer", "minimum": MIN, "maximum": MAX })
    }
}

impl Format for bool {
    type Value = bool;

    fn read(node: &Node, report: &mut Report) -> Option<bool> {
        match node.value {
            Value::Flag(flag) => Some(flag),
            _ => report.expected(node, "`true` or `false`", "write one of the two, with no quotes"),
        }
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": "boolean" })
    }
}

/// `true` or `false`, with a default that depends on other keys.
pub(crate) struct Flag;

impl Format for Flag {
    type Value = Option<bool>;

    fn read(node: &Node, report: &mut Report) -> Option<Option<bool>> {
        bool::read(node, report).map(Some)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        bool::schema(definitions)
    }

    fn absent() -> Option<Option<bool>> {
        Some(None)
    }
}

pub(crate) fn numbers<F: Format, const N: usize>(
    node: &Node,
    example: &str,
    report: &mut Report,
) -> Option<[F::Value; N]> {
    if node.items().len() != N {
        return report.expected(node, &format!("a list of {N} numbers"), format!("write it as {example}"));
    }
    let read: Vec<_> = node.items().iter().filter_map(|item| F::read(item, report)).collect();
    read.try_into().ok()
}

pub(crate) fn numbers_schema(item: Json, count: usize) -> Json {
    json!({ "type": "array", "items": item, "minItems": count, "maxItems": count })
}

/// `[x, y, z]`.
pub(crate) struct Triple<F>(PhantomData<F>);

impl<F: Format<Value = f32>> Format for Triple<F> {
    type Value = Vec3;

    fn read(node: &Node, report: &mut Report) -> Option<Vec3> {
        numbers::<F, 3>(node, "[x, y, z], with a point for decimals", report).map(Vec3::from)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        numbers_schema(F::schema(definitions), 3)
    }

    fn is_one(list: &[Node]) -> bool {
        list.first().is_some_and(|item| item.number().is_some())
    }
}

/// `[x, z]`.
pub(crate) struct Pair<F>(PhantomData<F>);

impl<F: Format<Value = f32>> Format for Pair<F> {
    type Value = Vec2;

    fn read(node: &Node, report: &mut Report) -> Option<Vec2> {
        numbers::<F, 2>(node, "[x, z]", report).map(Vec2::from)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        numbers_schema(F::schema(definitions), 2)
    }
}

/// A point that gives a unit vector.
pub(crate) struct Direction;

impl Format for Direction {
    type Value = Vec3;

    fn read(node: &Node, report: &mut Report) -> Option<Vec3> {
        let vector = Point::read(node, report)?;
        if f64::from(vector.length()) < LEAST_POSITIVE {
            report.add(node.place, format!("{} points nowhere", node.label()), "[0, 0, 1] is straight ahead");
            return None;
        }
        Some(vector.normalize())
    }

    fn schema(definitions: &mut Definitions) -> Json {
        Point::schema(definitions)
    }
}

/// A designer's name for something, in lower case.
#[derive(Clone)]
pub(crate) struct Name {
    pub text: String,
    pub place: Place,
}

impl Name {
    pub(crate) fn checked(text: &str, place: Place, report: &mut Report) -> Option<Self> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        if !(1..=MAX_NAME_BYTES).contains(&text.len()) || !text.bytes().all(is_allowed) {
            let help = format!("use up to {MAX_NAME_BYTES} of a to z, digits, `_` and `-`; a `title` can be any text");
            report.add(place, format!("{} is not a name", quoted(text)), help);
            return None;
        }
        Some(Self { text: text.into(), place })
    }
}

impl Format for Name {
    type Value = Name;

    fn read(node: &Node, report: &mut Report) -> Option<Name> {
        let word = node.word().or_else(|| report.expected(node, "a name", "write it in quotes"))?;
        Self::checked(&word, node.place, report)
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": "string", "pattern": "^[A-Za-z0-9_-]{1,64}$" })
    }
}

/// Text for players, made one line.
impl Format for String {
    type Value = String;

    fn read(node: &Node, report: &mut Report) -> Option<String> {
        let line = match &node.value {
            Value::Text(text) if text.len() <= MAX_TEXT_BYTES => {
                Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
            }
            _ => None,
        };
        let help = format!("write up to {MAX_TEXT_BYTES} bytes in quotes, with no control characters");
        line.filter(|line| !line.contains(is_unprintable)).or_else(|| report.expected(node, "plain text", help))
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": "string" })
    }
}

/// A file's path from the pack's folder.
pub(crate) struct Path {
    pub text: String,
    pub place: Place,
}

impl Format for Path {
    type Value = Path;

    fn read(node: &Node, report: &mut Report) -> Option<Path> {
        match &node.value {
            Value::Text(text) if text.len() <= MAX_TEXT_BYTES => {
                Some(Path { text: text.trim().into(), place: node.place })
            }
            _ => report.expected(node, "a path", "write it from the pack's folder, as in \"rigs/knight.glb\""),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        String::schema(definitions)
    }
}

/// A rig's bone or clip.
#[derive(Clone)]
pub(crate) struct Part {
    /// With `None`, `index` says which.
    pub name: Option<String>,
    pub index: usize,
    pub place: Place,
}

impl Format for Part {
    type Value = Part;

    fn read(node: &Node, report: &mut Report) -> Option<Part> {
        let (name, index) = match &node.value {
            Value::Text(name) if name.len() <= MAX_TEXT_BYTES => (Some(name.to_string()), 0),
            Value::Number(_) => (None, Whole::<0, 1_000_000>::read(node, report)? as usize),
            _ => return report.expected(node, "a name or an index", "`hitstop rig FILE` lists them"),
        };
        Some(Part { name, index, place: node.place })
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": ["string", "integer"] })
    }
}

impl Format for Colour {
    type Value = Colour;

    fn read(node: &Node, report: &mut Report) -> Option<Colour> {
        let word = node.word().unwrap_or_default();
        let digits: Option<Vec<_>> =
            word.strip_prefix('#').and_then(|hex| hex.chars().map(|c| c.to_digit(16)).collect());
        match digits.unwrap_or_default()[..] {
            [r, g, b] => Some(Colour([r, g, b].map(|digit| digit as u8 * 17))),
            [r, r2, g, g2, b, b2] => Some(Colour([r * 16 + r2, g * 16 + g2, b * 16 + b2].map(|byte| byte as u8))),
            _ => report.expected(node, "a colour", "write it as \"#rrggbb\", such as \"#d9822b\""),
        }
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": "string", "pattern": "^#([0-9A-Fa-f]{3}){1,2}$" })
    }
}
