//! The schema's names, as people read and search for them.

/// A type's or a variant's name in words: `SpinUp` is `Spin up`.
pub fn spaced(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
            words.extend(letter.to_lowercase());
        } else {
            words.push(letter);
        }
    }
    words
}

/// What designers type, and the words that Hitlab's labels have for it.
const OTHER_WORDS: &[(&[&str], &[&str])] = &[
    (&["ads", "aim down sights", "iron sights", "ironsights", "sights"], &["ads"]),
    (&["scope", "scoped", "magnification"], &["ads", "optic"]),
    (&["hip", "hip fire", "hip-fire", "hipfire"], &["hip", "spread"]),
    (&["accuracy", "inaccuracy", "cone of fire", "dispersion"], &["spread", "bloom"]),
    (&["ttk"], &["time to kill", "base damage", "fire mode"]),
    (&["stk", "btk", "dps", "dmg"], &["time to kill", "damage"]),
    (&["rpm", "rof", "fire rate", "firerate", "rate of fire"], &["fire mode"]),
    (&["headshot"], &["head"]),
    (&["drop off", "dropoff", "damage range"], &["falloff"]),
    (&["mag", "ammo", "clip size"], &["magazine", "ammunition"]),
    (&["kick", "spray"], &["recoil", "spray"]),
    (&["wallbang"], &["penetration"]),
    (&["aim punch", "aimpunch"], &["flinch"]),
    (&["swap", "equip"], &["draw"]),
    (
        &["aim assist", "aimassist", "aa", "auto aim", "autoaim"],
        &["assist", "slowdown", "rotational", "snap", "magnetism"],
    ),
    (&["friction", "sticky", "sticky aim"], &["slowdown"]),
    (&["adhesion", "raa"], &["rotational"]),
    (&["bullet bending"], &["magnetism"]),
    (&["deadzone", "dead-zone", "deadzones", "drift"], &["dead zone"]),
    (&["sens", "sensitivity", "look speed"], &["sensitivity", "turn rates"]),
    (&["accel", "ramp up"], &["acceleration", "boost"]),
    (&["fov"], &["field of view"]),
    (&["controller", "gamepad", "pad"], &["stick", "device"]),
    (&["ping", "rtt", "lag", "latency"], &["ping", "latency", "link"]),
    (&["lag comp", "lagcomp", "lag compensation"], &["rewind"]),
    (&["hitreg", "hit reg", "no reg"], &["rewind", "shot inspector"]),
    (&["tickrate"], &["tick rate"]),
    (&["interp", "lerp"], &["interpolation"]),
    (&["packet loss"], &["loss", "link"]),
    (&["hurtbox", "hit box"], &["hitbox"]),
    (&["hp"], &["health"]),
    (&["killcam", "kill cam"], &["kill", "clips"]),
    (&["gif"], &["replay export"]),
    (&["multiplayer", "online", "playtest"], &["online", "host a", "join a"]),
    (&["settings", "options", "keybinds"], &["preferences"]),
];

/// What was typed to find something. Each of its terms must be found, as typed or by another word for it.
pub struct Query(Vec<(String, &'static [&'static str])>);

impl Query {
    pub fn new(typed: &str) -> Self {
        let typed = typed.to_lowercase();
        let (words, mut terms, mut at) = (typed.split_whitespace().collect::<Vec<_>>(), Vec::new(), 0);
        while at < words.len() {
            let known = |count: usize| {
                let phrase = words.get(at..at + count)?.join(" ");
                let (_, others) = OTHER_WORDS.iter().find(|(typed, _)| typed.contains(&phrase.as_str()))?;
                Some((count, phrase, *others))
            };
            let (count, term, others) = (1..=3).rev().find_map(known).unwrap_or((1, words[at].to_owned(), &[]));
            terms.push((term, others));
            at += count;
        }
        Self(terms)
    }

    /// A term is looked for anywhere in `name`, and at the start of a word in `help`. One that is a word of the field,
    /// such as `ADS`, is never the end of another.
    pub fn finds(&self, name: &str, help: &str) -> bool {
        let (name, help) = (name.to_lowercase(), help.to_lowercase());
        self.0.iter().all(|(term, others)| {
            let is_named = if others.is_empty() { name.contains(term) } else { starts_a_word(&name, term) };
            // A letter or two would be found in every help.
            is_named
                || term.len() >= 3 && starts_a_word(&help, term)
                || others.iter().any(|other| starts_a_word(&name, other))
        })
    }
}

fn starts_a_word(text: &str, start: &str) -> bool {
    text.match_indices(start).any(|(at, _)| !text[..at].ends_with(char::is_alphanumeric))
}
