//! Hitstop's tools for designers. All of them run the real [`tick`](hitstop_sim::tick), and none has a copy of a rule.

#![warn(missing_docs)]

pub mod bench;
mod bout;
mod venue;

use hitstop_sim::Rules;
use hitstop_sim::rules::KindId;

fn playable(rules: &Rules) -> impl Iterator<Item = KindId> {
    (0..rules.kinds.len()).map(|index| KindId(index as u16)).filter(|&kind| rules[kind].playable)
}
