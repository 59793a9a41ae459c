//! Scenarios pass when they should, and fail with the reason.

use crate::{assert_pass, run_written, yard};
use hitstop_lab::scenario::{Outcome, ScenarioFile, run};
use hitstop_pack::Pack;

const FIGHTERS: &str = "fighters.a.inputs = { frame = 3, move = 'jab' }\nfighters.b.at = [1, 0, 0]";

fn with(scenario: &str) -> Pack {
    yard(&[
        ("scenarios/s.toml", scenario),
        ("modes/slow.toml", "extends = 'arena'\ntick_rate = 30"),
        ("modes/fast.toml", "extends = 'arena'\ntick_rate = 128"),
        ("characters/burner.toml", "extends = 'boxer'\nmoves.jab.hitboxes = { frames = 4, statuses.burn = 60 }"),
    ])
}

fn outcome(text: &str) -> Outcome {
    run(&with(text).scenarios().unwrap(), true).remove(0)
}

fn expecting(keys: &str) -> Outcome {
    outcome(&format!("mode = 'duel'\nlength = 40\nexpect = {{ {keys} }}\n{FIGHTERS}"))
}

#[test]
fn the_default_packs_scenarios_pass() {
    assert_pass(&run(&Pack::embedded().scenarios().unwrap(), false));
}

#[test]
fn the_manuals_scenario_passes() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/lab.md")).unwrap();
    let text = manual.split("```toml").nth(1).and_then(|rest| rest.split("```").next()).unwrap().into();
    assert_pass(&run_written(&Pack::embedded(), [ScenarioFile { name: "manual.toml".into(), text }].iter()));
}

#[test]
fn each_kind_of_expectation_holds_of_the_truth_and_fails_with_the_reason() {
    for (truth, lie, reason) in [
        ("event = 'hit', frame = 6", "event = 'hit', frame = 7", "the nearest is on frame 6"),
        ("event = 'hit', damage = 3", "event = 'hit', damage = 4", "damage is 3, not 4"),
        ("event = 'hit', by = 'a', on = 'b'", "event = 'hit', by = 'b'", "by is a, not b"),
        ("event = 'hit', count = 1", "event = 'hit', count = 0", "found 1, on frame 6"),
        ("event = 'jumped', count = 0", "event = 'jumped'", "there was none"),
        ("who = 'b', health = 97", "who = 'b', health.max = 96", "health is 97, not at most 96"),
        ("who = 'b', x = 1.5", "who = 'b', x = 1", "x is 1.5, not 1"),
        ("who = 'a', move = false", "who = 'a', frame = 3, move = false", "move is jab, not false"),
        ("who = 'b', frames = '6-23', can_act = false", "who = 'b', frames = '6-24', can_act = false", "on frame 24"),
        ("who = 'a', counters.meter = 8", "who = 'a', counters.meter = 0", "counters.meter is 8"),
        ("who = 'b', statuses.burn = false", "who = 'b', statuses.burn = true", "statuses.burn is false"),
        ("who = 'a', advantage = 3", "who = 'a', advantage = 2", "but it is 3"),
        ("who = 'a', timeline = '..sssA??fffffArrrrrrr.'", "who = 'a', timeline = '..ssA'", "differs on frame 5"),
    ] {
        assert_pass(&[expecting(truth)]);
        let failed = expecting(lie);
        assert!(failed.failures[0].message.contains(reason) && failed.failures[0].line == 3, "{:?}", failed.failures);
        assert!(failed.timeline.unwrap().contains("b      .....Xfffffffhhhhhhhhhhh."));
    }
}

#[test]
fn a_mistake_in_a_scenario_is_an_error_with_its_line() {
    for (text, cause) in [
        ("expect = { event = 'hit', by = 'c', count = 0 }", "no fighter `c`"),
        ("expect = { event = 'hit', name = 'jabb', count = 0 }", "did you mean `jab`"),
        ("expect = { event = 'hits' }", "did you mean `hit`"),
        ("expect = { event = 'hit', state = 'idle' }", "`state` says nothing of an event"),
        ("expect = { who = 'a', count = 1 }", "`count` says nothing of a fighter"),
        ("expect = { who = 'a' }", "expects nothing"),
        ("expect = { who = 'a', statuses.bern = false }", "did you mean `burn`"),
        ("expect = { who = 'a', frame = 121, damage = 0 }", "past the scenario's end"),
        ("expect = { who = 'a', timeline = 'sséA' }", "one letter for each tick"),
        ("expect = { who = 'a', x = { min = 2, max = 1 } }", "must be a range"),
        ("expect = { damage = 1 }", "needs `who`"),
        ("expect = []", "`expect` is empty"),
        ("mode = 'dual'\nexpect.event = 'hit'", "did you mean `duel`"),
        ("arena = 'yerd'\nexpect.event = 'hit'", "did you mean `yard`"),
        ("length = '601s'\nexpect.event = 'hit'", "at most 36000 frames"),
        ("fighters.c.inputs.move = 'kick'\nexpect.event = 'hit'", "`kick`"),
        ("fighters.c.inputs.frame = 2\nexpect.event = 'hit'", "does nothing"),
    ] {
        let pack = with(&format!("{text}\n{FIGHTERS}"));
        let errors = pack.scenarios().unwrap_err();
        assert!(errors.len() == 1 && errors[0].line == 1 && errors.to_string().contains(cause), "{text}: {errors}");
        assert!(pack.compile("duel", None).is_ok());
    }
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved() {
    let text = "\u{feff}Mode = 'Duel'\r\nlength = '0.5 s'\r\n[[Expect]]\r\nEVENT = 'Hit'\r\nframe = 6.0\r\nby = 'A'\r\n\
        damage = 3.0\r\n[fighters.A]\r\ninputs = [{ frame = '3f', press = '1' }]\r\n[fighters.b]\r\nat = [1.0, 0, -0.0]";
    assert_pass(&[outcome(text)]);
}

#[test]
fn frames_mean_the_same_time_at_any_tick_rate() {
    // The stun less what is left of the move: 6 - 3 ticks at 30 Hz, and 23 - 19 at 128 Hz.
    for (mode, frames) in [("slow", 6), ("fast", 2)] {
        let expect = format!("{{ event = 'hit', frames = '5-7' }}, {{ who = 'a', advantage = {frames} }}");
        assert_pass(&[outcome(&format!("mode = '{mode}'\nexpect = [{expect}]\n{FIGHTERS}"))]);
    }
}

#[test]
fn inputs_land_on_their_frames_under_latency_and_late_under_heavy_loss() {
    let hits = |latency: &str| {
        let inputs = "fighters.a.inputs = { frames = '3-', press = 1 }\nfighters.b.inputs.stick = 'forward'";
        let trace = outcome(&format!("{latency}\nexpect.event = 'hit'\n{inputs}")).trace.unwrap();
        trace.iter().map(|tick| tick["fighters"]["b"]["damage"].as_f64().unwrap()).collect::<Vec<_>>()
    };
    let local = hits("");
    assert!(local[119] >= 9.0, "{local:?}");
    assert_eq!(hits("latency = 200"), local);
    assert_ne!(hits("latency = { rtt = 900, jitter = 300, loss = 50 }"), local);
}

#[test]
fn scenarios_run_online_among_monsters_which_go_by_their_kind() {
    let text = "mode = 'world'\narena = 'wilds'\nlatency = 100\nlength = '40s'\nfighters.hero.bot = 9
        expect = { event = 'knocked_out', by = 'hero', on = 'golem' }";
    assert_pass(&run_written(&Pack::embedded(), [ScenarioFile { name: "hunt.toml".into(), text: text.into() }].iter()));
}

#[test]
fn bots_play_whole_matches_with_the_modes_phases() {
    let fighters = "fighters.a.bot = 9\nfighters.b = {}";
    let expect = "{ event = 'round_ended', by = 'a', count = 2 }, { event = 'match_ended', by = 'a' }";
    let run = |length| {
        format!("mode = 'duel'\narena = 'yard'\nphases = true\nlength = {length}\nexpect = [{expect}]\n{fighters}")
    };
    let trace = outcome(&run(14_000)).trace.unwrap();
    assert_eq!(trace[0]["phase"], "fight");
    let end = trace.iter().position(|tick| tick["phase"] == "match_result").unwrap();
    assert_pass(&[outcome(&run(end + 1))]);
}
