//! A user's own lesson: its file, its words, and its stages as settings.

use crate::support::*;
use mcmc_lab::lesson::markdown::render;
use mcmc_lab::lesson::{LESSONS, Lesson, Stage};
use mcmc_lab::settings::{Key, link};
use mcmc_lab::{Lab, share};
use pulldown_cmark::{Event, Options, Parser};

const TWO: &str = "# Mine\n\n## One\nsettings: step=3&seed=1\n\nWords.\n\n## Two\nsettings: target=banana&seed=1\n";

fn with_lecture(text: &str) -> String {
    format!("lecture={}", encoded(text))
}

/// What lies outside the tags.
fn text_of(html: &str) -> String {
    html.split('<').map(|part| part.split_once('>').map_or(part, |part| part.1)).collect()
}

fn tags(html: &str) -> impl Iterator<Item = &str> {
    html.split('<').skip(1).map(|part| part.split_once('>').unwrap().0)
}

/// Without what the two may differ in. Each formula is one sign.
fn comparable(html: &str) -> String {
    let parts =
        html.split("<math").map(|part| part.split_once("</math>").map_or(part, |part| part.1));
    let html = parts.collect::<Vec<_>>().join("ƒ");
    let differences = [
        ("\n", ""),
        (" />", ">"),
        (r#" target="_blank" rel="noopener""#, ""),
        ("&quot;", "\""),
        ("&#39;", "'"),
    ];
    differences.iter().fold(html, |html, (from, to)| html.replace(from, to))
}

#[test]
fn markdown_is_read_as_pulldown_cmark_reads_it() {
    let own = [
        "*a* **b** ***c*** _d_ __e__ snake_case_name 2*3*4 a * b **open *in* side**",
        "`code` and `` a`b `` and `unclosed, \\*plain\\* \\$5 and $6 or $7",
        "\"Quoted\" and 'single', it's -- so --- and so on... (\"x\")",
        "A [link](https://example.org/a_(b)) and [*another*](?step=2), <https://example.org>, [not one] (here)",
        "one  \ntwo\\\nthree\nfour &amp; five < six & seven, x<sub>2</sub>",
        "- a\n- b\n  - c\n  - d\n- e\ngoes on\n\nAfter.",
        "1. a\n\n   more\n2. b\n\n* other\n* list",
        "3) three\n4) four\n\nIn the year\n1953. it began",
        "Intro:\n- a\n- b",
        "> quoted\nlazily\n> - item\n\n***\n\n### Heading *here*",
        "```\nx <- rnorm(1)\n\n  if (x > 0) y\n```\nafter\n\n    indented\n    code",
        "With $a*b*c$ and $x_1, y_1$, and\n$$x = 1$$\nshown.",
    ];
    let built_in = LESSONS.iter().flat_map(|lesson| &lesson.stages).map(|stage| &stage.words[..]);
    for markdown in built_in.chain(own) {
        let events =
            Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_SMART_PUNCTUATION)
                .map(|event| match event {
                    Event::InlineMath(_) | Event::DisplayMath(_) => Event::Text("ƒ".into()),
                    other => other,
                });
        let (mut expected, found) = (String::new(), render(markdown));
        pulldown_cmark::html::push_html(&mut expected, events);
        assert_eq!((comparable(&found.html), found.problem), (comparable(&expected), None));
    }
}

#[test]
fn tex_is_read_as_pulldown_latex_reads_it() {
    let own = [
        r"\alpha = \min\left(1, \frac{\pi(y)\, q(x \mid y)}{\pi(x)\, q(y \mid x)}\right)",
        r"\sum_{i=1}^n x_i^2 \le \sqrt[3]{12.5} \cdot \binom{n}{k} \frac12",
        r"\int_0^\infty e^{-\beta U} \approx \prod_j \Gamma(\nu_j) \pm \nabla \ell",
        r"\mathbb{E} \mathbb R \mathcal{N} \mathcal L \mathbf{x} \boldsymbol\theta \sim \text{if so} \log \operatorname{Var}",
        r"\begin{pmatrix} 1 & \rho \\ \rho & 1 \end{pmatrix} \in \{ a \} \to \langle b \rangle",
    ];
    let built_in = LESSONS
        .iter()
        .flat_map(|lesson| &lesson.stages)
        .flat_map(|stage| stage.words.split('$').skip(1).step_by(2));
    // The same signs in the same order, under the same scripts and fractions.
    let outline = |mathml: &str| {
        // The library writes mu as the micro sign.
        let signs: String = text_of(&mathml.replace("&nbsp;", "").replace('\u{b5}', "μ"))
            .chars()
            .filter(|sign| !sign.is_whitespace() && *sign != '\u{2061}')
            .collect();
        let count =
            |name: &str| tags(mathml).filter(|tag| tag.split(' ').next() == Some(name)).count();
        (signs, ["mfrac", "msqrt", "mroot", "mtd"].map(count), count("msub") + count("munder"))
    };
    for tex in built_in.chain(own) {
        let (storage, mut expected) = (pulldown_latex::Storage::new(), String::new());
        pulldown_latex::push_mathml(
            &mut expected,
            pulldown_latex::Parser::new(tex, &storage),
            Default::default(),
        )
        .unwrap();
        assert_eq!(
            outline(&render(&format!("${tex}$")).html),
            outline(&expected.replace("<mo><<", "<mo>&lt;<").replace("<mo>><", "<mo>&gt;<")),
            "{tex}"
        );
    }
}

#[test]
fn latex_s_own_fences_and_tables_are_read() {
    for (latex, dollars) in [
        (r"So \(\tau_i\).", r"So $\tau_i$."),
        ("\\[ a\n- b \\]", "$$ a\n- b $$"),
        (
            r"\begin{align*} a &= b \\ c &= d \end{align*}",
            r"$$\begin{align*} a &= b \\ c &= d \end{align*}$$",
        ),
    ] {
        assert_eq!((render(latex).html, render(latex).problem), (render(dollars).html, None));
    }
    let table = render("Rates:\n| step | *ESS* |\n|---|--:|\n| `a|b` | 20 |").html;
    let rows =
        "<tr><th>step</th><th><em>ESS</em></th></tr><tr><td><code>a|b</code></td><td>20</td></tr>";
    assert_eq!(table, format!("<p>Rates:</p><table>{rows}</table>"));
}

#[test]
fn a_misspelt_line_is_named_and_words_that_look_like_one_stay_as_typed() {
    let read = |lines: &str| Lesson::read(&format!("# T\n## A\nsettings: step=1\n{lines}"));
    let fault = read("predcit: Will it?").unwrap_err();
    assert_eq!((fault.line, fault.reason.ends_with("Did you mean predict?")), (4, true));
    let mut lesson = read("").unwrap();
    lesson.stages[0].words = "predcit: no\n```\n## a comment\n  answer: 42\n```".into();
    assert_eq!(
        Lesson::read(&lesson.to_markdown()).unwrap().stages[0].words,
        lesson.stages[0].words
    );
}

#[test]
fn tex_that_cannot_be_read_stays_as_it_was_typed() {
    for (tex, expected) in [
        (r"$\foo{x}$", "“\\foo” is a command"),
        (r"$\frac{1}{2$", "lacks a “}”"),
        ("$x^$", "lacks an argument"),
        (r"$a \right)$", "stray"),
    ] {
        let found = render(tex);
        assert_eq!(text_of(&found.html), tex);
        assert!(found.problem.as_ref().unwrap().contains(expected), "{:?}", found.problem);
    }
}

#[test]
fn no_words_can_panic_run_or_fetch() {
    let pieces = [
        "<script>",
        "</script>",
        "<img src=x onerror=y>",
        "<b onclick=y>",
        "<b>",
        "</",
        "<",
        ">",
        "\"",
        "'",
        "&",
        "#",
        ";",
        "[",
        "](",
        ")",
        "![",
        "javascript:y",
        " JavaScript:y",
        "data:text/html,y",
        "https://a\"",
        "$",
        "$$",
        "\\text{",
        "\\begin{",
        "cases}",
        "\\end",
        "\\left",
        "\\right",
        "\\operatorname",
        "\\not",
        "\\",
        "{",
        "}",
        "^",
        "_",
        "*",
        "**",
        "`",
        "```",
        "\n",
        "\n\n",
        "- ",
        "1. ",
        "> ",
        "    ",
        "é",
        "θ",
        "x",
        " ",
        "<!--",
        "-->",
    ];
    let harmless = "p h3 hr br ul ol li pre code blockquote a b i u em strong sub sup kbd small math mrow mi mn mo mtext mspace msub msup msubsup munder mover munderover mfrac msqrt mroot mtable mtr mtd";
    let attributes = "href target rel class start display mathvariant stretchy lspace rspace width accent movablelimits linethickness";
    let mut dice = Dice::new(1);
    for _ in 0..60_000 * fuzz_factor() {
        let typed: String = (0..dice.below(14)).map(|_| dice.pick(&pieces)).collect();
        for tag in tags(&render(&typed).html) {
            let names = tag
                .split('"')
                .step_by(2)
                .flat_map(|part| part.split([' ', '=', '/']))
                .filter(|name| !name.is_empty());
            for (place, name) in names.enumerate() {
                assert!(
                    if place == 0 { harmless } else { attributes }
                        .split(' ')
                        .any(|known| known == name),
                    "{typed:?}: {tag}"
                );
            }
            let address = tag.strip_prefix("a href=\"").unwrap_or_default();
            assert!(!address.contains(':') || address.starts_with("https://"), "{typed:?}: {tag}");
        }
    }
    for deep in ["> ", "- ", "[", "*a ", "${", "$\\frac"] {
        assert!(!render(&(deep.repeat(10_000 / deep.len()) + "x$")).html.is_empty());
    }
}

/// Without the numbers of its lines.
fn contents(mut lesson: Lesson) -> (String, String, Vec<Stage>) {
    lesson.stages.iter_mut().for_each(|stage| stage.lines = [0; 2]);
    (lesson.title, lesson.head, lesson.stages)
}

#[test]
fn a_lesson_comes_back_from_both_of_its_files() {
    let mut awkward = Lesson::read(TWO).unwrap();
    awkward.stages[0].words =
        "</pre></script> &lt; \"<pre hidden>\"\n\n    code\n# A heading".into();
    for lesson in LESSONS.iter().cloned().chain([awkward]) {
        let text = lesson.to_markdown();
        let page = share::offline_page("<pre hidden>", &[("lecture".into(), text.clone())]);
        for saved in [
            text.replace('\n', "\r\n"),
            format!("\u{feff}{text}"),
            text.replace('\n', "\n\t "),
            share::lecture_in(&page).unwrap(),
            text,
        ] {
            assert_eq!(contents(Lesson::read(&saved).unwrap()), contents(lesson.clone()));
        }
    }
}

#[test]
fn words_that_look_like_the_format_stay_words() {
    let mut lesson = Lesson::read(TWO).unwrap();
    lesson.stages[0].words = "## Not a stage\nsettings: step=9\ntry: this".into();
    let read = Lesson::read(&lesson.to_markdown()).unwrap();
    assert_eq!((read.stages.len(), &read.stages[0].settings), (2, &lesson.stages[0].settings));
    assert_eq!(render(&read.stages[0].words).html, render(&lesson.stages[0].words).html);
    assert_eq!(read.to_markdown(), lesson.to_markdown());
}

#[test]
fn a_lesson_of_the_first_release_opens() {
    let text = "# Two wells\n\n## Over the barrier\nsettings: speed=150\ncheck: 10000: missed-mode < 1\n\nTwo wells at $\\pm 2$.\n\n**Try** counting the crossings.\n";
    let lab = open(&with_lecture(text));
    assert_eq!(lab.settings().number(Key::Speed), 150.0);
    assert_eq!(
        text_of(&render(&lab.settings().stage().unwrap().words).html),
        "Two wells at ±2.Try counting the crossings."
    );
}

#[test]
fn a_bad_file_names_its_line() {
    for (text, expected) in [
        (TWO.replace("# Mine", "Mine"), "Line 1 of the lecture: it must begin with a title"),
        ("# Mine\nwords".into(), "needs a stage"),
        (
            TWO.replace("# Mine\n", "# Mine\nformat: 2\n"),
            "Line 2 of the lecture: it is in format “2”",
        ),
        (TWO.replace("## One", "##One"), "Line 4 of the lecture: settings belong under"),
        (
            TWO.replace("settings: target", "setings: target"),
            "Line 9 of the lecture: “setings” is not known",
        ),
        (
            TWO.replace("settings: target", "target"),
            "Line 8 of the lecture: the stage “Two” needs a line",
        ),
        (TWO.replace("banana", "bananna"), "Line 9 of the lecture: target = “bananna”"),
        (TWO.replace("step=", "stpe="), "Line 4 of the lecture: There is no setting"),
        (
            TWO.replace("Words.", "predict: Why?\nchoices: a | b\nanswer: c"),
            "Line 3 of the lecture: the stage “One” needs an answer",
        ),
        (TWO.replace("Words.", &"é".repeat(10_001)), "more than 10,000 characters"),
        (TWO.repeat(50), "at most 99 stages"),
    ] {
        assert!(
            refusal(&with_lecture(&text)).contains(expected),
            "{}",
            refusal(&with_lecture(&text))
        );
    }
    assert!(refusal("lesson=own").contains("did not come with it"));
}

#[test]
fn each_stage_is_the_state_that_was_added_whatever_came_before() {
    let states = [
        "separation=9&step=2&chains=3&truth=hidden&panels=trace&seed=7",
        "density=exp(-a*x^2)%2Bexp(-(x-3)^2)&a=3&candidate=cauchy(x,1)&mistake=no-hastings&code=r",
        "model=y~normal(m,s);m~normal(0,k);s~exponential(1);k=2&data=y%0A1%0A2%0A4&estimate=m>1",
        "lesson=step-size&stage=2&theme=dark",
        "target=donut&step=auto&compare=sampler:metropolis,hmc",
        "example=eight-schools&sampler=hmc",
        "",
    ];
    let labs = states.map(|state| open(&format!("{state}&at=120")));
    let stage =
        |lab: &Lab| Stage { settings: lab.standing_alone(true)[1..].into(), ..Stage::default() };
    let lesson = Lesson {
        stages: labs.iter().map(stage).collect(),
        title: "All".into(),
        ..Lesson::default()
    };
    let (mut shown, mut dice) = (open(&with_lecture(&lesson.to_markdown())), Dice::new(2));
    let mut place = 0;
    for _ in 0..30 {
        shown.set(&changes("seed=99&speed=3&burn-in=5&rejected")).unwrap();
        place = (place + 1 + dice.below(states.len() - 1)) % states.len();
        shown.set(&changes(&format!("stage={}", place + 1))).unwrap();
        shown.finish_preparing();
        shown.catch_up(u64::MAX);
        assert_eq!(
            (shown.standing_alone(true), shown.csv(0)),
            (labs[place].standing_alone(true), labs[place].csv(0))
        );
    }
}

#[test]
fn a_link_keeps_the_lecture_from_the_host() {
    let link = open(&(with_lecture(TWO) + "&stage=2&step=2")).link();
    assert!(link.starts_with("?lesson=own&stage=2&step=2#lecture="), "{link}");
    assert_eq!(open(&link).settings().lesson(), Some(&Lesson::read(TWO).unwrap()));
    let mut lab = open(&link);
    lab.set(&changes("lesson=")).unwrap();
    assert!(!lab.link().contains("lecture") && lab.settings().lecture().is_some());
    assert!(!link::is_short_enough(
        &open(&with_lecture(&TWO.replace("Words.", &"é".repeat(9000)))).pairs()
    ));
}
