//! Motion inputs: the history of directions, and the motions that it spells.

use crate::rules::{Kind, Motion, MotionStep, Plane};
use crate::shape::raised;
use crate::world::{Character, Direction};
use crate::{Input, Rules, Stick};
use glam::Vec2;

/// Adds this tick to the history, and tells whether the direction is new.
pub(super) fn record(me: &mut Character, rules: &Rules) -> bool {
    let (numpad, mirrored) = match rules.mode.plane {
        Plane::Line => (me.input.numpad(), me.facing.x < 0.0),
        Plane::Free => {
            let forward = raised(me.input.stick.vector(), 0.0).dot(raised(me.facing, 0.0));
            (Input { stick: Stick::new(Vec2::X * forward), ..me.input }.numpad(), false)
        }
    };
    let newest = me.directions[0];
    if (newest.numpad, newest.mirrored) != (numpad, mirrored) {
        me.directions.rotate_right(1);
        me.directions[0] = Direction { numpad, mirrored, ticks: 0 };
    }
    me.directions[0].ticks = me.directions[0].ticks.saturating_add(u8::from(me.hitstop_ticks == 0));
    newest.numpad != numpad
}

/// A bit for each motion bound to `slot` that the history spells.
///
/// A motion whose last direction is still held beats any that is no longer and was passed through, so a quarter circle
/// out of a walk is not taken for a dragon punch. Without a slot, only such a one counts.
pub(super) fn matches(me: &Character, kind: &Kind, slot: Option<u8>, rules: &Rules) -> u16 {
    let bound = kind.bindings.iter().filter(|binding| binding.slot == slot).filter_map(|binding| binding.motion);
    let found = bound.filter_map(|id| Some((id, rules[id].steps.len(), spelled(&me.directions, &rules[id])?)));
    let longest_held = found.clone().filter(|(.., held)| *held).map(|(_, steps, _)| steps).max().unwrap_or(0);
    let counted = found.filter(|&(_, steps, held)| held || (slot.is_some() && steps > longest_held));
    counted.fold(0, |mask, (id, ..)| mask | 1 << id.0)
}

/// If the history spells `motion`, whether its last direction is still held.
///
/// Sides can switch part way. The player may go on as begun, have started early for the new side, or follow the switch.
fn spelled(history: &[Direction], motion: &Motion) -> Option<bool> {
    let readings = [None, Some(false), Some(true)].into_iter();
    readings.filter_map(|side| spelled_from(history, motion, side)).max()
}

/// Reads the history as if facing one `side` throughout, or each entry by its own.
fn spelled_from(history: &[Direction], motion: &Motion, side: Option<bool>) -> Option<bool> {
    const MIRROR: [u8; 10] = [0, 3, 2, 1, 6, 5, 4, 9, 8, 7];
    let fits = |entry: &Direction, step: &MotionStep| {
        let numpad = if side.unwrap_or(entry.mirrored) { MIRROR[usize::from(entry.numpad)] } else { entry.numpad };
        step.directions >> numpad & 1 == 1
    };
    let ticks = |entries: &[Direction]| entries.iter().map(|entry| u16::from(entry.ticks)).sum::<u16>();
    let mut next = 0;
    for step in motion.steps.iter().rev() {
        let held_long_enough = |at: usize| {
            let run = history[at..].iter().take_while(|entry| fits(entry, step)).count();
            run > 0 && ticks(&history[at..at + run]) >= step.hold_ticks
        };
        next = (next..history.len()).find(|&at| held_long_enough(at))? + 1;
    }
    let faced = side.is_none_or(|side| history[..next].iter().any(|entry| entry.mirrored == side));
    let in_time = ticks(&history[..next.saturating_sub(1)]) <= motion.window_ticks.saturating_add(1);
    (faced && in_time).then(|| motion.steps.last().is_some_and(|last| fits(&history[0], last)))
}
