//! The colours of the plots, read from the style sheet through one probe for each ink.

use super::dom;
use crate::plot::draw::read_colour;
use crate::plot::figure::Ink;
use web_sys::Element;

/// Fills the `.inks` of this parent, and returns it.
pub fn make_probes(parent: &Element) -> Element {
    let probes = dom::find(parent, ".inks");
    let probe = |ink| format!(r#"<i class="k{ink}"></i>"#);
    probes.set_inner_html(&(0..Ink::COUNT).map(probe).collect::<String>());
    probes
}

/// False if an ink keeps its old value, as it does outside a page and while its colour is changing.
pub fn read(probes: &Element, palette: &mut [[u8; 3]; Ink::COUNT]) -> bool {
    let probes = std::iter::successors(probes.first_element_child(), Element::next_element_sibling);
    let mut is_complete = true;
    for (ink, probe) in palette.iter_mut().zip(probes) {
        match read_colour(&dom::computed(&probe, "color")) {
            Some(colour) => *ink = colour,
            None => is_complete = false,
        }
    }
    is_complete
}
