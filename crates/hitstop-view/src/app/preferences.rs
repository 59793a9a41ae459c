//! The pages for settings and keys.

use super::App;
use super::menus::Page;
use crate::controls::{Action, Button, Layout};
use crate::settings::SENSITIVITY;
use crate::ui::Rows;
use winit::keyboard::KeyCode;

impl App {
    pub(super) fn settings_page(&mut self, rows: &mut Rows) -> bool {
        if rows.button("Controls") {
            self.open(Page::Keys(Layout::of(self.game.rules().mode.plane, 0), None));
        }
        rows.gap(8.0);
        let settings = &mut self.settings;
        for (label, value, range) in [
            ("Look speed", &mut settings.sensitivity, SENSITIVITY),
            ("Volume", &mut settings.volume, 0.0..=1.0),
            ("Camera shake", &mut settings.shake, 0.0..=1.0),
        ] {
            let shown = format!("{:.0}%", *value * 100.0);
            rows.slider(label, value, range, 0.1, &shown);
        }
        rows.toggle("Invert look", &mut settings.invert_look);
        rows.toggle("Full screen", &mut settings.fullscreen);
        self.name_row(rows);
        rows.gap(8.0);
        rows.button("Back")
    }

    pub(super) fn keys_page(&mut self, rows: &mut Rows, layout: Layout, waiting: Option<Action>) -> bool {
        let keys = &mut self.settings.keys;
        let mut index = layout as usize;
        rows.choice("For", &mut index, Layout::ALL.len(), |index| Layout::ALL[index].label().into());
        let mut next = waiting;
        for &(action, _) in layout.defaults() {
            let labels: Vec<_> = keys.buttons(layout, action).iter().map(|button| button.label()).collect();
            let shown = if waiting == Some(action) { "Press a key".into() } else { labels.join(" / ") };
            // A click that was bound must not ask for another as it ends.
            if rows.field(&action.label(), &shown) && !std::mem::take(&mut self.menu.bound_click) {
                next = next.or(Some(action));
            }
        }
        if let Some((action, button)) = waiting.zip(self.controls.presses().next()) {
            if button != Button::Key(KeyCode::Escape) {
                keys.bind(layout, action, button);
            }
            (next, self.menu.bound_click) = (None, button == Button::Mouse(crate::controls::Mouse::Left));
        } else if self.controls.presses().next().is_some() {
            self.menu.bound_click = false;
        }
        if rows.button("Reset") {
            keys.reset(layout);
        }
        if let Some((page, _)) = self.menu.pages.last_mut() {
            *page = Page::Keys(Layout::ALL[index], next);
        }
        rows.button("Back")
    }
}
