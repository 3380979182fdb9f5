//! A drawing as SVG: a self-contained file, or a part of a page.

use super::{Drawing, Plotter, UNITS};
use crate::plot::figure::{Ink, Raster};
use crate::text::escape;
use plotters_svg::SVGBackend;

/// `image` gives the data address of a raster as a PNG.
pub fn svg(drawing: &Drawing, image: &dyn Fn(&Raster) -> String) -> String {
    let [width, height] = extent(drawing);
    let marks = marks(drawing);
    let raster = drawing.raster().map(|(raster, place)| {
        let [x, y, width, height] = place.map(|pixels| (pixels * UNITS) as i32);
        // Inkscape 1.2 knows only the older xlink:href, which every other reader knows too.
        format!(r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" xlink:href="{}"/>"#, escape(&image(&raster)))
    });
    let ([red, green, blue], [shown_width, shown_height]) =
        (drawing.style.palette[Ink::Paper.index()], drawing.size);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{shown_width}\" height=\"{shown_height}\" viewBox=\"0 0 {width} {height}\" stroke-linejoin=\"round\" role=\"img\">\n\
         <title>{}</title>\n<desc>{}</desc>\n<rect width=\"100%\" height=\"100%\" fill=\"rgb({red},{green},{blue})\"/>\n{}{marks}",
        escape(&drawing.figure.title),
        escape(format!("{} {}", drawing.figure.description, drawing.figure.footer).trim_end()),
        raster.unwrap_or_default(),
    )
}

/// Transparent, without the raster, and as large as its parent makes it.
pub fn inline_svg(drawing: &Drawing) -> String {
    let [width, height] = extent(drawing);
    format!(
        r#"<svg viewBox="0 0 {width} {height}" stroke-linejoin="round" role="img" aria-label="{}">{}"#,
        escape(&drawing.figure.description),
        marks(drawing)
    )
}

fn extent(drawing: &Drawing) -> [u32; 2] {
    drawing.size.map(|pixels| (pixels * UNITS) as u32)
}

/// All that follows the opening tag, since the backend's own takes its units for pixels.
fn marks(drawing: &Drawing) -> String {
    let mut drawn = String::new();
    // The backend divides every type size by 1.24.
    drawing.draw(&mut Plotter {
        backend: SVGBackend::with_string(&mut drawn, extent(drawing).into()),
        type_scale: 1.24,
    });
    drawn.split_once('\n').map_or("", |(_, marks)| marks).into()
}
