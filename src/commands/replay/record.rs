//! `hitstop sim --record`.

use crate::output::inline;
use anyhow::{Context, Result};
use hitstop_net::{Trial, TrialReport};
use hitstop_pack::Pack;
use hitstop_replay::{Recorder, Setting};
use hitstop_sim::Rules;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// Plays a trial into a new file. It is played to its end even if the recording fails, which the inner result tells.
pub(crate) fn record(trial: &Trial, rules: Arc<Rules>, pack: &Pack, path: &Path) -> Result<(TrialReport, Result<()>)> {
    let failed = || format!("cannot record to {}", inline(path.display()));
    let (file, mut host) = (hitstop_replay::create(path).with_context(failed)?, trial.host(rules));
    let setting = Setting { pack_hash: pack.hash().into(), waits: true, ..Setting::default() };
    let (mut recorder, mut stopped) = (Recorder::start(&mut host, setting, || Ok(file))?, None);
    let played = trial.run_on(host, |played| stopped = recorder.record(played, |_| None).err().or(stopped.take()));
    let closed = recorder.close().and_then(|closing| closing.map_or(Ok(()), |it| it.wait(Duration::MAX)));
    // A trial that never began leaves no file in the way of the next try.
    let report = played.inspect_err(|_| _ = std::fs::remove_file(path))?;
    Ok((report, stopped.map_or(closed, Err).with_context(failed)))
}
