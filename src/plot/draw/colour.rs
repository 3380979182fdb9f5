//! Colours as a browser reports them.

/// Reads the two forms of a computed sRGB colour: `rgb(0, 104, 168)` and `color(srgb 0 0.41 0.66)`.
pub fn read_colour(computed: &str) -> Option<[u8; 3]> {
    let (channels, scale) = match computed.split_once('(')? {
        ("rgb" | "rgba", channels) => (channels, 1.0),
        ("color", rest) => (rest.strip_prefix("srgb ")?, 255.0),
        _ => return None,
    };
    let mut numbers = channels.split([' ', ',', ')']).filter_map(crate::text::parse);
    let mut channel = || numbers.next().map(|value| (value * scale).round() as u8);
    Some([channel()?, channel()?, channel()?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_are_read_and_a_wider_gamut_is_clamped() {
        assert_eq!(read_colour("rgba(0, 104, 168, 0.5)"), Some([0, 104, 168]));
        assert_eq!(read_colour("color(srgb 1.2e-7 0.407843 0.658824)"), Some([0, 104, 168]));
        assert_eq!(read_colour("color(srgb 1.09 -0.2 0.5 / 0.5)"), Some([255, 0, 128]));
        assert_eq!(read_colour("oklab(0.5 0.1 0.1)"), None);
        assert_eq!(read_colour(""), None);
    }
}
