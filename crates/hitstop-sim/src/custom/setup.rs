//! Where custom rules turn the pack's names into ids.

use crate::Rules;
use crate::rules::{CounterId, CueId, PhaseId, StatusId};

/// The most cues that one set of custom rules can give.
pub const MAX_CUES: usize = 16;

/// The mode and arena that custom rules are being made for. Names can be in any letter case.
pub struct Setup<'a> {
    pub(super) rules: &'a mut Rules,
    pub(super) cues: Vec<CueId>,
}

impl Setup<'_> {
    /// What the pack compiled to.
    pub fn rules(&self) -> &Rules {
        self.rules
    }

    /// One of the mode's phases.
    ///
    /// # Errors
    /// If none has this name. A mode leaves out the phases that no exit or timer leads to.
    pub fn phase(&self, name: &str) -> Result<PhaseId, String> {
        let found = self.rules.mode.flow.phases.iter().position(|it| it.name.eq_ignore_ascii_case(name));
        found.map(|at| PhaseId(at as u8)).ok_or_else(|| format!("no exit or timer leads to a phase `{name}`"))
    }

    /// One of the mode's counters.
    ///
    /// # Errors
    /// If none has this name.
    pub fn counter(&self, name: &str) -> Result<CounterId, String> {
        let found = self.rules.counters.iter().position(|it| it.name.eq_ignore_ascii_case(name));
        found.map(|at| CounterId(at as u8)).ok_or_else(|| format!("`{name}` is not among the mode's `counters`"))
    }

    /// One of the mode's statuses.
    ///
    /// # Errors
    /// If none has this name.
    pub fn status(&self, name: &str) -> Result<StatusId, String> {
        let found = self.rules.statuses.iter().position(|it| it.name.eq_ignore_ascii_case(name));
        found.map(|at| StatusId(at as u8)).ok_or_else(|| format!("`{name}` is not among the mode's `statuses`"))
    }

    /// A key for [`Game::cue`](super::Game::cue). It is added to the rules' cues if it is new.
    ///
    /// # Errors
    /// If it is one more than [`MAX_CUES`].
    pub fn cue(&mut self, name: &str) -> Result<CueId, String> {
        let all = &mut self.rules.cues;
        let at = all.iter().position(|it| it.eq_ignore_ascii_case(name)).unwrap_or(all.len());
        let cue = CueId(u16::try_from(at).map_err(|_| format!("the mode has no room for a cue `{name}`"))?);
        if !self.cues.contains(&cue) {
            if self.cues.len() == MAX_CUES {
                return Err(format!("with `{name}`, they have more than {MAX_CUES} cues"));
            }
            self.cues.push(cue);
            all.extend((at == all.len()).then(|| name.to_owned()));
        }
        Ok(cue)
    }
}
