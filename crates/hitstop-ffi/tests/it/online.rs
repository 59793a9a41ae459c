//! Hosting and joining, over loopback.

use crate::*;
use std::time::{Duration, Instant};

fn until<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub(crate) fn host(options: HitstopServerOptions) -> (Box<HitstopServer>, *const c_char) {
    let options = HitstopServerOptions { listen: c"127.0.0.1:0".as_ptr(), ..options };
    let server = make(|out| unsafe { hitstop_server_start(Some(&options), out) });
    let invite = ask(|out| hitstop_server_local_invite(Some(&server), out)).unwrap();
    (server, invite)
}

fn update(session: &HitstopSession) -> &HitstopView {
    unsafe { &*ask(|out| hitstop_session_update(Some(session), out)).unwrap() }
}

#[test]
fn a_host_joins_its_own_server_without_blocking_and_hears_why_it_ends() {
    let (server, invite) = host(HitstopServerOptions { bots: 2, ..Default::default() });
    assert_eq!(text(invite), text(ask(|out| hitstop_server_invite(Some(&server), out)).unwrap()));
    let joining = make(|out| unsafe { hitstop_joining_start(invite, Some(&Default::default()), out) });
    let poll = || ask(|out| hitstop_joining_poll(Some(&joining), out));
    let session = unsafe { Box::from_raw(until(|| Some(poll().unwrap()).filter(|it| !it.is_null()))) };
    assert_eq!(poll().unwrap_err(), (HitstopResult::BadArgument, "this join has already given its outcome".into()));
    hitstop_joining_free(Some(joining));

    let view = until(|| Some(update(&session)).filter(|view| view.status == HitstopStatus::Playing));
    assert_eq!((text(view.status_text), view.ending, view.me > 0), ("playing", HitstopResult::Ok, true));
    assert_eq!(text(rules(&session).room), "main");
    until(|| (update(&session).character_count > 1).then_some(()));
    // Lists grow now and then, so this looks for one stretch in which none does.
    let second = || {
        let start = update(&session).tick;
        until(|| (update(&session).tick.wrapping_sub(start) as i32 > 60).then_some(()));
    };
    until(|| (allocation_counter::measure(second).count_total == 0).then_some(()));
    assert!(ask(|out| hitstop_session_stats(Some(&session), out)).unwrap().down_bytes_per_s > 0);

    hitstop_server_free(Some(server));
    let view = until(|| Some(update(&session)).filter(|view| view.status == HitstopStatus::Ended));
    assert_eq!(view.ending, HitstopResult::Closed);
    assert!(text(view.status_text).contains("server"), "{}", text(view.status_text));
    hitstop_session_free(Some(session));
}

#[test]
fn a_refusal_and_a_taken_port_are_values() {
    let (_server, invite) = host(Default::default());
    let options = HitstopJoinOptions { mode: c"chess".as_ptr(), ..Default::default() };
    let joining = make(|out| unsafe { hitstop_joining_start(invite, Some(&options), out) });
    let (result, why) = until(|| ask(|out| hitstop_joining_poll(Some(&joining), out)).err());
    assert!(result == HitstopResult::BadArgument && why.contains("mode"), "{result:?} {why}");

    let address = std::ffi::CString::new(text(invite).parse::<hitstop_client::Invite>().unwrap().address()).unwrap();
    let options = HitstopServerOptions { listen: address.as_ptr(), ..Default::default() };
    let (result, why) = ask(|out| unsafe { hitstop_server_start(Some(&options), out) }).unwrap_err();
    assert!(result == HitstopResult::System && why.starts_with("cannot listen"), "{result:?} {why}");
}
