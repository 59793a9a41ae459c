//! The custom rules' part of a world.

use super::MAX_CUES;
use crate::world::walk;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tinyvec::ArrayVec;

/// The most that a [`State`](super::CustomRules::State) takes. A type that is larger in memory does not compile, and a
/// value that is longer in `postcard`'s encoding is a [`Fault`].
pub const MAX_STATE_BYTES: usize = 256;

/// Why a hook's change to its state was dropped. The match goes on with the state as it was before that hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// It is past [`MAX_STATE_BYTES`].
    #[error("the state takes more than {MAX_STATE_BYTES} bytes")]
    TooLarge,
    /// The bits of a NaN differ between platforms.
    #[error("the state holds a NaN")]
    NotANumber,
    /// It has a type that a world cannot hold.
    #[error("the state holds an f64, a 128-bit number, text or a map")]
    NotPlain,
}

/// Names the first field in which two encoded states differ.
type Differ = fn(&[u8], &[u8]) -> Option<String>;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Block {
    pub state: ArrayVec<[u8; MAX_STATE_BYTES]>,
    /// How often each cue has been given, which keeps its events apart.
    pub cues_given: [u32; MAX_CUES],
    #[serde(skip)]
    pub differ: Option<Differ>,
}

impl Block {
    pub(crate) fn new<S: Default + Serialize + DeserializeOwned>() -> Result<Self, Fault> {
        let differ: Differ = |ours, theirs| walk::first_difference(&read::<S>(ours)?, &read(theirs)?);
        let mut block = Self { state: ArrayVec::new(), cues_given: [0; MAX_CUES], differ: Some(differ) };
        block.write(&S::default()).map(|()| block)
    }

    pub(crate) fn write(&mut self, state: &impl Serialize) -> Result<(), Fault> {
        if walk::holds_nan(state).ok_or(Fault::NotPlain)? {
            return Err(Fault::NotANumber);
        }
        let mut buffer = [0; MAX_STATE_BYTES];
        let length = postcard::to_slice(state, &mut buffer).map_err(|_| Fault::TooLarge)?.len();
        self.state = ArrayVec::from_array_len(buffer, length);
        Ok(())
    }

    /// How `ours` and `theirs` differ, as states of the type that this block holds.
    pub(crate) fn state_difference(&self, ours: &[u8], theirs: &[u8]) -> Option<String> {
        (ours != theirs).then_some(())?;
        let named = self.differ.and_then(|differ| differ(ours, theirs));
        let field = named.or_else(|| walk::first_difference(&ours, &theirs))?;
        Some(format!("custom{}{field}", if field.starts_with(['[', ':']) { "" } else { "." }))
    }

    pub(crate) fn first_difference(&self, other: &Self) -> Option<String> {
        let cues = || Some(format!("cues_given{}", walk::first_difference(&self.cues_given, &other.cues_given)?));
        self.state_difference(&self.state, &other.state).or_else(cues)
    }
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state && self.cues_given == other.cues_given
    }
}

/// `None` unless `bytes` are exactly one `S`.
pub(super) fn read<S: DeserializeOwned>(bytes: &[u8]) -> Option<S> {
    postcard::take_from_bytes(bytes).ok().filter(|(_, rest)| rest.is_empty()).map(|(state, _)| state)
}
