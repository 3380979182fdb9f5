//! One mark, with its points already in pixels.

use super::pen::{Paint, Pen};
use super::{Style, clip};
use crate::plot::figure::{Form, Mark, Point, between, distance};

pub fn draw(
    pen: &mut dyn Pen,
    style: &Style,
    mark: &Mark,
    pixels: Vec<Point>,
    bounds: clip::Bounds,
) {
    let zoom = style.zoom();
    let size = mark.size * zoom;
    let paint = style.paint(mark.ink, mark.opacity, size);
    let outline = Paint { size: (0.45 * size).clamp(zoom, 2.5 * zoom), ..paint };
    let roomy = bounds.map(|(low, high)| (low - 0.5, high + 0.5));
    match mark.form {
        Form::Area => pen.area(&clip::area(bounds, pixels), paint),
        Form::Line | Form::Arrow => {
            clip::line(roomy, &pixels).iter().for_each(|stretch| pen.line(stretch, paint));
            if let (Form::Arrow, &[.., from, tip]) = (mark.form, &pixels[..])
                && clip::contains(roomy, tip)
                && from != tip
            {
                let length = 5.0 * zoom + 2.0 * size;
                let [dx, dy] =
                    [0, 1].map(|axis| length * (tip[axis] - from[axis]) / distance(from, tip));
                pen.area(
                    &[
                        tip,
                        [tip[0] - dx - 0.45 * dy, tip[1] - dy + 0.45 * dx],
                        [tip[0] - dx + 0.45 * dy, tip[1] - dy - 0.45 * dx],
                    ],
                    paint,
                );
            }
        }
        Form::Dashed => clip::line(roomy, &pixels)
            .iter()
            .for_each(|stretch| dash(pen, stretch, paint, 6.0 * zoom)),
        Form::Dots | Form::Rings | Form::Crosses => {
            let seen = pixels.into_iter().filter(|&pixel| clip::contains(roomy, pixel));
            for [x, y] in seen {
                if mark.form == Form::Crosses {
                    let [a, b, c, d] = corners([(x - size, x + size), (y - size, y + size)]);
                    pen.line(&[a, c, [x, y], b, d], outline);
                } else {
                    pen.circle([x, y], size, outline, mark.form == Form::Dots);
                }
            }
        }
    }
}

pub fn corners([(left, right), (top, bottom)]: clip::Bounds) -> [Point; 4] {
    [[left, top], [right, top], [right, bottom], [left, bottom]]
}

/// plotters has no dashes.
fn dash(pen: &mut dyn Pen, points: &[Point], paint: Paint, length: f64) {
    let (mut dash, mut left, mut is_down) = (points[..points.len().min(1)].to_vec(), length, true);
    for pair in points.windows(2) {
        let (total, mut done) = (distance(pair[0], pair[1]), 0.0);
        while total - done > left {
            done += left;
            let end = between(pair[0], pair[1], done / total);
            dash.push(end);
            if is_down {
                pen.line(&dash, paint);
            }
            (dash, left, is_down) =
                (vec![end], if is_down { 0.8 * length } else { length }, !is_down);
        }
        left -= total - done;
        dash.push(pair[1]);
    }
    if is_down {
        pen.line(&dash, paint);
    }
}
