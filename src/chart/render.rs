//! From shapes to SVG and PNG, through plotters' backends.

use std::fmt::Display;

use plotters::backend::{BitMapBackend, DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontTransform};

use super::colour::PAPER;
use super::drawing::{Drawing, Position, Shape};
use super::text::{Align, FAMILY};
use crate::{Error, Result};

/// Plotters draws on whole coordinates, so both formats have this many to a CSS pixel.
const ZOOM: u32 = 2;

/// Plotters centres a bitmap's text higher than an SVG's, by this share of its size.
const BITMAP_TEXT_DROP: f64 = 0.22;

impl Drawing {
    /// An `<svg>` element, whole as a file and safe to put in a page.
    pub fn svg(&self) -> String {
        let (width, height) = self.size();
        let mut svg = String::new();
        self.paint(SVGBackend::with_string(&mut svg, (width * ZOOM, height * ZOOM)), 0.0)
            .expect("writing to a string cannot fail");
        // What every shape repeats is said once instead, which halves the size. Quotes in a
        // designer's text are escaped, so only attributes can match.
        let shapes = svg.split_once('\n').map_or("", |(_, shapes)| shapes);
        let repeated = [r#" opacity="1""#, r#" stroke="none""#, &format!(r#" font-family="{FAMILY}""#)];
        let shapes = repeated.iter().fold(shapes.to_owned(), |shapes, text| shapes.replace(text, ""));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {} {}\" stroke-linejoin=\"round\" \
             font-family=\"Helvetica Neue,Arial,DejaVu Sans Condensed,sans-serif\">{}",
            width * ZOOM,
            height * ZOOM,
            shapes.replace('\n', ""),
        )
    }

    /// A PNG file's bytes, with two pixels to a CSS pixel.
    pub fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = (self.size().0 * ZOOM, self.size().1 * ZOOM);
        let mut pixels = vec![0; width as usize * height as usize * 3];
        self.paint(BitMapBackend::with_buffer(&mut pixels, (width, height)), BITMAP_TEXT_DROP)?;
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::FilterType::Up);
        encoder.set_compression(png::Compression::Default);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).map_err(failed)?;
        Ok(file)
    }

    fn paint(&self, mut backend: impl DrawingBackend, text_drop: f64) -> Result<()> {
        let (width, height) = backend.get_size();
        backend.draw_rect((0, 0), (width as i32, height as i32), &PAPER.filled(), true).map_err(failed)?;
        for shape in &self.shapes {
            paint_shape(&mut backend, shape, text_drop)?;
        }
        backend.present().map_err(failed)
    }
}

fn paint_shape(backend: &mut impl DrawingBackend, shape: &Shape, text_drop: f64) -> Result<()> {
    let zoom = f64::from(ZOOM);
    let whole = |&(x, y): &Position| ((x * zoom).round() as i32, (y * zoom).round() as i32);
    match shape {
        Shape::Block { area, colour } => {
            let corners = (whole(&(area.x, area.y)), whole(&(area.right(), area.bottom())));
            backend.draw_rect(corners.0, corners.1, &colour.filled(), true)
        }
        Shape::Line { points, colour, width } => {
            backend.draw_path(points.iter().map(whole), &colour.stroke_width((width * zoom).round() as u32))
        }
        Shape::Polygon { points, colour, opacity } => {
            backend.fill_polygon(points.iter().map(whole), &colour.mix(*opacity).filled())
        }
        Shape::Text { text, at, font, align, upright } => {
            let side = match align {
                Align::Left => HPos::Left,
                Align::Centre => HPos::Center,
                Align::Right => HPos::Right,
            };
            let turn = if *upright { FontTransform::Rotate270 } else { FontTransform::None };
            let style = font.description(zoom).transform(turn).color(&font.colour);
            // XML has no way to write these.
            let text = text.replace(
                |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
                " ",
            );
            let drop = text_drop * font.size;
            let at = if *upright { (at.0 + drop, at.1) } else { (at.0, at.1 + drop) };
            backend.draw_text(&text, &style.pos(Pos::new(side, VPos::Center)), whole(&at))
        }
    }
    .map_err(failed)
}

fn failed(error: impl Display) -> Error {
    Error::new(format!("cannot draw a chart: {error}"))
}
