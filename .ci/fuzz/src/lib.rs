//! What the fuzz targets share.

use hitstop_net::Host;
use hitstop_pack::Pack;
use hitstop_server::gateway::{Gateway, Pipe, Request, RoomEnd};
use hitstop_sim::Rules;
use hitstop_sim::rules::KindId;
use std::sync::{Arc, LazyLock};

/// A small pack without rigs, so that a run takes little time.
pub const FILES: [(&str, &str); 4] = [
    ("pack.toml", "format = 1"),
    ("characters/boxer.toml", include_str!("../seeds/boxer.toml")),
    ("characters/biter.toml", include_str!("../seeds/biter.toml")),
    ("arenas/yard.toml", include_str!("../seeds/yard.toml")),
];

/// One of the modes, of both kinds of sync.
pub fn rules(choice: u8) -> Arc<Rules> {
    static RULES: LazyLock<[Arc<Rules>; 3]> = LazyLock::new(|| {
        let pack = Pack::from_files(FILES).unwrap();
        ["world", "shootout", "arena"].map(|mode| {
            let mut rules = pack.compile(mode, None).unwrap();
            // A room reserves memory for its limits, which would take most of a run.
            (rules.mode.limits.players, rules.mode.limits.hitboxes) = (4, 64);
            Arc::new(rules)
        })
    });
    RULES[usize::from(choice) % RULES.len()].clone()
}

/// A room with two players, and the first of them.
pub fn room(rules: &Arc<Rules>) -> (Host, hitstop_sim::CharacterId) {
    let mut host = Host::new(rules.clone(), 1);
    let kind = (0..).map(KindId).find(|kind| rules[*kind].playable).unwrap();
    let [me, _] = [(); 2].map(|()| host.add_player(kind, None).unwrap());
    (host, me)
}

/// Splits bytes into messages, each after a byte with its length.
pub fn messages(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = usize::from(*bytes.split_off_first()?);
        bytes.split_off(..length.min(bytes.len()))
    })
    .take(64)
}

/// Has a guest ask for one thing a tick. Whatever that is, its character must stay at a finite place.
pub fn play_guest(choice: u8, entity: Option<u64>, requests: impl Iterator<Item = Option<Request>>) {
    let (rules, pipe) = (rules(choice), Arc::<Pipe>::default());
    let ((mut host, me), mut gateway) = (room(&rules), Gateway::new(rules.clone(), "fuzz".into(), true));
    gateway.add(me, RoomEnd(pipe.clone()), entity);
    for request in [None].into_iter().chain(requests) {
        request.into_iter().for_each(|request| pipe.ask(request));
        gateway.obey(&mut host);
        gateway.report(host.poll_tick(host.next_tick_at()).unwrap());
        assert!(pipe.take_messages().all(|message| message.len() >= 2));
        assert!(host.world().character(me, &rules).unwrap().position.is_finite());
    }
}
