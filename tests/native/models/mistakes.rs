use super::*;
use mcmc_lab::Lab;

const DATA: &str = "site,dose,deaths\nA,1,0\nA,2,3\nB,3,-1";

#[test]
fn each_mistake_names_its_line_and_its_word() {
    for (model, word, expected) in [
        (
            "a ~ normal(0, 1)\ndeaths ~ normal(a*dos, 1)",
            "dos,",
            "Line 2 … “dos” is an unknown name … Did you mean dose?",
        ),
        ("deaths ~ normal(0, sigma)", "sigma", "Line 1 … “sigma” … has no prior"),
        ("m ~ normal(a, 1)\na = b + 1\nb = 2*a", "a =", "Line 2 … circle: a → b → a"),
        (
            "r ~ gamma(1, 1)\n\ndeaths ~ poisson(r)",
            "deaths",
            "Line 3 … “deaths” is −1 in row 3, outside the support of poisson",
        ),
        (
            "p ~ beta(1, 1); dose ~ binomial(2, p)",
            "dose",
            "“dose” is 3 in row 3 … at most n, which is 2",
        ),
        ("k ~ poisson(3)", "k", "Line 1 … “k” … discrete parameter"),
        ("// mine\ndata { int N; }\nparameters { real a; }", "data", "Line 2 … Stan"),
        (
            "a ~ normal(0, 1)\ndeaths ~ normal(2a, 1)",
            "a, 1",
            "Line 2 … before “a”. A product needs *",
        ),
        ("a ~ normol(0, 1)", "normol", "Did you mean normal?"),
        ("a ~ normal(0)", "normal", "write normal(mean, sd)"),
        (
            "a, dose ~ normal(0, 1); deaths ~ normal(a*dose, 1)",
            "dose ~",
            "“dose” is data, so this line has no parameter",
        ),
        (
            "a, b ~ normal(0, 1); dose ~ normal(a, 1); daeths ~ normal(b, 1)",
            "daeths",
            "Did you mean deaths?",
        ),
        (
            "a[site] ~ flat(); target += normal_lpdf(a[site] | 0, 1)",
            "target",
            "one value for each site, but would count once for every row",
        ),
        ("a ~ flat(); target += dnorm(dose, a, 1)", "dnorm", "add log = TRUE"),
        (
            "a ~ flat(); target += normal_lccdf(dose | a, 1)",
            "normal_lccdf",
            "pnorm(y, m, s, lower.tail = FALSE",
        ),
        ("a ~ normal(0, 1) T[0,]", "T[", "write a bound after a comma"),
        ("a ~ flat(); deaths ~ normal(adose, 1)", "adose", "Did you mean a*dose?"),
        ("a ~ flat(); deaths ~ normal(a*(site == \"C\"), 1)", "site", "has no row with “C”"),
        (
            "a ~ flat(); m = a*dose; deaths ~ normal(m - mean(m), 1)",
            "m), 1",
            "not made of data alone",
        ),
        ("a ~ flat(); deaths ~ normal(a*mean(log(dose)), 1)", "mean", "a line of its own first"),
        ("a ~ flat(); dose = dose - mean(dose)", "dose =", "circle: dose → dose"),
        ("a[site, dose] ~ normal(0, 1)", "site", "An index is one column"),
        ("a ~ flat(); deaths ~ dgampois(a, 1)", "dgampois", "neg_binomial_2"),
        ("a ~ N(0, 4)", "N", "an SD or a variance"),
        ("a ~ normal(0, s)\ns = 0", "a", "the sd of normal must be above 0, not 0"),
        ("a ~ normal(0, 1); a ~ normal(1, 1)", "a ~ normal(1", "two priors"),
        (
            "a ~ normal(0, 1); deaths ~ normal(a*site, 1)",
            "site",
            "“A” in row 1, which is not a number",
        ),
        ("a ~ normal(0, 1); deaths[i] ~ normal(a, 1)", "i]", "leave [i] out"),
        ("a[site] ~ normal(dose, 1)", "a[", "cannot use dose, which differs within a site"),
        ("a ~ normal(0, 1); death ~ normal(a, 1)", "death", "Did you mean deaths?"),
        ("a ~ normal(0, 1); deaths ~ normal(a, 1), deaths > 0", "deaths", "Data cannot be bounded"),
        ("a ~ uniform(0, 1), a > 2", "a", "no room"),
        ("s ~ flat(); log(s) ~ normal(0, 1)", "s) ~", "is not data"),
        ("a ~ flat(); z = [1, 2]; deaths ~ normal(a + z, 1)", "z, 1", "has 2 rows"),
        ("s = 5", "s", "no parameter"),
    ] {
        let error = Lab::open(&query(model, DATA))
            .err()
            .unwrap_or_else(|| panic!("{model} was not refused"));
        assert!(
            expected.split(" … ").all(|part| error.message.contains(part)),
            "{model}: {}",
            error.message
        );
        let at: String = model.chars().skip(error.position.unwrap()).collect();
        assert!(at.starts_with(word), "{model}: marked at {at:?}");
    }
    assert!(
        refusal(&query("a ~ normal(0, 1); deaths ~ normal(0, -exp(a))", DATA))
            .contains("cannot start")
    );
}

#[test]
fn each_limit_is_reached_and_then_refused() {
    let rows = |count: usize| {
        format!("g,y{}", (0..count).map(|row| format!("\n{row},1")).collect::<String>())
    };
    let by_group = "y ~ normal(a[g], 1); a[g] ~ normal(0, 1)";
    assert_eq!(posterior(by_group, &rows(1000)).dimension(), 1000);
    assert!(
        refusal(&query(by_group, &rows(1001))).contains("1,001 parameters; the limit is 1,000")
    );
    assert_eq!(table(&rows(100_000)).rows(), 100_000);
    assert!(refusal(&query(by_group, &rows(100_001))).contains("more than 100,000 rows"));
    let padded = |length: usize| format!("a ~ normal(0, 1) #{}", "x".repeat(length - 18));
    open(&query(&padded(20_000), ""));
    assert!(refusal(&query(&padded(20_001), "")).contains("longer than 20,000 characters"));
    assert!(
        refusal(&format!("{}&metric=dense", query(by_group, &rows(101))))
            .contains("at most 100 parameters")
    );
}

#[test]
fn models_that_would_take_for_ever_are_quick_or_refused() {
    let rows = format!(
        "x,y{}",
        (0..20_000)
            .map(|row| format!("\n{},{}", f64::from(row).sin(), row % 3))
            .collect::<String>()
    );
    let chain = |length: usize, link: &dyn Fn(usize) -> String| {
        let links: String =
            (1..=length).map(|index| format!("m{index}={}\n", link(index - 1))).collect();
        format!("a ~ normal(0, 1)\nm0 = a*x\n{links}y ~ cauchy(m{length}, 1)")
    };
    // Each link doubles the paths through the graph.
    open(&query(&chain(40, &|last| format!("m{last}+sin(m{last})")), "x,y\n1,2\n2,3"));
    let doubling =
        open(&query(&chain(60, &|last| format!("(m{last}+x)*a-m{last}")), "x,y\n1,2\n2,3"));
    assert!(doubling.rows()[0].posterior().unwrap().to_stan().is_err());
    assert!(
        refusal(&query(&chain(900, &|last| format!("sin(m{last})")), "x,y\n1,2"))
            .contains("more than 200 lines")
    );
    let terms: Vec<String> = (1..1200).map(|term| format!("sin({term}*a*x)")).collect();
    assert!(
        refusal(&query(&format!("a ~ flat(); y ~ normal({}, 1)", terms.join("+")), &rows))
            .contains("too much")
    );
}
