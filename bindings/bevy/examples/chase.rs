//! A Bevy app with no window that runs at an opponent, lands a hit and leaves.
//!
//! `cargo run --example chase` plays offline, and `cargo run --example chase -- INVITE` joins a server.

use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use hitstop_bevy::client::{Buttons, Error, EventKind, Join, Offline, Player, Session, Status};
use hitstop_bevy::{Character, Confirmed, Connection, Controls, Hitstop, HitstopPlugin, HitstopSystems, LocalPlayer};
use std::time::Duration;

fn main() -> Result<AppExit, Error> {
    let mut hitstop = Hitstop::default();
    match std::env::args().nth(1) {
        Some(invite) => hitstop.join(invite.parse()?, Join::default()),
        None => hitstop.play(Session::offline(Offline { bots: vec![Player::bot(1)], ..Offline::default() })?),
    }
    Ok(App::new()
        .add_plugins((ScheduleRunnerPlugin::run_loop(Duration::from_millis(8)), HitstopPlugin))
        .insert_resource(hitstop)
        .add_systems(Update, chase.in_set(HitstopSystems::Input))
        .add_systems(Update, (hear, report.run_if(resource_changed::<Connection>)).in_set(HitstopSystems::React))
        .run())
}

fn chase(
    me: Single<&Transform, With<LocalPlayer>>,
    others: Query<&Transform, (With<Character>, Without<LocalPlayer>)>,
    mut controls: ResMut<Controls>,
) {
    let ways = others.iter().map(|other| other.translation - me.translation);
    let Some(way) = ways.min_by(|a, b| a.length().total_cmp(&b.length())) else { return };
    (controls.movement, controls.aim) = (way, way);
    controls.pressed.set(Buttons::SLOT_1, way.length() < 1.5);
}

fn hear(mut events: MessageReader<Confirmed>, me: Single<Entity, With<LocalPlayer>>, mut exit: MessageWriter<AppExit>) {
    for Confirmed(it) in events.read().filter(|it| it.0.owner == Some(*me)) {
        if let EventKind::Hit { damage, .. } = it.event.kind {
            println!("hit for {} at {:.1}", damage.get(), it.position);
            exit.write(AppExit::Success);
        }
    }
}

fn report(connection: Res<Connection>, mut exit: MessageWriter<AppExit>) {
    let Some(status) = &connection.0 else { return };
    println!("{status}");
    if matches!(status, Status::Ended(_)) {
        exit.write(AppExit::error());
    }
}
