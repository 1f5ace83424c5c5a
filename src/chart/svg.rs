//! From shapes to SVG.

use std::fmt::{self, Write};
use std::ops::Range;

use maud::ToHtml;

use super::colour::PAPER;
use super::drawing::{Drawing, Position, Shape};
use super::text::Align;

/// A length, to a tenth of a pixel.
struct Length(f64);

struct Points<'a>(&'a [Position]);

const FONT: &str = r#"font-family="Helvetica Neue,Arial,DejaVu Sans Condensed,sans-serif""#;

impl Drawing {
    /// An `<svg>` element, whole as a file and safe to put in a page.
    pub fn svg(&self) -> String {
        self.svg_with(FONT)
    }

    /// The same in pieces, from the top. None is taller than `tallest`, unless it is a single row of plots.
    pub fn svg_pieces(&self, tallest: f64) -> Vec<String> {
        let (mut cuts, bottom) = (vec![0.0], f64::from(self.size().1));
        for pair in self.breaks.windows(2) {
            if pair[1] - cuts[cuts.len() - 1] > tallest {
                cuts.push(pair[0]);
            }
        }
        cuts.push(bottom);
        cuts.windows(2).map(|ends| self.svg_between(ends[0]..ends[1], FONT)).collect()
    }

    /// `font` is the attributes that choose the type.
    pub(super) fn svg_with(&self, font: &str) -> String {
        self.svg_between(0.0..f64::from(self.size().1), font)
    }

    fn svg_between(&self, heights: Range<f64>, font: &str) -> String {
        let (width, top, height) = (self.size().0, heights.start, heights.end - heights.start);
        let size = format!(r#"width="{width}" height="{height}""#);
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 {top} {width} {height}" stroke-linejoin="round" {font}><rect y="{top}" {size} fill="{PAPER}"/>"#
        );
        (self.shapes.iter().filter(|shape| heights.contains(&shape.y().max(0.0))))
            .try_for_each(|shape| write_shape(&mut svg, shape))
            .expect("writing to a string cannot fail");
        svg + "</svg>"
    }
}

fn write_shape(svg: &mut String, shape: &Shape) -> fmt::Result {
    match shape {
        Shape::Block { area, colour } => {
            let [x, y, width, height] =
                [area.x, area.y, area.width.max(0.0), area.height.max(0.0)].map(Length);
            write!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#)
        }
        Shape::Line { points, colour, width } => {
            write!(
                svg,
                r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#,
                Points(points)
            )
        }
        Shape::Polygon { points, colour, opacity } => {
            let opacity = if *opacity < 1.0 { format!(r#" opacity="{opacity}""#) } else { String::new() };
            write!(svg, r#"<polygon points="{}" fill="{colour}"{opacity}/>"#, Points(points))
        }
        Shape::Text { text, at: (x, y), font, align, upright } => {
            match upright {
                true => write!(
                    svg,
                    r#"<text transform="translate({} {})rotate(-90)""#,
                    Length(x + font.drop()),
                    Length(*y)
                ),
                false => write!(svg, r#"<text x="{}" y="{}""#, Length(*x), Length(y + font.drop())),
            }?;
            let anchor = match align {
                Align::Left => "",
                Align::Centre => r#" text-anchor="middle""#,
                Align::Right => r#" text-anchor="end""#,
            };
            let weight = if font.bold { r#" font-weight="bold""# } else { "" };
            write!(svg, r#" font-size="{}" fill="{}"{anchor}{weight}>"#, font.size, font.colour)?;
            svg.push_str(&text.to_html().into_string());
            svg.write_str("</text>")
        }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 10.0).round() / 10.0)
    }
}

impl fmt::Display for Points<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&(x, y)| write!(f, "{},{} ", Length(x), Length(y)))
    }
}
