//! Turns a library into rules: names become ids, frames become ticks, and limits are enforced.
//!
//! After an error each step carries on with a stand-in, so as to find more. The result is then thrown away.

mod arena;
mod flow;
mod hitbox;
mod kind;
mod mode;
mod monster;
mod moves;
mod projectile;
mod scale;
mod shared;
mod spawns;
mod stage;
mod timeline;

pub(crate) use kind::USUAL_HEIGHT_M;
pub(crate) use timeline::Timeline;

use crate::error::{Error, Errors};
use crate::files::Files;
use crate::format::{self, Time};
use crate::library::{Item, Library};
use crate::node::Place;
use crate::report::Report;
use crate::{CharacterLook, Looks};
use hitstop_sim::Rules;
use hitstop_sim::rules::{Counter, HitboxDef, Kind, Motion, Move, ProjectileDef, Status};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most poses of a bone, hurtbox or hitbox that one mode bakes.
const MAX_POSES: usize = 8_000_000;

pub(crate) const SUITING_HELP: &str =
    "add a file to arenas/, or change one's `plane` or `modes`; on a line, every spawn must have Z = 0";

/// The rules' tables as they fill up, and what every step needs.
pub(crate) struct Context<'a> {
    library: &'a Library,
    pub files: &'a Arc<Files>,
    pub report: &'a mut Report,
    pub tick_hz: u16,
    /// False while checking what no mode uses, to which a mode's limits do not apply.
    is_mode: bool,
    poses: usize,
    moves: Vec<Move>,
    hitboxes: Vec<HitboxDef>,
    projectiles: Vec<ProjectileDef>,
    statuses: Vec<Status>,
    counters: Vec<Counter>,
    motions: Vec<Motion>,
    cues: BTreeMap<String, u16>,
}

impl<'a> Context<'a> {
    fn new(library: &'a Library, files: &'a Arc<Files>, mode: Option<&format::Mode>, report: &'a mut Report) -> Self {
        Self {
            library,
            files,
            report,
            tick_hz: mode.map_or(60, |mode| mode.tick_rate as u16),
            is_mode: mode.is_some(),
            poses: 0,
            moves: Vec::new(),
            hitboxes: Vec::new(),
            projectiles: Vec::new(),
            statuses: Vec::new(),
            counters: Vec::new(),
            motions: Vec::new(),
            cues: BTreeMap::new(),
        }
    }

    /// The format's limits on durations keep this in range.
    pub(crate) fn ticks(&self, time: Time) -> u16 {
        time.ticks(self.tick_hz) as u16
    }

    /// Counts poses before they are baked; `None` once there are too many.
    pub(crate) fn spend_poses(&mut self, poses: usize, place: Place) -> Option<()> {
        let before = self.poses;
        self.poses = before.saturating_add(poses);
        if before <= MAX_POSES && self.poses > MAX_POSES {
            self.report.add(
                place,
                format!("this takes the baked poses past {MAX_POSES}"),
                "use fewer or shorter clips",
            );
        }
        (self.poses <= MAX_POSES).then_some(())
    }

    /// Reports the entry that would take one of a mode's tables from `len` past `most`.
    fn limit(&mut self, len: usize, most: usize, what: &str, place: Place) {
        if self.is_mode && len == most {
            self.report.add(place, format!("with this, a mode has more than {most} {what}"), "use fewer");
        }
    }

    /// The playable ones, and of the monsters those that `arenas` have.
    fn kinds(&mut self, mode: &Item<format::Mode>, arenas: &[&Item<format::Arena>]) -> (Vec<Kind>, Vec<CharacterLook>) {
        let characters = &self.library.characters;
        let kit = mode.spec.kit.as_ref().map(|kit| kit.text.as_str());
        let is_used = |it: &&Item<format::Character>| {
            let mut groups = arenas.iter().flat_map(|arena| &arena.spec.monsters);
            it.spec.monster.is_none()
                || it.spec.is_playable(mode.spec.kit.as_ref())
                || groups.any(|group| group.character.text == it.name)
        };
        let compile = |character| kind::compile(character, kit, Some(&mode.spec), self);
        let mut kinds: Vec<_> = characters.sound.iter().filter(is_used).filter_map(compile).collect();
        kinds.sort_by_key(|(kind, _)| !kind.playable);
        let has_player = characters.sound.iter().any(|character| character.spec.is_playable(mode.spec.kit.as_ref()));
        if !has_player && characters.is_whole() {
            let help = "add a file to characters/, or make one `playable`";
            match characters.sound.first() {
                Some(first) => {
                    self.report.add(first.spec.source.place, format!("`{}` has no playable character", mode.name), help)
                }
                None => self.report.add(Place::default(), "the pack has no character", help),
            }
        }
        kinds.into_iter().unzip()
    }
}

/// One mode in one arena. The fingerprint is left for the caller.
pub(crate) fn game(
    library: &Library,
    files: &Arc<Files>,
    mode: &Item<format::Mode>,
    arena: &Item<format::Arena>,
    report: &mut Report,
) -> Option<(Rules, Looks)> {
    let mut cx = Context::new(library, files, Some(&mode.spec), report);
    mode::declare_counters(mode, &mut cx);
    let (kinds, characters) = cx.kinds(mode, &[arena]);
    let mode_rules = mode::compile(mode, &kinds, &mut cx);
    let (arena, arena_look) = arena::compile(arena, Some(&mode.spec), &kinds, &mut cx)?;
    let Context { moves, hitboxes, projectiles, statuses, counters, motions, cues, .. } = cx;
    let mut cues: Vec<_> = cues.into_iter().collect();
    cues.sort_by_key(|(_, id)| *id);
    let cues = cues.into_iter().map(|(name, _)| name).collect();
    let rules = Rules {
        fingerprint: 0,
        mode: mode_rules,
        arena,
        kinds,
        moves,
        hitboxes,
        projectiles,
        statuses,
        counters,
        motions,
        cues,
        custom: None,
    };
    Some((rules, Looks { characters, arena: arena_look }))
}

/// Adds to `report` all that is wrong with a pack.
pub(crate) fn check(library: &Library, files: &Arc<Files>, mut report: Report) -> Errors {
    check_parts(library, files, &mut report);
    for mode in &library.modes.sound {
        if report.is_full() {
            break;
        }
        let mut cx = Context::new(library, files, Some(&mode.spec), &mut report);
        mode::declare_counters(mode, &mut cx);
        let (kinds, _) = cx.kinds(mode, &library.arenas_for(mode));
        mode::compile(mode, &kinds, &mut cx);
        // Each arena adds to the tables alone.
        let lengths = (cx.hitboxes.len(), cx.statuses.len(), cx.counters.len(), cx.poses);
        for arena in library.arenas_for(mode) {
            arena::compile(arena, Some(&mode.spec), &kinds, &mut cx);
            cx.hitboxes.truncate(lengths.0);
            cx.statuses.truncate(lengths.1);
            cx.counters.truncate(lengths.2);
            cx.poses = lengths.3;
        }
    }
    let no_arena =
        library.arenas.names.is_empty().then(|| Error::in_file("arenas", "the pack has no arena", SUITING_HELP));
    library.sources.errors(&report).into_iter().chain(no_arena).collect()
}

/// Each part by itself, so that what no mode uses yet is checked too.
fn check_parts(library: &Library, files: &Arc<Files>, report: &mut Report) {
    for character in &library.characters.sound {
        for kit in [None].into_iter().chain(character.spec.kits.names().map(Some)) {
            if !report.is_full() {
                kind::compile(character, kit, None, &mut Context::new(library, files, None, report));
            }
        }
    }
    let mut cx = Context::new(library, files, None, report);
    moves::check_shared(&mut cx);
    cx.check_definitions();
    for arena in &library.arenas.sound {
        arena::check_alone(arena, &mut cx);
    }
}
