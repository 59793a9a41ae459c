//! All that commands print: reports as text or JSON, errors, and exit codes.

use anyhow::Context;
use serde::Serialize;
use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

/// Standard output and standard error. Nothing printed through it can steer a terminal.
pub(crate) struct Output {
    json: bool,
    reported: AtomicBool,
}

impl Output {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, reported: AtomicBool::new(false) }
    }

    /// Prints a command's one result: as a JSON object with `--json`, else as its text.
    ///
    /// A command whose check failed reports first and then returns an error, which goes to standard error.
    pub(crate) fn report(&self, report: &(impl Serialize + Display)) -> anyhow::Result<()> {
        self.reported.store(true, Ordering::Relaxed);
        if self.json { print_json(report) } else { self.say(report) }
    }

    /// Whether `--json` was given.
    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// Prints a line as the command goes. With `--json` it goes to standard error.
    pub(crate) fn say(&self, text: impl Display) -> anyhow::Result<()> {
        if self.json {
            print_aside(text);
            return Ok(());
        }
        print(&lines(text))
    }

    /// Prints a remark on standard error.
    pub(crate) fn note(&self, text: impl Display) {
        print_aside(format_args!("note: {text}"));
    }

    /// Prints the records that `produce` gives, one to a line. With `--json` they are the list `key` of one object.
    pub(crate) fn records(
        &self,
        key: &str,
        produce: impl FnOnce(&mut dyn FnMut(String) -> anyhow::Result<()>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.reported.store(true, Ordering::Relaxed);
        let opening = format!("{{\"{key}\":[");
        let [start, between, end] = if self.json { [&opening, ",", "]}\n"] } else { ["", "\n", "\n"] };
        let (mut out, mut before) = (io::BufWriter::new(io::stdout().lock()), "");
        write!(out, "{start}")?;
        let produced =
            produce(&mut |it| Ok(write!(out, "{}{}", std::mem::replace(&mut before, between), escape(&it))?));
        let ended = write!(out, "{end}").and_then(|()| out.flush());
        produced.and_then(|()| Ok(ended?)).or_else(|error| match error.downcast_ref::<io::Error>() {
            Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            _ => Err(error),
        })
    }

    /// Prints a command's error, if any, and gives its exit code.
    pub(crate) fn finish(&self, result: anyhow::Result<()>) -> ExitCode {
        let Err(error) = result else { return ExitCode::SUCCESS };
        if let Some(usage) = error.downcast_ref() {
            return self.finish_usage(usage);
        }
        print_aside(format_args!("error: {error:#}"));
        self.report_error(&format!("{error:#}"));
        ExitCode::FAILURE
    }

    /// Prints help, the version, or what was wrong with the arguments.
    pub(crate) fn finish_usage(&self, error: &clap::Error) -> ExitCode {
        if !error.use_stderr() {
            return self.finish(print(&lines(error)));
        }
        print_aside(error);
        self.report_error(error.to_string().trim_start_matches("error: ").trim_end());
        ExitCode::from(2)
    }

    /// With `--json`, standard output holds one object even when the command fails.
    fn report_error(&self, message: &str) {
        if self.json && !self.reported.load(Ordering::Relaxed) {
            // The error is on standard error already, and a second one would hide it.
            let _ = print_json(&serde_json::json!({ "error": message }));
        }
    }
}

/// A user's text, such as a name, made fit to stand within one line.
pub(crate) fn inline(text: impl Display) -> String {
    lines(text).replace('\n', "\\n")
}

fn lines(text: impl Display) -> String {
    escape(&text.to_string())
}

/// Uses JSON's own escape, so that it also serves for the characters that JSON would let through.
fn escape(text: &str) -> String {
    // Most text is plain, and a fold that never stops early is compiled to vector instructions.
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (c.is_control() && c != '\n') || reorders_text {
            let _ = write!(escaped, "\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

fn print_json(report: &impl Serialize) -> anyhow::Result<()> {
    print(&escape(&serde_json::to_string(report)?))
}

/// A reader that has left, as `head` does, is no error.
fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{}", text.trim_end_matches('\n')) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

fn print_aside(text: impl Display) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(io::stderr(), "{}", lines(text).trim_end_matches('\n'));
}
