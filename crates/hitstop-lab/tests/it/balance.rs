//! Balance finds what is planted, and nothing in the default pack.

use crate::{BOXER, assert_pass, run_written, yard};
use hitstop_lab::balance::{Options, Report, judge};
use hitstop_pack::Pack;

fn report(pack: &Pack, mode: &str, matches: u32) -> Report {
    judge(&pack.compile(mode, None).unwrap(), Options { matches: Some(matches), ..Options::default() }, |_| {}).unwrap()
}

/// The default pack, with one change to one character.
fn changed(character: &str, from: &str, to: &str) -> Pack {
    let (pack, path) = (Pack::embedded(), format!("characters/{character}.toml"));
    let text = str::from_utf8(pack.file(&path).unwrap()).unwrap();
    assert!(text.contains(from), "{from}");
    let text = text.replacen(from, to, 1);
    Pack::from_files(pack.files().map(|(own, bytes)| (own, if own == path { text.as_bytes() } else { bytes }))).unwrap()
}

#[test]
fn the_default_characters_each_win_40_to_60_percent_with_no_loop_or_side_bias() {
    let pack = Pack::embedded();
    for mode in ["duel", "arena"] {
        let report = report(&pack, mode, 600);
        assert!(report.ok && report.loops.is_empty() && !report.side_bias, "{report}");
        assert!(report.characters.iter().all(|it| (0.4..=0.6).contains(&it.wins.unwrap().rate)), "{report}");
        assert!(report.characters.iter().flat_map(|it| &it.moves).all(|it| it.uses > 0 && it.hits > 0), "{report}");
        assert_pass(&run_written(&pack, report.characters.iter().flat_map(|it| &it.combos).map(|it| &it.scenario)));
    }
}

#[test]
fn one_character_is_judged_against_each_other_and_no_other_pair_is() {
    let pack = Pack::embedded();
    let pack = Pack::from_files(pack.files().chain([("characters/twin.toml", &b"extends = 'pyro'"[..])])).unwrap();
    let rules = pack.compile("duel", None).unwrap();
    let options = Options { matches: Some(19), character: rules.kind_named("brawler"), ..Options::default() };
    let report = judge(&rules, options, |_| {}).unwrap();
    assert_eq!((report.matches, report.matchups.len()), (20, 2));
    assert!(report.matchups.iter().all(|it| it.character == "brawler" || it.against == "brawler"), "{report}");
    let combos: Vec<_> = report.characters.iter().flat_map(|it| &it.combos).collect();
    assert!(combos.len() > 2 && combos.iter().all(|it| it.character == "brawler" || it.against == "brawler"));
}

#[test]
fn a_planted_loop_is_found_with_a_scenario_that_only_the_broken_pack_passes() {
    let sound = "push = { distance = 0.45, length = 6, stun = 12 }";
    let broken = changed("brawler", sound, "push = { distance = 0.02, length = 6, stun = 17 }");
    let report = report(&broken, "duel", 4);
    assert!(!report.ok && report.loops.iter().all(|it| it.character == "brawler"), "{report}");
    assert!(report.loops.iter().all(|it| it.steps.contains(&"crouch_jab".into())), "{report}");
    let scenarios = || report.loops.iter().map(|it| &it.scenario);
    assert_pass(&run_written(&broken, scenarios()));
    assert!(run_written(&Pack::embedded(), scenarios()).iter().all(|outcome| !outcome.passed));
}

#[test]
fn loops_are_found_that_need_a_walk_a_wall_or_two_moves() {
    let two_moves = "slots = { 1 = 'left', 2 = 'right' }
        moves.right = { extends = 'left', cancels = { frames = '5-20', into = 'left' } }
        [moves.left]
        length = 40
        cancels = { frames = '5-20', into = 'right' }
        hitboxes = { frames = '4-5', offset = [0, 1.1, 0.8], damage = 30, fixed.stun = 9 }";
    let walking = BOXER.replace("stun = 11", "stun = 24") + "\n[movement]\ndash = false";
    let cornering = BOXER.replace("stun = 11", "stun = 14").replace("0.5, length = 5", "3, length = 5");
    for (mode, boxer, at_wall, step) in
        [("duel", two_moves, false, "right"), ("duel", &walking, false, "(walk)"), ("arena", &cornering, true, "jab")]
    {
        let pack = yard(&[("characters/boxer.toml", boxer)]);
        let loops = report(&pack, mode, 1).loops;
        assert!(loops.len() == 1 && loops[0].at_wall == at_wall && loops[0].steps.contains(&step.into()), "{loops:?}");
        assert_pass(&run_written(&pack, loops.iter().map(|it| &it.scenario)));
    }
    assert!(report(&yard(&[]), "duel", 1).loops.is_empty());
}

#[test]
fn a_hit_on_the_tick_of_landing_does_not_escape_the_juggle_limit() {
    let smash = "slots.1 = 'smash'
        [moves.smash]
        length = 30
        hitboxes = { frames = '12-25', offset = [0, 0.4, 0.8], radius = 0.5, damage = 1, fixed = { upward = 9, stun = 9 }, knocks_down = true }";
    let report = report(&yard(&[("characters/boxer.toml", smash)]), "duel", 1);
    assert!(report.loops.is_empty() && report.characters[0].combos[0].hits == 4, "{report}");
}

#[test]
fn no_default_mode_has_a_loop() {
    let pack = Pack::embedded();
    for mode in pack.modes().iter().filter(|mode| !["duel", "arena"].contains(&mode.name.as_str())) {
        let report = report(&pack, &mode.name, 1);
        assert!(report.ok && report.characters.iter().all(|it| it.moves.iter().any(|it| it.hits > 0)), "{report}");
    }
}

#[test]
fn a_planted_side_bias_is_found() {
    let arena = "floor = true\nspawns = [[-3, 0, 0], [3, 0, 0]]
        hazards.fire = { at = [3, 1, 0], radius = 1, damage = 60, period = '200s', length = '3s' }";
    let report = report(&yard(&[("arenas/yard.toml", arena)]), "duel", 60);
    assert!(report.side_bias && !report.ok && report.first_side.unwrap().rate > 0.8, "{report}");
}

#[test]
fn the_same_seed_gives_the_same_report() {
    let rules = yard(&[]).compile("duel", None).unwrap();
    let text = |seed| {
        judge(&rules, Options { matches: Some(8), level: 5, seed, character: None }, |_| {}).unwrap().to_string()
    };
    assert!(text(1) == text(1) && text(1) != text(2));
}
