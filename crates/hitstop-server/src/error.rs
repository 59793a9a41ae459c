//! Why a server cannot start.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

/// Why a server cannot start, in words for its operator.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The port is taken, or the address is not this machine's.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// Where.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// A certificate, a key or the results file cannot be used.
    #[error("{}: {cause}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// Why not.
        cause: String,
    },
    /// A setting is out of range, or names what the pack does not have.
    #[error("{0}")]
    Config(String),
    /// The Agones sidecar did not answer as it should.
    #[error("Agones: {0}")]
    Agones(String),
    /// The system refused a thread or a socket.
    #[error(transparent)]
    System(#[from] io::Error),
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}
