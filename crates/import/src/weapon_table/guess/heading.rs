//! The headings that are known for each field. Only a whole heading counts, never a part of one.

use crate::weapon_table::cell::folded;
use crate::weapon_table::slot::{FALLOFF, FITTED, FieldSlot};
use crate::weapon_table::unit::Unit;

/// Headings for a rate that mean the time between shots.
pub(super) const INTERVALS: &str = "fireinterval firedelay timebetweenshots secondsbetweenshots delaybetweenshots shotinterval \
    shotdelay cycletime refiretime refiredelay firecooldown cooldown? interval?";

/// Each field's usual headings, without their case, spaces and unit. Of two columns that fit, the earlier heading wins.
/// One with a `?` means something else under a group, as `Head` does under `Shots to kill`.
const HEADINGS: &[(&str, &str)] = &[
    ("name", "name weaponname weapon gunname gun displayname rowname weapons guns id"),
    ("class", "class weaponclass category weaponcategory archetype weapontype"),
    (
        "fire",
        "firemode firingmode firemodes mode? firetype triggertype automatic isautomatic fullauto isfullauto auto? isauto",
    ),
    ("fire", "semiauto issemiauto"),
    ("fire.rpm", "rpm roundsperminute firerate rateoffire rof rate? shotspersecond roundspersecond rps"),
    ("fire.rpm", INTERVALS),
    ("fire.shots", "burstcount burstlength burstsize burstshots burstrounds shotsperburst roundsperburst burst?"),
    ("fire.pause_ms", "burstdelay burstpause burstcooldown timebetweenbursts"),
    ("fire.charge_ms", "chargetime"),
    ("fire.ramp_ms", "spinuptime"),
    ("delivery", "delivery hitscan ishitscan isprojectile"),
    ("delivery.speed_mps", "projectilespeed bulletspeed muzzlevelocity bulletvelocity projectilevelocity velocity?"),
    ("delivery.splash_radius_m", "splashradius explosionradius blastradius"),
    ("delivery.splash_damage", "splashdamage explosiondamage"),
    ("damage.base", "damage basedamage bodydamage damagepershot damageperbullet damageperpellet maxdamage hitdamage"),
    ("damage.base", "bodyshotdamage maximumdamage chestdamage torsodamage body?"),
    ("damage.pellets", "pellets pelletcount numpellets pelletspershot bulletspershot bulletspercartridge"),
    (
        "damage.head",
        "headmultiplier headshotmultiplier hsmultiplier headshot? head? hs? headdamage headshotdamage hsdamage",
    ),
    ("damage.head", "headshotdamagemultiplier headdamagemultiplier"),
    ("damage.chest", "chestmultiplier bodymultiplier torsomultiplier chest?"),
    ("damage.stomach", "stomachmultiplier stomach? stomachdamage"),
    ("damage.limbs", "limbmultiplier limbsmultiplier limb? limbs? limbdamage"),
    ("damage.arms", "armmultiplier armsmultiplier arms? arm? armdamage armsdamage"),
    ("damage.legs", "legmultiplier legsmultiplier legshotmultiplier legs? leg? legdamage legsdamage legshotdamage"),
    ("damage.armor_passes", "armorpenetration armorpen armourpenetration"),
    ("damage.shield", "shieldmultiplier shielddamagemultiplier shieldmodifier shieldmod shieldscale shielddamagescale"),
    ("damage.shield", "vsshield vsshields againstshield shieldsmultiplier shielddamage damagevsshield damagetoshield"),
    (
        FALLOFF[0],
        "falloffstart damagefalloffstart falloffstartdistance falloffstartrange falloffmin dropoffstart maxdamagerange",
    ),
    (FALLOFF[1], "falloffend damagefalloffend falloffenddistance falloffendrange falloffmax dropoffend mindamagerange"),
    (FALLOFF[2], "mindamage damagemin minimumdamage falloffdamage mindamagemultiplier falloffmultiplier"),
    ("penetration.thickness_m", "penetrationdepth"),
    ("spread.base_deg", "spread? basespread hipspread hipfirespread spreadangle minspread"),
    ("spread.moving_deg", "movingspread movespread"),
    ("spread.bloom.per_shot_deg", "bloom? bloompershot spreadpershot spreadincrement"),
    ("recoil.procedural.pitch_deg", "verticalrecoil recoilpitch recoilup"),
    ("recoil.procedural.random_yaw_deg", "horizontalrecoil recoilyaw"),
    ("flinch.kick_deg", "flinch flinchkick flinchangle flinchamount flinchdealt flinchpitch aimpunch hitflinch"),
    ("flinch.random_yaw_deg", "flinchyaw horizontalflinch"),
    ("flinch.recovery_ms", "flinchrecovery flinchrecoverytime flinchduration flinchtime"),
    ("sights.time_ms", "adstime aimtime aimingtime sightstime ads?"),
    ("sights.zoom", "zoom adszoom magnification"),
    ("sights.spread_scale", "adsspread aimedspread adsspreadmultiplier"),
    ("ammo.magazine", "magazine magazinesize magsize mag clipsize clip magazinecapacity magcapacity ammoperclip"),
    ("ammo.reserve", "reserve reserveammo spareammo"),
    ("ammo.reload_ms", "reload reloadtime tacticalreload tacticalreloadtime tacreload reloadduration"),
    ("ammo.empty_reload_ms", "emptyreload emptyreloadtime reloadtimeempty"),
    (
        "ammo.shell_ms",
        "reloadpershell reloadtimepershell pershell pershellreload shellreload shellreloadtime shelltime",
    ),
    ("ammo.shell_ms", "reloadperround reloadtimeperround timepershell shellinserttime shellloadtime reloadloop"),
    ("ammo.shell_start_ms", "reloadstart reloadstarttime shellreloadstart"),
    ("ammo.shell_end_ms", "reloadend reloadendtime shellreloadend"),
    ("handling.draw_ms", "drawtime equiptime deploytime draw?"),
    ("handling.sprint_to_fire_ms", "sprinttofire sprinttofiretime sprintouttime sprintout stf"),
    ("handling.flinch_taken", "flinchtaken flinchreceived flinchtakenmultiplier incomingflinch"),
    ("handling.round_to_tick_hz", "roundtotick roundtoticks roundfiretoticks firetickrate tickrate servertickrate"),
    ("handling.move_speed", "movespeedmultiplier movementspeedmultiplier"),
    ("handling.suppressed", "suppressed issuppressed silenced"),
    (FITTED, "fittedattachments equippedattachments defaultattachments sharedattachments attachments? attachment?"),
];

/// Groups that say nothing of the headings under them.
const PLAIN_GROUPS: &str = "stats weaponstats base basics general weapon data config fire firing ammo handling";

/// The range that a heading ends in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct HeadingRange {
    pub from_m: f64,
    /// As in `30-50 m` or `50 m+`, and not `at 30 m`.
    pub is_band: bool,
}

/// A heading's words in lower case, apart from the unit and the range that it ends in.
#[derive(Clone, Debug, Default)]
pub(super) struct Heading {
    pub words: Vec<String>,
    pub unit: String,
    /// What it ends in, in brackets, that is no known unit. It is among the words too.
    pub aside: String,
    pub range: Option<HeadingRange>,
}

/// A field, and how good a heading for it this is: lower is better.
pub(super) type KnownHeading = (&'static FieldSlot, usize);

/// The rank of a heading that is a field's own path, which also says that it is in the field's own unit.
pub(super) const BY_PATH: usize = 0;

impl Heading {
    pub fn read(heading: &str) -> Self {
        // A Blueprint struct's field is saved as `Damage_5_` and a GUID.
        let has_guid = heading.rsplit('_').next().is_some_and(|last| last.len() == 32);
        let heading = heading.rsplitn(3, '_').nth(2).filter(|_| has_guid).unwrap_or(heading);
        let heading = heading.strip_prefix('b').filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(heading);
        let heading = heading[..heading.floor_char_boundary(200)].replace("m-", "-");
        let (heading, range) = without_range(&heading).map_or((&*heading, None), |(rest, range)| (rest, Some(range)));
        let bracketed = heading.trim_end_matches([')', ']']).rsplit_once(['(', '[']);
        let aside =
            bracketed.map(|(_, inside)| inside).filter(|it| heading.ends_with([')', ']']) && !Unit::is_word(it));
        let aside = aside.unwrap_or_default().to_owned();
        let bracketed = bracketed.filter(|(_, unit)| Unit::is_word(unit));
        let mut words = words(bracketed.map_or(heading, |(rest, _)| rest));
        let unit = match bracketed {
            Some((_, unit)) => unit.to_owned(),
            // `RPM` is a heading, and `Shots per second` is one whole.
            None if words.len() < 2 || listed(&words.concat()).is_some() => String::new(),
            None => words.pop_if(|word| Unit::is_word(word)).unwrap_or_default(),
        };
        words.pop_if(|word| matches!(word.as_str(), "in" | "at"));
        Self { words, unit, aside, range }
    }

    /// A column's heading, read together with its group or its struct where that gives a known one.
    pub fn of_column(heading: &str, group: &str) -> (Self, Option<KnownHeading>) {
        let whole = Self::read(heading);
        if let Some(slot) = FieldSlot::all().iter().find(|slot| slot.path.contains('.') && slot.path == heading) {
            return (Self::default(), Some((slot, BY_PATH)));
        }
        let is_struct =
            |(_, own): &(&str, &str)| listed(&whole.name()).is_none() && own.starts_with(char::is_alphabetic);
        let (group, own) = heading
            .rsplit_once('.')
            .filter(is_struct)
            .map_or((group, whole.clone()), |(group, own)| (group, Self::read(own)));
        let group = Self::read(group.rsplit('.').next().unwrap_or(group));
        let joined = |first: &Self, second: &Self| Self {
            words: [&first.words[..], &second.words[..]].concat(),
            unit: if own.unit.is_empty() { group.unit.clone() } else { own.unit.clone() },
            aside: own.aside.clone(),
            range: own.range.or(group.range),
        };
        let is_plain = group.words.is_empty() || PLAIN_GROUPS.split(' ').any(|plain| plain == group.name());
        let [before, after] = [joined(&group, &own), joined(&own, &group)];
        let alone = Self { range: before.range, ..own.clone() };
        let is_nested = usize::from(heading.contains('.') && !is_plain);
        for (reading, may_be_weak, behind) in
            [(&before, is_plain, 0), (&after, is_plain, 0), (&alone, is_plain, 1 + is_nested)]
        {
            if let Some((slot, rank, _)) = reading.listed().filter(|(.., is_weak)| may_be_weak || !is_weak) {
                return (reading.clone(), Some((slot, 3 * rank + behind + 1)));
            }
        }
        (if is_plain || before.pair().is_none() { alone } else { before }, None)
    }

    pub fn name(&self) -> String {
        folded(&self.words.concat())
    }

    /// Two words are known in either order.
    fn listed(&self) -> Option<(&'static FieldSlot, usize, bool)> {
        let swapped = || if let [first, second] = &self.words[..] { listed(&format!("{second}{first}")) } else { None };
        listed(&self.name()).or_else(swapped)
    }

    /// For `Dmg Near`, `Range 2` and their like: where it comes among the pairs, and whether it holds the damage.
    pub fn pair(&self) -> Option<(usize, bool)> {
        let order = |word: &String| match word.as_str() {
            "near" | "close" | "short" => Some(1),
            "mid" | "medium" => Some(2),
            "far" | "long" => Some(3),
            number => number.parse().ok().filter(|number| *number <= 100),
        };
        let at = self.words.iter().position(|word| order(word).is_some())?;
        let is_damage = match [&self.words[..at], &self.words[at + 1..]].concat().concat().as_str() {
            "damage" | "rangedamage" | "falloffdamage" | "bodydamage" => true,
            "range" | "distance" | "dist" | "rng" | "damagerange" | "falloffrange" | "falloffdistance" => false,
            _ => return None,
        };
        Some((order(&self.words[at])?, is_damage))
    }
}

/// The field that a name is listed for, its rank, and whether it has a `?`.
fn listed(name: &str) -> Option<(&'static FieldSlot, usize, bool)> {
    let all = HEADINGS.iter().flat_map(|(path, names)| names.split_whitespace().map(move |known| (path, known)));
    let (rank, (path, known)) = all.enumerate().find(|(_, (_, known))| known.trim_end_matches('?') == name)?;
    Some((FieldSlot::at(path)?, rank, known.ends_with('?')))
}

/// Words end at anything but a letter, a digit or a unit's sign, at a capital, and where letters meet digits.
fn words(heading: &str) -> Vec<String> {
    let (mut words, mut last) = (vec![String::new()], ' ');
    for letter in heading.chars() {
        let kept = letter.is_alphanumeric() || "/%°×".contains(letter);
        let turns = (letter.is_uppercase() && last.is_lowercase()) || letter.is_ascii_digit() != last.is_ascii_digit();
        if !kept || turns || "%°×".contains(letter) {
            words.push(String::new());
        }
        words.last_mut().into_iter().filter(|_| kept).for_each(|word| word.extend(letter.to_lowercase()));
        last = letter;
    }
    let spelled_out = |word: String| match word.as_str() {
        "dmg" => "damage".to_owned(),
        "mult" | "multi" | "mul" | "multipliers" => "multiplier".to_owned(),
        _ => word,
    };
    words.into_iter().filter(|word| !word.is_empty()).map(spelled_out).collect()
}

fn without_range(heading: &str) -> Option<(&str, HeadingRange)> {
    let ended = heading.trim_end_matches([')', ']', ' ']);
    let numbers = ended.trim_end_matches('+').strip_suffix('m')?;
    let rest = numbers.trim_end_matches(|c: char| c.is_ascii_digit() || " .-–+".contains(c));
    let range = numbers[rest.len()..].trim_start_matches([' ', '-', '–', '.']);
    let from_m = range.split([' ', '-', '–', '+']).next()?.parse().ok()?;
    let is_band = range.contains(['-', '–', '+']) || ended.ends_with('+');
    (!rest.ends_with(['<', '>', '≤', '≥', '/']))
        .then_some((rest.trim_end_matches(['(', '[']), HeadingRange { from_m, is_band }))
}
