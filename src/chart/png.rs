//! From shapes to PNG.

use std::fmt::Display;

use tiny_skia::{Color, FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};
use ttf_parser::OutlineBuilder;

use super::colour::Colour;
use super::drawing::{Drawing, Position, Shape};
use super::text::{Align, Font, font_files, needs_shaping};
use crate::{Error, Result, host};

/// Pixels to a CSS pixel.
const ZOOM: u32 = 2;

impl Drawing {
    /// A PNG file's bytes.
    pub fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = (self.size().0 * ZOOM, self.size().1 * ZOOM);
        let mut picture = Pixmap::new(width, height).ok_or_else(|| failed("it is too large"))?;
        // The host's renderer is slower, and its fonts differ between machines, so it gets only what needs it.
        let is_shaped =
            self.shapes.iter().any(|shape| matches!(shape, Shape::Text { text, .. } if needs_shaping(text)));
        let svg = || self.svg_with(r#"font-family="DejaVu Sans" font-stretch="semi-condensed""#);
        if !(is_shaped && host::render_svg(&svg(), font_files(), &mut picture)) {
            picture.data_mut().fill(u8::MAX);
            for shape in &self.shapes {
                paint(&mut picture, shape);
            }
        }
        // Every pixel is opaque. Its alpha takes less time to compress than to take out.
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fastest);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(picture.data()))
            .map_err(failed)?;
        Ok(file)
    }
}

/// `None` if the shape covers nothing.
fn paint(picture: &mut Pixmap, shape: &Shape) -> Option<()> {
    let zoom = Transform::from_scale(ZOOM as f32, ZOOM as f32);
    match shape {
        Shape::Block { area, colour } => {
            let [left, top, right, bottom] = [area.x, area.y, area.right(), area.bottom()]
                .map(|edge| (edge * f64::from(ZOOM)).round() as f32);
            let sharp = Paint { anti_alias: false, ..ink(*colour, 1.0) };
            picture.fill_rect(
                Rect::from_ltrb(left, top, right, bottom)?,
                &sharp,
                Transform::identity(),
                None,
            );
        }
        Shape::Line { points, colour, width } => {
            let stroke = Stroke { width: *width as f32, line_join: LineJoin::Round, ..Stroke::default() };
            picture.stroke_path(&path_through(points)?, &ink(*colour, 1.0), &stroke, zoom, None);
        }
        Shape::Polygon { points, colour, opacity } => {
            picture.fill_path(&path_through(points)?, &ink(*colour, *opacity), FillRule::Winding, zoom, None);
        }
        Shape::Text { text, at: (x, y), font, align, upright } => {
            let share = match align {
                Align::Left => 0.0,
                Align::Centre => 0.5,
                Align::Right => 1.0,
            };
            let place =
                (zoom.pre_translate(*x as f32, *y as f32).pre_rotate(if *upright { -90.0 } else { 0.0 }))
                    .pre_translate((-share * font.width(text)) as f32, font.drop() as f32);
            picture.fill_path(&outline(text, *font)?, &ink(font.colour, 1.0), FillRule::Winding, place, None);
        }
    }
    Some(())
}

fn ink(Colour(red, green, blue): Colour, opacity: f64) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(Color::from_rgba8(red, green, blue, (opacity * 255.0) as u8));
    paint
}

fn path_through(points: &[Position]) -> Option<Path> {
    let (mut path, (&(x, y), rest)) = (PathBuilder::new(), points.split_first()?);
    path.move_to(x as f32, y as f32);
    rest.iter().for_each(|&(x, y)| path.line_to(x as f32, y as f32));
    path.finish()
}

/// From the start of its baseline.
fn outline(text: &str, font: Font) -> Option<Path> {
    let scale = font.size as f32 / f32::from(font.face().units_per_em());
    let mut pen = Pen { path: PathBuilder::new(), left: 0.0, scale };
    for (glyph, width) in font.glyphs(text) {
        font.face().outline_glyph(glyph, &mut pen);
        pen.left += width as f32;
    }
    pen.path.finish()
}

/// Takes a glyph's outline from the font's units, in which y runs upwards, to pixels.
struct Pen {
    path: PathBuilder,
    left: f32,
    scale: f32,
}

impl Pen {
    fn at(&self, x: f32, y: f32) -> (f32, f32) {
        (self.left + x * self.scale, -y * self.scale)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.at(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.at(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let ((x1, y1), (x, y)) = (self.at(x1, y1), self.at(x, y));
        self.path.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let ((x1, y1), (x2, y2), (x, y)) = (self.at(x1, y1), self.at(x2, y2), self.at(x, y));
        self.path.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

fn failed(error: impl Display) -> Error {
    Error::new(format!("cannot draw a chart: {error}"))
}
