//! Custom rules under area sync, at their limits.

use crate::support::*;
use hitstop_pack::Pack;
use hitstop_sim::custom::{CustomRules, Game, MAX_STATE_BYTES, Setup};
use hitstop_sim::{CharacterId, Points};
use std::sync::Arc;

/// Changes every byte of the largest state on every tick, and once hurts the first monster and scores for everybody.
struct Churn;

impl CustomRules for Churn {
    const NAME: &str = "churn";
    const VERSION: u32 = 1;
    type State = [[u8; 32]; 8];

    fn new(_: &mut Setup) -> Result<Self, String> {
        Ok(Self)
    }

    fn after_tick(&self, state: &mut Self::State, game: &mut Game) {
        state.as_flattened_mut().fill_with(|| game.random().next_u32() as u8);
        if game.tick().0 == 150 {
            game.hurt(CharacterId::FIRST, Points::new(5.0));
            game.each_player(|game, player| game.add_score(player.id, 3));
        }
    }
}

#[test]
fn the_largest_state_and_what_hooks_do_to_a_resting_monster_reach_every_client() {
    let arena = "floor = true\nspawns = [[0, 0, 0], [2, 0, 0]]\nmonsters = { character = 'golem', at = [25, 0, 0] }";
    let own = [("modes/test.toml", "extends = 'world'\ncustom_rules = 'churn'"), ("arenas/test.toml", arena)];
    let default = Pack::embedded();
    let pack = Pack::from_files(default.files().chain(own.map(|(path, text)| (path, text.as_bytes())))).unwrap();
    let rules = Arc::new(pack.with_rules::<Churn>().compile("test", Some("test")).unwrap());
    let mut game = settled(rules, 12, link(150, 0.05));
    let mut states = Vec::new();
    game.advance(ms(5000), |played| states.push(played.world.custom_state().to_vec()));
    for client in 0..12 {
        let view = game.client_mut(client).exact_view();
        assert_eq!(view.custom.len(), MAX_STATE_BYTES);
        assert!(states[states.len() - 20..].contains(&view.custom));
        assert_eq!(view.character(CharacterId::FIRST).unwrap().damage, Points::new(5.0));
        assert!(view.leaders.len() == 10 && view.leaders.iter().all(|leader| leader.kos == 3));
        assert_eq!(game.client(client).stats().states_received, 1);
    }
}
