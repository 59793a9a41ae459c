//! Clips, read and checked.

use crate::Asset;
use crate::channel::{Channel, Keys};
use crate::document::{self, Animation, Interpolation, Path};
use crate::error::{Error, LoadError, entry, quoted};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most key times and values in all of a rig's clips: 128 MiB of them.
pub(crate) const MAX_KEY_NUMBERS: usize = 1 << 25;

/// One animation of a rig.
#[derive(Clone, Debug)]
pub struct Clip {
    /// Names need not be unique.
    pub name: Option<String>,
    /// The time of its first key, in seconds. Before it, the pose is that of the first keys.
    pub start: f64,
    /// The time of its last key, in seconds. After it, the pose is that of the last keys.
    pub end: f64,
    /// Sorted by node, with at most one for each property.
    pub(crate) channels: Vec<Channel>,
}

impl Clip {
    /// Seconds from the first key to the last; 0 for a single pose.
    pub fn duration(&self) -> f64 {
        self.end - self.start
    }

    /// The nodes that it has keys for, in order.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.channels.chunk_by(|a, b| a.node == b.node).map(|channels| channels[0].node)
    }

    pub(crate) fn channels_of(&self, node: usize) -> impl Iterator<Item = &Channel> {
        let first = self.channels.partition_point(|channel| channel.node < node);
        self.channels[first..].iter().take_while(move |channel| channel.node == node)
    }
}

pub(crate) fn read(asset: &Asset, errors: &mut LoadError) -> Vec<Clip> {
    let mut reader = Reader { asset, numbers: 0, times: BTreeMap::new(), keys: BTreeMap::new() };
    asset.document().animations.iter().enumerate().map(|(at, animation)| reader.clip(at, animation, errors)).collect()
}

/// Reads each accessor once, however many channels share it, and whether or not it is sound.
struct Reader<'a> {
    asset: &'a Asset,
    numbers: usize,
    times: BTreeMap<usize, Result<Arc<[f32]>, Error>>,
    keys: BTreeMap<(usize, usize, bool), Result<Arc<Keys>, Error>>,
}

impl Reader<'_> {
    fn clip(&mut self, index: usize, animation: &Animation, errors: &mut LoadError) -> Clip {
        let name = animation.name.clone().filter(|name| !name.is_empty());
        let (mut channels, mut start, mut end) = (BTreeMap::new(), f32::INFINITY, f32::NEG_INFINITY);
        for (at, channel) in animation.channels.iter().enumerate() {
            if errors.is_full() || self.numbers > MAX_KEY_NUMBERS {
                break;
            }
            let read = self.channel(animation, channel).map_err(|error| in_channel(error, index, name.as_deref(), at));
            let Some(Some(channel)) = errors.keep(read) else { continue };
            (start, end) = (start.min(channel.times[0]), end.max(channel.times[channel.times.len() - 1]));
            channels.insert((channel.node, channel.path), channel);
        }
        let (start, end) = if channels.is_empty() { (0.0, 0.0) } else { (start.into(), end.into()) };
        Clip { name, start, end, channels: channels.into_values().collect() }
    }

    /// `None` for a channel that moves no node.
    fn channel(&mut self, animation: &Animation, channel: &document::Channel) -> Result<Option<Channel>, Error> {
        let Some(document::Target { node: Some(node), path }) = channel.target else { return Ok(None) };
        if path == Path::Other {
            return Ok(None);
        }
        entry(&self.asset.document().nodes, "node", node, "")?;
        let sampler = entry(&animation.samplers, "sampler", channel.sampler, "")?;
        let cubic = sampler.interpolation == Interpolation::CubicSpline;
        let (times, keys) = (self.times(sampler.input)?, self.keys(sampler.output, path.width(), cubic)?);
        let (found, needed) = (keys.numbers.len() / path.width(), times.len() * if cubic { 3 } else { 1 });
        if found != needed {
            return Err(Error::invalid("", format!("its {} times need {needed} values, not {found}", times.len())));
        }
        Ok(Some(Channel { node, path, interpolation: sampler.interpolation, times, keys }))
    }

    fn times(&mut self, accessor: usize) -> Result<Arc<[f32]>, Error> {
        if !self.times.contains_key(&accessor) {
            let times = self.floats(accessor, 1).and_then(|times| check_times(accessor, times));
            self.times.insert(accessor, times);
        }
        self.times[&accessor].clone()
    }

    fn keys(&mut self, accessor: usize, width: usize, cubic: bool) -> Result<Arc<Keys>, Error> {
        let id = (accessor, width, cubic);
        if !self.keys.contains_key(&id) {
            let keys = self.floats(accessor, width).and_then(|numbers| check_keys(accessor, numbers, width, cubic));
            self.keys.insert(id, keys);
        }
        self.keys[&id].clone()
    }

    fn floats(&mut self, accessor: usize, width: usize) -> Result<Vec<f32>, Error> {
        self.numbers = self.numbers.saturating_add(self.asset.numbers_in(accessor));
        if self.numbers > MAX_KEY_NUMBERS {
            return Err(Error::too_large("", format!("the clips hold more than {MAX_KEY_NUMBERS} numbers")));
        }
        let values = self.asset.floats(accessor)?;
        if values.width != width {
            let message = format!("its elements have {} numbers, where {width} are needed", values.width);
            return Err(Error::invalid(format!("accessors[{accessor}]"), message));
        }
        Ok(values.numbers)
    }
}

fn in_channel(error: Error, clip: usize, name: Option<&str>, channel: usize) -> Error {
    let place = if error.place.is_empty() { format!("animations[{clip}].channels[{channel}]") } else { error.place };
    let message = format!("{} (in clip {})", error.message, name.map_or(clip.to_string(), quoted));
    Error { place, message, help: error.help }
}

fn check_times(accessor: usize, times: Vec<f32>) -> Result<Arc<[f32]>, Error> {
    let message = match times.windows(2).position(|pair| pair[1] <= pair[0]) {
        Some(at) => format!("key times must increase, but {} s is followed by {} s", times[at], times[at + 1]),
        None if times.is_empty() => "has no keys".into(),
        None => return Ok(times.into()),
    };
    Err(Error::invalid(format!("accessors[{accessor}]"), message))
}

fn check_keys(accessor: usize, numbers: Vec<f32>, width: usize, cubic: bool) -> Result<Arc<Keys>, Error> {
    let (mut largest_value, mut largest_tangent) = (0.0_f64, 0.0_f64);
    for (at, element) in numbers.chunks_exact(width).enumerate() {
        let largest = element.iter().fold(0.0_f64, |largest, &number| largest.max(f64::from(number).abs()));
        if cubic && at % 3 != 1 {
            largest_tangent = largest_tangent.max(largest);
        } else if width == 4 && largest == 0.0 {
            let message = format!("element {at} is all zeros, which is not a rotation");
            return Err(Error::invalid(format!("accessors[{accessor}]"), message));
        } else {
            largest_value = largest_value.max(largest);
        }
    }
    Ok(Arc::new(Keys { numbers, largest_value, largest_tangent }))
}
