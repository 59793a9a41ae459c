//! The commands, run as users run them.

mod lab;
#[cfg(feature = "view")]
mod manual;
mod new;
mod online;
mod replay;
mod rig;
mod serving;
mod shared_rigs;
mod sim;
mod tutorial;
#[cfg(all(feature = "view", target_os = "linux"))]
mod window;

use serde_json::Value;
use std::ffi::OsStr;
use std::process::Command;

/// What a finished command left behind.
#[derive(Debug)]
struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

fn command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_hitstop"))
}

fn hitstop(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
    let output = command().args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}
