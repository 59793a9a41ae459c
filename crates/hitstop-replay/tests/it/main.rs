//! Replays of whole matches: recorded, read back, damaged, and played under other rules.

mod broken;
mod disks;
mod matches;
mod support;
