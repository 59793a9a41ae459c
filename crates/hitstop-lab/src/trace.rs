//! What happened on each tick of a run, and the figures that are read from that.

use crate::ring::{Ids, Run};
use hitstop_sim::rules::{Chains, Effect, KindId, PhaseId};
use hitstop_sim::{
    AttackView, CharacterId, CharacterView, Event, EventKind, Events, HitboxView, Impact, Rules, State, View,
};

/// The fighters after one tick, and that tick's events.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub phase: PhaseId,
    pub fighters: Vec<CharacterView>,
    /// The fighters' own.
    pub hitboxes: Vec<HitboxView>,
    pub events: Events,
    /// The kind of each party to those events.
    pub parties: Vec<(CharacterId, KindId)>,
}

impl Moment {
    pub(crate) fn new(view: &View, events: &Events, ids: Ids, fighters: usize) -> Self {
        let fighter = |index| *view.character(ids.of(index)).expect("fighters never leave");
        let fighters: Vec<_> = (0..fighters).map(fighter).collect();
        let is_own = |hitbox: &&HitboxView| fighters.iter().any(|it| hitbox.source.owner == Some(it.id));
        let parties = events.iter().flat_map(|event| {
            let credited = if let EventKind::KnockedOut { by, .. } = event.kind { by } else { None };
            [event.source.owner, event.victim, credited]
        });
        Self {
            phase: view.phase,
            hitboxes: view.hitboxes.iter().filter(is_own).copied().collect(),
            fighters,
            events: events.clone(),
            parties: parties.filter_map(|id| view.character(id?)).map(|it| (it.id, it.kind)).collect(),
        }
    }

    pub(crate) fn of(run: &Run, fighters: usize) -> Self {
        Self::new(&run.bout.view, &run.bout.events, run.ids, fighters)
    }

    pub(crate) fn index_of(&self, id: CharacterId) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.id == id)
    }

    pub(crate) fn kind_of(&self, id: CharacterId) -> Option<KindId> {
        self.parties.iter().find(|(party, _)| *party == id).map(|&(_, kind)| kind)
    }

    /// A fighter's attacks that hit, or were guarded.
    pub(crate) fn hits_by(&self, fighter: usize) -> impl Iterator<Item = &Event> {
        let attacker = Some(self.fighters[fighter].id);
        self.events.iter().filter(move |it| matches!(it.kind, EventKind::Hit { .. }) && it.source.owner == attacker)
    }
}

/// Whether a press on the next tick would take effect.
pub(crate) fn can_act(fighter: &CharacterView) -> bool {
    fighter.state.is_alive() && fighter.locked_ticks == 0 && fighter.hitstop_ticks == 0
}

/// The number, from 1, of the frame that a tick starts in.
pub(crate) fn frame_of(tick: i32, rules: &Rules) -> i32 {
    frames_in(tick, rules) + 1
}

/// A number of ticks in frames of 1/60 s, to the nearest.
pub(crate) fn frames_in(ticks: i32, rules: &Rules) -> i32 {
    (f64::from(ticks) * 60.0 / f64::from(rules.mode.tick_hz)).round() as i32
}

/// How many ticks sooner than its victim a fighter can act after its last hit. `None` if it hit no fighter, or either
/// is not free by the end.
pub(crate) fn advantage_ticks(trace: &[Moment], attacker: usize) -> Option<i32> {
    let (tick, hit) =
        trace.iter().enumerate().rev().find_map(|(tick, it)| Some((tick, it.hits_by(attacker).last()?)))?;
    let wait = |who: usize| trace[tick..].iter().position(|it| can_act(&it.fighters[who])).map(|ticks| ticks as i32);
    Some(wait(trace[tick].index_of(hit.victim?)?)? - wait(attacker)?)
}

/// One of [`TIMELINE_LETTERS`](hitstop_pack::scenario::TIMELINE_LETTERS) for each tick.
pub(crate) fn timeline(trace: &[Moment], fighter: usize, rules: &Rules) -> String {
    let (mut has_struck, mut freezes, mut is_locked) = (false, false, false);
    let letter = |moment: &Moment| {
        let (me, id) = (&moment.fighters[fighter], moment.fighters[fighter].id);
        has_struck &= !moment.events.iter().any(|event| is_pressed_stage(event, id, rules));
        let active = me.attack.is_some_and(|attack| is_active(moment, id, attack, rules));
        has_struck |= active;
        // A view counts the ticks that are still to come, so it is the one before that tells of this tick.
        let frozen = std::mem::replace(&mut freezes, me.hitstop_ticks > 0);
        let was_locked = std::mem::replace(&mut is_locked, me.locked_ticks > 0);
        let struck = moment.events.iter().find_map(|event| struck_letter(event, id));
        struck.unwrap_or(match (me.state, me.attack) {
            (State::Dead | State::Out, _) => '#',
            _ if frozen => 'f',
            (State::Dash | State::Slide | State::Dodge, _) => 'd',
            (_, Some(attack)) if attack.charging => 'c',
            (_, Some(_)) if active => 'A',
            (_, Some(_)) if has_struck => 'r',
            (_, Some(_)) => 's',
            (State::Down | State::WakeUp, _) => 'k',
            (state, _) if state.is_hitstun() => 'h',
            (State::Guard | State::CrouchGuard, _) if was_locked => 'g',
            _ => '.',
        })
    };
    trace.iter().map(letter).collect()
}

fn struck_letter(event: &Event, victim: CharacterId) -> Option<char> {
    match event.kind {
        _ if event.victim != Some(victim) => None,
        EventKind::Hit { impact: Impact::Guarded, .. } => Some('G'),
        EventKind::Hit { .. } | EventKind::Grabbed => Some('X'),
        _ => None,
    }
}

/// Whether a stage starts that has a startup of its own: a move's first, or one that a further press chains to.
fn is_pressed_stage(event: &Event, id: CharacterId, rules: &Rules) -> bool {
    let EventKind::StageStarted { of, stage } = event.kind else { return false };
    let before = usize::from(stage).checked_sub(1).map(|before| &rules[of].stages[before]);
    event.source.owner == Some(id) && before.is_none_or(|before| before.chains == Chains::OnPress)
}

/// Whether the running stage has a live hitbox, or launches a projectile. A hitbox that is used up is gone from the
/// view at once, so its event counts too.
fn is_active(moment: &Moment, id: CharacterId, attack: AttackView, rules: &Rules) -> bool {
    let timeline = &rules[attack.of].stages[usize::from(attack.stage)].timeline;
    let is_own = |def| timeline.iter().any(|(_, effect)| matches!(effect, Effect::Hitbox(own) if *own == def));
    let launches_now = |(at, effect): &(u16, Effect)| *at == attack.age && matches!(effect, Effect::Projectile { .. });
    moment.hitboxes.iter().any(|hitbox| hitbox.source.owner == Some(id) && is_own(hitbox.def))
        || moment.events.iter().filter(|event| event.source.owner == Some(id)).any(|event| match event.kind {
            EventKind::Hit { hitbox, .. } | EventKind::Shot { hitbox, .. } => is_own(hitbox),
            EventKind::Launched(_) => timeline.iter().any(launches_now),
            EventKind::Grabbed => true,
            _ => false,
        })
}
