//! What a level means.

use crate::Rules;

#[derive(Clone, Copy, Debug)]
pub(super) struct Skill {
    /// How long an attack has run before the bot can see it.
    pub reaction_ticks: u16,
    /// How stale its idea of its opponent's place is. Following a body is quicker than reacting to a move.
    pub tracking_lag_ticks: u8,
    /// The chance that it answers an attack that it sees. It stays below 1, so that equal bots still hit each other.
    pub vigilance: f32,
    /// The chance that it takes a combo, punish or escape that is there.
    pub execution: f32,
    /// The most that it misjudges a range by.
    pub range_error_m: f32,
    /// The most that its aim is off by, per metre of range.
    pub aim_error: f32,
    /// The longest that it dawdles after an attack.
    pub rest_frames: u16,
}

impl Skill {
    pub(crate) fn new(level: u8, rules: &Rules) -> Self {
        let below_best = u16::from(9 - level.clamp(1, 9));
        let between = |best: f32, worst: f32| best + (worst - best) * f32::from(below_best) / 8.0;
        Self {
            reaction_ticks: rules.mode.ticks_of_frames(3 * below_best),
            tracking_lag_ticks: rules.mode.ticks_of_frames(below_best) as u8,
            vigilance: between(0.75, 0.1),
            execution: between(0.95, 0.15),
            range_error_m: between(0.05, 0.6),
            aim_error: between(0.015, 0.09),
            rest_frames: 14 + 7 * below_best,
        }
    }
}
