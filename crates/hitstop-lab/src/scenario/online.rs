//! Plays a scenario through a host and a client for each fighter.

use crate::ring::{self, Ids, Ring};
use crate::script::Cue;
use crate::trace::Moment;
use hitstop_net::{Conditions, Host, HostError, LocalMatch};
use hitstop_pack::scenario::{Latency, Scenario};
use hitstop_sim::{Buttons, CharacterId, Command, Input, Tick, View};
use std::time::Duration;

/// How long clients get to find their pace, and then to see the fighters in place.
const SETTLING_S: i32 = 3;

/// What the host played. Each input is given on its frame as its client sees it, with no input delay.
pub(super) fn play(scenario: &Scenario, latency: Latency, ring: &Ring) -> Result<Vec<Moment>, String> {
    let (setup, settling_ticks) = (&scenario.setup, ring.ticks_in(SETTLING_S));
    let (mut game, ids) = join(scenario, latency, ring).map_err(|error| error.to_string())?;
    if !game.settle(|_| {}) {
        return Err("the clients could not join over this connection".into());
    }
    let lead_ticks = ring.lead_ticks(setup);
    let zero = game.host().world().tick + (settling_ticks + lead_ticks) as u32;
    hand_out_scripts(&mut game, scenario, ring, ids, zero);
    let (mut trace, mut commands, mut view) = (Vec::new(), Vec::new(), View::default());
    for tick in -settling_ticks - lead_ticks..scenario.ticks as i32 {
        if tick < -lead_ticks {
            let places = setup.fighters.iter().enumerate().map(|(index, it)| Command::Place(ids.of(index), it.start));
            commands.extend(places);
        } else {
            ring::add_commands(setup, ids, tick, lead_ticks, &mut commands);
        }
        commands.drain(..).try_for_each(|it| game.host_mut().command(it)).map_err(|error| error.to_string())?;
        game.step(|played| {
            if tick >= 0 {
                view.capture(played.world, &ring.rules);
                trace.push(Moment::new(&view, played.events, ids, setup.fighters.len()));
            }
        });
    }
    Ok(trace)
}

fn join(scenario: &Scenario, latency: Latency, ring: &Ring) -> Result<(LocalMatch, Ids), HostError> {
    let [rtt, jitter] = [latency.rtt_ms, latency.jitter_ms].map(|ms| Duration::from_millis(ms.into()));
    let conditions = Conditions::round_trip(rtt).with_jitter(jitter).with_loss(latency.loss);
    let mut game = LocalMatch::new(Host::new(ring.rules.clone(), scenario.setup.seed), scenario.setup.seed);
    let ids = Ids(game.host().world().next_id());
    for fighter in &scenario.setup.fighters {
        let client = game.join(fighter.kind, fighter.team, conditions)?;
        game.client_mut(client).set_input_delay(Some(0));
    }
    Ok((game, ids))
}

fn hand_out_scripts(game: &mut LocalMatch, scenario: &Scenario, ring: &Ring, ids: Ids, zero: Tick) {
    let bots = ring.bots(&scenario.setup);
    for (client, (fighter, mut bot)) in scenario.setup.fighters.iter().cloned().zip(bots).enumerate() {
        let (rules, mut next_tick, mut input) = (ring.rules.clone(), None, Input::default());
        // A client that catches up is asked twice on one view, and then skips one. No press is doubled or lost.
        game.set_player(client, move |view: &View, me: CharacterId| {
            let (now, mut pressed) = (view.tick.since(zero), Buttons::empty());
            for tick in next_tick.unwrap_or(now)..=now {
                input = Cue { tick, view, rules: &rules, ids }.input(&fighter, me, bot.as_mut());
                (pressed, next_tick) = (pressed | input.pressed, Some(tick + 1));
            }
            Input { pressed, ..input }
        });
    }
}
