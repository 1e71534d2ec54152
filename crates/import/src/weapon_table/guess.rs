//! Guesses a column's field from its heading, and its unit from the heading or else from the size of its numbers.

use hitlab_schema::Kind;
use hitlab_schema::document::suggestion;

use super::cell::{CellAmount, Marks, folded};
use super::slot::FALLOFF;
use super::{Decimal, FieldSlot, MappedColumn, Sheet, TableError, TableMapping, Unit, cell};

/// Headings for a rate that mean the time between shots.
const INTERVALS: &str = "fireinterval firedelay timebetweenshots secondsbetweenshots delaybetweenshots shotinterval shotdelay \
    cycletime refiretime refiredelay firecooldown cooldown interval";

/// Each field's usual headings, without their case, spaces and unit. Of two columns that fit, the earlier heading wins.
const HEADINGS: &[(&str, &str)] = &[
    ("name", "name weaponname weapon gunname gun displayname rowname id"),
    ("fire", "firemode firingmode mode firetype triggertype automatic isautomatic fullauto isfullauto"),
    ("fire.rpm", "rpm roundsperminute firerate rateoffire rof rate shotspersecond roundspersecond rps"),
    ("fire.rpm", INTERVALS),
    ("fire.shots", "burstcount burstlength burstsize burstshots shotsperburst roundsperburst burst"),
    ("fire.pause_ms", "burstdelay burstpause burstcooldown timebetweenbursts"),
    ("fire.charge_ms", "chargetime"),
    ("fire.ramp_ms", "spinuptime"),
    ("delivery", "delivery hitscan ishitscan"),
    ("delivery.speed_mps", "projectilespeed bulletspeed muzzlevelocity bulletvelocity projectilevelocity velocity"),
    ("delivery.splash_radius_m", "splashradius explosionradius blastradius"),
    ("delivery.splash_damage", "splashdamage explosiondamage"),
    ("damage.base", "damage basedamage dmg bodydamage damagepershot damageperbullet maxdamage damagemax hitdamage"),
    ("damage.pellets", "pellets pelletcount numpellets pelletspershot bulletspershot bulletspercartridge"),
    ("damage.head", "headmultiplier headshotmultiplier headmult headshotmult headshot head headdamage headshotdamage"),
    ("damage.chest", "chestmultiplier bodymultiplier torsomultiplier chest"),
    ("damage.stomach", "stomachmultiplier stomach"),
    ("damage.arms", "armmultiplier armsmultiplier arms"),
    ("damage.legs", "legmultiplier legsmultiplier legshotmultiplier legmult legs leg legdamage limbmultiplier"),
    ("damage.armor_passes", "armorpenetration armorpen armourpenetration"),
    (FALLOFF[0], "falloffstart damagefalloffstart falloffstartdistance falloffstartrange falloffmin dropoffstart"),
    (FALLOFF[1], "falloffend damagefalloffend falloffenddistance falloffendrange falloffmax dropoffend"),
    (FALLOFF[2], "mindamage damagemin minimumdamage falloffdamage mindamagemultiplier falloffmultiplier"),
    ("penetration.thickness_m", "penetrationdepth"),
    ("spread.base_deg", "spread basespread hipspread hipfirespread spreadangle minspread"),
    ("spread.moving_deg", "movingspread movespread"),
    ("spread.bloom.per_shot_deg", "bloom bloompershot spreadpershot spreadincrement"),
    ("recoil.procedural.pitch_deg", "verticalrecoil recoilvertical recoilpitch recoilup"),
    ("recoil.procedural.random_yaw_deg", "horizontalrecoil recoilhorizontal recoilyaw"),
    ("sights.time_ms", "adstime aimtime sightstime ads"),
    ("sights.zoom", "zoom adszoom magnification"),
    ("ammo.magazine", "magazine magazinesize magsize mag clipsize clip magazinecapacity ammoperclip"),
    ("ammo.reserve", "reserve reserveammo ammoreserve spareammo"),
    ("ammo.reload_ms", "reload reloadtime tacticalreload tacticalreloadtime reloadduration"),
    ("ammo.empty_reload_ms", "emptyreload emptyreloadtime reloadempty reloadtimeempty"),
    ("handling.draw_ms", "drawtime equiptime deploytime draw"),
    ("handling.move_speed", "movespeedmultiplier movementspeedmultiplier"),
    ("handling.suppressed", "suppressed issuppressed silenced"),
];

/// A heading in lower case, apart from the unit that it ends in.
struct Heading {
    whole: String,
    name: String,
    unit: String,
}

impl Heading {
    fn read(heading: &str) -> Self {
        // A Blueprint struct's field is saved as `Damage_5_` and a GUID.
        let has_guid = heading.rsplit('_').next().is_some_and(|last| last.len() == 32);
        let heading = heading.rsplitn(3, '_').nth(2).filter(|_| has_guid).unwrap_or(heading);
        let heading = heading.strip_prefix('b').filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(heading);
        let mut words = vec![String::new()];
        let mut last = ' ';
        for letter in heading.chars().take(200) {
            let kept = letter.is_alphanumeric() || "/%°×".contains(letter);
            if !kept || letter == '%' || (letter.is_uppercase() && last.is_lowercase()) {
                words.push(String::new());
            }
            words.last_mut().into_iter().filter(|_| kept).for_each(|word| word.extend(letter.to_lowercase()));
            last = letter;
        }
        words.retain(|word| !word.is_empty());
        let whole = folded(&words.concat());
        let unit = words.pop_if(|word| Unit::is_word(word)).unwrap_or_default();
        words.pop_if(|word| word == "in");
        Self { whole, name: folded(&words.concat()), unit }
    }

    /// The field, and how good a heading for it this is: lower is better.
    fn field(&self) -> Option<(&'static FieldSlot, usize)> {
        let usual = |wanted: &str| {
            let mut all = HEADINGS.iter().flat_map(|(path, names)| names.split_whitespace().map(move |it| (path, it)));
            let (rank, (path, _)) = all.by_ref().enumerate().find(|(_, (_, name))| *name == wanted)?;
            Some((FieldSlot::at(path)?, rank + 1))
        };
        let by_path =
            || FieldSlot::all().iter().find(|slot| slot.path.contains('.') && folded(&slot.path) == self.whole);
        by_path().map(|slot| (slot, 0)).or_else(|| usual(&self.whole)).or_else(|| usual(&self.name))
    }

    /// A struct's field is known by its whole path or by its own name.
    fn of_column(heading: &str) -> Self {
        let whole = Self::read(heading);
        let own = heading.rsplit_once('.').map(|(_, own)| Self::read(own));
        own.filter(|own| whole.field().is_none() && own.field().is_some()).unwrap_or(whole)
    }
}

impl Sheet {
    /// Reads a table. Headings that `saved` names, or that are usual, tell the row of headings from titles above it.
    pub fn parse(text: &str, saved: &TableMapping) -> Result<Self, TableError> {
        let is_saved = |heading: &str| saved.columns.iter().any(|column| column.heading == heading);
        Self::read(text, &|heading| is_saved(heading) || Heading::of_column(heading).field().is_some())
    }

    /// Whether a text is a table with a weapon's damage in it, and so no other kind of table.
    pub fn is_of_weapons(text: &str) -> bool {
        let none = TableMapping::default();
        let has_damage = |mapping: TableMapping| mapping.columns.iter().any(|column| column.field == "damage.base");
        Self::parse(text, &none).is_ok_and(|sheet| has_damage(none.completed(&sheet)))
    }

    /// The likeliest unit of a column that holds `slot`.
    pub fn guess_unit(&self, column: usize, slot: &FieldSlot) -> Unit {
        let heading = Heading::of_column(&self.headings[column]);
        let marks = Marks::of(self, Decimal::Auto);
        let amounts: Vec<CellAmount> = self.column(column).filter_map(CellAmount::read).collect();
        let under = self.units.get(column).map_or("", |unit| unit.trim_matches(['(', ')', '[', ']']));
        let stated = [heading.unit.as_str(), under, amounts.first().map_or("", |amount| amount.suffix.trim())];
        let mut values: Vec<f64> = amounts.iter().filter_map(|it| it.value(marks)).filter(|it| *it > 0.0).collect();
        values.sort_by(f64::total_cmp);
        let (name, usual) = (heading.whole.as_str(), values.get(values.len() / 2).copied());
        let stated = stated.into_iter().find_map(|word| Unit::named(word, slot));
        let unit =
            match (slot.unit, usual) {
                ("rpm", _) if name.ends_with("persecond") => Unit::PerSecond,
                ("rpm", _) if name.ends_with("perminute") => Unit::Same,
                _ if stated.is_some() || name == folded(&slot.path) => stated.unwrap_or_default(),
                ("rpm", Some(usual)) if INTERVALS.split_whitespace().any(|known| known == heading.name) => {
                    if usual < 10.0 { Unit::Seconds } else { Unit::Milliseconds }
                }
                ("rpm", Some(..1.5)) | ("ms", Some(..20.0)) => Unit::Seconds,
                ("rpm", Some(..30.0)) => Unit::PerSecond,
                ("m", Some(500.0..)) | ("m/s", Some(2000.0..)) => Unit::Centimeters,
                ("m" | "m/s" | "m/s²", _) if self.is_unreal() => Unit::Centimeters,
                ("×", Some(10.0..)) if slot.is_zone() && !name.contains("mult") => Unit::Health,
                ("×", Some(25.0..)) => Unit::Percent,
                ("HP", Some(..=1.0)) => Unit::TimesBase,
                _ => Unit::Same,
            };
        if Unit::fitting(slot).contains(&unit) { unit } else { Unit::Same }
    }

    /// Whether most of a column's cells could be values of `slot`.
    fn could_hold(&self, column: usize, slot: &FieldSlot) -> bool {
        let fits = |cell: &&str| match slot.kind {
            Kind::Bool => cell::flag(cell).is_some(),
            Kind::Choice(choice) => cell::variant(cell, choice).is_some(),
            _ => true,
        };
        2 * self.column(column).filter(fits).count() >= self.column(column).count()
    }
}

impl TableMapping {
    /// One entry for each column of `sheet`: this mapping's own where it has one, and otherwise a guess.
    pub fn completed(&self, sheet: &Sheet) -> Self {
        let mut own: Vec<&MappedColumn> = self.columns.iter().collect();
        let mut take = |heading: &String| {
            let at = own.iter().position(|column| column.heading.eq_ignore_ascii_case(heading))?;
            Some(MappedColumn { heading: heading.clone(), ..own.remove(at).clone() })
        };
        let mut columns: Vec<Option<MappedColumn>> = sheet.headings.iter().map(&mut take).collect();
        let open: Vec<usize> = (0..columns.len()).filter(|at| columns[*at].is_none()).collect();
        let guess = |at: &usize| Heading::of_column(&sheet.headings[*at]).field().map(|(slot, rank)| (rank, *at, slot));
        let mut guesses: Vec<_> = open.iter().filter_map(guess).collect();
        guesses.retain(|(_, at, slot)| sheet.could_hold(*at, slot));
        guesses.sort_by_key(|(rank, at, _)| (*rank, *at));
        // The ranges of falloff say nothing without the damage that is left, and the other way round.
        let has = |path: &str| {
            guesses.iter().any(|(.., slot)| slot.path == path) || columns.iter().flatten().any(|it| it.field == path)
        };
        if !(has(FALLOFF[2]) && (has(FALLOFF[0]) || has(FALLOFF[1]))) {
            guesses.retain(|(.., slot)| slot.is_stored());
        }
        let has_words = |at: &&usize| sheet.column(**at).any(|cell| cell.starts_with(char::is_alphabetic));
        let first_words =
            open.iter().find(has_words).zip(FieldSlot::at("name")).map(|(at, name)| (usize::MAX, *at, name));
        for (_, at, slot) in guesses.into_iter().chain(first_words) {
            if columns[at].is_none() && columns.iter().flatten().all(|column| column.field != slot.path) {
                let (heading, field) = (sheet.headings[at].clone(), slot.path.clone());
                columns[at] = Some(MappedColumn { heading, field, unit: sheet.guess_unit(at, slot) });
            }
        }
        let unused = |heading: &String| MappedColumn { heading: heading.clone(), ..MappedColumn::default() };
        let columns =
            columns.into_iter().zip(&sheet.headings).map(|(it, heading)| it.unwrap_or_else(|| unused(heading)));
        Self { decimal: self.decimal, columns: columns.collect() }
    }

    /// In a completed mapping, has a column hold `field`, which no other then does. Without a unit, one is guessed.
    pub fn assign(&mut self, sheet: &Sheet, column: usize, field: &str, unit: Option<Unit>) {
        for other in self.columns.iter_mut().filter(|other| other.field == field) {
            (other.field, other.unit) = Default::default();
        }
        self.columns[column].field = field.to_owned();
        self.columns[column].unit =
            unit.or_else(|| Some(sheet.guess_unit(column, FieldSlot::at(field)?))).unwrap_or_default();
    }

    pub fn column_named(&self, heading: &str) -> Result<usize, TableError> {
        self.columns.iter().position(|column| column.heading.eq_ignore_ascii_case(heading)).ok_or_else(|| {
            let hint = suggestion(heading, self.columns.iter().map(|column| column.heading.as_str()));
            TableError::NoSuchColumn { heading: heading.to_owned(), hint }
        })
    }
}
