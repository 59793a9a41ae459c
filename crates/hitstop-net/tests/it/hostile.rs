//! Packets that no honest peer sends. `HITSTOP_FUZZ_RUNS` sets how many are tried.

use crate::support::*;
use hitstop_net::{Client, Host, PeerId, Status};
use hitstop_sim::rules::KindId;
use hitstop_sim::{Bot, Input, Random, Rules};
use std::sync::Arc;
use std::time::Duration;

/// One client and an idle second player, on a wire that a test can tamper with.
struct Wire {
    host: Host,
    client: Client,
    peer: PeerId,
    bot: Bot,
    now: Duration,
}

impl Wire {
    fn new(rules: &Arc<Rules>) -> Self {
        let mut host = Host::new(rules.clone(), 1);
        let [me, _] = [(); 2].map(|()| host.add_player(KindId(0), None).unwrap());
        let peer = host.connect(Some(me)).unwrap();
        Self { host, client: Client::new(rules.clone()), peer, bot: Bot::new(rules, 7, 1), now: Duration::ZERO }
    }

    /// Plays a tick. Each packet is delivered, and then what `up` or `down` makes of it. Gives the idle player's input.
    fn step(
        &mut self,
        mut up: impl FnMut(&[u8]) -> Vec<Vec<u8>>,
        mut down: impl FnMut(&[u8]) -> Vec<Vec<u8>>,
    ) -> Input {
        let (rules, now) = (self.host.rules().clone(), self.now);
        self.client.update_with(now, |view, me| self.bot.input(view, &rules, me));
        if let Some(packet) = self.client.poll_packet() {
            [packet.to_vec()].into_iter().chain(up(packet)).for_each(|it| self.host.handle_packet(now, self.peer, &it));
        }
        let idle = self.host.poll_tick(now).unwrap().inputs.players.get(1).map_or(Input::default(), |it| it.1);
        while let Some((_, packet)) = self.host.poll_packet() {
            [packet.to_vec()].into_iter().chain(down(packet)).for_each(|it| self.client.handle_packet(now, &it));
        }
        self.client.view();
        self.now = self.host.next_tick_at();
        idle
    }
}

fn nothing(_: &[u8]) -> Vec<Vec<u8>> {
    Vec::new()
}

fn mangled(packet: &[u8], random: &mut Random) -> Vec<Vec<u8>> {
    let mut bytes = packet.to_vec();
    for _ in 0..=random.below(3) {
        let at = random.below(bytes.len() as u32) as usize;
        match random.below(4) {
            0 => bytes.truncate(at + 1),
            1 => bytes.insert(at, random.next_u32() as u8),
            _ => bytes[at] ^= 1 << random.below(8),
        }
    }
    vec![bytes]
}

fn modes() -> [Arc<Rules>; 4] {
    ["arena", "duel", "world", "shootout"].map(default_rules)
}

#[test]
fn a_repeated_cut_or_overlong_packet_changes_nothing() {
    for rules in modes() {
        let spoilt = |packet: &[u8]| {
            vec![packet.to_vec(), packet[..packet.len() / 2].to_vec(), [packet, &[0; 1200]].concat(), vec![]]
        };
        let (mut clean, mut dirty) = (Wire::new(&rules), Wire::new(&rules));
        for _ in 0..1200 {
            clean.step(nothing, nothing);
            dirty.step(spoilt, spoilt);
            assert_eq!(clean.host.world().hash(), dirty.host.world().hash());
            assert_eq!(clean.client.view(), dirty.client.view());
        }
        assert_eq!(clean.host.stats().refused_packets + clean.client.stats().refused_packets, 0);
        assert!(dirty.host.stats().refused_packets > 4000 && dirty.client.stats().refused_packets > 4000);
    }
}

#[test]
fn mangled_packets_cause_no_panic_and_never_act_for_another() {
    let runs: u64 = std::env::var("HITSTOP_FUZZ_RUNS").map_or(30_000, |runs| runs.parse().unwrap());
    for (rules, seed) in modes().iter().cycle().zip(0..runs / 500) {
        let (mut wire, [mut up, mut down]) = (Wire::new(rules), [2 * seed, 2 * seed + 1].map(Random::new));
        for _ in 0..500 {
            assert_eq!(wire.step(|it| mangled(it, &mut up), |it| mangled(it, &mut down)), Input::default());
        }
    }
}

#[test]
fn a_client_with_other_rules_is_told_so() {
    for rules in modes() {
        let mut wire = Wire {
            client: Client::new(Arc::new(Rules { fingerprint: 1, ..Rules::clone(&rules) })),
            ..Wire::new(&rules)
        };
        (0..30).for_each(|_| _ = wire.step(nothing, nothing));
        assert_eq!(wire.client.status(), Status::OtherRules);
    }
}

#[test]
fn a_leave_and_a_claim_are_refused_as_plain_commands_each_in_its_own_words() {
    use hitstop_sim::{CharacterId, Command};
    let (mut host, id) = (hitstop_net::Host::new(plain_rules(), 1), CharacterId::FIRST);
    let mut refusal = |command| host.command(command).unwrap_err().to_string();
    assert!(refusal(Command::Leave(id)).contains("remove_player"));
    assert!(refusal(Command::Claim { by: id, target: id, snapshot: Default::default() }).contains("a claim"));
}
