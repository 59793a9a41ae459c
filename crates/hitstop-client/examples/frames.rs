//! Times the start of a `Session`, and what a game then calls on each of 600 frames, with a bot at the controls.
//!
//! Usage: `frames INVITE`, or `frames MODE BOTS [PACK ARENA]` to play offline.

use hitstop_client::{EventKind, Join, Offline, Pack, Player, Session, Status};
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_micros(16_667);
const FRAMES: usize = 600;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (words, start): (Vec<_>, _) = (std::env::args().skip(1).collect(), Instant::now());
    let mut session = match &words[..] {
        [invite] => Session::join(&invite.parse()?, Join { player: Player::bot(6), ..Join::default() })?,
        [mode, bots, rest @ ..] => Session::offline(Offline {
            pack: rest.first().map(Pack::open).transpose()?,
            mode: Some(mode.clone()),
            arena: rest.get(1).cloned(),
            players: vec![Player::bot(6)],
            bots: vec![Player::bot(6); bots.parse()?],
            ..Offline::default()
        })?,
        [] => return Err("give INVITE, or MODE BOTS [PACK ARENA]".into()),
    };
    while *session.status() == Status::Connecting {
        std::thread::sleep(session.next_update_in().min(FRAME));
        session.update();
    }
    let (started_in, mut times, mut hits, mut seen) = (start.elapsed(), Vec::new(), 0, 0);
    for _ in 0..FRAMES {
        let start = Instant::now();
        session.update();
        while let Some(notice) = session.poll_event() {
            hits += usize::from(matches!(notice.event.kind, EventKind::Hit { .. }));
        }
        seen += session.view().characters.len();
        times.push(start.elapsed());
        std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }
    times.sort();
    let [median, slow] = [50, 99].map(|percent| times[FRAMES * percent / 100]);
    let (mean, seen) = (times.iter().sum::<Duration>() / FRAMES as u32, seen / FRAMES);
    println!(
        "playing after {started_in:.1?}; a frame: mean {mean:.1?}, median {median:.1?}, 99% {slow:.1?}; {seen} in view"
    );
    if hits == 0 { Err(format!("no hit was seen; the session is {:?}", session.status()).into()) } else { Ok(()) }
}
