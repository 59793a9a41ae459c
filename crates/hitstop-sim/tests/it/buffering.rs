//! Which presses are remembered, and when they act.

use crate::fight::*;

const CHAIN: &str = "
slots = { 1 = 'combo', 2 = 'other', 3 = 'rare', 4 = 'jab' }
moves.combo.stages = [{ length = 20 }, { length = 10 }]
moves.other.length = 5
moves.rare = { length = 5, cooldown = 40 }
";

fn starts(script: &str, opponent: &str, mode: &str) -> Vec<String> {
    Fight::under("arena", mode, &format!("{CHAIN}{}", strike("jab", JAB))).play(&[script, opponent], 80).starts(0)
}

#[test]
fn the_running_moves_slot_is_always_remembered_and_starts_the_next_stage() {
    assert_eq!(starts("a a", "", ""), ["1 combo/0", "21 combo/1"]);
    assert_eq!(starts("a", "", ""), ["1 combo/0"]);
}

#[test]
fn another_slot_is_remembered_only_in_the_last_6_frames() {
    assert_eq!(starts("a .*13 b", "", ""), ["1 combo/0", "21 other/0"]);
    assert_eq!(starts("a .*12 b", "", ""), ["1 combo/0"]);
}

#[test]
fn the_same_holds_at_the_end_of_hitstun() {
    // The jab lands on frame 4, and its stun lasts to frame 15.
    assert_eq!(starts(".*9 b", "d", NO_HITSTOP), ["16 other/0"]);
    assert!(starts(".*8 b", "d", NO_HITSTOP).is_empty());
}

#[test]
fn a_press_on_cooldown_is_dropped() {
    assert_eq!(starts("c .*37 c", "", ""), ["1 rare/0"]);
    assert_eq!(starts("c .*39 c", "", ""), ["1 rare/0", "41 rare/0"]);
}

#[test]
fn being_hit_does_not_clear_the_buffer() {
    assert_eq!(starts("a .*14 b", ".*13 d", NO_HITSTOP), ["1 combo/0", "29 other/0"]);
}

#[test]
fn hitstop_does_not_age_the_buffer() {
    let quick = format!("{CHAIN}[moves.jab]\nlength = 6\nhitboxes = {{ frames = 4, offset = [0, 1, 1], damage = 30 }}");
    assert_eq!(Fight::under("arena", "", &quick).play(&["d .*3 b"], 30).starts(0), ["1 jab/0", "19 other/0"]);
}

#[test]
fn after_the_last_stage_everything_resets() {
    assert_eq!(starts("a a .*30 a", "", ""), ["1 combo/0", "21 combo/1", "33 combo/0"]);
}

#[test]
fn each_stance_has_its_own_move() {
    let character = "slots.1 = { ground = 'g', air = 'a', crouch = 'c' }
        moves = { g.length = 2, a.length = 2, c.length = 2 }";
    let mut fight = Fight::arena(character);
    assert_eq!(fight.play(&["a . 2a . J Ja"], 9).starts(0), ["1 g/0", "3 c/0", "6 a/0"]);
}

#[test]
fn a_cancel_needs_its_window_and_its_contact() {
    let character = format!(
        "slots = {{ 1 = 'jab', 2 = 'next' }}\nmoves.next.length = 5\n{}{}",
        strike("jab", JAB).replace("12", "30"),
        "cancels = { frames = '4-8', into = 'next', on_contact = true }"
    );
    assert_eq!(Fight::arena(&character).play(&["a .*5 b"], 40).starts(0), ["1 jab/0", "7 next/0"]);
    assert_eq!(Fight::arena(&character).play(&["a .*7 b"], 40).starts(0), ["1 jab/0"]);
    assert_eq!(Fight::arena(&character).apart(9.0).play(&["a .*5 b"], 40).starts(0), ["1 jab/0"]);
}
