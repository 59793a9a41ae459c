//! The window, on a display of its own, worked with real key presses. Those that are ignored need Xvfb and xdotool.

use crate::{command, hitstop};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with its test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Display {
    name: String,
    folder: TempDir,
    _server: Running,
}

impl Display {
    fn start(extra: &[&str]) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset", "-nolisten", "tcp"]).args(extra);
        let mut server = Running(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), folder: tempfile::tempdir().unwrap(), _server: server }
    }

    fn hitstop(&self, args: &str) -> Command {
        let mut command = command();
        command.env("DISPLAY", &self.name).env("XDG_CONFIG_HOME", self.folder.path()).env_remove("WAYLAND_DISPLAY");
        command.current_dir(self.folder.path()).args(args.split_whitespace());
        command
    }

    fn xdotool(&self, args: &str) -> String {
        let output = Command::new("xdotool")
            .env("DISPLAY", &self.name)
            .args(args.split_whitespace())
            .output()
            .expect("xdotool is installed");
        assert!(output.status.success(), "xdotool {args}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn open(&self, args: &str) -> Window<'_> {
        self.open_with("play", args)
    }

    fn open_with(&self, command: &str, args: &str) -> Window<'_> {
        let mut command = self.hitstop(&format!("{command} --json --verbose --size 480x270 {args}"));
        let mut game = Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let ((sender, lines), log) = (channel(), BufReader::new(game.0.stderr.take().unwrap()));
        std::thread::spawn(move || log.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Window { display: self, game, lines }
    }
}

struct Window<'a> {
    display: &'a Display,
    game: Running,
    lines: Receiver<String>,
}

impl Window<'_> {
    /// The next line of its log that has `words`. It repeats `meanwhile` until there is one.
    fn expect_while(&self, words: &str, meanwhile: impl Fn()) -> String {
        let (start, mut seen) = (Instant::now(), Vec::new());
        loop {
            match self.lines.recv_timeout(Duration::from_millis(150)) {
                Ok(line) if line.contains(words) => return line,
                Ok(line) => seen.push(line),
                Err(std::sync::mpsc::RecvTimeoutError::Timeout) if start.elapsed() < PATIENCE => meanwhile(),
                Err(_) => panic!("no `{words}` in {seen:#?}"),
            }
        }
    }

    fn expect(&self, words: &str) -> String {
        self.expect_while(words, || ())
    }

    fn focus(&self) {
        self.display
            .xdotool(&format!("search --sync --all --pid {} --name Hitstop windowfocus --sync", self.game.0.id()));
    }

    fn keys(&self, keys: &str) {
        self.display.xdotool(&format!("key {keys}"));
    }

    /// Locks on, and walks up in steps, swinging, until a blow lands.
    fn land_a_hit(&self, words: &str) {
        self.keys("Tab");
        self.expect_while(words, || _ = self.display.xdotool("keydown w sleep 0.1 keyup w key 1 sleep 0.2"));
    }

    /// Quits from the match's menu, and returns the characters that it last showed: its own first.
    fn quit(mut self) -> Vec<Value> {
        self.focus();
        self.keys("Escape");
        self.expect("menu: Menu");
        self.keys("Up Return");
        let report: Value = serde_json::from_reader(self.game.0.stdout.take().unwrap()).unwrap();
        assert!(self.game.0.wait().unwrap().success());
        let mut characters = report["characters"].as_array().unwrap().clone();
        characters.sort_by_key(|character| character["local"] != true);
        characters
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn from_the_menu_into_a_match_to_walk_up_and_land_a_hit() {
    let pack = hitstop_pack::Pack::embedded();
    let training = pack.modes().iter().position(|mode| mode.name == "training").unwrap();
    let display = Display::start(&[]);
    let window = display.open("");
    window.expect("menu: Hitstop");
    window.focus();
    window.keys(&format!("Down {} Up Return", "Right ".repeat(training)));
    window.expect("playing training");
    window.land_a_hit("You hit");
    let [me, dummy] = &window.quit()[..] else { panic!() };
    let spawn = pack.compile("training", None).unwrap().arena.spawns[0].position;
    assert!((me["position"][0].as_f64().unwrap() - f64::from(spawn.x)).abs() > 2.0, "{me}");
    assert!(me["damage"] == 0.0 && dummy["damage"].as_f64().unwrap() > 0.0, "{me} {dummy}");
}

#[test]
#[ignore = "needs Xvfb"]
fn two_windows_meet_on_one_server() {
    let display = Display::start(&[]);
    let host = display.open("--host --listen localhost --port 0 --mode arena --name Red");
    let invite = host.expect("invite: ").replace("invite: ", "");
    host.expect("playing arena");
    host.focus();
    host.keys("Escape");
    host.expect("menu: Menu");
    host.keys("Down Return Escape");

    // The invite goes by way of the clipboard.
    let guest = display.open("--name Blue");
    guest.expect("menu: Hitstop");
    guest.focus();
    guest.keys("Up Up Up Return");
    guest.expect("menu: Join");
    guest.display.xdotool("sleep 1 key ctrl+v sleep 1 key Return");
    guest.expect(&format!("menu: Connecting to {}", invite.trim_start_matches("hitstop://")));
    guest.expect("phase fight");
    guest.land_a_hit("Blue hit Red");
    host.expect("Blue hit Red");
    assert!(guest.quit()[1]["damage"].as_f64().unwrap() > 0.0);
    assert!(host.quit()[0]["damage"].as_f64().unwrap() > 0.0);
}

#[test]
#[ignore = "needs Xvfb"]
fn training_follows_each_save() {
    let display = Display::start(&[]);
    assert!(display.hitstop("new game").output().unwrap().status.success());
    let path = display.folder.path().join("game/characters/brawler.toml");
    let text = std::fs::read_to_string(&path).unwrap();
    let window = display.open("--pack game --mode training");
    window.expect("playing training");
    std::fs::write(&path, text.replace("damage = 3", "damage = 'lots'")).unwrap();
    window.expect("characters/brawler.toml:");
    std::fs::write(&path, text.replace("damage = 3", "damage = 77")).unwrap();
    window.expect("reloaded the pack");
    window.focus();
    window.land_a_hit("You hit");
    assert!(window.quit()[1]["damage"].as_f64().unwrap() >= 77.0);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_screenshot_is_the_same_for_the_same_seed() {
    let display = Display::start(&[]);
    let picture = |seed: u8| {
        let args = format!("play --screenshot shot.png --size 320x180 --ticks 240 --seed {seed}");
        assert!(display.hitstop(&args).output().unwrap().status.success());
        std::fs::read(display.folder.path().join("shot.png")).unwrap()
    };
    let first = picture(1);
    assert!(first.starts_with(b"\x89PNG") && first.len() > 20_000, "a blank picture is far smaller");
    assert!(first == picture(1) && first != picture(2));
}

#[test]
#[ignore = "needs Xvfb"]
fn without_opengl_play_says_so() {
    let display = Display::start(&["-extension", "GLX"]);
    let output = display.hitstop("play").env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("there is no OpenGL"));
}

#[test]
fn without_a_display_play_says_so_and_hitstop_runs_the_demo() {
    let without_display = || {
        let mut command = command();
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    };
    let play = without_display().arg("play").output().unwrap();
    assert_eq!(play.status.code(), Some(1));
    assert!(String::from_utf8(play.stderr).unwrap().contains("there is no display"));

    let mut plain = Running(without_display().stdout(Stdio::piped()).spawn().unwrap());
    let lines: Vec<_> = BufReader::new(plain.0.stdout.as_mut().unwrap()).lines().take(2).map(Result::unwrap).collect();
    assert!(lines[0].contains("there is no display") && lines[0].contains("demo") && lines.len() == 2, "{lines:?}");
}

#[test]
fn what_the_pack_lacks_is_refused_before_any_window() {
    for (args, cause) in [
        ("--mode arnea", "arena"),
        ("--character nobody", "brawler"),
        ("--mode duel --bots 2", "has room for is 1"),
        ("--mode arena --two-players", "on a line"),
        ("no/such=invite", "not an invite"),
    ] {
        let ran = hitstop(format!("play {args}").split(' '));
        assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{args}: {ran:?}");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_replay_is_worked_with_keys_and_the_mouse() {
    let display = Display::start(&[]);
    assert!(display.hitstop("sim --mode duel --seconds 20 --record duel.replay").output().unwrap().status.success());
    let mut window = display.open_with("replay watch", "duel.replay --tick 10");
    window.focus();
    window.keys("period");
    window.expect("paused on tick 11");
    window.keys("n");
    window.expect("'s ");
    let pid = window.game.0.id();
    display.xdotool(&format!("search --all --pid {pid} --name Hitstop mousemove --window %1 472 261 click 1"));
    window.expect("paused on tick 1199");
    window.keys("Escape");
    assert!(window.game.0.wait().unwrap().success());
}
