//! Models to start from. The bioassay's data are those of Racine et al. (1986), and the eight
//! schools' those of Rubin (1981); the rest are simulated or made up.

pub struct ModelExample {
    pub name: &'static str,
    pub label: &'static str,
    /// A line for its card among the others.
    pub summary: &'static str,
    pub model: &'static str,
    pub data: &'static str,
    /// Something to ask its draws.
    pub question: &'static str,
}

impl ModelExample {
    /// The settings for its card's picture.
    pub fn picture(&self) -> &'static str {
        match self.name {
            "eight-schools-centred" => "at=1300&panels=plane&pairs=3,2",
            "unidentified" => "at=600&panels=plane",
            _ => "at=600",
        }
    }
}

macro_rules! example {
    ($name:literal, $label:literal, $summary:literal, $question:literal $(, $data:literal)?) => {
        ModelExample {
            name: $name,
            label: $label,
            summary: $summary,
            model: include_str!(concat!("../../www/models/", $name, ".model")),
            data: concat!($(include_str!(concat!("../../www/models/", $data, ".csv")))?),
            question: $question,
        }
    };
}

/// The first is the one that runs unless a model or another example is given.
pub static MODELS: &[ModelExample] = &[
    example!("line", "A line", "Which lines could have made these points?", "b > 0.7", "line"),
    example!(
        "beta-binomial",
        "Beta-binomial",
        "A coin's bias, from a prior and ten flips.",
        "theta > 0.5"
    ),
    example!(
        "normal-normal",
        "Normal-normal",
        "A mean, between the prior's and the data's.",
        "mu > 2"
    ),
    example!(
        "bioassay",
        "Bioassay",
        "Logistic regression: what dose kills half?",
        "ld50 < 0",
        "bioassay"
    ),
    example!(
        "eight-schools",
        "Eight schools",
        "Groups that borrow from one another.",
        "theta[A] > theta[C]",
        "eight-schools"
    ),
    example!(
        "eight-schools-centred",
        "Schools, centred",
        "The same model, written as a funnel.",
        "tau < 1",
        "eight-schools"
    ),
    example!(
        "unidentified",
        "Unidentified",
        "The data know only a sum; priors do the rest.",
        "a > b"
    ),
    example!(
        "mixture",
        "A mixture",
        "Two clusters, and no telling which is first.",
        "abs(m2 - m1)",
        "mixture"
    ),
    example!(
        "ar2",
        "AR(2)",
        "A series that remembers its last two values.",
        "phi1^2 + 4*phi2 < 0",
        "ar2"
    ),
];
