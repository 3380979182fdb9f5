//! A drawing as a self-contained SVG file.

use super::{Drawing, Plotter, UNITS};
use crate::plot::figure::{Ink, Raster};
use crate::text::escape;
use plotters_svg::SVGBackend;

/// `image` gives the data address of a raster as a PNG.
pub fn svg(drawing: &Drawing, image: &dyn Fn(&Raster) -> String) -> String {
    let [width, height] = drawing.size.map(|pixels| (pixels * UNITS) as u32);
    let mut drawn = String::new();
    // The backend divides every type size by 1.24.
    drawing.draw(&mut Plotter {
        backend: SVGBackend::with_string(&mut drawn, (width, height)),
        type_scale: 1.24,
    });
    // The backend's own opening tag takes its units for pixels.
    let marks = drawn.split_once('\n').map_or("", |(_, marks)| marks);
    let raster = drawing.figure.raster.as_ref().map(|raster| {
        let [x, y, width, height] = drawing.place(raster).map(|pixels| (pixels * UNITS) as i32);
        format!(r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" href="{}"/>"#, escape(&image(raster)))
    });
    let ([red, green, blue], [shown_width, shown_height]) =
        (drawing.style.palette[Ink::Paper.index()], drawing.size);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{shown_width}\" height=\"{shown_height}\" viewBox=\"0 0 {width} {height}\" stroke-linejoin=\"round\" role=\"img\">\n\
         <title>{}</title>\n<desc>{}</desc>\n<rect width=\"100%\" height=\"100%\" fill=\"rgb({red},{green},{blue})\"/>\n{}{marks}",
        escape(&drawing.figure.title),
        escape(&drawing.figure.description),
        raster.unwrap_or_default(),
    )
}
