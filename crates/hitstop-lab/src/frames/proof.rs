//! Scenarios that pin a row's figures.

use super::Row;
use super::measure::Contact;
use super::strike::{Performed, Strike};
use crate::points;
use crate::ring::Ring;
use crate::scenario::{Draft, ScenarioFile};
use hitstop_sim::Rules;

/// Time to spare, so that a KO which a change has made later is still seen.
const FALL_S: i32 = 3;

pub(super) struct Proofs {
    /// The character, and the row's name.
    subject: String,
    pub files: Vec<ScenarioFile>,
}

impl Proofs {
    pub(crate) fn new(strike: Strike, rules: &Rules) -> Self {
        Self { subject: format!("{} {}", rules[strike.kind].name, strike.name(rules)), files: Vec::new() }
    }

    fn add(&mut self, draft: Draft, suffix: &str, claim: &str) {
        self.files.push(draft.finish(&format!("{} {suffix}", self.subject), &format!("{} {claim}", self.subject)));
    }

    pub(crate) fn whiff(&mut self, ring: &Ring, performed: &Performed, row: &Row) {
        let started = performed.started.unwrap_or(0);
        let ticks = started + row.timeline.len() as i32 + 1;
        let keys = format!("who = \"attacker\", timeline = \"{}.\"", row.timeline);
        let draft = Draft::new(ring, &performed.setup, ticks).expect_in(started, started, keys);
        self.add(draft, "whiff", &format!("lasts {} frames", row.total));
    }

    /// `event` is `hit` or `guarded`.
    pub(crate) fn contact(&mut self, ring: &Ring, contact: &Contact, event: &str, advantage: Option<i32>) {
        let (performed, landed) = (&contact.performed, contact.performed.landed.unwrap_or(0));
        let mut draft =
            draft(ring, performed).expect_in(landed, landed, format!("event = \"{event}\", by = \"attacker\""));
        let taken = points(performed.run.fighter(super::strike::DUMMY).damage);
        draft = draft.expect(format!("who = \"dummy\", damage = {taken}"));
        let mut claim = format!("deals {}", points(contact.damage));
        if let Some(frames) = advantage {
            draft = draft.expect(format!("who = \"attacker\", advantage = {frames}"));
            claim += &format!(", and is {frames:+}");
        }
        self.add(draft, event, &format!("{claim} on {}", event.trim_end_matches("ed")));
    }

    pub(crate) fn reach(&mut self, ring: &Ring, performed: &Performed, lands: bool) {
        let (count, suffix, claim) = match lands {
            true => ("", "reach", "hits from as far as this"),
            false => (", count = 0", "miss", "misses from a centimetre further"),
        };
        let keys = format!("event = \"hit\", by = \"attacker\"{count}");
        self.add(draft(ring, performed).expect_in(performed.started.unwrap_or(0), i32::MAX, keys), suffix, claim);
    }

    pub(crate) fn knock_out(&mut self, ring: &Ring, performed: &Performed, is_ko: bool) {
        let (suffix, verb) = if is_ko { ("ko", "KOs") } else { ("survived", "does not KO") };
        let keys = format!("event = \"knocked_out\", on = \"dummy\", count = {}", u8::from(is_ko));
        let percent = points(performed.setup.fighters[super::strike::DUMMY].damage);
        let draft = Draft::new(ring, &performed.setup, performed.run.tick() + ring.ticks_in(FALL_S));
        self.add(draft.expect(keys), suffix, &format!("{verb} at {percent}%"));
    }
}

fn draft<'a>(ring: &'a Ring, performed: &'a Performed) -> Draft<'a> {
    Draft::new(ring, &performed.setup, performed.run.tick())
}
