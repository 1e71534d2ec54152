//! The words that tables use for a fire mode or a delivery: `Full-Auto`, `3-round burst`, `Single, Automatic`, `bHitscan`.

use hitlab_schema::Choice;

use super::cell::{self, folded};

/// Not a fire mode of a weapon file, but one of many tables.
pub(super) const MELEE: &str = "Melee";
pub(super) const BURST: &str = "Burst";

/// Each variant's words, without case, spaces and digits.
const WORDS: &[(&str, &str)] = &[
    ("Auto", "auto automatic full fullauto fullautomatic fullyauto fullyautomatic"),
    (BURST, "burst burstfire roundburst shotburst rdburst rndburst burstx xburst"),
    (
        "Semi",
        "semi semiauto semiautomatic single singleshot singlefire pump pumpaction bolt boltaction lever leveraction",
    ),
    ("Semi", "breakaction doubleaction singleaction manual"),
    ("SpinUp", "spinup spin windup"),
    ("Charge", "charge charged chargeup"),
    ("Hitscan", "hitscan instant instanthit trace linetrace ray raycast"),
    ("Projectile", "projectile ballistic"),
    (MELEE, "melee"),
];

/// Headings that ask a question, with what a yes and a no mean under them.
const QUESTIONS: &[(&str, [&str; 2])] = &[
    ("semi", ["Semi", "Auto"]),
    ("auto", ["Auto", "Semi"]),
    ("hitscan", ["Hitscan", "Projectile"]),
    ("projectile", ["Projectile", "Hitscan"]),
];

/// What a cell under a choice says.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct NamedMode {
    pub variant: &'static str,
    /// A burst's length.
    pub shots: Option<u32>,
    /// What else it says, which is not read.
    pub note: Option<String>,
}

impl NamedMode {
    /// Of a list of modes the automatic one is taken, or else the first.
    pub fn read(cell: &str, heading: &str, choice: &Choice) -> Option<Self> {
        if let Some(flag) = cell::flag(cell) {
            return Some(Self {
                variant: answers(heading, cell, choice)?[usize::from(!flag)],
                shots: None,
                note: None,
            });
        }
        let mut depth = 0;
        let listed = cell.rsplit("::").next()?.replace(" or ", ",").replace(" and ", ",");
        let items = listed.split(|c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0 && ",;/|+&\n".contains(c)
        });
        let modes: Vec<Self> = items.map(|item| Self::single(item, choice)).collect::<Option<_>>()?;
        let mut mode = modes.iter().find(|mode| mode.variant == "Auto").or(modes.first())?.clone();
        if modes.len() > 1 {
            mode.note = Some(format!("of its modes, {} is taken", mode.variant));
        }
        Some(mode)
    }

    fn single(item: &str, choice: &Choice) -> Option<Self> {
        let (word, remark) =
            item.split_once('(').map_or((item, ""), |(word, rest)| (word, rest.trim_end_matches([')', ' '])));
        let letters = |text: &str| folded(text).replace(|c: char| c.is_ascii_digit(), "");
        let word = letters(word);
        let own = || choice.variants.iter().map(|variant| variant.name);
        let usual = WORDS.iter().find(|(_, words)| words.split(' ').any(|known| known == word)).map(|(name, _)| *name);
        let usual = usual.filter(|name| own().any(|own| own == *name) || (*name == MELEE && choice.name == "Fire"));
        let variant = own().find(|name| folded(name) == word).or(usual)?;
        let counts =
            variant == BURST && matches!(letters(remark).trim_end_matches('s'), "" | "x" | "shot" | "round" | "rd");
        let shots = digits(item).filter(|_| counts).and_then(|digits| digits.parse().ok());
        let note = match remark {
            _ if counts || remark.is_empty() => None,
            _ if digits(remark).is_some() => Some(format!("`{}` is not read", cell::excerpt(remark))),
            _ => Some(format!("`{}` has no numbers, and is not read", cell::excerpt(remark))),
        };
        Some(Self { variant, shots, note })
    }

    /// As cells are compared: `Auto` or `Burst(5)`.
    pub fn word(&self) -> String {
        self.shots.map_or_else(|| self.variant.to_owned(), |shots| format!("{}({shots})", self.variant))
    }
}

/// The variant and the burst's length in a [`NamedMode::word`].
pub(super) fn parts(word: &str) -> (&str, Option<&str>) {
    let counted = word.strip_suffix(')').and_then(|word| word.split_once('('));
    counted.filter(|(_, shots)| digits(shots) == Some(shots)).map_or((word, None), |(name, shots)| (name, Some(shots)))
}

/// The first run of digits.
pub(super) fn digits(text: &str) -> Option<&str> {
    text.split(|c: char| !c.is_ascii_digit()).find(|run| !run.is_empty())
}

/// What a yes and a no mean in a column. Under a heading that asks nothing, 0 and 1 are an engine's own numbering.
pub(super) fn answers(heading: &str, cell: &str, choice: &Choice) -> Option<[&'static str; 2]> {
    let (heading, own) = (folded(heading), |name: &str| choice.variants.iter().any(|variant| variant.name == name));
    let asked =
        QUESTIONS.iter().find(|(word, [yes, _])| heading.contains(word) && own(yes)).map(|(_, answers)| *answers);
    asked.or_else(|| {
        Some([choice.variants.first()?.name, choice.variants.get(1)?.name]).filter(|_| digits(cell).is_none())
    })
}
