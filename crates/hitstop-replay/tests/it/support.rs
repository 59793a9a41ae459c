//! Matches to record.

use hitstop_net::{Conditions, Played, Trial, TrialReport};
use hitstop_pack::Pack;
use hitstop_replay::{Error, Recorder, Replay, Setting};
use hitstop_sim::Rules;
use std::io::{Cursor, Read, Seek};
use std::sync::Arc;
use std::time::Duration;

pub(crate) fn default_rules(mode: &str) -> Arc<Rules> {
    Arc::new(Pack::embedded().compile(mode, None).unwrap())
}

/// Boxers who start within reach, with a jab of this damage.
pub(crate) fn boxers(damage: u32) -> Arc<Rules> {
    let boxer = format!(
        "slots.1 = 'jab'\nmoves.jab.length = 18
        moves.jab.hitboxes = {{ frames = '4-6', offset = [0, 1.3, 0.8], radius = 0.3, damage = {damage}, fixed.stun = 9 }}"
    );
    let yard = "floor.size = [12, 12]\nspawns = [[-0.6, 0, 0], [0.6, 0, 0]]";
    let pack =
        Pack::from_files([("pack.toml", "format = 1"), ("characters/boxer.toml", &boxer), ("arenas/yard.toml", yard)]);
    Arc::new(pack.unwrap().compile("duel", None).unwrap())
}

/// Bots at 100 ms and 10% loss.
pub(crate) fn trial(rules: &Rules, ticks: u64) -> Trial {
    let conditions = Conditions::round_trip(Duration::from_millis(100)).with_loss(0.1);
    Trial { ticks, conditions, level: 7, ..Trial::new(rules) }
}

pub(crate) fn record(trial: Trial, rules: &Arc<Rules>, mut observe: impl FnMut(Played)) -> (Vec<u8>, TrialReport) {
    let (mut file, mut host) = (tempfile::tempfile().unwrap(), trial.host(rules.clone()));
    let (setting, out) = (Setting { waits: true, ..Setting::default() }, file.try_clone());
    let mut recorder = Recorder::start(&mut host, setting, || out).unwrap();
    let report = trial.run_on(host, |played| {
        recorder.record(played, |_| None).unwrap();
        observe(played);
    });
    recorder.close().unwrap().unwrap().wait(Duration::MAX).unwrap();
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    (bytes, report.unwrap())
}

pub(crate) fn open(bytes: &[u8]) -> Result<Replay, Error> {
    Replay::read(Cursor::new(bytes.to_vec()))
}

/// Reads all that a replay shows, and gives each sentence.
pub(crate) fn read_through(replay: &mut Replay) -> Result<Vec<String>, Error> {
    let mut sentences = Vec::new();
    for elapsed in 0..replay.ticks() {
        let moment = replay.seek(replay.tick_at(elapsed))?;
        let posed: Vec<_> = moment.characters().map(|it| it.hurtboxes().last()).collect();
        let rest = (moment.hitboxes().count(), moment.inputs().count(), moment.pickups().count(), moment.changes());
        std::hint::black_box((posed, rest, moment.phase(), moment.events()));
        sentences.extend(moment.explanations().map(|it| format!("tick {}: {}", moment.tick, it.sentence)));
    }
    Ok(sentences)
}
