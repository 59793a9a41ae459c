//! Checks secrets and join tokens.

use super::jwt::Verified;
use crate::Access;
use hitstop_join::{Reason, Refusal, Secret};
use parking_lot::Mutex;
use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

const MAX_SPENT_TOKENS: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Gate {
    spent: Mutex<Spent>,
}

/// The signatures of the tokens that have been used and have not expired.
#[derive(Default)]
struct Spent {
    all: HashSet<Vec<u8>>,
    by_expiry: BTreeSet<(Duration, Vec<u8>)>,
}

impl Gate {
    pub(super) fn check(&self, access: &Access, token: Option<&Secret>) -> Result<Option<Verified>, Refusal> {
        let is_open = access.open || (access.secret.is_none() && access.join_key.is_none());
        let refuse = |why: &str| Err(Reason::Unauthorized.because(why));
        match (token, &access.join_key) {
            (Some(token), _) if access.secret.as_ref() == Some(token) => Ok(None),
            (Some(token), Some(key)) => {
                let verified = key.verify(token)?;
                self.spent.lock().check(&verified).map(|()| Some(verified))
            }
            _ if is_open => Ok(None),
            (Some(_), None) => {
                refuse("the invite's secret is wrong; if the server has restarted, ask for a new invite")
            }
            (None, None) => refuse("this server needs the whole invite, with its secret= part"),
            (None, Some(_)) => refuse("this server needs a join token from the game's backend"),
        }
    }

    /// Uses a token up if `admit` succeeds. One that meets a full room can be tried again.
    pub(super) fn spend<T>(
        &self,
        token: Option<Verified>,
        now: Duration,
        admit: impl FnOnce() -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let Some(token) = token else { return admit() };
        let mut spent = self.spent.lock();
        spent.check(&token)?;
        let admitted = admit()?;
        spent.all.insert(token.signature.clone());
        spent.by_expiry.insert((now + token.life, token.signature));
        Ok(admitted)
    }

    pub(super) fn forget_expired(&self, now: Duration) {
        let Spent { all, by_expiry } = &mut *self.spent.lock();
        for (_, signature) in by_expiry.extract_if(..(now, Vec::new()), |_| true) {
            all.remove(&signature);
        }
    }
}

impl Spent {
    fn check(&self, token: &Verified) -> Result<(), Refusal> {
        if self.all.contains(&token.signature) {
            Err(Reason::TokenUsed.because("the join token has been used already"))
        } else if self.all.len() >= MAX_SPENT_TOKENS {
            Err(Reason::Overloaded.because("the server cannot remember another join token; try again later"))
        } else {
            Ok(())
        }
    }
}
