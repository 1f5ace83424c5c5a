//! From shapes to SVG.

use std::fmt::{self, Write};

use maud::ToHtml;

use super::colour::PAPER;
use super::drawing::{Drawing, Position, Shape};
use super::text::Align;

/// A length, to a tenth of a pixel.
struct Length(f64);

struct Points<'a>(&'a [Position]);

impl Drawing {
    /// An `<svg>` element, whole as a file and safe to put in a page.
    pub fn svg(&self) -> String {
        self.svg_with(r#"font-family="Helvetica Neue,Arial,DejaVu Sans Condensed,sans-serif""#)
    }

    /// `font` is the attributes that choose the type.
    pub(super) fn svg_with(&self, font: &str) -> String {
        let (width, height) = self.size();
        let size = format!(r#"width="{width}" height="{height}""#);
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" stroke-linejoin="round" {font}><rect {size} fill="{PAPER}"/>"#
        );
        self.shapes
            .iter()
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
