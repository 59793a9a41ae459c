//! Projectiles, and the chains of explosions that they start.

use super::Context;
use super::hitbox::{self, Traits};
use crate::format::{self, Format, Name};
use crate::library::Shelf;
use glam::Vec3;
use hitstop_sim::rules::{Effect, Explodes, Flight, MAX_ENTRIES, ProjectileDef, ProjectileId};
use std::collections::BTreeMap;

/// The most projectiles and hitboxes that one projectile can lead to, itself included.
const MAX_OFFSPRING: usize = 256;
const MAX_DEPTH: usize = 16;

enum Progress {
    /// Its explosion is being compiled, so to meet it again is to have gone round in a ring.
    Started,
    Failed,
    Done {
        id: ProjectileId,
        offspring: usize,
    },
}

/// The projectiles that one character can launch.
#[derive(Default)]
pub(super) struct Projectiles {
    own: Shelf,
    progress: BTreeMap<String, Progress>,
    depth: usize,
}

impl Projectiles {
    pub(crate) fn new(own: Shelf) -> Self {
        Self { own, ..Self::default() }
    }

    pub(crate) fn id(&mut self, name: &Name, cx: &mut Context) -> Option<ProjectileId> {
        match self.progress.get(&name.text) {
            Some(&Progress::Done { id, .. }) => return Some(id),
            Some(Progress::Failed) => return None,
            Some(Progress::Started) => {
                let message = format!("`{}` leads to itself, so its chain of explosions would never end", name.text);
                cx.report.add(name.place, message, "end the chain with a projectile that launches no other");
                return None;
            }
            None if self.depth == MAX_DEPTH => {
                cx.report.add(
                    name.place,
                    format!("a chain of explosions can be at most {MAX_DEPTH} long"),
                    "shorten it",
                );
                return None;
            }
            None => {}
        }
        let shelves = [&self.own, &cx.library.projectiles];
        let Some(node) = shelves.iter().find_map(|shelf| shelf.get(&name.text)).cloned() else {
            cx.report.unknown(
                name.place,
                "projectile",
                &name.text,
                shelves.iter().flat_map(|shelf| shelf.keys()).map(String::as_str),
            );
            return None;
        };
        self.progress.insert(name.text.clone(), Progress::Started);
        self.depth += 1;
        let done = node
            .and_then(|node| format::Projectile::read(&node, cx.report))
            .map(|spec| self.compile(&name.text, &spec, cx));
        self.depth -= 1;
        self.progress.insert(
            name.text.clone(),
            done.map_or(Progress::Failed, |(id, offspring)| Progress::Done { id, offspring }),
        );
        done.map(|(id, _)| id)
    }

    /// The effects of an event's `projectile` and `cue`, at `offset`.
    pub(crate) fn emit(
        &mut self,
        spec: &format::Emission,
        offset: Vec3,
        cx: &mut Context,
    ) -> impl Iterator<Item = Effect> + use<> {
        if !spec.source.gives("projectile") {
            cx.report.forbid(&spec.source, &["direction"], "only a `projectile` has one");
        }
        let projectile = spec.projectile.as_ref().and_then(|name| self.id(name, cx));
        let launch = projectile.map(|projectile| Effect::Projectile { projectile, offset, direction: spec.direction });
        launch.into_iter().chain(spec.cue.as_ref().map(|cue| Effect::Cue { cue: cx.cue(cue), offset }))
    }

    fn compile(&mut self, name: &str, spec: &format::Projectile, cx: &mut Context) -> (ProjectileId, usize) {
        if spec.volume.shape == format::Shape::Ray {
            cx.report.add(
                spec.source.place_of("shape"),
                "a projectile cannot be a ray",
                "make the ray one of a stage's `hitboxes`",
            );
        }
        if spec.arming.frames >= spec.life.frames && spec.explosion.is_none() {
            cx.report.add(
                spec.source.place_of("arming"),
                "it would be gone before it is armed",
                "make `life` longer than `arming`",
            );
        }
        let traits = Traits { ticks: cx.ticks(spec.life), follows: true, is_projectile: true, ..Traits::DETACHED };
        let hitbox =
            hitbox::add(name, &spec.volume, &spec.hit, vec![hitbox::fixed_placement(&spec.volume)], traits, cx);
        let (explosion, offspring) =
            spec.explosion.as_ref().map_or((Vec::new(), 1), |explosion| self.explosion(name, explosion, cx));
        let definition = ProjectileDef {
            name: name.into(),
            hitbox,
            flight: flight(spec, cx),
            arming_ticks: cx.ticks(spec.arming),
            explodes: explodes(spec),
            explosion,
            most_per_owner: spec.limit.map(|limit| limit as u8),
            look: spec.volume.look.as_ref().map(|look| cx.cue(look)),
        };
        cx.limit(cx.projectiles.len(), u16::MAX.into(), "projectiles", spec.source.place);
        cx.projectiles.push(definition);
        (ProjectileId((cx.projectiles.len() - 1) as u16), offspring)
    }

    fn explosion(&mut self, name: &str, spec: &format::Explosion, cx: &mut Context) -> (Vec<Effect>, usize) {
        let (mut effects, mut offspring) = (Vec::new(), 1 + spec.hitboxes.len());
        for blast in &spec.hitboxes {
            let (traits, at) =
                (Traits { ticks: cx.ticks(blast.length), ..Traits::DETACHED }, hitbox::fixed_placement(&blast.volume));
            effects.push(Effect::Hitbox(hitbox::add(name, &blast.volume, &blast.hit, vec![at], traits, cx)));
        }
        for event in &spec.events {
            if !event.source.gives("projectile") {
                cx.report.lacks(&event.source, "cue", "give the event a `cue` or a `projectile`");
            }
            effects.extend(self.emit(event, event.offset, cx));
            if let Some(Progress::Done { offspring: more, .. }) =
                event.projectile.as_ref().and_then(|name| self.progress.get(&name.text))
            {
                offspring += more;
            }
        }
        if offspring > MAX_OFFSPRING || effects.len() > MAX_ENTRIES {
            let message = format!("`{name}` can lead to more than {MAX_OFFSPRING} projectiles, hitboxes and cues");
            cx.report.add(spec.source.place, message, "let its explosions launch fewer");
            offspring = 1;
        }
        (effects, offspring)
    }
}

fn explodes(spec: &format::Projectile) -> Explodes {
    match (&spec.explodes, &spec.explosion) {
        (Some(listed), _) => listed.iter().copied().collect(),
        (None, Some(_)) if spec.source.get("explodes").is_some() => Explodes::empty(),
        (None, Some(_)) if spec.flight == format::Flight::Mine => Explodes::ON_CONTACT,
        (None, Some(_)) => Explodes::all(),
        (None, None) => Explodes::empty(),
    }
}

fn flight(spec: &format::Projectile, cx: &mut Context) -> Flight {
    let (unused, reason): (&[&str], _) = match spec.flight {
        format::Flight::Straight => (&["range", "charged_range", "airtime", "gravity"], "its `flight` is straight"),
        format::Flight::Arc => (&["speed", "aimed"], "an arc lands at the aimed distance, after `airtime`"),
        format::Flight::Mine => (&["range", "charged_range", "airtime", "aimed"], "a mine is tossed at `speed`"),
    };
    cx.report.forbid(&spec.source, unused, reason);
    let (gravity, reach_m) = (spec.gravity, spec.range);
    match spec.flight {
        format::Flight::Straight => Flight::Straight { speed: spec.speed.unwrap_or(15.0), aimed: spec.aimed },
        format::Flight::Arc => Flight::Arc {
            reach_m,
            charged_reach_m: spec.charged_range.unwrap_or(reach_m),
            ticks: cx.ticks(spec.airtime),
            gravity,
        },
        format::Flight::Mine => Flight::Mine { speed: spec.speed.unwrap_or(3.0), gravity },
    }
}
