//! A column of buttons and choices that the mouse, the keyboard and a gamepad can all work.

use super::{Canvas, DIM, GOLD, INK, PALE, PANEL, WHITE};
use crate::controls::{Button, Controls, Pad};
use egui::{Align2, Color32, FontId, Id, Pos2, Rect, Response, Sense, TextEdit, Ui, pos2, vec2};
use std::ops::RangeInclusive;
use winit::keyboard::KeyCode;

/// What the keyboard or a gamepad asks of a menu in one frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nav {
    pub down: i32,
    pub right: i32,
    pub accept: bool,
    /// Leaves a page.
    pub back: bool,
    /// Opens the menu during a match.
    pub menu: bool,
}

impl Nav {
    /// While `typing`, letters and the sideways arrows belong to the text.
    pub(crate) fn read(controls: &Controls, typing: bool) -> Self {
        use Button::Key;
        use KeyCode::*;
        let mut nav = Self::default();
        for button in controls.presses() {
            match button {
                Key(ArrowUp) | Button::Pad(Pad::Up | Pad::MoveUp) => nav.down -= 1,
                Key(ArrowDown | Tab) | Button::Pad(Pad::Down | Pad::MoveDown) => nav.down += 1,
                Key(Enter | NumpadEnter) | Button::Pad(Pad::South) => nav.accept = true,
                Key(Escape) | Button::Pad(Pad::Start) => (nav.back, nav.menu) = (true, true),
                Button::Pad(Pad::East) => nav.back = true,
                Key(_) if typing => {}
                Key(KeyW) => nav.down -= 1,
                Key(KeyS) => nav.down += 1,
                Key(Space) => nav.accept = true,
                Key(ArrowLeft | KeyA) | Button::Pad(Pad::Left | Pad::MoveLeft) => nav.right -= 1,
                Key(ArrowRight | KeyD) | Button::Pad(Pad::Right | Pad::MoveRight) => nav.right += 1,
                _ => {}
            }
        }
        nav
    }
}

pub(crate) struct Rows<'a> {
    pub ui: &'a mut Ui,
    pub canvas: &'a Canvas<'a>,
    pub nav: Nav,
    /// The row that the keys act on.
    pub focus: usize,
    /// Where the next row goes.
    pub next: Rect,
    pub count: usize,
}

/// One row as it was laid out.
struct Row {
    rect: Rect,
    focused: bool,
    response: Response,
}

impl Row {
    /// Its right part, which holds a value.
    fn value(&self) -> Rect {
        self.rect.with_min_x(self.rect.left() + self.rect.width() * 0.42).shrink2(vec2(12.0, 0.0))
    }

    fn ink(&self, unfocused: Color32) -> Color32 {
        if self.focused { INK } else { unfocused }
    }
}

impl Rows<'_> {
    /// The row that has the focus on the next frame.
    pub(crate) fn finish(&self) -> usize {
        (self.focus as i32 + self.nav.down).rem_euclid(self.count.max(1) as i32) as usize
    }

    pub(crate) fn gap(&mut self, height: f32) {
        self.next = self.next.translate(vec2(0.0, height));
    }

    pub(crate) fn has_focus(&self) -> bool {
        self.focus + 1 == self.count
    }

    fn row(&mut self) -> Row {
        let rect = self.next.shrink2(vec2(0.0, 2.0));
        // Not focusable, or Enter and Space would click it a second time.
        let response = self.ui.interact(rect, Id::unique(("row", self.count)), Sense::CLICK | Sense::DRAG);
        if response.clicked() || (response.hovered() && self.ui.input(|input| input.pointer.delta() != vec2(0.0, 0.0)))
        {
            self.focus = self.count;
        }
        self.count += 1;
        self.gap(self.next.height());
        let focused = self.has_focus();
        self.canvas.slab(rect, if focused { GOLD } else { PANEL });
        Row { rect, focused, response }
    }

    fn labelled(&mut self, label: &str) -> Row {
        let row = self.row();
        self.canvas.text(row.rect.left_center() + vec2(16.0, 0.0), Align2::LEFT_CENTER, label, 17.0, row.ink(PALE));
        row
    }

    fn is_chosen(&self, row: &Row) -> bool {
        row.response.clicked() || (row.focused && self.nav.accept)
    }

    pub(crate) fn button(&mut self, label: &str) -> bool {
        let row = self.row();
        let at = row.rect.left_center() + vec2(16.0, 0.0);
        self.canvas.title(at, Align2::LEFT_CENTER, label, row.rect.height() * 0.5, row.ink(WHITE));
        self.is_chosen(&row)
    }

    /// A button that shows a value.
    pub(crate) fn field(&mut self, label: &str, value: &str) -> bool {
        let row = self.labelled(label);
        self.show_value(&row, value);
        self.is_chosen(&row)
    }

    fn show_value(&self, row: &Row, value: &str) {
        let room = vec2(row.value().width() - 40.0, 13.0);
        self.canvas.title_within(row.value().center(), Align2::CENTER_CENTER, value, room, row.ink(WHITE));
    }

    /// Steps `index` through `count` values, and says whether it changed.
    pub(crate) fn choice(
        &mut self,
        label: &str,
        index: &mut usize,
        count: usize,
        name: impl Fn(usize) -> String,
    ) -> bool {
        let row = self.labelled(label);
        let (value, was) = (row.value(), *index);
        let on_left = row
            .response
            .interact_pointer_pos()
            .is_some_and(|at| (value.left() - 20.0..value.left() + 40.0).contains(&at.x));
        let chosen = i32::from(self.is_chosen(&row)) * if on_left { -1 } else { 1 };
        let step = chosen + if row.focused { self.nav.right } else { 0 };
        *index = (*index as i32 + step).rem_euclid(count.max(1) as i32) as usize;
        self.show_value(&row, &name(*index));
        if count > 1 {
            self.canvas.title(value.left_center(), Align2::LEFT_CENTER, "<", 13.0, row.ink(GOLD));
            self.canvas.title(value.right_center(), Align2::RIGHT_CENTER, ">", 13.0, row.ink(GOLD));
        }
        *index != was
    }

    pub(crate) fn number(&mut self, label: &str, value: &mut usize, range: RangeInclusive<usize>) -> bool {
        let (least, most) = (*range.start(), *range.end().max(range.start()));
        let mut index = (*value).clamp(least, most) - least;
        let changed = self.choice(label, &mut index, most - least + 1, |index| (least + index).to_string());
        *value = least + index;
        changed
    }

    /// A choice between two values: the first is `false`.
    pub(crate) fn either(&mut self, label: &str, value: &mut bool, names: [&str; 2]) -> bool {
        let mut index = usize::from(*value);
        let changed = self.choice(label, &mut index, 2, |index| names[index].into());
        *value = index == 1;
        changed
    }

    pub(crate) fn toggle(&mut self, label: &str, value: &mut bool) -> bool {
        self.either(label, value, ["Off", "On"])
    }

    /// Sets `value` in steps of `step`, and says whether it changed.
    pub(crate) fn slider(
        &mut self,
        label: &str,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: f32,
        shown: &str,
    ) -> bool {
        let row = self.labelled(label);
        let (place, was) = (row.value(), *value);
        let track =
            Rect::from_x_y_ranges(place.left()..=place.right() - 74.0, place.center().y - 4.0..=place.center().y + 4.0);
        let dragged = row.response.interact_pointer_pos().filter(|at| at.x > track.left() - 16.0);
        let wanted = dragged.map(|at| egui::remap(at.x, track.x_range(), range.clone()));
        if let Some(wanted) =
            wanted.or((row.focused && self.nav.right != 0).then_some(was + step * self.nav.right as f32))
        {
            *value = ((wanted / step).round() * step).clamp(*range.start(), *range.end());
        }
        let share = egui::remap_clamp(*value, range, 0.0..=1.0);
        self.canvas.slab(track, DIM);
        self.canvas.slab(track.with_max_x(track.lerp_inside(vec2(share, 0.0)).x), row.ink(GOLD));
        self.canvas.slab(Rect::from_center_size(track.lerp_inside(vec2(share, 0.5)), vec2(8.0, 18.0)), WHITE);
        self.canvas.title(place.right_center(), Align2::RIGHT_CENTER, shown, 11.0, row.ink(WHITE));
        *value != was
    }

    /// A line to type in. Says whether Enter was pressed in it.
    pub(crate) fn text(&mut self, label: &str, text: &mut String, hint: &str, most_chars: usize) -> bool {
        let row = self.labelled(label);
        let place = row.rect.with_min_x(row.rect.left() + 110.0).shrink2(vec2(12.0, 4.0));
        self.canvas.painter.rect_filled(place, 3.0, INK);
        let edit = TextEdit::singleline(text).hint_text(hint.to_owned()).char_limit(most_chars).return_key(None);
        let edit = edit.font(FontId::proportional(17.0)).text_color(WHITE).background_color(INK);
        let response = self.ui.put(place, edit.desired_width(place.width()).align(Align2::LEFT_CENTER));
        if response.clicked() {
            self.focus = self.count - 1;
        }
        match (self.has_focus(), response.has_focus()) {
            (true, false) => response.request_focus(),
            (false, true) => response.surrender_focus(),
            _ => {}
        }
        row.focused && self.nav.accept
    }

    /// Words between the rows.
    pub(crate) fn words(&mut self, text: &str, colour: Color32) {
        let at: Pos2 = pos2(self.next.left() + 4.0, self.next.top() + 8.0);
        let rect = self.canvas.paragraph(at, Align2::LEFT_TOP, text, vec2(self.next.width() - 8.0, 16.0), colour);
        self.gap(rect.height() + 16.0);
    }
}
