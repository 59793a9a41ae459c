//! What has been sampled from a pack's rigs. Modes, kits and characters mostly ask for the same poses.

use super::{Anchor, Cut, Skeleton};
use glam::Vec3;
use hitstop_sim::rules::BonePose;
use hitstop_sim::shape::Segment;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// A table that holds this much keeps no more.
const MAX_BYTES: usize = 256 << 20;

/// For each sample of a clip, each hurtbox and each bone.
pub(super) type Poses = (Arc<[Segment]>, Arc<[BonePose]>);

#[derive(Default)]
pub(crate) struct Memo {
    pub(super) roots: Table<Option<usize>>,
    pub(super) points: Table<Vec<Vec3>>,
    pub(super) clips: Table<Poses>,
}

/// All that an answer depends on, bit for bit.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Question(Vec<u64>);

impl Question {
    pub(crate) fn about(skeleton: &Skeleton, &Cut { clip, from_s, to_s, root }: &Cut) -> Self {
        let start = Self(Vec::with_capacity(32)).indices([Some(skeleton.model.identity()), clip, root]);
        start.numbers([from_s, to_s]).numbers(skeleton.import.to_cols_array())
    }

    pub(crate) fn numbers(mut self, numbers: impl IntoIterator<Item = f64>) -> Self {
        self.0.extend(numbers.into_iter().map(f64::to_bits));
        self
    }

    /// A list's end is marked, so that no two run together.
    pub(crate) fn indices(mut self, indices: impl IntoIterator<Item = Option<usize>>) -> Self {
        self.0.extend(indices.into_iter().map(|index| index.map_or(1, |index| index as u64 + 2)).chain([0]));
        self
    }

    pub(crate) fn anchors(self, anchors: &[Anchor]) -> Self {
        let offsets = anchors.iter().flat_map(|anchor| anchor.offset.to_array()).map(f64::from);
        self.indices(anchors.iter().map(|anchor| anchor.node)).numbers(offsets)
    }
}

/// The answers, and the bytes that they and their questions take.
#[derive(Default)]
pub(super) struct Table<T>(Mutex<(BTreeMap<Question, T>, usize)>);

impl<T: Clone> Table<T> {
    /// The known answer, or else that of `work`, which takes about `bytes`.
    pub(crate) fn answer(&self, question: Question, bytes: usize, work: impl FnOnce() -> T) -> T {
        let (known, used) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = known.get(&question) {
            return answer.clone();
        }
        let (answer, total) = (work(), *used + bytes + size_of::<u64>() * question.0.capacity());
        if total <= MAX_BYTES {
            *used = total;
            known.insert(question, answer.clone());
        }
        answer
    }
}
