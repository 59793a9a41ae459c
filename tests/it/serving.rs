//! A `hitstop serve` process on a free loopback port.

use crate::{Ran, command, hitstop};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};

pub(crate) struct Serving {
    process: Child,
    /// As it was printed.
    pub invite: String,
}

impl Serving {
    pub(crate) fn start(args: &[&str]) -> Self {
        // A busy test machine must not look like an overloaded server.
        let usual = ["serve", "--json", "--port", "0", "--max-load", "1"];
        let mut process =
            command().args(usual).args(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let mut serving = Self { process, invite: String::new() };
        let report: Value = serde_json::from_str(&line).unwrap();
        serving.invite = report["invite"].as_str().unwrap_or_else(|| panic!("{report}")).into();
        serving
    }

    /// Sends SIGTERM, and gives the exit code and the log.
    #[cfg(unix)]
    pub(crate) fn terminate(mut self) -> (Option<i32>, String) {
        let kill = format!("kill -TERM {}", self.process.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let mut log = String::new();
        self.process.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        (self.process.wait().unwrap().code(), log)
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub(crate) fn bots(invite: &str, seconds: &str, args: &[&str]) -> Ran {
    hitstop(["bots", invite, "--json", "--seconds", seconds].iter().chain(args))
}

/// Checks the report of `bots` or `demo`, and gives it.
#[track_caller]
pub(crate) fn assert_fought(ran: &Ran, clients: u64) -> Value {
    let tally = ran.json();
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert!(tally["clients"] == clients && tally["desyncs"] == 0 && tally["disconnects"] == 0, "{tally}");
    assert!(tally["hits"].as_u64().unwrap() > 0, "{tally}");
    tally
}
