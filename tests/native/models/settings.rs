use super::*;
use mcmc_lab::settings::{Key, Layers, MODELS, Settings, link, starter};

#[test]
fn a_model_has_its_own_defaults_until_they_are_given() {
    let of = |settings: &Settings| {
        (settings.sampler().name, settings.count(Key::Chains), settings.options().warm_up)
    };
    let model = Settings::from_link("example=bioassay").unwrap();
    assert_eq!((model.is_model(), of(&model)), (true, ("nuts", 4, 300)));
    assert_eq!(of(&model.with(&changes("target=wells")).unwrap()), ("metropolis", 1, 0));
    assert_eq!(of(&model.with(&changes("sampler=adaptive")).unwrap()), ("adaptive", 4, 1000));
    assert_eq!(
        of(&Settings::from_link("sampler=metropolis&chains=1&target=model").unwrap()),
        ("metropolis", 1, 0)
    );
}

#[test]
fn a_link_and_an_elements_layers_reopen_a_model_whole() {
    let own = query(
        "y ~ normal(a + b*x, 1) # 50% & more\na, b ~ normal(0, prior_sd)\nprior_sd = 3",
        "x;y\n1,5;2\n2;3,5",
    );
    for settings in [
        "example=line&s=0.5",
        "target=model&s=3",
        "example=ar2&sampler=metropolis&chains=1",
        "example=mixture&metric=unit&warm-up=300",
        &own,
    ] {
        let lab = open(&format!("{settings}&at=320"));
        assert_eq!(open(&lab.link()).csv(0), lab.csv(0), "{}", lab.link());
        let mut layers = Layers::default();
        layers.change(Settings::default().changes_to(lab.settings()));
        assert_eq!(&Settings::default().with(&layers.changes()).unwrap(), lab.settings());
    }
    let lab = open(&own);
    assert!(
        lab.link()
            .split_once('#')
            .is_some_and(|(sent, kept)| !sent.contains("data") && kept.starts_with("data="))
    );
    assert!(!open(&format!("{own}&target=normal")).link().contains("data"));
    assert!(!link::is_short_enough(&[("data".into(), "1,2\n".repeat(6000))]));
}

#[test]
fn a_constant_is_changed_in_the_text_whatever_it_is_called() {
    let mut lab = open(&query("a ~ normal(M, beta) # wide\nbeta = 2; M = -1 # centre", ""));
    assert_eq!(lab.settings().letters(), [("beta-2".into(), 2.0), ("m".into(), -1.0)]);
    lab.set(&changes("beta-2=0.25&m=3")).unwrap();
    assert_eq!(
        lab.settings().model_text(),
        "a ~ normal(M, beta) # wide\nbeta = 0.25; M = 3 # centre"
    );
    let coin = open("example=beta-binomial");
    assert_eq!(
        [coin.settings().letter_range("heads").step, coin.settings().letter_range("a").min],
        [1.0, 0.1]
    );
}

#[test]
fn every_example_has_its_question_and_its_stan() {
    for example in MODELS {
        let mut lab = open(&format!(
            "example={}&estimate={}&at=400",
            example.name,
            encoded(example.question)
        ));
        assert!(lab.stats(0).estimate.unwrap().0.is_ok(), "{}", example.name);
        assert!(
            lab.rows()[0].posterior().unwrap().to_stan().unwrap().program.contains("parameters {")
        );
    }
}

#[test]
fn stan_gets_whole_numbers_and_names_that_it_allows() {
    let export = posterior(
        "y ~ binomial(n, p[g]); p[g] ~ beta(1/2, lower); lower ~ half_normal(σ); σ = 2.5",
        "g,n,y\nb,4,1\na,5,5\nb,NA,0",
    )
    .to_stan()
    .unwrap();
    let expected = "data {
  real sigma;
  int N_g;
  int N;
  array[N] int y;
  array[N] int n;
  array[N] int g;
}
parameters {
  real<lower=0> lower_2;
  vector<lower=0, upper=1>[N_g] p;
}
model {
  lower_2 ~ normal(0, sigma);
  for (j in 1:N_g) p[j] ~ beta(1.0 * 1 / 2, lower_2);
  for (i in 1:N) y[i] ~ binomial(n[i], p[g[i]]);
}
";
    assert_eq!(export.program, expected);
    let data: serde_json::Value = serde_json::from_str(&export.data).unwrap();
    assert_eq!(
        data,
        serde_json::json!({"sigma": 2.5, "N_g": 2, "N": 2, "y": [1, 5], "n": [4, 5], "g": [1, 2]})
    );
}

#[test]
fn a_first_model_is_offered_for_any_table_with_numbers() {
    for data in [
        "y\n1\n2\n4",
        "a,b\n1,5\n2,7\n3,8",
        "site,age,ill\nA,30,0\nA,50,1\nB,40,0\nB,70,1",
        "x,y\n1,NA\n1,3\n1,4",
    ] {
        let mut lab = open("target=model");
        lab.set(
            &[starter(&table(data)).unwrap().changes, vec![("data".into(), Some(data.into()))]]
                .concat(),
        )
        .unwrap();
        assert!(lab.rows()[0].posterior().unwrap().has_data());
    }
    assert!(starter(&table("name\nA\nB")).is_none());
}
