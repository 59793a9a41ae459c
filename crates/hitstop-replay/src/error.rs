//! Why a replay cannot be read or written.

use std::io;

/// Why a replay cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file or the disk failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is something else.
    #[error("it is not a Hitstop replay")]
    NotAReplay,
    /// A later release wrote it.
    #[error("it is in replay format {0}, and this release reads formats up to {most}", most = crate::FORMAT)]
    Newer(u32),
    /// It ends before it says what was played.
    #[error("it was cut off before its header was complete")]
    NoHeader,
    /// Its bytes are not those that were written.
    #[error("it is damaged at byte {at}: {cause}")]
    Damaged {
        /// Where the record starts.
        at: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// It was cut off before its first second ended.
    #[error("it holds no ticks")]
    Empty,
    /// A tick that it does not hold was asked for.
    #[error("it has no tick {tick}: it runs from tick {first} to {last}")]
    NoSuchTick {
        /// What was asked for.
        tick: u32,
        /// Its first tick.
        first: u32,
        /// Its last tick.
        last: u32,
    },
    /// The disk fell too far behind the match.
    #[error("the disk does not keep up")]
    Slow,
}

impl Error {
    pub(crate) fn damaged(at: u64, cause: impl ToString) -> Self {
        Self::Damaged { at, cause: cause.to_string() }
    }
}
