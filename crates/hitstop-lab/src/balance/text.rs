//! The report, for a terminal.

use super::{Character, Combo, LOOP_S, Matchup, MoveUse, Report};
use crate::table;
use std::fmt::{self, Display};

const STEPS_SHOWN: usize = 12;

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { matches, mode, arena, level, mean_seconds, undecided, .. } = self;
        writeln!(f, "{matches} matches of {mode} in {arena} between bots of level {level}")?;
        writeln!(f, "They lasted {mean_seconds} s on average, and {undecided} had no winner.")?;
        self.characters.iter().try_for_each(|character| write!(f, "\n{character}"))?;
        writeln!(f)?;
        for Matchup { character, against, wins } in &self.matchups {
            writeln!(f, "{character} beats {against} in {wins}")?;
        }
        if let Some(share) = self.first_side {
            let verdict = if self.side_bias { "SIDE BIAS" } else { "No side bias" };
            writeln!(f, "{verdict}: the first spawn point wins {share}")?;
        }
        if self.loops.is_empty() {
            writeln!(f, "No loops found")?;
        }
        self.loops.iter().try_for_each(|it| {
            writeln!(f, "LOOP: {} keeps {} from acting for {LOOP_S} s: {}", it.character, it.against, it.route())
        })
    }
}

impl Display for Character {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}{}", self.name, self.wins.map_or(String::new(), |wins| format!(" wins {wins}")))?;
        let (uses, damage) = self.moves.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.uses as f64, sum.1 + it.damage));
        let percent = |part: f64, whole: f64| format!("{:.1}%", if whole == 0.0 { 0.0 } else { 100.0 * part / whole });
        let row = |it: &MoveUse| {
            let shares = [percent(it.uses as f64, uses), percent(it.damage, damage)];
            [it.name.clone(), it.uses.to_string(), shares[0].clone(), it.hits.to_string(), shares[1].clone()]
        };
        table::write(f, &[0], ["move", "uses", "of uses", "hits", "of damage"], self.moves.iter().map(row))?;
        if self.combos.is_empty() {
            return Ok(());
        }
        let row = |it: &Combo| [it.damage.to_string(), it.hits.to_string(), it.route()];
        writeln!(f)?;
        table::write(f, &[2], ["damage", "hits", "true combo"], self.combos.iter().map(row))
    }
}

impl Combo {
    fn route(&self) -> String {
        let steps = self.steps[..self.steps.len().min(STEPS_SHOWN)].join(" > ");
        let more = if self.steps.len() > STEPS_SHOWN { " > ..." } else { "" };
        let from = if self.from_damage > 0.0 { format!(", from {}%", self.from_damage) } else { String::new() };
        format!("{steps}{more}{from}{}", if self.at_wall { ", at a wall" } else { "" })
    }
}
