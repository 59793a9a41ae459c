//! The pack that this program plays unless it is told another, and the custom rules that go with any.

use hitstop_pack::{Errors, Pack};
use std::path::Path;
use std::sync::{PoisonError, RwLock};

/// There is one command line to a process, so this is not handed from command to command.
static OWN: RwLock<Option<Pack>> = RwLock::new(None);

pub(crate) fn embed(pack: Pack) {
    *OWN.write().unwrap_or_else(PoisonError::into_inner) = Some(pack);
}

pub(crate) fn is_pack(folder: impl AsRef<Path>) -> bool {
    folder.as_ref().join("pack.toml").is_file()
}

/// For one who gave a pack's folder where something else goes.
pub(crate) fn flag_hint(word: &str) -> Option<String> {
    (!word.is_empty() && is_pack(word)).then(|| format!("`{word}` is a pack: write `--pack {word}`"))
}

/// The pack in `folder`, or the program's own without one.
pub(crate) fn open(folder: Option<&Path>) -> Result<Pack, Errors> {
    match (OWN.read().unwrap_or_else(PoisonError::into_inner).clone(), folder) {
        (None, _) => Pack::open_or_embedded(folder),
        (Some(own), None) => Ok(own),
        (Some(own), Some(folder)) => Ok(Pack::open(folder)?.with_rules_of(&own)),
    }
}
