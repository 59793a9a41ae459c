//! Training follows the pack's folder.

use super::App;
use super::hints::shortened;
use crate::training::Watcher;
use crate::ui::{Canvas, GOLD, GREEN};
use anyhow::Result;
use egui::{Align2, vec2};
use hitstop_pack::Pack;

pub(crate) struct Reload {
    watcher: Watcher,
    /// What is wrong with the folder as it is now.
    pub error: Option<String>,
    /// Since the rules last changed.
    age_s: f32,
}

impl App {
    pub(super) fn follow_pack(&mut self, seconds: f32) {
        let Some(folder) = self.options.pack_folder.as_ref().filter(|_| self.game.training.is_some()) else {
            self.reload = None;
            return;
        };
        let new = || Reload { watcher: Watcher::new(folder.clone()), error: None, age_s: f32::MAX };
        let mut reload = self.reload.take().unwrap_or_else(new);
        reload.age_s += seconds;
        match reload.watcher.poll().map(|read| self.adopt(read?.with_rules_of(&self.options.pack))) {
            Some(Ok(changed)) => {
                reload.age_s = if reload.error.take().is_some() || changed { 0.0 } else { reload.age_s };
            }
            Some(Err(error)) => {
                self.lines.push(format!("{error:#}"));
                reload.error = Some(format!("{error:#}"));
            }
            None => {}
        }
        self.reload = Some(reload);
    }

    /// Says whether it differs from the pack in play.
    fn adopt(&mut self, pack: Pack) -> Result<bool> {
        if pack.hash() == self.options.pack.hash() {
            return Ok(false);
        }
        self.game.reload(&pack, &self.options.setup)?;
        self.options.pack = pack;
        self.lines.push("reloaded the pack".into());
        self.tell_flaws();
        Ok(true)
    }

    pub(super) fn draw_reload(&self, canvas: &Canvas) {
        let at = canvas.screen.center_top() + vec2(0.0, 170.0);
        match &self.reload {
            Some(Reload { error: Some(error), .. }) => {
                let words = format!("The pack has an error, so the old rules stay.\n\n{}", shortened(error));
                canvas.note(at, Align2::CENTER_TOP, &words, 820.0, GOLD);
            }
            Some(Reload { age_s, .. }) => {
                _ = canvas.faded(4.0 - 3.0 * age_s).title(at, Align2::CENTER_TOP, "Pack reloaded", 18.0, GREEN)
            }
            None => {}
        }
    }
}
