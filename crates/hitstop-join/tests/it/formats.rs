use hitstop_join::{Envelope, Farewell, bundle};

#[test]
fn a_bundle_gives_back_its_files_and_a_cut_one_gives_no_part_of_a_file() {
    let files = vec![("pack.toml", &b"format = 1"[..]), ("rigs/empty.glb", &[][..])];
    let bytes = bundle::encode(files.clone());
    assert_eq!(bundle::decode(&bytes), Some(files.clone()));
    for length in 0..bytes.len() {
        assert!(bundle::decode(&bytes[..length]).is_none_or(|some| some.len() < 2 && files.starts_with(&some)));
    }
    assert_eq!(bundle::decode(&vec![0; 8 * 10_001]), None);
}

#[test]
fn envelopes_round_trip() {
    let mut out = Vec::new();
    let id = hitstop_sim::CharacterId::FIRST;
    for envelope in [
        Envelope::Game(&[1, 2]),
        Envelope::Game(&[]),
        Envelope::Farewell(Farewell::NoPlace),
        Envelope::Who(id),
        Envelope::Name(id, "Zoë"),
    ] {
        envelope.write(&mut out);
        assert_eq!(Envelope::read(&out), Some(envelope));
    }
    assert_eq!((Envelope::read(&[]), Envelope::read(&[200])), (None, None));
}
