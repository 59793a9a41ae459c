//! One character's moves. A shared move is compiled for each character that uses it, as its bones differ.

use super::Context;
use super::projectile::Projectiles;
use super::stage::{self, Setting};
use crate::bake::Baker;
use crate::format::{self, ByName, Name};
use crate::library::{Shelf, inherit};
use crate::node::Node;
use hitstop_sim::rules::*;
use std::collections::{BTreeMap, BTreeSet};

/// A move that has been read and given its id. All are, before any is compiled, so that cancels can name later ones.
struct Pending {
    name: String,
    start: format::Start,
    stages: Vec<Option<format::Stage>>,
    /// The stances that its slots start it from.
    stances: Stances,
}

#[derive(Default)]
pub(super) struct Moves {
    pub body: Baker,
    pub projectiles: Projectiles,
    own: Shelf,
    /// The names and tags of the character's moves in all its kits, and of the shared moves.
    vocabulary: BTreeSet<String>,
    /// Whether these are the shared moves, checked with every character's vocabulary.
    is_shared: bool,
    first_id: usize,
    pending: Vec<Pending>,
    /// By name, the place in `pending`, or `None` for a move that is wrong.
    places: BTreeMap<String, Option<usize>>,
    /// The moves that each name or tag stands for.
    labelled: BTreeMap<String, Vec<MoveId>>,
    timers: Vec<String>,
}

fn shelve(entries: &ByName<Node>) -> Shelf {
    entries.iter().map(|(name, node)| (name.text.clone(), Some(node.clone()))).collect()
}

impl Moves {
    pub(crate) fn new(spec: &format::Character, unmerged: &format::Character, cx: &mut Context) -> Self {
        Self {
            body: Baker::new(spec, cx),
            projectiles: Projectiles::new(shelve(&spec.kit.projectiles)),
            own: shelve(&spec.kit.moves),
            vocabulary: vocabulary([unmerged], cx),
            first_id: cx.moves.len(),
            ..Self::default()
        }
    }

    /// The id that a move will have, once a slot starts it from these stances.
    pub(crate) fn id(&mut self, name: &Name, stances: Stances, cx: &mut Context) -> Option<MoveId> {
        if !self.places.contains_key(&name.text) {
            let shelves = [&self.own, &cx.library.moves];
            if shelves.iter().all(|shelf| !shelf.contains_key(&name.text)) {
                cx.report.unknown(
                    name.place,
                    "move",
                    &name.text,
                    shelves.iter().flat_map(|shelf| shelf.keys()).map(String::as_str),
                );
                return None;
            }
            let place = self.read(name, cx);
            self.places.insert(name.text.clone(), place);
        }
        let at = self.places[&name.text]?;
        self.pending[at].stances |= stances;
        Some(MoveId((self.first_id + at) as u16))
    }

    fn read(&mut self, name: &Name, cx: &mut Context) -> Option<usize> {
        let (node, _) = inherit("move", &name.text, [&self.own, &cx.library.moves], cx.report)?;
        let (start, stages) = format::Move::read_parts(&node, cx.report)?;
        let id = self.first_id + self.pending.len();
        cx.limit(id, u16::MAX.into(), "moves", name.place);
        for label in start.tags.iter().chain([name]) {
            self.labelled.entry(label.text.clone()).or_default().push(MoveId(id as u16));
        }
        self.pending.push(Pending { name: name.text.clone(), start, stages, stances: Stances::empty() });
        Some(self.pending.len() - 1)
    }

    pub(crate) fn knows(&self, name: &Name) -> bool {
        self.vocabulary.contains(&name.text)
    }

    /// The moves with these names or tags that the character has in this mode.
    pub(crate) fn matching(&self, names: &[Name], kind: &str, cx: &mut Context) -> Vec<MoveId> {
        for name in names.iter().filter(|name| !self.knows(name)) {
            // A shared move can name what only some characters have. `check_shared` looks at those.
            let is_shared = cx.library.sources.path(name.place).to_ascii_lowercase().starts_with("moves/");
            if !is_shared || self.is_shared {
                cx.report.unknown(name.place, kind, &name.text, self.vocabulary.iter().map(String::as_str));
            }
        }
        let lists = names.iter().filter_map(|name| self.labelled.get(&name.text));
        let ids = lists.filter(|ids| cx.report.spend(ids.len(), names[0].place).is_some()).flatten();
        ids.copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Adds the moves that have ids to the rules.
    pub(crate) fn compile(&mut self, cx: &mut Context) {
        for pending in std::mem::take(&mut self.pending) {
            let compiled = self.compile_one(&pending, cx);
            cx.moves.push(compiled);
        }
    }

    fn compile_one(&mut self, pending: &Pending, cx: &mut Context) -> Move {
        let (name, start) = (pending.name.as_str(), &pending.start);
        if !(1..=MAX_ENTRIES).contains(&pending.stages.len()) {
            let message = format!("`{name}` must have from 1 to {MAX_ENTRIES} stages");
            cx.report.add(start.source.place_of("stages"), message, "give it a stage with a `length`, or split it");
        }
        let (requires, costs) = conditions(start, cx);
        let mut stages = Vec::new();
        for (at, spec) in pending.stages.iter().enumerate().filter_map(|(at, spec)| Some((at, spec.as_ref()?))) {
            let setting = Setting {
                name,
                is_last: at + 1 == pending.stages.len(),
                crouches: pending.stances == Stances::CROUCHING,
            };
            let mut stage = stage::compile(spec, &setting, self, cx);
            if at == 0 {
                stage.timeline.splice(..0, costs.iter().map(|&cost| (0, Effect::Counter(cost))));
            }
            stage::check_size(&stage, spec, cx);
            stages.push(stage);
        }
        Move {
            name: name.into(),
            stages,
            cooldown: self.cooldown(name, start, cx),
            requires,
            faces: start.faces,
            tracking: start.tracking,
            warp: start.warp.as_ref().map(|spec| warp(spec, cx)),
            once_per_air: start.once_per_air,
            repeats: start.repeats,
            detonates: start.detonates.as_ref().and_then(|name| self.projectiles.id(name, cx)),
        }
    }

    fn cooldown(&mut self, name: &str, start: &format::Start, cx: &mut Context) -> Option<Cooldown> {
        let ticks = cx.ticks(start.cooldown);
        let group = start.cooldown_group.as_ref().map(|group| group.text.as_str()).or((ticks > 0).then_some(name))?;
        let timer = self.timers.iter().position(|timer| timer == group).unwrap_or_else(|| {
            if cx.is_mode && self.timers.len() == MAX_COOLDOWNS {
                let message = format!("with this, a character has more than {MAX_COOLDOWNS} cooldown timers");
                cx.report.add(
                    start.source.place_of("cooldown"),
                    message,
                    "let some moves share one, with `cooldown_group`",
                );
            }
            self.timers.push(group.into());
            self.timers.len() - 1
        });
        Some(Cooldown { timer: timer as u8, ticks })
    }
}

/// Checks the shared moves and projectiles without any character.
pub(super) fn check_shared(cx: &mut Context) {
    let library = cx.library;
    let characters = || library.characters.sound.iter().map(|character| &character.spec);
    // A shared move can launch what each character that uses it has, and those characters check that.
    let kits = characters().flat_map(|spec| spec.kits.iter().map(|(_, kit)| kit).chain([&spec.source]));
    let others = kits.filter_map(|kit| kit.get("projectiles")).flat_map(Node::entries);
    let others = others.filter(|entry| !library.projectiles.contains_key(&*entry.key));
    let projectiles = Projectiles::new(others.map(|entry| (entry.key.to_string(), None)).collect());
    let mut moves =
        Moves { projectiles, vocabulary: vocabulary(characters(), cx), is_shared: true, ..Moves::default() };
    let name = |(text, node): (&String, &Option<Node>)| Some(Name { text: text.clone(), place: node.as_ref()?.place });
    library.moves.iter().filter_map(name).for_each(|name| _ = moves.id(&name, Stances::all(), cx));
    library.projectiles.iter().filter_map(name).for_each(|name| _ = moves.projectiles.id(&name, cx));
    moves.compile(cx);
}

fn vocabulary<'a>(characters: impl IntoIterator<Item = &'a format::Character>, cx: &mut Context) -> BTreeSet<String> {
    let kits = characters.into_iter().flat_map(|spec| spec.kits.iter().map(|(_, kit)| kit).chain([&spec.source]));
    let own = kits.filter_map(|kit| kit.get("moves")).flat_map(Node::entries).map(|entry| (&*entry.key, Some(entry)));
    let mut words = BTreeSet::new();
    for (name, node) in own
        .collect::<Vec<_>>()
        .into_iter()
        .chain(cx.library.moves.iter().map(|(name, node)| (name.as_str(), node.as_ref())))
    {
        let tags = node.and_then(|node| node.get("tags")).map_or(&[][..], Node::items);
        if cx.report.spend(1 + tags.len(), node.map(|node| node.place).unwrap_or_default()).is_none() {
            break;
        }
        words.extend(tags.iter().filter_map(Node::word).chain([name.into()]));
    }
    words
}

/// What a move requires, and what it spends.
fn conditions(start: &format::Start, cx: &mut Context) -> (Vec<CounterRange>, Vec<CounterChange>) {
    let counters = &cx.library.shared.counters;
    let costs = start
        .cost
        .iter()
        .map(|(name, &cost)| (name, [counters.get(&name.text).map_or(0, |spec| spec.min) + cost, i32::MAX]));
    let mut requires = Vec::new();
    for (name, [min, max]) in start.requires.iter().map(|(name, &range)| (name, range)).chain(costs) {
        requires.extend(cx.counter(name).map(|counter| CounterRange { counter, min, max }));
        if let Some(spec) = counters.get(&name.text).filter(|spec| min.max(spec.min) > max.min(spec.max)) {
            let message = format!("this can never be met, as `{}` runs from {} to {}", name.text, spec.min, spec.max);
            cx.report.add(name.place, message, "ask for a value in that range, or change the counter in pack.toml");
        }
    }
    (
        requires,
        start.cost.iter().filter_map(|(name, &cost)| Some(CounterChange::Add(cx.counter(name)?, -cost))).collect(),
    )
}

fn warp(spec: &format::Warp, cx: &mut Context) -> Warp {
    if spec.attack_range >= spec.range {
        let message = "the warp would end no nearer than it starts";
        cx.report.add(spec.source.place, message, "make `range` greater than `attack_range`");
    }
    Warp {
        range_m: spec.range,
        attack_range_m: spec.attack_range,
        speed: spec.speed,
        longest_ticks: cx.ticks(spec.longest),
    }
}
