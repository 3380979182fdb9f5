//! Puts drawings on canvases.

use crate::plot::draw::{Drawing, Pen, Plotter, Style, UNITS};
use crate::plot::figure::Raster;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::{Clamped, JsCast, UnwrapThrowExt};
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, ImageData};

pub struct Canvas {
    pub element: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
}

impl Canvas {
    pub fn of(element: Element) -> Self {
        let element: HtmlCanvasElement = element.unchecked_into();
        Self {
            context: element.get_context("2d").ok().flatten().unwrap_throw().unchecked_into(),
            element,
        }
    }

    pub fn detached() -> Self {
        let document = web_sys::window().and_then(|window| window.document());
        Self::of(
            document.and_then(|document| document.create_element("canvas").ok()).unwrap_throw(),
        )
    }

    fn resize(&self, [width, height]: [u32; 2]) {
        if [self.element.width(), self.element.height()] != [width, height] {
            self.element.set_width(width);
            self.element.set_height(height);
        }
    }

    /// `ratio` is device pixels to the pixel. `scratch` carries the raster.
    pub fn draw(&self, drawing: &Drawing, ratio: f64, scratch: &Canvas) {
        self.draw_ground(drawing, ratio, scratch);
        self.with_pen(drawing, |pen| drawing.draw_over_ground(pen));
    }

    pub fn draw_ground(&self, drawing: &Drawing, ratio: f64, scratch: &Canvas) {
        self.clear(drawing.size.map(|size| (size * ratio).round().max(1.0) as u32));
        if let Some((raster, [left, top, width, height])) = drawing.raster() {
            scratch.put(&raster, drawing.style);
            self.scale(drawing, 1.0);
            _ = self.context.draw_image_with_html_canvas_element_and_dw_and_dh(
                &scratch.element,
                left,
                top,
                width,
                height,
            );
        }
        self.with_pen(drawing, |pen| drawing.draw_ground(pen));
    }

    /// `ground` is a canvas on which this drawing's ground has been drawn.
    pub fn draw_over(&self, ground: &Canvas, drawing: &Drawing) {
        self.clear([ground.element.width(), ground.element.height()]);
        _ = self.context.draw_image_with_html_canvas_element(&ground.element, 0.0, 0.0);
        self.with_pen(drawing, |pen| drawing.draw_over_ground(pen));
    }

    fn clear(&self, device: [u32; 2]) {
        self.resize(device);
        _ = self.context.reset_transform();
        self.context.clear_rect(0.0, 0.0, device[0].into(), device[1].into());
    }

    /// Makes so many units one pixel of the drawing.
    fn scale(&self, drawing: &Drawing, units: f64) {
        let across = f64::from(self.element.width()) / drawing.size[0] / units;
        let down = f64::from(self.element.height()) / drawing.size[1] / units;
        _ = self.context.set_transform(across, 0.0, 0.0, down, 0.0, 0.0);
    }

    fn with_pen(&self, drawing: &Drawing, draw: impl FnOnce(&mut dyn Pen)) {
        self.scale(drawing, UNITS);
        // Or a right-to-left page would turn −8 into 8−. web-sys has no setter for it.
        _ = js_sys::Reflect::set(&self.context, &"direction".into(), &"ltr".into());
        self.context.set_line_join("bevel");
        if let Some(backend) = CanvasBackend::with_canvas_object(self.element.clone()) {
            draw(&mut Plotter { backend, type_scale: 1.0 });
        }
    }

    pub fn put(&self, raster: &Raster, style: &Style) -> &Self {
        self.resize(
            [raster.width, raster.opacity.len() / raster.width].map(|pixels| pixels as u32),
        );
        if let Ok(image) = ImageData::new_with_u8_clamped_array(
            Clamped(&style.pixels(raster)),
            raster.width as u32,
        ) {
            _ = self.context.put_image_data(&image, 0.0, 0.0);
        }
        self
    }

    /// Fills in whatever is still transparent.
    pub fn back_with(&self, [red, green, blue]: [u8; 3]) -> &Self {
        _ = self.context.set_global_composite_operation("destination-over");
        self.context.set_fill_style_str(&format!("rgb({red},{green},{blue})"));
        self.context.fill_rect(0.0, 0.0, 1e6, 1e6);
        self
    }

    /// A data address.
    pub fn png(&self) -> String {
        self.element.to_data_url().unwrap_or_default()
    }
}
