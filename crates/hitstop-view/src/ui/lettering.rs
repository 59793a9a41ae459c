//! The game's own capitals, for titles and numbers. Each is a few thick strokes, drawn once into a texture.

use egui::epaint::{Mesh, Vertex};
use egui::{Color32, ColorImage, Context, Pos2, Rect, TextureFilter, TextureHandle, TextureOptions, Vec2, pos2, vec2};

/// Strokes through points `XY` of a grid that is 6 high, with `|` between strokes.
#[rustfmt::skip]
const GLYPHS: [(char, &str); 51] = [
    ('A', "00 05 16 36 45 40|02 42"), ('B', "00 06 36 45 44 33 03|33 42 41 30 00"), ('C', "46 16 05 01 10 40"),
    ('D', "00 06 36 45 41 30 00"), ('E', "46 06 00 40|03 33"), ('F', "46 06 00|03 33"),
    ('G', "46 16 05 01 10 40 43 33"), ('H', "00 06|40 46|03 43"), ('I', "00 06"), ('J', "46 41 30 10 01"),
    ('K', "00 06|46 45 23 41 40|03 23"), ('L', "06 00 40"), ('M', "00 06 33 66 60"), ('N', "00 06 41|40 46"),
    ('O', "01 05 16 36 45 41 30 10 01"), ('P', "00 06 36 45 43 32 02"), ('Q', "01 05 16 36 45 42 20 10 01|22 40"),
    ('R', "00 06 36 45 44 33 03|23 41 40"), ('S', "46 16 05 04 13 33 42 41 30 00"), ('T', "06 46|26 20"),
    ('U', "06 01 10 30 41 46"), ('V', "06 03 20 43 46"), ('W', "06 00 33 60 66"), ('X', "06 05 41 40|46 45 01 00"),
    ('Y', "06 04 22 44 46|22 20"), ('Z', "06 46 45 01 00 40"),
    ('0', "01 05 16 36 45 41 30 10 01"), ('1', "05 16 26 20"), ('2', "06 36 45 44 33 13 02 00 40"),
    ('3', "06 36 45 44 33 13|33 42 41 30 00"), ('4', "06 02 42|46 40"), ('5', "46 06 03 33 42 41 30 00"),
    ('6', "36 16 05 01 10 30 41 42 33 03"), ('7', "06 46 45 12 10"),
    ('8', "13 04 05 16 36 45 44 33 13 02 01 10 30 41 42 33"), ('9', "10 30 41 45 36 16 05 04 13 43"),
    ('%', "06 05|41 40|00 46"), ('.', "00 00"), (':', "01 01|05 05"), ('!', "06 03|00 00"), ('-', "03 33"),
    ('+', "03 43|21 25"), ('/', "00 36"), ('<', "25 03 21"), ('>', "05 23 01"), ('\'', "06 05"),
    ('(', "16 05 01 10"), (')', "06 15 11 00"), ('?', "06 36 45 44 33 23|20 20"), (',', "11 00"), (' ', "|"),
];

/// Half a stroke's width, in the grid's units.
const WEIGHT: f32 = 0.86;
const OUTLINE: f32 = 0.55;
/// From one letter's last stroke to the next one's first.
const GAP: f32 = 2.0 * WEIGHT + 0.62;
const CAP_HEIGHT: f32 = 6.0 + 2.0 * WEIGHT;
/// A cell of the texture holds a letter with this margin around its grid.
const MARGIN: f32 = 2.0;
const CELL_UNITS: f32 = 6.0 + 2.0 * MARGIN;
const CELL_PIXELS: usize = 128;
const COLUMNS: usize = 16;
const ROWS: usize = 8;
const SLANT: f32 = 0.2;

pub(crate) struct Lettering {
    /// The letters in its top half, and their outlines in its bottom half.
    texture: TextureHandle,
    widths: [f32; GLYPHS.len()],
}

fn segments(strokes: &str) -> Vec<[Pos2; 2]> {
    let point = |digits: &str| pos2(f32::from(digits.as_bytes()[0] - b'0'), f32::from(digits.as_bytes()[1] - b'0'));
    let lines = strokes.split('|').map(|stroke| stroke.split_whitespace().map(point));
    lines.flat_map(|line| line.clone().zip(line.skip(1)).map(<[Pos2; 2]>::from)).collect()
}

/// Measured so that a stroke's end is an octagon, like the letters' corners.
fn distance(at: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let (x, y, run, rise) = (at.x - from.x, at.y - from.y, to.x - from.x, to.y - from.y);
    let along = ((x * run + y * rise) / (run * run + rise * rise).max(1e-6)).clamp(0.0, 1.0);
    let (x, y) = ((x - run * along).abs(), (y - rise * along).abs());
    x.max(y).max((x + y) * std::f32::consts::FRAC_1_SQRT_2)
}

impl Lettering {
    pub(crate) fn new(context: &Context) -> Self {
        let mut image = ColorImage::filled([COLUMNS * CELL_PIXELS, ROWS * CELL_PIXELS], Color32::TRANSPARENT);
        let (mut widths, scale) = ([0.0; GLYPHS.len()], CELL_PIXELS as f32 / CELL_UNITS);
        for (index, (_, strokes)) in GLYPHS.iter().enumerate() {
            let segments = segments(strokes);
            widths[index] = segments.iter().flatten().map(|point| point.x).reduce(f32::max).unwrap_or(0.5);
            let used = ((widths[index] + 2.0 * MARGIN) * scale) as usize;
            for (x, y) in (0..CELL_PIXELS).flat_map(|y| (0..used).map(move |x| (x, y))) {
                let at = pos2((x as f32 + 0.5) / scale - MARGIN, 6.0 + MARGIN - (y as f32 + 0.5) / scale);
                let away = segments.iter().map(|&segment| distance(at, segment)).fold(f32::MAX, f32::min);
                for (cell, reach) in [(index, WEIGHT), (index + COLUMNS * ROWS / 2, WEIGHT + OUTLINE)] {
                    let cover = (((reach - away) * scale + 0.5) * 255.0) as u8;
                    image[(cell % COLUMNS * CELL_PIXELS + x, cell / COLUMNS * CELL_PIXELS + y)] =
                        Color32::from_rgba_premultiplied(cover, cover, cover, cover);
                }
            }
        }
        let options = TextureOptions { mipmap_mode: Some(TextureFilter::Linear), ..TextureOptions::LINEAR };
        Self { texture: context.load_texture("lettering", image, options), widths }
    }

    fn index(letter: char) -> Option<usize> {
        let capital = if letter == '_' { ' ' } else { letter.to_ascii_uppercase() };
        GLYPHS.iter().position(|&(known, _)| known == capital)
    }

    /// How wide `text` is with capitals of this height; `None` if it has a letter that is not known.
    pub(crate) fn width(&self, text: &str, height: f32) -> Option<f32> {
        let advances = text.chars().map(|letter| Some(self.widths[Self::index(letter)?] + GAP));
        Some(advances.sum::<Option<f32>>()? * height / CAP_HEIGHT)
    }

    /// `text` in `rect`: a shadow and an outline in `edge`, then the letters, shaded from the top down.
    pub(crate) fn mesh(&self, text: &str, rect: Rect, fill: [Color32; 2], edge: Color32) -> Mesh {
        let (mut mesh, unit) = (Mesh::with_texture(self.texture.id()), rect.height() / CAP_HEIGHT);
        let outlines = COLUMNS * ROWS / 2;
        for (first_cell, shift, colours) in
            [(outlines, vec2(0.2, 0.55), [edge; 2]), (outlines, Vec2::ZERO, [edge; 2]), (0, Vec2::ZERO, fill)]
        {
            let mut pen = rect.left_center() + (shift + vec2(GAP / 2.0 - MARGIN, 0.0)) * unit;
            for index in text.chars().filter_map(Self::index) {
                let (cell, first) = (first_cell + index, mesh.vertices.len() as u32);
                let across = (self.widths[index] + 2.0 * MARGIN) / CELL_UNITS;
                for (x, y) in [(0.0, 0.0), (across, 0.0), (0.0, 1.0), (across, 1.0)] {
                    mesh.vertices.push(Vertex {
                        pos: pen + vec2(x - SLANT * (y - 0.5), y - 0.5) * CELL_UNITS * unit,
                        uv: pos2(
                            ((cell % COLUMNS) as f32 + x) / COLUMNS as f32,
                            ((cell / COLUMNS) as f32 + y) / ROWS as f32,
                        ),
                        color: colours[y as usize],
                    });
                }
                mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
                pen.x += (self.widths[index] + GAP) * unit;
            }
        }
        mesh
    }
}
