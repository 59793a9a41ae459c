//! Headless Bevy apps, offline and against the real server.

mod offline;
mod online;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use hitstop_bevy::client::{Buttons, EventKind, Status};
use hitstop_bevy::*;
use std::time::Duration;

/// An app whose every frame is 1/60 s long, and which keeps its messages.
struct Game(App);

#[derive(Resource, Default)]
struct Heard {
    happened: Vec<MatchEvent>,
    confirmed: Vec<MatchEvent>,
    cancelled: Vec<MatchEvent>,
}

fn hear(
    mut heard: ResMut<Heard>,
    mut happened: MessageReader<Happened>,
    mut confirmed: MessageReader<Confirmed>,
    mut cancelled: MessageReader<Cancelled>,
) {
    heard.happened.extend(happened.read().map(|it| it.0));
    heard.confirmed.extend(confirmed.read().map(|it| it.0));
    heard.cancelled.extend(cancelled.read().map(|it| it.0));
}

fn hits(events: &[MatchEvent]) -> Vec<MatchEvent> {
    events.iter().filter(|it| matches!(it.event.kind, EventKind::Hit { .. })).copied().collect()
}

impl Game {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, HitstopPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
            .init_resource::<Heard>()
            .add_systems(Update, hear.in_set(HitstopSystems::React));
        Self(app)
    }

    fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.0.update());
    }

    fn get<R: Resource>(&self) -> &R {
        self.0.world().resource()
    }

    fn hitstop(&mut self) -> Mut<'_, Hitstop> {
        self.0.world_mut().resource_mut()
    }

    fn controls(&mut self) -> Mut<'_, Controls> {
        self.0.world_mut().resource_mut()
    }

    fn status(&self) -> Option<&Status> {
        self.get::<Connection>().0.as_ref()
    }

    fn all<F: bevy_ecs::query::QueryFilter>(&mut self) -> Vec<Entity> {
        self.0.world_mut().query_filtered::<Entity, F>().iter(self.0.world()).collect()
    }

    fn of<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    fn me(&mut self) -> Entity {
        self.all::<With<LocalPlayer>>()[0]
    }

    fn other(&mut self) -> Entity {
        self.all::<(With<Character>, Without<LocalPlayer>)>()[0]
    }

    /// Steers toward the other character, and says whether it is standing in reach.
    fn approach(&mut self) -> bool {
        let (me, other) = (self.me(), self.other());
        let way = self.of::<Transform>(other).translation - self.of::<Transform>(me).translation;
        let is_near = way.length() < 1.2;
        let movement = if is_near { Vec3::ZERO } else { (way * 0.3).clamp_length(0.4, 1.0) };
        *self.controls() = Controls { movement, aim: way, target: Some(other), ..Controls::default() };
        is_near && self.of::<Character>(me).velocity.length() < 0.1
    }

    fn press(&mut self, buttons: Buttons) {
        self.controls().pressed = buttons;
    }
}
