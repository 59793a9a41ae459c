//! Hitstop's tools for designers: [`scenario`]s, [`frames`] data, [`balance`] reports, [`bench`](mod@bench)marks
//! and the [`sync_test`].
//!
//! All of them run the real [`tick`](hitstop_sim::tick), and none has a copy of a rule. `docs/lab.md` describes them.
//!
//! ```
//! use hitstop_lab::frames;
//!
//! let rules = hitstop_pack::Pack::embedded().compile("duel", None)?;
//! let jab = frames::Options { character: rules.kind_named("brawler"), only_move: Some("jab".into()), against: None };
//! let row = &frames::measure(&rules, &jab).characters[0].moves[0];
//! println!("{}: {}", row.name, row.timeline);
//! assert!(row.on_hit > row.on_guard);
//! # Ok::<(), hitstop_pack::Errors>(())
//! ```

pub mod balance;
pub mod bench;
mod bout;
pub mod frames;
mod parallel;
mod ring;
pub mod scenario;
mod script;
pub mod sync_test;
mod table;
mod trace;
mod venue;

use hitstop_sim::rules::KindId;
use hitstop_sim::{Points, Rules};

fn playable(rules: &Rules) -> impl Iterator<Item = KindId> {
    (0..rules.kinds.len()).map(|index| KindId(index as u16)).filter(|&kind| rules[kind].playable)
}

/// `value` to as many places as are worth showing.
fn rounded(value: f32, places: u32) -> f64 {
    let scale = f64::from(10_u32.pow(places));
    // Adding zero turns -0 into 0.
    (f64::from(value) * scale).round() / scale + 0.0
}

/// In whole points, with no trace of `f32`.
fn points(points: Points) -> f64 {
    f64::from(points.0) / 100.0
}
