//! Moving clips from one file's skeleton to another's.

use crate::channel::{Channel, Keys};
use crate::document::{Interpolation, Path};
use crate::{Clip, Node, Transform};
use glam::{DQuat, DVec3, DVec4};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Lengths that differ by less than this share, and rotations by about as many radians, are the same.
const TOLERANCE: f64 = 1e-4;
/// The most bones of one name that are told apart by their parents.
const MAX_NAMESAKES: usize = 16;

/// A file's nodes, with the rotation of each in the file's own space.
pub(crate) struct Skeleton {
    pub nodes: Vec<Node>,
    pub order: Vec<usize>,
    turns: Vec<DQuat>,
}

impl Skeleton {
    pub(crate) fn new(nodes: Vec<Node>, order: Vec<usize>) -> Self {
        let mut turns = vec![DQuat::IDENTITY; nodes.len()];
        for &node in &order {
            turns[node] = nodes[node].parent.map_or(DQuat::IDENTITY, |at| turns[at]) * nodes[node].rest.rotation;
        }
        Self { nodes, order, turns }
    }

    fn turn_above(&self, node: usize) -> DQuat {
        self.nodes[node].parent.map_or(DQuat::IDENTITY, |parent| self.turns[parent])
    }
}

/// Which of the model's nodes each bone of a clip file stands for.
pub(crate) struct Binding<'a> {
    model: &'a Skeleton,
    source: &'a Skeleton,
    targets: Vec<Option<usize>>,
    /// The model's lengths over the source's: another unit, or another size of body.
    stretch: f64,
}

impl<'a> Binding<'a> {
    pub(crate) fn new(model: &'a Skeleton, source: &'a Skeleton, clips: &[Clip]) -> Self {
        let mut targets = counterparts(model, source);
        let mut is_bone: Vec<_> = source.nodes.iter().map(|node| node.is_joint).collect();
        clips.iter().flat_map(Clip::nodes).for_each(|node| is_bone[node] = true);
        for (target, is_bone) in targets.iter_mut().zip(is_bone) {
            *target = target.filter(|&target| is_bone || model.nodes[target].is_joint);
        }
        let mut binding = Self { model, source, targets, stretch: 1.0 };
        let mut ratios: Vec<_> = (0..source.nodes.len()).filter_map(|node| binding.length_ratio(node)).collect();
        ratios.sort_by(f64::total_cmp);
        binding.stretch =
            ratios.get(ratios.len().saturating_sub(1) / 2).copied().filter(|&ratio| !is_one(ratio)).unwrap_or(1.0);
        binding
    }

    pub(crate) fn binds(&self, node: usize) -> bool {
        self.targets[node].is_some()
    }

    /// The clip on the model's nodes.
    pub(crate) fn apply(&self, clip: &Clip) -> Clip {
        let mut channels = BTreeMap::new();
        for (node, target) in self.targets.iter().enumerate().filter_map(|(node, target)| Some((node, (*target)?))) {
            let turn = self.turn(node, target);
            // Exporters leave out the keys that equal their own file's rest pose.
            let rest = turn * self.source.nodes[node].rest.rotation;
            if !is_same_turn(rest, self.model.nodes[target].rest.rotation) {
                channels.insert((target, Path::Rotation), held_rotation(target, rest));
            }
            for channel in clip.channels_of(node).filter(|channel| !self.only_sets_length(channel)) {
                channels.insert((target, channel.path), Channel { node: target, ..self.convert(channel, turn) });
            }
        }
        Clip { channels: channels.into_values().collect(), name: clip.name.clone(), ..*clip }
    }

    /// How much longer the model's bone is, for a bone that hangs on another.
    fn length_ratio(&self, node: usize) -> Option<f64> {
        self.targets[self.source.nodes[node].parent?]?;
        let length = |node: &Node| node.rest.translation.length();
        Some(length(&self.model.nodes[self.targets[node]?]) / length(&self.source.nodes[node]))
            .filter(|ratio| (1e-6..1e6).contains(ratio))
    }

    /// From the space that a bone has in its own file to the one that it has in the model. They differ at the top of a
    /// skeleton, where one exporter turns an armature and another does not.
    fn turn(&self, node: usize, target: usize) -> DQuat {
        let hangs_on_bone = self.source.nodes[node].parent.is_some_and(|parent| self.binds(parent));
        let turn = self.model.turn_above(target).inverse() * self.source.turn_above(node);
        if hangs_on_bone || is_same_turn(turn, DQuat::IDENTITY) { DQuat::IDENTITY } else { turn }
    }

    /// Keys that only repeat a bone's length would give the model the proportions of the body they were made on.
    fn only_sets_length(&self, channel: &Channel) -> bool {
        let Transform { translation: rest, .. } = self.source.nodes[channel.node].rest;
        let at_rest = |&time: &f32| channel.at(time.into()).truncate().distance(rest) <= rest.length() * 1e-2;
        channel.path == Path::Translation
            && self.length_ratio(channel.node).is_some_and(|ratio| !is_one(ratio))
            && channel.times.iter().all(at_rest)
    }

    /// Both changes are linear, so they also hold for the tangents of cubic keys.
    fn convert(&self, channel: &Channel, turn: DQuat) -> Channel {
        let numbers = &channel.keys.numbers;
        let (numbers, gain): (Vec<f32>, _) = match channel.path {
            Path::Translation if turn != DQuat::IDENTITY || self.stretch != 1.0 => {
                let moved = |key: &[f32; 3]| turn * DVec3::from(key.map(f64::from)) * self.stretch;
                (numbers.as_chunks().0.iter().flat_map(|key| narrow(moved(key).into())).collect(), 2.0 * self.stretch)
            }
            Path::Rotation if turn != DQuat::IDENTITY => {
                let turned = |key: &[f32; 4]| turn * DQuat::from_array(key.map(f64::from));
                (numbers.as_chunks().0.iter().flat_map(|key| narrow(turned(key).into())).collect(), 2.0)
            }
            _ => return channel.clone(),
        };
        let Keys { largest_value, largest_tangent, .. } = *channel.keys;
        let keys = Keys { numbers, largest_value: largest_value * gain, largest_tangent: largest_tangent * gain };
        Channel { keys: Arc::new(keys), ..channel.clone() }
    }
}

fn narrow<const N: usize>(numbers: [f64; N]) -> [f32; N] {
    numbers.map(|number| (number as f32).clamp(f32::MIN, f32::MAX))
}

fn is_one(ratio: f64) -> bool {
    (ratio - 1.0).abs() < TOLERANCE
}

fn is_same_turn(a: DQuat, b: DQuat) -> bool {
    (a - b).length().min((a + b).length()) < TOLERANCE
}

fn held_rotation(node: usize, rotation: DQuat) -> Channel {
    let numbers = narrow(DVec4::from(rotation).into()).to_vec();
    let keys = Arc::new(Keys { numbers, largest_value: 1.0, largest_tangent: 0.0 });
    Channel { node, path: Path::Rotation, interpolation: Interpolation::Step, times: Arc::new([0.0]), keys }
}

/// For each of the source's nodes, the model's node of that name. Nameless nodes pair up only in equal hierarchies.
fn counterparts(model: &Skeleton, source: &Skeleton) -> Vec<Option<usize>> {
    let key = |node: &Node| node.name.as_deref().map(plain_name);
    let outline = |node: &Node| (node.parent, key(node));
    if model.nodes.iter().map(outline).eq(source.nodes.iter().map(outline)) {
        return (0..model.nodes.len()).map(Some).collect();
    }
    let mut named = BTreeMap::<_, Vec<usize>>::new();
    for (index, node) in model.nodes.iter().enumerate() {
        named.entry(key(node)).or_default().push(index);
    }
    named.remove(&None);
    let (mut targets, mut taken) = (vec![None; source.nodes.len()], vec![false; model.nodes.len()]);
    for &index in &source.order {
        let node = &source.nodes[index];
        let parent = node.parent.and_then(|parent| targets[parent]);
        let namesakes = named.get(&key(node)).into_iter().flatten().take(MAX_NAMESAKES);
        targets[index] = namesakes.copied().filter(|&at| !taken[at]).min_by_key(|&at| {
            let other = &model.nodes[at];
            (parent.is_some() && other.parent != parent, other.name != node.name, !other.is_joint)
        });
        targets[index].iter().for_each(|&target| taken[target] = true);
    }
    targets
}

/// Exporters differ in prefix, letter case and punctuation: `mixamorig1:LeftHand` is `mixamorigLeftHand`.
fn plain_name(name: &str) -> String {
    let short = name.rsplit(':').next().unwrap_or(name);
    let plain: String = short.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    match plain.strip_prefix("mixamorig") {
        Some(rest) => rest.trim_start_matches(char::is_numeric).into(),
        None => plain,
    }
}
