//! Meters, ammunition and stances, made in the pack alone.

use crate::fight::*;

fn with_counter(counter: &str, character: &str) -> Fight {
    let files = [("pack.toml", &*format!("format = 1\n[counters]\n{counter}")), ("characters/a.toml", character)];
    Fight::new(rules_of("arena", ENDLESS, &files), 2).apart(9.0)
}

#[test]
fn ammunition_runs_out_and_is_reloaded() {
    let character = "slots = { 1 = 'shoot', 2 = 'reload' }
        moves.shoot = { length = 5, cost = { ammo = 1 } }
        moves.reload = { length = 10, events = { frame = 10, set = { ammo = 2 } } }";
    let mut fight = with_counter("ammo = { start = 2, max = 2 }", character);
    assert_eq!(
        fight.play(&["a*20 .*9 b .*9 a"], 50).starts(0),
        ["1 shoot/0", "6 shoot/0", "30 reload/0", "40 shoot/0"]
    );
    assert_eq!((fight[0].counters[0], fight[1].counters[0]), (1, 2));
}

#[test]
fn a_stance_changes_what_a_slot_does() {
    let character = "slots = { 1 = [{ ground = 'crane' }, { ground = 'plain' }], 2 = 'shift' }
        moves.crane = { length = 2, requires = { stance = 1 } }
        moves.plain.length = 2
        moves.shift = { length = 2, events.set = { stance = 1 } }";
    let mut fight = with_counter("stance.max = 1", character);
    assert_eq!(fight.play(&["a . b . a"], 9).starts(0), ["1 plain/0", "3 shift/0", "5 crane/0"]);
}

#[test]
fn the_meter_fills_with_hits_and_pays_for_a_super() {
    let character = format!(
        "slots.2 = 'super'\nmoves.super = {{ length = 5, cost.meter = 16 }}\n{}",
        jabber("damage = 1, stuns = false")
    );
    let mut fight = Fight::duel(&character);
    assert_eq!(fight.play(&["a .*12 b .*9 a .*12 b"], 50).starts(0), ["1 jab/0", "24 jab/0", "37 super/0"]);
    assert_eq!((fight[0].counters[0], fight[1].counters[0]), (0, 10));
}
