//! Motion inputs.

use crate::fight::*;

fn fighter() -> String {
    let specials = ["quarter_circle", "dragon_punch", "double_quarter_circle", "charge"];
    let slots = specials.map(|motion| format!("{{ motion = '{motion}', ground = '{motion}' }}")).join(", ");
    let moves = specials.map(|name| format!("moves.{name}.length = 9\n")).concat();
    format!(
        "slots.1 = [{{ ground = 'plain' }}, {slots}]\nslots.2 = 'jab'\nslots.alone = {{ motion = 'double_tap', ground = 'step' }}
        moves.plain.length = 9\nmoves.step.length = 2\n{moves}{}cancels = {{ into = 'quarter_circle', on_contact = true }}",
        strike("jab", JAB)
    )
}

fn last_move(fight: &Fight, player: usize) -> String {
    fight.starts(player).last().and_then(|start| Some(start.split([' ', '/']).nth(1)?.to_owned())).unwrap_or_default()
}

#[test]
fn each_motion_is_relative_to_facing_and_the_longest_match_wins() {
    for (script, name) in [
        ("6a", "plain"),
        ("2*2 3*2 6a", "quarter_circle"),
        ("2*2 3*20 6a", "plain"),
        ("2*2 1*2 4a", "plain"),
        ("6*2 2*2 3a", "dragon_punch"),
        ("2 3 6 2 3 6a", "double_quarter_circle"),
        ("4*40 6a", "charge"),
        ("4*39 6a", "plain"),
        ("6*2 .*2 6", "step"),
    ] {
        let mut fight = Fight::duel(&fighter()).apart(3.0);
        fight.play(&[script, script], 60);
        assert_eq!([last_move(&fight, 0), last_move(&fight, 1)], [name; 2], "{script}");
    }
}

#[test]
fn a_quarter_circle_survives_a_side_switch_at_any_step() {
    let (begun, switched) = (["2", "2", "3", "3", "6", "6a"], ["2", "2", "1", "1", "4", "4a"]);
    for (step, rest) in (0..6).flat_map(|step| [(step, switched), (step, begun)]).filter(|it| *it != (0, begun)) {
        let mut fight = Fight::duel(&fighter()).apart(3.0);
        fight.play(&[&begun[..step].join(" ")], step).place(1, [-4.0, 0.0, 0.0]);
        fight.play(&[&rest[step..].join(" ")], 9);
        assert_eq!(last_move(&fight, 0), "quarter_circle", "switch before step {step}, then {rest:?}");
    }
}

#[test]
fn a_quarter_circle_survives_hitstop_at_any_step() {
    // The jab lands on frame 4 and freezes both for 40 frames, which is longer than the motion's window.
    let character = fighter().replace("damage = 3", "hitstop = 40, damage = 3");
    for script in ["b . . . 2 3 6a", "b . . 2 3*40 6a", "b . 2 3 3*40 6a", "b 2 3 6 6*40 6a", "b . . . 2*20 3*20 6a"] {
        let mut fight = Fight::under("duel", "", &character);
        assert_eq!(last_move(fight.play(&[script], 60), 0), "quarter_circle", "{script}");
    }
}
