//! What an offline session shows.

use crate::*;
use hitstop_client::{Buttons, Conditions, Offline, Pack, Player, Session};
use std::time::Duration;

const FRAME_S: f64 = 1.0 / 60.0;

#[test]
fn each_view_and_event_is_the_one_that_rust_gets() {
    let bots = [HitstopPlayer { character: c"pyro".as_ptr(), bot_level: 7, ..Default::default() }; 3];
    let ours = offline(HitstopOfflineOptions { bots: bots.as_ptr(), bot_count: 3, ..Default::default() });
    let bots = vec![Player { character: Some("pyro".into()), ..Player::bot(7) }; 3];
    let mut rust = Session::offline(Offline { bots, ..Offline::default() }).unwrap();
    ok(hitstop_session_set_bot(Some(&ours), 9));
    ok(hitstop_session_set_link(Some(&ours), 0.125, 0.0, 0.05));
    ok(hitstop_session_set_details(Some(&ours), HITSTOP_DETAIL_BONES | HITSTOP_DETAIL_HURTBOXES));
    rust.set_bot(Some(9));
    rust.set_link(Conditions::round_trip(Duration::from_millis(125)).with_loss(0.05));
    let (names, compiled) = (rules(&ours), rust.rules().clone());
    let (mut news, mut projectiles) = (Vec::new(), 0);
    for _ in 0..1800 {
        let view = advance(&ours, FRAME_S);
        rust.advance(Duration::from_secs_f64(FRAME_S), &mut ());
        for (event, notice) in list(view.events, view.event_count).iter().map(|it| (it, rust.poll_event().unwrap())) {
            assert!(format!("{:?}", notice.event.kind).starts_with(&format!("{:?}", event.kind)));
            assert_eq!(format!("{:?}", notice.status), format!("{:?}", event.certainty));
            assert_eq!((event.first, event.position), (notice.first, notice.event.position.into()));
            news.push((*event, notice.event.key()));
        }
        assert_eq!(rust.poll_event(), None);
        let expected = rust.view();
        assert_eq!((view.tick, view.character_count), (expected.tick.0, 4));
        assert_eq!(text(list(names.phases, names.phase_count)[view.phase as usize]), compiled[expected.phase].name);
        assert_eq!(u32::try_from(view.phase_ticks_left).ok(), expected.phase_ticks_left);
        assert_eq!(view.projectile_count as usize, expected.projectiles.len());
        projectiles += view.projectile_count;
        for (got, wanted) in list(view.characters, view.character_count).iter().zip(&expected.characters) {
            assert_eq!((got.id, got.stocks, got.damage), (wanted.id.get(), wanted.stocks, wanted.damage.get()));
            assert_eq!((got.position, got.state as u8), (wanted.position.into(), wanted.state as u8));
            let kind = &list(names.kinds, names.kind_count)[got.kind as usize];
            let clips = list(kind.clips, kind.clip_count);
            let slots = got.slots[..got.slot_count as usize].iter();
            let slots = slots.map(|it| (text(clips[it.clip as usize].name), it.progress, it.weight));
            let name = |clip| &*compiled[wanted.kind].body.clips[usize::from(clip)].name;
            assert!(slots.eq(wanted.animation.blend().map(|(it, share)| (name(it.clip), it.progress(), share))));
            let bones = &list(view.bones, view.bone_count)[got.first_bone as usize..][..got.bone_count as usize];
            let bones = bones.iter().map(|it| (it.origin, it.x_axis));
            assert!(bones.eq(wanted.bones(&compiled).map(|it| (it.position.into(), it.axes.x_axis.into()))));
            let hurtboxes = &list(view.hurtboxes, view.hurtbox_count)[got.first_hurtbox as usize..];
            let ends = hurtboxes[..got.hurtbox_count as usize].iter().map(|it| it.b);
            assert!(ends.eq(wanted.hurtboxes(&compiled).map(|it| it.b.into())));
        }
    }
    assert!(projectiles > 0);
    assert!(news.iter().any(|(it, _)| it.kind == HitstopEventKind::Hit && it.damage > 0.0));
    assert!(news.iter().any(|(it, _)| it.certainty == HitstopCertainty::Cancelled));
    for (event, key) in &news {
        assert!(news.iter().all(|(other, other_key)| (other.key == event.key) == (other_key == key)));
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    for (mode, bots) in [(c"arena", 3), (c"duel", 1), (c"world", 3), (c"shootout", 3)] {
        let session = brawl(mode, bots);
        ok(hitstop_session_set_details(Some(&session), HITSTOP_DETAIL_BONES | HITSTOP_DETAIL_HURTBOXES));
        let mut events = 0;
        let mut play = |frames| {
            for frame in 0..frames {
                let input = HitstopInput { pressed: u32::from(frame % 20 == 0), ..Default::default() };
                ok(hitstop_session_set_input(Some(&session), 0, Some(&input)));
                events += advance(&session, FRAME_S).event_count;
            }
        };
        play(3600);
        assert_eq!(allocation_counter::measure(|| play(300)).count_total, 0, "{mode:?}");
        assert!(events > 0);
    }
}

#[test]
fn buttons_are_the_rules_own() {
    #[rustfmt::skip]
    let ours = [
        ("SLOT_1", HITSTOP_BUTTON_SLOT_1), ("SLOT_2", HITSTOP_BUTTON_SLOT_2), ("SLOT_3", HITSTOP_BUTTON_SLOT_3),
        ("SLOT_4", HITSTOP_BUTTON_SLOT_4), ("SLOT_5", HITSTOP_BUTTON_SLOT_5), ("SLOT_6", HITSTOP_BUTTON_SLOT_6),
        ("JUMP", HITSTOP_BUTTON_JUMP), ("DASH", HITSTOP_BUTTON_DASH), ("SPRINT", HITSTOP_BUTTON_SPRINT),
        ("CROUCH", HITSTOP_BUTTON_CROUCH), ("GUARD", HITSTOP_BUTTON_GUARD), ("READY", HITSTOP_BUTTON_READY),
    ];
    assert!(Buttons::all().iter_names().map(|(name, button)| (name, u32::from(button.bits()))).eq(ours));
}

#[test]
fn each_local_player_has_its_own_name_and_input() {
    let players = [c"Zoë", c"Two"].map(|name| HitstopPlayer { name: name.as_ptr(), ..Default::default() });
    let (mode, players) = (c"training".as_ptr(), players.as_ptr());
    let session = offline(HitstopOfflineOptions { mode, players, player_count: 2, ..Default::default() });
    let [first, second] = [0, 1].map(|n| ask(|out| hitstop_session_character(Some(&session), n, out)).unwrap());
    let name = |id| text(ask(|out| hitstop_session_name(Some(&session), id, out)).unwrap()).to_owned();
    assert_eq!([first, second, 0].map(name), ["Zoë", "Two", ""]);
    advance(&session, 1.0);
    assert_eq!(ask(|out| hitstop_session_pick_target(Some(&session), 0, 0.0, 0, out)), Ok(0));
    assert_eq!(ask(|out| hitstop_session_pick_target(Some(&session), first, 0.0, second, out)), Ok(second));

    ok(hitstop_session_set_input(Some(&session), 1, Some(&HitstopInput { move_z: -1.0, ..Default::default() })));
    let view = advance(&session, 0.25);
    let speeds: Vec<_> = list(view.characters, 2).iter().map(|it| (it.id, it.velocity.z < -1.0)).collect();
    assert_eq!((view.me, speeds), (first, vec![(first, false), (second, true)]));
}

#[test]
fn a_charged_move_has_a_preview() {
    let session = brawl(c"training", 0);
    let me = advance(&session, 1.0).me;
    let preview = || ask(|out| hitstop_session_aim_preview(Some(&session), me, out)).unwrap();
    assert_eq!(preview(), HitstopAimPreview::default());
    let shown = (0..6).any(|slot| {
        advance(&session, 2.0);
        let input = HitstopInput { held: 1 << slot, pressed: 1 << slot, ..Default::default() };
        ok(hitstop_session_set_input(Some(&session), 0, Some(&input)));
        advance(&session, 0.4);
        preview().is_arc && preview().seconds > 0.0 || preview().is_volume && preview().volume.a != preview().volume.b
    });
    assert!(shown);
}

#[test]
fn a_pack_from_memory_gives_the_models_and_clips_that_its_rules_name() {
    let embedded = Pack::embedded();
    let paths: Vec<_> = embedded.files().map(|(path, _)| std::ffi::CString::new(path).unwrap()).collect();
    let files = embedded.files().zip(&paths).map(|((_, bytes), path)| HitstopFile {
        path: path.as_ptr(),
        bytes: bytes.as_ptr(),
        byte_count: bytes.len() as u32,
    });
    let files: Vec<_> = files.collect();
    let pack = make(|out| unsafe { hitstop_pack_from_files(files.as_ptr(), files.len() as u32, out) });
    let session = offline(HitstopOfflineOptions { pack: &raw const *pack, ..Default::default() });
    hitstop_pack_free(Some(pack));

    let rules = rules(&session);
    assert_eq!((text(rules.mode), text(rules.room), rules.tick_hz), ("arena", "", 60));
    assert!(list(rules.blocks, rules.block_count).iter().any(|block| block.min.y < block.max.y));
    let kind = &list(rules.kinds, rules.kind_count)[0];
    let mut count = MaybeUninit::uninit();
    let bytes = ask(|out| unsafe { hitstop_session_file(Some(&session), kind.model, out, Some(&mut count)) }).unwrap();
    assert!(list(bytes, unsafe { count.assume_init() }).starts_with(b"glTF"));

    let looks = embedded.looks(&embedded.compile("arena", None).unwrap()).unwrap();
    let animations = looks.characters[0].rig.as_ref().unwrap().model.rig().clips();
    let clips: Vec<_> = list(kind.clips, kind.clip_count).iter().filter(|clip| clip.animation >= 0).collect();
    assert!(clips.len() > 5);
    for clip in clips {
        assert_eq!(animations[clip.animation as usize].name.as_deref(), Some(text(clip.name)));
        assert!(clip.from_s <= clip.to_s && clip.to_s <= animations[clip.animation as usize].end as f32);
    }
}
