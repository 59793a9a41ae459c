//! Replays of whole matches: recorded, read back, damaged, and played under other rules.

mod broken;
mod disks;
mod format_1;
mod matches;
mod support;
