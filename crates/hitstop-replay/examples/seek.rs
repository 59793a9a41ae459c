//! Times opening a replay, and 1,000 seeks to random ticks of it.

use hitstop_replay::Replay;
use hitstop_sim::Random;
use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (path, start) = (std::env::args_os().nth(1).ok_or("give a replay")?, Instant::now());
    let (mut replay, mut random, mut times) = (Replay::open(path)?, Random::new(1), Vec::new());
    println!("opened in {:.1?}", start.elapsed());
    for _ in 0..1000 {
        let (tick, start) = (replay.tick_at(random.next_u64() as u32 % replay.ticks().max(1)), Instant::now());
        replay.seek(tick)?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("a seek: median {:.1?}, worst {:.1?}", times[times.len() / 2], times[times.len() - 1]);
    Ok(())
}
