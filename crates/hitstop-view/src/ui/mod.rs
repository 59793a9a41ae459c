//! What menus and the HUD are drawn with. The screen is always about 720 points high.

mod lettering;
mod rows;

pub(crate) use lettering::Lettering;
pub(crate) use rows::{Nav, Rows};

use egui::epaint::Mesh;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};

pub(crate) const INK: Color32 = Color32::from_rgb(0x14, 0x11, 0x26);
pub(crate) const PANEL: Color32 = Color32::from_rgba_premultiplied(0x10, 0x0e, 0x1f, 0xcc);
pub(crate) const WHITE: Color32 = Color32::WHITE;
pub(crate) const PALE: Color32 = Color32::from_rgb(0xc9, 0xc6, 0xe4);
pub(crate) const DIM: Color32 = Color32::from_rgb(0x4a, 0x46, 0x6b);
pub(crate) const GOLD: Color32 = Color32::from_rgb(0xff, 0xc9, 0x28);
pub(crate) const RED: Color32 = Color32::from_rgb(0xff, 0x3d, 0x5a);
pub(crate) const GREEN: Color32 = Color32::from_rgb(0x45, 0xe6, 0x8c);
pub(crate) const BLUE: Color32 = Color32::from_rgb(0x4f, 0xb8, 0xff);

/// An sRGB colour of the scene's.
pub(crate) fn colour(srgb: glam::Vec3) -> Color32 {
    let [red, green, blue] = srgb.to_array().map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgb(red, green, blue)
}

/// Where a key of the number pad points on the screen.
pub(crate) fn numpad(key: u8) -> Vec2 {
    vec2(f32::from((key - 1) % 3) - 1.0, 1.0 - f32::from((key - 1) / 3))
}

#[derive(Clone)]
pub(crate) struct Canvas<'a> {
    pub painter: Painter,
    pub lettering: &'a Lettering,
    pub screen: Rect,
}

impl Canvas<'_> {
    pub(crate) fn faded(&self, opacity: f32) -> Self {
        let mut faded = self.clone();
        faded.painter.multiply_opacity(opacity.clamp(0.0, 1.0));
        faded
    }

    /// Outlined capitals. Text with letters that they lack is set in the plain face.
    pub(crate) fn title(&self, at: Pos2, align: Align2, text: &str, height: f32, colour: Color32) -> Rect {
        let Some(width) = self.lettering.width(text, height) else {
            return self.text(at, align, text, height * 1.25, colour);
        };
        let rect = align.anchor_size(at, vec2(width, height));
        let edge = if colour == INK { Color32::TRANSPARENT } else { INK };
        let top = if colour == INK { INK } else { colour.lerp_to_gamma(WHITE, 0.55) };
        self.painter.add(self.lettering.mesh(text, rect, [top, colour], edge));
        rect
    }

    /// The same, made smaller if it would be wider than `size`.
    pub(crate) fn title_within(&self, at: Pos2, align: Align2, text: &str, size: Vec2, colour: Color32) -> Rect {
        let width = self.lettering.width(text, size.y).unwrap_or(text.chars().count() as f32 * size.y * 0.8);
        self.title(at, align, text, (size.y * size.x / width.max(size.x)).max(1.0), colour)
    }

    pub(crate) fn text(&self, at: Pos2, align: Align2, text: &str, size: f32, colour: Color32) -> Rect {
        self.paragraph(at, align, text, vec2(f32::INFINITY, size), colour)
    }

    /// Text that wraps at `size.x`, in letters of `size.y`.
    pub(crate) fn paragraph(&self, at: Pos2, align: Align2, text: &str, size: Vec2, colour: Color32) -> Rect {
        let galley =
            self.painter.layout(text.into(), FontId::proportional(size.y.round()), Color32::PLACEHOLDER, size.x);
        let rect = align.anchor_size(at, galley.size());
        if colour != INK {
            self.painter.galley(rect.min + vec2(1.0, 1.0), galley.clone(), INK);
        }
        // The face is light, and twice over it reads against any sky.
        self.painter.galley(rect.min, galley.clone(), colour);
        self.painter.galley(rect.min, galley, colour);
        rect
    }

    /// A paragraph on a panel.
    pub(crate) fn note(&self, at: Pos2, align: Align2, text: &str, width: f32, colour: Color32) -> Rect {
        let behind = self.painter.add(Shape::Noop);
        let rect = self.paragraph(at, align, text, vec2(width, 16.0), colour).expand2(vec2(12.0, 7.0));
        self.painter.set(behind, Shape::rect_filled(rect, 5.0, PANEL));
        rect
    }

    /// A rectangle that leans as the capitals do.
    pub(crate) fn slab(&self, rect: Rect, colour: Color32) {
        let lean = vec2(rect.height() * 0.1, 0.0);
        let corners =
            [rect.left_top() + lean, rect.right_top() + lean, rect.right_bottom() - lean, rect.left_bottom() - lean];
        if rect.width() > 0.5 {
            self.painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
        }
    }

    pub(crate) fn panel(&self, rect: Rect) {
        self.painter.rect_filled(rect, 6.0, PANEL);
    }

    /// A gauge. Each fill is a share and a colour, drawn over those before it; a negative share fills from the right.
    pub(crate) fn bar(&self, rect: Rect, fills: &[(f32, Color32)]) {
        self.slab(rect.expand((rect.height() * 0.16).clamp(1.0, 3.0)), INK);
        self.slab(rect, DIM.gamma_multiply(0.6));
        for &(share, colour) in fills {
            let width = rect.width() * share.abs().min(1.0);
            let part =
                if share < 0.0 { rect.with_min_x(rect.right() - width) } else { rect.with_max_x(rect.left() + width) };
            self.slab(part, colour);
        }
    }

    /// A direction of the stick, or a dot for none.
    pub(crate) fn arrow(&self, at: Pos2, way: Vec2) {
        if way == Vec2::ZERO {
            self.painter.circle_filled(at, 2.0, PALE);
            return;
        }
        let (way, across) = (way.normalized(), way.normalized().rot90());
        self.painter.line_segment([at - way * 7.0, at + way], (3.5, WHITE));
        let head = vec![at + way * 7.0, at + across * 5.5, at - across * 5.5];
        self.painter.add(Shape::convex_polygon(head, WHITE, Stroke::NONE));
    }

    /// A key's name on a key.
    pub(crate) fn key(&self, at: Pos2, align: Align2, label: &str) -> Rect {
        let width = self.lettering.width(label, 9.0).unwrap_or(30.0);
        let rect = align.anchor_size(at, vec2((width + 10.0).max(19.0), 18.0));
        self.painter.rect_filled(rect.translate(vec2(0.0, 2.0)), 4.0, INK);
        self.painter.rect_filled(rect, 4.0, PALE.lerp_to_gamma(WHITE, 0.6));
        self.title(rect.center(), Align2::CENTER_CENTER, label, 9.0, INK);
        rect
    }

    /// A key, then what it does. Returns where the next hint in its line can start.
    pub(crate) fn hint(&self, at: Pos2, key: &str, does: &str) -> Pos2 {
        let behind = self.painter.add(Shape::Noop);
        let cap = self.key(at, Align2::LEFT_CENTER, key);
        let words = self.text(cap.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, does, 14.0, WHITE);
        let plate = cap.with_max_x(words.right() + 6.0).with_max_y(cap.bottom() + 2.0);
        self.painter.set(behind, Shape::rect_filled(plate, 4.0, PANEL.gamma_multiply(0.8)));
        pos2(plate.right() + 8.0, at.y)
    }

    /// A rectangle that fades from one colour on its left to another on its right.
    pub(crate) fn wash(&self, rect: Rect, [left, right]: [Color32; 2]) {
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(rect, left);
        mesh.vertices
            .iter_mut()
            .filter(|vertex| vertex.pos.x > rect.center().x)
            .for_each(|vertex| vertex.color = right);
        self.painter.add(mesh);
    }

    /// Where a point of the world is on the screen, if it is in front of the eye.
    pub(crate) fn project(&self, eye: &crate::picture::Eye, point: glam::Vec3) -> Option<Pos2> {
        eye.project(point, self.screen.aspect_ratio()).map(|at| self.screen.lerp_inside(vec2(at.x, at.y)))
    }
}
