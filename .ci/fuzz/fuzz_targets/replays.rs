//! A replay. Checksums would stop any change, so the input is also read as edits to a real replay's messages, which are
//! then packed again.

#![no_main]

use hitstop_fuzz::{room, rules};
use hitstop_replay::{Error, Recorder, Replay, Setting};
use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;

/// A label and its message.
type Record = ([u8; 4], Vec<u8>);

static REAL: LazyLock<(Vec<u8>, Vec<Record>)> = LazyLock::new(|| {
    let ((mut host, me), path) =
        (room(&rules(0)), std::env::temp_dir().join(format!("hitstop-{}", std::process::id())));
    host.set_bot(me, Some(9)).unwrap();
    let (setting, out) = (Setting { waits: true, ..Setting::default() }, std::fs::File::create_new(&path));
    let mut recorder = Recorder::start(&mut host, setting, || out).unwrap();
    (0..45).for_each(|_| recorder.record(host.poll_tick(host.next_tick_at()).unwrap(), |_| None).unwrap());
    recorder.close().unwrap().unwrap().wait(std::time::Duration::MAX).unwrap();
    let file = std::fs::read(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    let (mut rest, mut records) = (&file[16..], Vec::new());
    while let Some((head, after)) = rest.split_first_chunk::<16>() {
        let ([label, length, ..], _) = head.as_chunks::<4>() else { unreachable!() };
        let (body, mut message) = (&after[..u32::from_le_bytes(*length) as usize], Vec::new());
        flate2::read::DeflateDecoder::new(body).read_to_end(&mut message).unwrap();
        records.push((*label, message));
        rest = &after[body.len()..];
    }
    (file[..16].to_vec(), records)
});

fn edited(edits: &[u8]) -> Vec<u8> {
    let (mut file, mut records) = REAL.clone();
    for &[record, low, high, byte] in edits.as_chunks().0 {
        let message = &mut records[usize::from(record) % REAL.1.len()].1;
        if let Some(at) = usize::from(u16::from_le_bytes([low, high])).checked_rem(message.len()) {
            message[at] = byte;
        }
    }
    for (label, message) in records {
        let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::none());
        encoder.write_all(&message).unwrap();
        let body = encoder.finish().unwrap();
        let head = [label, (body.len() as u32).to_le_bytes(), crc32fast::hash(&body).to_le_bytes()].concat();
        file.extend([&head[..], &crc32fast::hash(&head).to_le_bytes(), &body].concat());
    }
    file
}

fn read_through(file: Vec<u8>) -> Result<(), Error> {
    let mut replay = Replay::read(Cursor::new(file))?;
    for elapsed in 0..replay.ticks().min(100) {
        let moment = replay.seek(replay.tick_at(elapsed))?;
        moment.characters().for_each(|it| _ = it.hurtboxes().last());
        std::hint::black_box((moment.hitboxes().last(), moment.inputs().last(), moment.explanations().last()));
    }
    replay.verify(&rules(0)).map(drop)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = (read_through(bytes.to_vec()), read_through(edited(bytes)));
});
