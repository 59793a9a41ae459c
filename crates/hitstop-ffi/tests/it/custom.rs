//! A game's own rules, behind the C functions.

use crate::*;
use hitstop_pack::Pack;
use hitstop_sim::Side;
use hitstop_sim::custom::{Board, CustomRules, Game, Setup, Zone};

/// Counts ticks, and panics at 100 if told to.
struct Counting<const PANICS: bool>;

impl<const PANICS: bool> CustomRules for Counting<PANICS> {
    const NAME: &str = "counting";
    const VERSION: u32 = 1;
    type State = u8;

    fn new(_: &mut Setup) -> Result<Self, String> {
        Ok(Self)
    }

    fn after_tick(&self, count: &mut u8, _: &mut Game) {
        *count = count.wrapping_add(1);
        assert!(!PANICS || *count < 100, "a planted fault");
    }

    fn show(&self, &count: &u8, board: &mut Board) {
        board.add_zone(Zone { radius_m: 2.0, holder: Some(Side::Team(1)), ..Zone::default() });
        board.add_score(Side::Team(2), count.into());
    }
}

fn pack<R: CustomRules>() -> Box<HitstopPack> {
    let embedded = Pack::embedded();
    let mode: &[u8] = b"extends = 'arena'\ncustom_rules = 'counting'";
    let files = embedded.files().chain([("modes/count.toml", mode)]);
    unsafe { Box::from_raw(HitstopPack::hand_over(Pack::from_files(files).unwrap().with_rules::<R>())) }
}

fn counting(pack: &HitstopPack) -> Box<HitstopSession> {
    offline(HitstopOfflineOptions { pack, mode: c"count".as_ptr(), ..Default::default() })
}

#[test]
fn the_view_has_the_state_of_custom_rules() {
    let session = counting(&pack::<Counting<false>>());
    let view = advance(&session, 1.0);
    assert_eq!(list(view.custom_bytes, view.custom_byte_count), [view.tick as u8]);
    assert_eq!(list(view.scores, view.score_count), [HitstopScore { points: view.tick as i32, character: 0, team: 2 }]);
    assert!(matches!(list(view.zones, view.zone_count), [HitstopZone { radius_m: 2.0, holder: 0, team: 1, .. }]));
}

#[test]
fn a_panic_becomes_a_result_and_breaks_only_its_own_session() {
    let (session, other) = (counting(&pack::<Counting<true>>()), offline(Default::default()));
    let (result, why) = ask(|out| hitstop_session_advance(Some(&session), 3.0, out)).unwrap_err();
    assert_eq!((result, &*why), (HitstopResult::Panic, "Hitstop panicked: a planted fault"));
    let (result, why) = ask(|out| hitstop_session_update(Some(&session), out)).unwrap_err();
    assert_eq!((result, &*why), (HitstopResult::Panic, "this session panicked earlier, and can only be freed"));
    hitstop_session_free(Some(session));
    assert_eq!(advance(&other, 1.0).status, HitstopStatus::Playing);
}

#[test]
fn a_server_with_custom_rules_admits_only_a_library_that_has_them() {
    let pack = pack::<Counting<false>>();
    let options = HitstopServerOptions { pack: &raw const *pack, mode: c"count".as_ptr(), ..Default::default() };
    let (_server, invite) = online::host(options);
    let join = |pack| {
        ask(|out| unsafe {
            hitstop_session_join(invite, Some(&HitstopJoinOptions { pack, ..Default::default() }), out)
        })
    };
    let (result, why) = join(std::ptr::null()).unwrap_err();
    assert!(result == HitstopResult::Incompatible && why.contains("custom rules counting"), "{result:?}: {why}");
    hitstop_session_free(Some(unsafe { Box::from_raw(join(&raw const *pack).unwrap()) }));
}
