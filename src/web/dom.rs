//! Small helpers over web-sys, and the services that `www/host.js` provides.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, HtmlElement, HtmlInputElement, ShadowRoot};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;

    #[wasm_bindgen(js_name = saveFile)]
    pub fn save_file(name: &str, contents: &JsValue);

    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(field: &Element, report: &Element);

    #[wasm_bindgen(js_name = setFullScreen)]
    pub fn set_full_screen(element: &Element, on: bool);

    #[wasm_bindgen(js_name = prefersStillness)]
    pub fn prefers_stillness() -> bool;

    #[wasm_bindgen(js_name = isInView)]
    pub fn is_in_view(element: &Element) -> bool;

    /// The files that an event drops, pastes or chooses; or else its text.
    #[wasm_bindgen(js_name = sourcesOf)]
    pub fn sources_of(event: &Event) -> Array;

    #[wasm_bindgen(js_name = carriesFiles)]
    pub fn carries_files(event: &Event) -> bool;

    /// In the browser's storage. False where that is not allowed, or full.
    pub fn remember(key: &str, text: &str) -> bool;

    pub fn recall(key: &str) -> Option<String>;

    /// The whole of `mcmc-lab.js`.
    #[wasm_bindgen(js_name = scriptSource)]
    pub fn script_source() -> String;

    /// `None` if the script is written into its page.
    #[wasm_bindgen(js_name = scriptAddress)]
    pub fn script_address() -> Option<String>;

    /// The page that a link may point at: empty if there is none, `None` while that is being checked.
    #[wasm_bindgen(js_name = sharedPage)]
    pub fn shared_page(is_page: bool) -> Option<String>;
}

pub fn try_find(parent: &Element, selector: &str) -> Option<Element> {
    parent.query_selector(selector).ok().flatten()
}

/// For parts that the markup is known to have.
pub fn find(parent: &Element, selector: &str) -> Element {
    try_find(parent, selector).unwrap_throw()
}

pub fn find_all(parent: &Element, selector: &str) -> impl Iterator<Item = Element> + use<> {
    let found = parent.query_selector_all(selector).unwrap_throw();
    (0..).map_while(move |index| found.item(index).map(JsCast::unchecked_into))
}

/// In the shadow root that holds this element.
pub fn focused(inside: &Element) -> Option<Element> {
    inside.get_root_node().unchecked_into::<ShadowRoot>().active_element()
}

/// A control that was made again takes over the focus from its earlier self.
pub fn keep_focus(inside: &Element, focused: Option<Element>) {
    let shadow: ShadowRoot = inside.get_root_node().unchecked_into();
    let gone = focused.filter(|old| !old.is_connected());
    gone.and_then(|old| shadow.get_element_by_id(&old.id())).inspect(focus);
}

pub fn attribute(element: &Element, name: &str) -> String {
    element.get_attribute(name).unwrap_or_default()
}

pub fn set(element: &Element, name: &str, value: &str) {
    _ = element.set_attribute(name, value);
}

/// Unlike a `style` attribute, this needs no leave from a Content Security Policy.
pub fn set_style(element: &Element, property: &str, value: &str) {
    _ = element.unchecked_ref::<HtmlElement>().style().set_property(property, value);
}

/// A new element, at one of the places of `insertAdjacentElement`.
pub fn insert(beside: &Element, place: &str, tag: &str) -> Option<Element> {
    let element = beside.owner_document()?.create_element(tag).ok()?;
    beside.insert_adjacent_element(place, &element).ok()?
}

pub fn toggle(element: &Element, name: &str, on: bool) {
    _ = element.toggle_attribute_with_force(name, on);
}

pub fn focus(element: &Element) {
    _ = element.unchecked_ref::<HtmlElement>().focus();
}

/// An input, a select or a text area: all have the same `name` and `value`.
pub fn field(element: &Element) -> &HtmlInputElement {
    element.unchecked_ref()
}

/// Device pixels to the pixel.
pub fn pixel_ratio() -> f64 {
    web_sys::window().map_or(1.0, |window| window.device_pixel_ratio())
}

pub fn computed(element: &Element, property: &str) -> String {
    let style =
        web_sys::window().and_then(|window| window.get_computed_style(element).ok().flatten());
    style.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default()
}

/// An element whose contents are written only when they change.
pub struct Live {
    pub element: Element,
    shown: String,
}

impl Live {
    pub fn find(parent: &Element, selector: &str) -> Self {
        Self::of(find(parent, selector))
    }

    pub fn of(element: Element) -> Self {
        Self { element, shown: String::new() }
    }

    /// True if the contents were replaced.
    pub fn html(&mut self, html: String) -> bool {
        self.show(html, Element::set_inner_html)
    }

    pub fn text(&mut self, text: String) -> bool {
        self.show(text, |element, text| element.set_text_content(Some(text)))
    }

    pub fn show(&mut self, contents: String, write: fn(&Element, &str)) -> bool {
        let differs = contents != self.shown;
        if differs {
            write(&self.element, &contents);
            self.shown = contents;
        }
        differs
    }
}

pub fn is_pasting(event: &Event) -> bool {
    js_sys::Reflect::get(event, &"inputType".into()).is_ok_and(|kind| kind == "insertFromPaste")
}
