//! Files that were cut off, damaged, made up, or written by a later release.

use crate::support::{boxers, open, read_through, record, trial};
use hitstop_replay::Error;
use proptest::prelude::*;
use std::io::{Read, Write};
use std::sync::LazyLock;

/// Five and a half seconds.
static WHOLE: LazyLock<Vec<u8>> = LazyLock::new(|| record(trial(&boxers(4), 330), &boxers(4), |_| ()).0);

/// Each record's kind and ticks, and its message, read as `docs/replays.md` says.
fn unpack(file: &[u8]) -> Vec<([u8; 4], Vec<u8>)> {
    let (mut rest, mut records) = (&file[16..], Vec::new());
    while let Some((head, after)) = rest.split_first_chunk::<16>() {
        let ([label, length, ..], _) = head.as_chunks::<4>() else { unreachable!() };
        let (body, mut message) = (&after[..u32::from_le_bytes(*length) as usize], Vec::new());
        flate2::read::DeflateDecoder::new(body).read_to_end(&mut message).unwrap();
        records.push((*label, message));
        rest = &after[body.len()..];
    }
    records
}

fn pack(records: &[([u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut file = b"\x89HITSTOP\r\n\x1a\n\x01\0\0\0".to_vec();
    for (label, message) in records {
        let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(message).unwrap();
        let body = encoder.finish().unwrap();
        let head = [*label, (body.len() as u32).to_le_bytes(), crc32fast::hash(&body).to_le_bytes()].concat();
        file.extend([&head[..], &crc32fast::hash(&head).to_le_bytes(), &body].concat());
    }
    file
}

#[test]
fn cut_off_at_any_byte_it_opens_up_to_its_last_whole_second() {
    let (rules, mut lengths) = (boxers(4), Vec::new());
    for end in 0..WHOLE.len() {
        match open(&WHOLE[..end]) {
            Ok(mut replay) if lengths.last() != Some(&replay.ticks()) => {
                lengths.push(replay.ticks());
                assert!(replay.ticks() == 0 || replay.verify(&rules).unwrap().is_exact());
            }
            Ok(replay) => assert!(!replay.is_closed()),
            Err(error) => assert!(matches!(error, Error::NoHeader) && lengths.is_empty(), "{end}: {error}"),
        }
    }
    assert_eq!(lengths, [0, 60, 120, 180, 240, 300, 330]);
}

#[test]
fn zeros_in_place_of_its_end_are_a_cut_too() {
    for end in (WHOLE.len() - 600..WHOLE.len() - 20).step_by(7) {
        let zeroed = open(&[&WHOLE[..end], &[0; 4096]].concat()).unwrap();
        assert!(zeroed.ticks() >= open(&WHOLE[..end]).unwrap().ticks() && !zeroed.is_closed());
    }
}

#[test]
fn a_change_to_any_byte_is_refused_with_the_cause() {
    for at in 0..WHOLE.len() {
        let mut bytes = WHOLE.clone();
        bytes[at] ^= 2 << (at % 7);
        match (at, open(&bytes).err()) {
            (..12, Some(Error::NotAReplay)) | (12..16, Some(Error::Newer(_))) => {}
            (16.., Some(Error::Damaged { at: record, cause })) if record <= at as u64 && cause.contains("checksum") => {
            }
            (_, other) => panic!("byte {at}: {other:?}"),
        }
    }
}

#[test]
fn records_fields_tables_and_columns_of_a_later_release_are_skipped() {
    // Field 1000; and as tracks, a row of table 9, and column 100 of character 1.
    let field = [0xc0, 0x3e, 7];
    let tracks = [10, 10, 8, 9, 16, 1, 26, 4, 18, 2, 2, 2, 10, 10, 16, 1, 26, 6, 8, 100, 18, 2, 2, 2];
    let later = unpack(&WHOLE).into_iter().flat_map(|(label, message)| {
        let more = if label[0] == 2 { &tracks[..] } else { &[] };
        [([99, 0, 0, 0], b"something new".to_vec()), (label, [&message, &field[..], more].concat())]
    });
    let mut later = open(&pack(&later.collect::<Vec<_>>())).unwrap();
    let sentences = read_through(&mut open(&WHOLE).unwrap()).unwrap();
    assert!(!sentences.is_empty() && read_through(&mut later).unwrap() == sentences);
    assert!(later.verify(&boxers(4)).unwrap().is_exact());
}

#[test]
fn a_record_that_unpacks_past_the_limit_is_refused() {
    let error = open(&pack(&[([1, 0, 0, 0], vec![0; 65 << 20])])).err().unwrap();
    assert_eq!(error.to_string(), "it is damaged at byte 16: a record is larger than 64 MiB");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn made_up_contents_with_right_checksums_never_panic(edits in prop::collection::vec(any::<(u8, usize, u8)>(), 1..4)) {
        static RULES: LazyLock<std::sync::Arc<hitstop_sim::Rules>> = LazyLock::new(|| boxers(4));
        let mut records = unpack(&WHOLE);
        for (record, at, byte) in edits {
            let message = &mut records[usize::from(record) % 7].1;
            let at = at % message.len();
            message[at] = byte;
        }
        if let Ok(mut replay) = open(&pack(&records)) {
            prop_assert_eq!(read_through(&mut replay).is_ok(), replay.verify(&RULES).is_ok());
        }
    }
}
