//! The zone that an engine's name for a bone, hitbox or hit group stands for. Only whole words count.

use std::collections::BTreeMap;

use hitlab_sim::assets::zone::Zone;

/// The first row with a word of the name wins, so `Body_Head` is a head and `spine_middle` is no finger.
const ZONE_WORDS: [(Zone, &[&str]); 6] = [
    (Zone::Head, &["head", "skull", "face", "jaw", "eye", "helmet"]),
    (Zone::Legs, &["leg", "thigh", "calf", "shin", "knee", "foot", "feet", "toe", "toebase", "ankle", "heel"]),
    (Zone::Arms, &["arm", "hand", "elbow", "wrist", "shoulder", "clavicle", "bicep", "palm", "finger", "thumb"]),
    (Zone::Stomach, &["stomach", "pelvis", "hip", "abdomen", "belly", "groin", "waist", "gut"]),
    (Zone::Chest, &["chest", "neck", "spine", "thorax", "breast", "rib", "ribcage"]),
    (Zone::Legs, &["ball"]),
];
const FINGERS: [&str; 5] = ["index", "middle", "ring", "pinky", "little"];
/// Words that cover more than one zone, with the one that a hitbox so named counts as.
const LOOSE_WORDS: [(Zone, &[&str]); 2] = [(Zone::Chest, &["body", "torso"]), (Zone::Arms, &["limb"])];
/// What rigs join to a word with no break, as in `upperarm` and `LEFTLEG`.
const AFFIXES: [&str; 14] =
    ["left", "right", "upper", "lower", "up", "low", "fore", "l", "r", "s", "hit", "box", "shot", "top"];

#[derive(Clone, Copy, PartialEq)]
pub enum NamedZone {
    Exact(Zone),
    Loose(Zone),
}

/// The names that a log has used. Each shot repeats them, and to read one takes longer than all the rest of its line.
#[derive(Default)]
pub struct KnownZones(BTreeMap<String, Option<NamedZone>>);

impl KnownZones {
    const MOST: usize = 1024;
    const LONGEST: usize = 256;

    pub fn named(&mut self, name: &str) -> Option<NamedZone> {
        if let Some(known) = self.0.get(name) {
            return *known;
        }
        let zone = named(name);
        if self.0.len() < Self::MOST && name.len() <= Self::LONGEST {
            self.0.insert(name.to_owned(), zone);
        }
        zone
    }
}

/// Of a path such as `Armature/Hips/Spine/Hitbox`, the last part that names a zone counts.
fn named(name: &str) -> Option<NamedZone> {
    name.rsplit(['/', '\\', '|', ':']).take(32).find_map(|part| {
        let words = words(part);
        let has = |known: &[&str]| words.iter().any(|word| is_among(word, known, 3));
        let exact = ZONE_WORDS.iter().find(|(_, known)| has(known)).map(|(zone, _)| NamedZone::Exact(*zone));
        let loose = || LOOSE_WORDS.iter().find(|(_, known)| has(known)).map(|(zone, _)| NamedZone::Loose(*zone));
        let has_side = || has(&["l", "r", "left", "right"]);
        exact.or_else(loose).or_else(|| (has(&FINGERS) && has_side()).then_some(NamedZone::Exact(Zone::Arms)))
    })
}

fn words(name: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    for letter in name.chars().take(256) {
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some(word) if before.is_alphabetic() && !(before.is_lowercase() && letter.is_uppercase()) => {
                word.extend(letter.to_lowercase());
            }
            _ => words.push(letter.to_lowercase().collect()),
        }
        before = letter;
    }
    words
}

fn is_among(word: &str, known: &[&str], affixes: usize) -> bool {
    let mut stems = AFFIXES.iter().flat_map(|affix| [word.strip_prefix(affix), word.strip_suffix(affix)]).flatten();
    known.contains(&word) || affixes > 0 && stems.any(|stem| is_among(stem, known, affixes - 1))
}
