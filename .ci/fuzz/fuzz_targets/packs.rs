//! A pack in which the input is one file: a character, an arena or a mode. What compiles is played.

#![no_main]

use hitstop_fuzz::{FILES, room};
use hitstop_pack::Pack;
use std::sync::Arc;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for path in ["characters/boxer.toml", "arenas/yard.toml", "modes/world.toml"] {
        let others = FILES.into_iter().filter(|file| file.0 != path).map(|(path, text)| (path, text.as_bytes()));
        match Pack::from_files(others.chain([(path, bytes)])).and_then(|pack| pack.compile("world", None)) {
            Err(errors) => assert!(!errors.to_string().is_empty()),
            Ok(rules) if rules.mode.limits.players < 2 || rules.arena.monsters.len() > 100 => {}
            Ok(rules) => {
                let (mut host, me) = room(&Arc::new(rules));
                host.set_bot(me, Some(9)).unwrap();
                (0..60).for_each(|_| _ = host.poll_tick(host.next_tick_at()));
            }
        }
    }
});
