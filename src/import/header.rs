//! The names of columns, and what each suggests about its role.

use super::cells::{self, is_among, is_digits};
use super::{Problem, Role, abreast, words};

#[derive(Clone)]
pub struct Heading {
    pub name: String,
    pub role: Role,
    /// The role is no guess.
    pub certain: bool,
    /// The name is made up.
    pub nameless: bool,
}

impl Heading {
    pub fn named(name: &str) -> Self {
        // A sampler's column keeps its role beside a chain's label, as in `X1.divergent__`.
        let own = abreast::split(name).map_or(abreast::without_repeat(name), |it| it.1);
        let is_internal = own.ends_with("__");
        let role = role_of(if is_internal { own } else { name });
        let certain = is_internal && (role != Role::Ignored || is_among(own, STAN_STATISTICS));
        Self { name: name.into(), role, certain, nameless: false }
    }

    /// `number` counts from 1.
    pub fn nameless(number: usize, of: usize) -> Self {
        let name = if of == 1 { "x".into() } else { format!("x{number}") };
        Self { name, role: Role::Parameter, certain: false, nameless: true }
    }

    fn fix(&mut self, role: Role) {
        (self.role, self.certain) = (role, true);
    }
}

const ROLES: [(Role, &str); 7] = [
    (Role::Chain, "chain chains chain_id chain__ chain_idx walker"),
    (Role::Draw, "draw iteration iter iter__ draw__ draw_idx"),
    (Role::Divergent, "divergent__ divergent diverging numerical_error"),
    (Role::Energy, "energy__ hamiltonian_energy"),
    (Role::Accepted, "accept_stat__ accepted accept is_accept"),
    (Role::WarmUp, "burn_in burnin burn-in burn.in warmup warm_up warm-up"),
    (Role::Ignored, "log_weight"),
];

pub fn role_of(name: &str) -> Role {
    let name = name.strip_prefix('.').unwrap_or(name);
    let other = if name.ends_with("__") { Role::Ignored } else { Role::Parameter };
    ROLES.iter().find(|(_, names)| is_among(name, names)).map_or(other, |&(role, _)| role)
}

/// The names in a line. A comma inside brackets, as in `a[1,2]`, needs no quotes.
pub fn split(line: &str, separator: u8) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let mut open = false;
    for cell in cells::split(line, separator) {
        match names.last_mut() {
            Some(last) if open => last.extend([",", cell]),
            _ => names.push(unescape(cells::unquote(cell))),
        }
        let bracket = cell.bytes().rfind(|byte| b"[]\"".contains(byte));
        open = separator == b',' && bracket.map_or(open, |bracket| bracket == b'[');
    }
    while names.last().is_some_and(String::is_empty) {
        names.pop();
    }
    names
}

/// Undoes doubled quotes, and the apostrophe that keeps a spreadsheet from seeing a formula.
fn unescape(name: &str) -> String {
    let name = match name.as_bytes() {
        [b'\'', b'=' | b'+' | b'-' | b'@', ..] => &name[1..],
        _ => name,
    };
    let mut doubled = false;
    let is_kept = |&character: &char| {
        doubled = character == '"' && !doubled;
        doubled || character != '"'
    };
    name.chars().filter(is_kept).collect()
}

/// Whether these are the names of this page's own export.
pub fn is_export(names: &[String]) -> bool {
    let end = names.len() - usize::from(names.last().is_some_and(|last| last == "divergent"));
    end > 3 && names[0] == "chain" && names[1] == "draw" && names[end - 1] == "burn_in"
}

/// `numbered` says that the names are only positions, as pandas writes them.
pub fn headings(names: &[String], numbered: bool) -> Result<Vec<Heading>, Problem> {
    if is_export(names) {
        return Ok(of_export(names));
    }
    let has = |list: &str| names.iter().any(|name| is_among(name, list));
    if has("mean") && has("rhat r_hat n_eff ess_bulk mcse se_mean 2.5% 50% q5") {
        return Err(Problem::Summary);
    }
    let is_pymc = has("diverging");
    let labels = names.iter().take_while(|name| name.is_empty()).count() % names.len().max(1);
    let mut headings = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let in_r = name.strip_prefix("[,").and_then(|rest| rest.strip_suffix(']'));
        let mut heading = Heading::named(name);
        if index < labels {
            // pandas writes the levels of an index from the outside in.
            heading.name = words::ROW_LABELS.into();
            heading.fix(if index + 2 == labels { Role::Chain } else { Role::Draw });
            heading.nameless = true;
        } else if let Some(number) = in_r.and_then(|number| number.parse().ok()) {
            heading = Heading::nameless(number, 0);
        } else if name.is_empty() || numbered && is_digits(name) {
            heading = Heading::nameless(index + 1 - labels, names.len() - labels);
        } else if let Some((group, variable)) = of_arviz(name) {
            heading = Heading::named(variable);
            heading.fix(match group {
                "posterior" => Role::Parameter,
                "sample_stats" => statistic(variable),
                _ => Role::Ignored,
            });
        } else if is_pymc && is_among(name, PYMC_STATISTICS) {
            heading.fix(statistic(name));
        }
        headings.push(heading);
    }
    Ok(headings)
}

const STAN_STATISTICS: &str = "lp__ stepsize__ treedepth__ n_leapfrog__ int_time__";
const PYMC_STATISTICS: &str =
    "energy acceptance_rate lp tree_depth n_steps step_size energy_error max_energy_error";

fn statistic(name: &str) -> Role {
    match name {
        "diverging" => Role::Divergent,
        "energy" => Role::Energy,
        "acceptance_rate" => Role::Accepted,
        _ => Role::Ignored,
    }
}

/// ArviZ names a column `('posterior', 'mu')` or `('posterior', 'theta[0]', 0)`.
fn of_arviz(name: &str) -> Option<(&str, &str)> {
    let mut parts = name.strip_prefix("('")?.split('\'');
    Some((parts.next()?, parts.nth(1)?))
}

/// Position decides here, so that a parameter may have any name.
fn of_export(names: &[String]) -> Vec<Heading> {
    let last = names.len() - 1;
    let burn_in = if names[last] == "divergent" { last - 1 } else { last };
    let is_run = names[burn_in - 2] == "alpha" && names[burn_in - 1] == "accepted";
    let proposal = names.iter().position(|name| is_run && name == "proposal").unwrap_or(burn_in);
    let heading = |(index, name): (usize, &String)| {
        let mut heading = Heading::named(name);
        if (2..proposal).contains(&index) {
            heading.role = Role::Parameter;
        } else if heading.role == Role::Parameter {
            heading.role = Role::Ignored;
        }
        Heading { certain: true, ..heading }
    };
    names.iter().enumerate().map(heading).collect()
}
