//! The TeX of a statistics course, as MathML.

use crate::text::{escape, quote};

const DEEPEST: usize = 40;

/// Each table has names, each followed by what it stands for.
const LETTERS: &str = "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ \
    lambda λ mu μ nu ν xi ξ pi π rho ρ varrho ϱ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ \
    Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω infty ∞ partial ∂ nabla ∇ ell ℓ hbar ℏ emptyset ∅ \
    varnothing ∅ top ⊤ intercal ⊺ dots … ldots … cdots ⋯ vdots ⋮ ddots ⋱ prime ′ dagger † % % $ $ # # & & _ _";
const SIGNS: &str = "cdot ⋅ times × div ÷ pm ± mp ∓ ast ∗ star ⋆ circ ∘ otimes ⊗ oplus ⊕ odot ⊙ le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ \
    geqslant ≥ lt < gt > ne ≠ neq ≠ ll ≪ gg ≫ sim ∼ simeq ≃ approx ≈ cong ≅ equiv ≡ propto ∝ coloneqq ≔ triangleq ≜ in ∈ notin ∉ \
    subset ⊂ subseteq ⊆ supset ⊃ cup ∪ cap ∩ setminus ∖ wedge ∧ land ∧ vee ∨ lor ∨ neg ¬ forall ∀ exists ∃ perp ⊥ mid ∣ colon : \
    to → rightarrow → longrightarrow ⟶ gets ← leftarrow ← leftrightarrow ↔ mapsto ↦ Rightarrow ⇒ implies ⟹ Leftarrow ⇐ \
    Leftrightarrow ⇔ iff ⟺ uparrow ↑ downarrow ↓ int ∫ iint ∬ oint ∮ sum ∑ prod ∏ bigcup ⋃ bigcap ⋂ \
    { { } } lbrace { rbrace } langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ vert | lvert | rvert | | ‖ Vert ‖ lVert ‖ rVert ‖";
const ACCENTS: &str = "hat ^ widehat ^ tilde ~ widetilde ~ bar ¯ overline ¯ vec → dot ˙ ddot ¨ check ˇ overbrace ⏞ underbrace ⏟ underline _";
/// In ems.
const SPACES: &str = ", .17 : .22 ; .28 ! 0 quad 1 qquad 2";
/// The brackets around each kind of table.
const TABLES: &str = "matrix .. array .. aligned .. align .. align* .. split .. gathered .. equation .. equation* .. pmatrix () bmatrix [] vmatrix || cases {.";
const FUNCTIONS: &str =
    "exp log ln sin cos tan sinh cosh tanh arcsin arccos arctan det dim arg Pr mod bmod";
/// In a displayed formula their scripts go under and over them.
const WITH_LIMITS: &str = "min max sup inf lim limsup liminf argmin argmax ∑ ∏ ⋃ ⋂";
const IGNORED: &str = "displaystyle textstyle scriptstyle limits nolimits nonumber notag big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr middle";
const FENCES: &str = "()[]{}|‖⟨⟩⌊⌋⌈⌉/";

fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    let mut words = table.split(' ');
    std::iter::from_fn(|| words.next().zip(words.next()))
        .find(|entry| entry.0 == name)
        .map(|entry| entry.1)
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn tag(name: &str, attributes: &str, contents: &str) -> String {
    format!("<{name}{attributes}>{contents}</{name}>")
}

fn row(contents: &str) -> String {
    tag("mrow", "", contents)
}

/// Brackets that grow with what is between them. A point is none.
fn fenced([left, right]: [&str; 2], inside: &str) -> String {
    let fence = |sign: &str| if sign == "." { String::new() } else { tag("mo", "", &escape(sign)) };
    row(&(fence(left) + inside + &fence(right)))
}

/// The error is a sentence.
pub fn mathml(tex: &str, is_displayed: bool) -> Result<String, String> {
    let mut reader = Reader { rest: tex, font: "", depth: 0 };
    let contents = reader.table("")?;
    Ok(tag("math", if is_displayed { r#" display="block""# } else { "" }, &contents))
}

struct Reader<'a> {
    rest: &'a str,
    /// The command that letters are under, such as `mathbf`.
    font: &'a str,
    depth: usize,
}

impl<'a> Reader<'a> {
    /// A command with its backslash, or one character. Empty at the end.
    fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let skip = usize::from(self.rest.starts_with('\\'));
        let name = &self.rest[skip..];
        let letters = name.len() - name.trim_start_matches(|c: char| c.is_ascii_alphabetic()).len();
        let first = name.chars().next().map_or(0, char::len_utf8);
        &self.rest[..skip + first.max(skip * letters)]
    }

    fn next(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = &self.rest[token.len()..];
        token
    }

    fn expect(&mut self, wanted: &str) -> Result<(), String> {
        match self.next() {
            token if token == wanted => Ok(()),
            token if wanted.is_empty() => Err(format!("A formula has a stray {}.", quote(token))),
            _ => Err(format!("A formula lacks a {}.", quote(wanted))),
        }
    }

    /// What stands between the next braces, as it was typed.
    fn braced(&mut self) -> Result<&'a str, String> {
        if self.peek() != "{" {
            return Ok(self.next());
        }
        let (inside, rest) = self.rest[1..].split_once('}').ok_or("A formula lacks a “}”.")?;
        self.rest = rest;
        Ok(inside)
    }

    /// All up to `end`, in rows and columns if it has any.
    fn table(&mut self, end: &str) -> Result<String, String> {
        let mut cell = self.terms(end)?;
        let mut before = String::new();
        while let parting @ ("&" | "\\\\") = self.peek() {
            self.next();
            before +=
                &(cell + if parting == "&" { "</mtd><mtd>" } else { "</mtd></mtr><mtr><mtd>" });
            cell = self.terms(end)?;
        }
        self.expect(end)?;
        Ok(if before.is_empty() {
            cell
        } else {
            format!("<mtable><mtr><mtd>{before}{cell}</mtd></mtr></mtable>")
        })
    }

    fn terms(&mut self, end: &str) -> Result<String, String> {
        let mut terms = String::new();
        while ![end, "", "}", "&", "\\\\", "\\right", "\\end"].contains(&self.peek()) {
            terms += &self.term()?;
        }
        Ok(terms)
    }

    /// An atom with its scripts.
    fn term(&mut self) -> Result<String, String> {
        let name = self.peek().trim_start_matches('\\');
        let has_limits =
            lists(WITH_LIMITS, look_up(SIGNS, name).unwrap_or(name)) || name.ends_with("erbrace");
        let is_function =
            lists(FUNCTIONS, name) || lists(WITH_LIMITS, name) || name == "operatorname";
        let digits = self.rest.len()
            - self.rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').len();
        let base = match self.peek() {
            "^" | "_" => row(""),
            _ if digits > 1 => {
                let number;
                (number, self.rest) = self.rest.split_at(digits);
                tag("mn", "", number)
            }
            _ => self.atom()?,
        };
        let (mut below, mut above) = (String::new(), String::new());
        while let script @ ("^" | "_" | "'" | "\\limits") = self.peek() {
            self.next();
            match script {
                "_" => below += &self.atom()?,
                "^" => above += &self.atom()?,
                "'" => above += r#"<mo lspace="0" rspace="0">′</mo>"#,
                _ => {}
            }
        }
        let names = if has_limits {
            ["munder", "mover", "munderover"]
        } else {
            ["msub", "msup", "msubsup"]
        };
        let term = match (below.is_empty(), above.is_empty()) {
            (true, true) => base,
            (false, true) => tag(names[0], "", &(base + &row(&below))),
            (true, false) => tag(names[1], "", &(base + &row(&above))),
            (false, false) => tag(names[2], "", &(base + &row(&below) + &row(&above))),
        };
        let is_parted = is_function && !["(", "[", "\\left"].contains(&self.peek());
        Ok(term + if is_parted { r#"<mspace width=".17em"></mspace>"# } else { "" })
    }

    fn atom(&mut self) -> Result<String, String> {
        self.depth += 1;
        let atom = match self.next() {
            _ if self.depth > DEEPEST => Err("A formula is nested too deeply.".into()),
            "" | "}" | "^" | "_" | "&" => Err("A formula lacks an argument.".into()),
            "{" => Ok(row(&self.table("}")?)),
            "~" | "\\ " => Ok(tag("mtext", "", "\u{a0}")),
            token if let Some(name) = token.strip_prefix('\\') => self.command(name),
            token if token.starts_with(char::is_alphanumeric) => Ok(self.letter(token)),
            token => Ok(sign(&token.replace('-', "−").replace('*', "∗"))),
        };
        self.depth -= 1;
        atom
    }

    /// MathML leaves all fonts but the upright one to Unicode's own letters.
    fn letter(&self, letter: &str) -> String {
        let first = letter.chars().next().unwrap_or(' ');
        let (capitals, digits, exceptions) = match self.font {
            "mathbf" => (0x1d400, 0x1d7ce, ""),
            "boldsymbol" | "bm" => (0x1d468, 0x1d7ce, ""),
            "mathbb" => (0x1d538, 0x1d7d8, "C ℂ H ℍ N ℕ P ℙ Q ℚ R ℝ Z ℤ"),
            "mathcal" | "mathscr" => (0x1d49c, 0x30, "B ℬ E ℰ F ℱ H ℋ I ℐ L ℒ M ℳ R ℛ e ℯ g ℊ o ℴ"),
            _ => (0, 0, ""),
        };
        let code = match first {
            _ if capitals == 0 => first as u32,
            'A'..='Z' => capitals + (first as u32 - 'A' as u32),
            'a'..='z' => capitals + 26 + (first as u32 - 'a' as u32),
            '0'..='9' => digits + (first as u32 - '0' as u32),
            'Α'..='Ω' if digits == 0x1d7ce => 0x1d6a8 + (first as u32 - 'Α' as u32),
            'α'..='ω' if digits == 0x1d7ce => 0x1d736 + (first as u32 - 'α' as u32),
            _ => first as u32,
        };
        let shown = look_up(exceptions, letter)
            .map_or_else(|| char::from_u32(code).unwrap_or(first).into(), String::from);
        let is_upright = !["", "mathit"].contains(&self.font)
            || ('Α'..='Ω').contains(&first)
            || !first.is_alphabetic();
        let name = if first.is_ascii_digit() { "mn" } else { "mi" };
        tag(
            name,
            if is_upright && name == "mi" { r#" mathvariant="normal""# } else { "" },
            &escape(&shown),
        )
    }

    fn fence(&mut self) -> &'a str {
        let token = self.next();
        token.strip_prefix('\\').and_then(|name| look_up(SIGNS, name)).unwrap_or(token)
    }

    fn command(&mut self, name: &'a str) -> Result<String, String> {
        Ok(match name {
            _ if let Some(letter) = look_up(LETTERS, name) => self.letter(letter),
            _ if let Some(symbol) = look_up(SIGNS, name) => sign(symbol),
            _ if let Some(width) = look_up(SPACES, name) => {
                tag("mspace", &format!(r#" width="{width}em""#), "")
            }
            _ if let Some(accent) = look_up(ACCENTS, name) => {
                let contents = self.atom()? + &tag("mo", "", accent);
                tag(
                    if name.starts_with("under") { "munder" } else { "mover" },
                    r#" accent="true""#,
                    &contents,
                )
            }
            _ if lists(FUNCTIONS, name) => tag("mi", "", name),
            _ if lists(WITH_LIMITS, name) => {
                tag("mo", r#" movablelimits="true" lspace="0" rspace="0""#, name)
            }
            _ if lists(IGNORED, name) => row(""),
            "frac" | "dfrac" | "tfrac" => tag("mfrac", "", &(self.atom()? + &self.atom()?)),
            "binom" => fenced(
                ["(", ")"],
                &tag("mfrac", r#" linethickness="0""#, &(self.atom()? + &self.atom()?)),
            ),
            "sqrt" if self.peek() == "[" => {
                self.next();
                let index = row(&self.table("]")?);
                tag("mroot", "", &(self.atom()? + &index))
            }
            "sqrt" => tag("msqrt", "", &self.atom()?),
            "overset" | "stackrel" | "underset" => {
                let script = self.atom()?;
                tag(
                    if name == "underset" { "munder" } else { "mover" },
                    "",
                    &(self.atom()? + &script),
                )
            }
            "xrightarrow" => tag("mover", "", &(tag("mo", "", "⟶") + &self.atom()?)),
            "not" => self.atom()?.replacen("</", "\u{338}</", 1),
            "text" | "textrm" | "textbf" | "textit" | "texttt" | "mbox" => {
                tag("mtext", "", &escape(self.braced()?).replace(' ', "\u{a0}"))
            }
            "operatorname" => tag("mi", r#" mathvariant="normal""#, &escape(self.braced()?)),
            "mathrm" | "mathsf" | "mathtt" | "mathit" | "mathbf" | "boldsymbol" | "bm"
            | "mathbb" | "mathcal" | "mathscr" => {
                let outer = std::mem::replace(&mut self.font, name);
                let atom = self.atom()?;
                self.font = outer;
                atom
            }
            "left" => {
                let (left, inside) = (self.fence(), self.table("\\right")?);
                fenced([left, self.fence()], &inside)
            }
            "begin" => {
                let kind = self.braced()?;
                let fences = look_up(TABLES, kind).ok_or_else(|| {
                    format!("{} is a kind of table that is not known here.", quote(kind))
                })?;
                if kind == "array" {
                    self.braced()?;
                }
                let table = self.table("\\end")?;
                self.braced()?;
                let class =
                    if kind.starts_with("align") || kind == "split" { "aligned" } else { kind };
                fenced(
                    [&fences[..1], &fences[1..]],
                    &tag("mrow", &format!(r#" class="{class}""#), &table),
                )
            }
            _ => {
                return Err(format!(
                    "{} is a command that is not known here.",
                    quote(&format!("\\{name}"))
                ));
            }
        })
    }
}

/// A bracket grows only after `\left`.
fn sign(symbol: &str) -> String {
    let attributes =
        if FENCES.contains(symbol) { r#" stretchy="false" lspace="0" rspace="0""# } else { "" };
    tag("mo", attributes, &escape(symbol))
}
