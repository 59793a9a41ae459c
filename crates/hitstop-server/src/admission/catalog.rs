//! The pack, and the rules that have been compiled from it.

use crate::{Config, Error};
use axum::body::Bytes;
use hitstop_join::{Reason, Refusal, bundle, printable};
use hitstop_pack::Pack;
use hitstop_sim::Rules;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// A mode and an arena, in lower case.
type Names = (String, Option<String>);

pub(crate) struct Catalog {
    pack: Pack,
    /// The rules of a room whose first player names neither mode nor arena.
    usual: Arc<Rules>,
    /// Only names that the pack has get in, which bounds it.
    compiled: Mutex<HashMap<Names, Arc<Rules>>>,
    bundle: OnceLock<Bytes>,
}

impl Catalog {
    pub(crate) fn new(config: &Config) -> Result<Self, Error> {
        let pack = config.pack.clone().unwrap_or_else(Pack::embedded);
        let usual = pack.compile(config.mode.as_deref().unwrap_or(pack.default_mode()), config.arena.as_deref());
        let usual = Arc::new(usual.map_err(|errors| Error::Config(errors.to_string()))?);
        Ok(Self { pack, usual, compiled: Mutex::default(), bundle: OnceLock::new() })
    }

    pub(crate) fn usual(&self) -> &Arc<Rules> {
        &self.usual
    }

    pub(super) fn rules(&self, mode: Option<&str>, arena: Option<&str>) -> Result<Arc<Rules>, Refusal> {
        let mode = mode.unwrap_or(&self.usual.mode.name);
        let is_usual_arena = arena.is_none_or(|arena| arena.eq_ignore_ascii_case(&self.usual.arena.name));
        if mode.eq_ignore_ascii_case(&self.usual.mode.name) && is_usual_arena {
            return Ok(self.usual.clone());
        }
        let key = (mode.to_ascii_lowercase(), arena.map(str::to_ascii_lowercase));
        if let Some(rules) = self.compiled.lock().get(&key) {
            return Ok(rules.clone());
        }
        let rules = self.pack.compile(mode, arena).map_err(|errors| {
            let said: Vec<_> = errors.iter().take(1).flat_map(|first| [&*first.message, &*first.help]).collect();
            Reason::BadRequest.because(printable(&said.join("; ")))
        })?;
        Ok(self.compiled.lock().entry(key).or_insert(Arc::new(rules)).clone())
    }

    pub(super) fn hash(&self) -> &str {
        self.pack.hash()
    }

    pub(crate) fn bundle(&self) -> &Bytes {
        self.bundle.get_or_init(|| bundle::encode(self.pack.files()).into())
    }
}
