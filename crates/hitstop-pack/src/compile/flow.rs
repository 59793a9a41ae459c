//! A mode's phases.

use super::{Context, monster};
use crate::format::{self, Name, When};
use crate::report::Report;
use hitstop_sim::rules::{Condition, Exit, Flow, Kind, KindId, Phase, PhaseId};

const MAX_PHASES: usize = 255;
const MAX_EXITS: usize = 255;

pub(super) fn compile(mode: &format::Mode, kinds: &[Kind], cx: &mut Context) -> Flow {
    if mode.phases.is_empty() {
        cx.report.add(mode.source.place, "a mode needs a phase", "add `[phases.fight]`, or `extends = \"arena\"`");
    }
    for (_, phase) in mode.phases.iter() {
        check(phase, mode, cx.report);
    }
    let phases = reachable(mode, cx.report);
    if let Some((name, _)) = phases.get(MAX_PHASES) {
        cx.limit(MAX_PHASES, MAX_PHASES, "phases", name.place);
    } else {
        // These two never hold together, so a ring through both cannot turn.
        [When::EnoughPlayers, When::TooFewPlayers].into_iter().for_each(|never| find_ring(&phases, never, cx.report));
    }
    let id = |name: &Name| PhaseId(position(&phases, name).unwrap_or(0) as u8);
    let tick_hz = cx.tick_hz;
    let mut exit = |exit: &format::Exit| Exit {
        when: condition(exit, kinds, cx),
        after_ticks: exit.after.ticks(tick_hz),
        to: id(&exit.to),
    };
    let phase = |&(name, spec): &(&Name, &format::Phase)| Phase {
        name: name.text.clone(),
        ignores_input: spec.ignores_input || spec.lobby,
        harmless: spec.harmless || spec.lobby,
        lobby: spec.lobby,
        joiners_wait: spec.joiners_wait,
        on_enter: spec.on_enter.clone(),
        on_leave: spec.on_leave.clone(),
        exits: spec.exits.iter().map(&mut exit).collect(),
        timer: spec.length.zip(spec.next.as_ref()).map(|(length, next)| (length.ticks(tick_hz), id(next))),
    };
    Flow { phases: phases.iter().map(phase).collect(), waits_for_hitstop: mode.waits_for_hitstop }
}

type Phases<'a> = [(&'a Name, &'a format::Phase)];

fn position(phases: &Phases, name: &Name) -> Option<usize> {
    phases.iter().position(|(known, _)| known.text == name.text)
}

fn successors(phase: &format::Phase) -> impl Iterator<Item = &Name> {
    phase.next.iter().chain(phase.exits.iter().map(|exit| &exit.to))
}

fn check(phase: &format::Phase, mode: &format::Mode, report: &mut Report) {
    successors(phase).for_each(|name| _ = mode.phases.find("phase", name, report));
    if phase.source.gives("length") {
        report.lacks(&phase.source, "next", "name the phase that follows its timer");
    } else if phase.source.gives("next") {
        report.lacks(&phase.source, "length", "say how long it is until `next`");
    }
    if let Some(exit) = phase.exits.get(MAX_EXITS) {
        report.add(exit.source.place, format!("a phase can have at most {MAX_EXITS} exits"), "remove some");
    }
    for exit in &phase.exits {
        if exit.when != When::Defeated {
            report.forbid(&exit.source, &["character"], "only \"defeated\" is about a monster");
        }
        if !matches!(exit.when, When::Score | When::Rounds | When::WinsInARow) {
            report.forbid(&exit.source, &["count"], "this condition counts nothing");
        } else if exit.when != When::Score && exit.count > Some(u8::MAX.into()) {
            report.add(exit.source.place_of("count"), "a match has at most 255 rounds", "lower `count`");
        } else {
            report.lacks(&exit.source, "count", "say how many, as in `count = 3`");
        }
    }
}

/// The first phase, then all that can follow it. Inherited phases that nothing leads to are left out.
fn reachable<'a>(mode: &'a format::Mode, report: &mut Report) -> Vec<(&'a Name, &'a format::Phase)> {
    let written: Vec<_> = mode.phases.iter().collect();
    let first = match &mode.first_phase {
        Some(name) => mode.phases.find("phase", name, report).and_then(|_| position(&written, name)),
        None => (!written.is_empty()).then_some(0),
    };
    let (mut found, mut unvisited) = (vec![false; written.len()], Vec::from_iter(first));
    while let Some(at) = unvisited.pop() {
        if !std::mem::replace(&mut found[at], true) {
            unvisited.extend(successors(written[at].1).filter_map(|name| position(&written, name)));
        }
    }
    let later = (0..written.len()).filter(|&at| found[at] && Some(at) != first);
    first.into_iter().chain(later).map(|at| written[at]).collect()
}

/// Reports a ring of exits that need no time, while `never` does not hold.
fn find_ring(phases: &Phases, never: When, report: &mut Report) {
    let instant = |&(_, phase): &(&Name, &'_ format::Phase)| -> Vec<_> {
        let exits = phase.exits.iter().filter(|exit| exit.after.frames == 0.0 && exit.when != never);
        exits.filter_map(|exit| Some((position(phases, &exit.to)?, exit.source.place))).collect()
    };
    // Phases with no instant way on are struck out, until only rings and the ways into them are left.
    let mut exits: Vec<_> = phases.iter().map(instant).collect();
    for _ in 0..phases.len() {
        let leads_on: Vec<_> = exits.iter().map(|exits| !exits.is_empty()).collect();
        exits.iter_mut().for_each(|exits| exits.retain(|&(to, _)| leads_on[to]));
    }
    let Some(way_in) = exits.iter().position(|exits| !exits.is_empty()) else { return };
    let next = |at: usize| exits[at][0].0;
    let on_ring = (0..phases.len()).fold(way_in, |at, _| next(at));
    let mut ring: Vec<_> =
        std::iter::successors(Some(on_ring), |&at| Some(next(at)).filter(|&to| to != on_ring)).collect();
    let earliest = (0..ring.len()).min_by_key(|&at| ring[at]).unwrap_or(0);
    ring.rotate_left(earliest);
    let names: Vec<_> = ring.iter().chain(&ring[..1]).map(|&at| format!("`{}`", phases[at].0.text)).collect();
    let message = format!("these phases can loop with no time passing: {}", names.join(" to "));
    report.add(exits[ring[0]][0].1, message, "give one of their exits a least time, as in `after = \"1s\"`");
}

fn condition(exit: &format::Exit, kinds: &[Kind], cx: &mut Context) -> Condition {
    let count = exit.count.unwrap_or(1);
    match exit.when {
        When::EnoughPlayers => Condition::EnoughPlayers,
        When::TooFewPlayers => Condition::TooFewPlayers,
        When::OneSideLeft => Condition::OneSideLeft,
        When::AnyKo => Condition::AnyKo,
        When::NoPlayerLeft => Condition::NoPlayerLeft,
        // An arena without that monster has none to defeat.
        When::Defeated => Condition::Defeated(
            exit.character.as_ref().map(|name| monster::template(name, kinds, cx).unwrap_or(KindId(u16::MAX))),
        ),
        When::AllReady => Condition::AllReady,
        When::Score => Condition::Score(count as u16),
        When::Rounds => Condition::Rounds(count as u8),
        When::WinsInARow => Condition::WinsInARow(count as u8),
    }
}
