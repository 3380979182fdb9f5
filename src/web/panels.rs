//! The panels in the page: their markup, and keeping their pictures and words current.

use super::arrangement;
use super::canvas::Canvas;
use super::dom::{self, Live};
use super::inks;
use super::pace::Pace;
use super::parameters::Parameters;
use super::plot::{Age, Moment, Plot};
use super::tiles::Tiles;
use crate::lab::{Lab, Needs};
use crate::plot::draw::Style;
use crate::plot::figure::Point;
use crate::plot::{self, Content, Panel, View};
use crate::settings::Key;
use crate::text;
use web_sys::{Element, ResizeObserver};

pub struct Panels {
    root: Element,
    story: Live,
    markup: Live,
    results: Live,
    probes: Element,
    observer: ResizeObserver,
    scratch: Canvas,
    pub style: Style,
    pub needs: Needs,
    pub plots: Vec<Plot>,
    texts: Vec<(&'static Panel, usize, Live)>,
    tiles: Vec<Tiles>,
    parameters: Option<Parameters>,
    /// The plot that has waited longest for its turn.
    next: usize,
    pub is_measured: bool,
    pub is_coloured: bool,
}

impl Panels {
    pub fn new(root: &Element, observer: ResizeObserver) -> Self {
        Self {
            root: root.clone(),
            story: Live::find(root, ".story"),
            markup: Live::find(root, ".panels"),
            results: Live::find(root, ".results"),
            probes: inks::make_probes(root),
            observer,
            scratch: Canvas::detached(),
            style: Style { palette: Default::default(), type_size: 14.0 },
            needs: Needs::NOTHING,
            plots: Vec::new(),
            texts: Vec::new(),
            tiles: Vec::new(),
            parameters: None,
            next: 0,
            is_measured: false,
            is_coloured: false,
        }
    }

    /// Rebuilds the markup if other panels or rows are wanted.
    pub fn arrange(&mut self, lab: &Lab, acting: bool) {
        let panels = plot::shown(lab, acting);
        self.needs = panels.iter().fold(Needs::ADVICE, |needs, panel| needs.and(panel.needs));
        self.story.html(plot::story(lab, &panels));
        dom::toggle(&self.root, "data-all-figures", lab.settings().is_set(Key::AllFigures));
        dom::toggle(&self.root, "data-verdict", lab.settings().shows("verdict"));
        let (stage, results) =
            (arrangement::stage(lab, &panels), arrangement::results(lab, &panels));
        let has_new_results = self.results.html(results);
        if !self.markup.html(stage) && !has_new_results {
            return;
        }
        (self.plots, self.texts, self.tiles, self.parameters) = Default::default();
        (self.next, self.is_measured) = (0, false);
        self.observer.disconnect();
        for (row, panel) in
            (0..lab.rows().len()).flat_map(|row| panels.iter().map(move |&panel| (row, panel)))
        {
            let Some(element) = dom::try_find(
                &self.root,
                &format!(r#"[data-panel="{}"][data-row="{row}"]"#, panel.name),
            ) else {
                continue;
            };
            match panel.content {
                Content::Figure(make) => {
                    let plot = self.plots.push_mut(Plot::new(&element, panel, row, make));
                    self.observer.observe(plot.canvas());
                }
                Content::Readouts(make) => self.tiles.push(Tiles::new(&element, row, make)),
                Content::Parameters => self.parameters = Some(Parameters::new(&element)),
                _ => self.texts.push((panel, row, Live::find(&element, "div"))),
            }
        }
        // At once, so that the row that was clicked can keep the focus.
        let view = View { lab, index: 0, phase: None, size: [0.0; 2] };
        self.parameters.iter_mut().for_each(|parameters| parameters.write(&view));
    }

    pub fn write(&mut self, lab: &Lab, phase: Option<f64>) {
        let view = |index: usize| View { lab, index, phase, size: [0.0; 2] };
        for (panel, row, live) in &mut self.texts {
            live.html(match panel.content {
                Content::Text(make) => make(&view(*row)),
                Content::Table(make) => make(lab),
                _ => continue,
            });
        }
        // A run writes again in a moment, by when the rows may have been scrolled to.
        let is_wanted =
            |parameters: &&mut Parameters| !Pace::is_playing(lab) || parameters.is_in_view();
        self.parameters
            .iter_mut()
            .filter(is_wanted)
            .for_each(|parameters| parameters.write(&view(0)));
        self.tiles.iter_mut().for_each(|tiles| tiles.write(&view(tiles.row)));
    }

    pub fn outdate(&mut self, age: Age) {
        self.plots.iter_mut().for_each(|plot| plot.age = plot.age.max(age));
    }

    /// Of the oldest plot.
    pub fn age(&self) -> Age {
        self.plots.iter().map(|plot| plot.age).max().unwrap_or(Age::Current)
    }

    /// Paints outdated plots in turn, until the deadline: those in view, and others from the age given.
    pub fn paint(&mut self, lab: &Lab, moment: Moment, unseen: Option<Age>, deadline: f64) {
        if !self.is_coloured {
            self.is_coloured = inks::read(&self.probes, &mut self.style.palette);
            self.plots.iter_mut().for_each(Plot::forget);
        }
        if !std::mem::replace(&mut self.is_measured, true) {
            // A caption's length can change its plot's height, so captions go first.
            self.plots
                .iter_mut()
                .for_each(|plot| plot.ensure_caption(lab, moment.phase, &self.style));
            let font_size = dom::computed(&self.probes, "font-size");
            self.style.type_size = text::parse(font_size.trim_end_matches("px")).unwrap_or(14.0);
            self.plots.iter_mut().for_each(Plot::measure);
        }
        // All reading of the layout comes before any writing.
        let is_due: Vec<bool> = self
            .plots
            .iter()
            .map(|plot| {
                plot.age > Age::Current
                    && (unseen.is_some_and(|age| plot.age >= age) || plot.is_in_view())
            })
            .collect();
        for _ in 0..self.plots.len() {
            let index = self.next;
            self.next = (index + 1) % self.plots.len();
            if is_due[index] {
                self.plots[index].paint(lab, moment, &self.style, &self.scratch);
                if dom::now() > deadline {
                    break;
                }
            }
        }
    }

    pub fn is_easing(&self) -> bool {
        self.plots.iter().any(|plot| plot.axes.is_easing() && plot.is_in_view())
    }

    /// Reads off this canvas at this pixel, and no other.
    pub fn probe(&mut self, place: Option<(&Element, Point)>) {
        for plot in &mut self.plots {
            plot.probe(place.filter(|place| place.0 == plot.canvas()).map(|place| place.1));
        }
    }

    pub fn plot_of(&self, canvas: &Element) -> Option<usize> {
        self.plots.iter().position(|plot| plot.canvas() == canvas)
    }
}
