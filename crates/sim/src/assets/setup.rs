//! A scenario together with everything that it names, so that nothing more has to be read from disk.

use std::sync::{Arc, LazyLock};

use hitlab_aim::settings::AimProfile;
use hitlab_schema::document::{DocumentError, SetError};
use hitlab_schema::{Asset, Field, Value, record};

use super::character::Character;
use super::link::Link;
use super::map::Map;
use super::matches::{Armory, Mode, Shop};
use super::recording::{BadSamples, Recording};
use super::scenario::Scenario;
use super::weapon::Weapon;

/// The names inside `scenario` only say where the other parts came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub scenario: Scenario,
    pub map: Map,
    pub character: Character,
    pub weapon: Weapon,
    pub sidearm: Option<Weapon>,
    pub profile: AimProfile,
    /// For a match. `weapon` stands in for the one here that has its name.
    pub armory: Armory,
    /// What each seat's link replays, if anything.
    pub recordings: [Option<Arc<Recording>>; 2],
}

record! {
    /// A whole setup as text, as clips and runs keep it.
    pub struct SetupText {
        /// The scenario file.
        scenario: String = String::new() => ("Scenario"),
        /// The map file.
        map: String = String::new() => ("Map"),
        /// The character file.
        character: String = String::new() => ("Character"),
        /// The weapon file.
        weapon: String = String::new() => ("Weapon"),
        /// The second weapon's file.
        sidearm: Option<String> = None => ("Sidearm"),
        /// The aim profile's file.
        profile: String = String::new() => ("Aim profile"),
        /// The latency recording of the shooter's link.
        shooter_recording: Option<String> = None => ("Shooter's recording"),
        /// The latency recording of the victim's link.
        victim_recording: Option<String> = None => ("Victim's recording"),
        /// A match's shop file.
        shop: Option<String> = None => ("Shop"),
        /// The file of each weapon that the shop offers.
        armory: Vec<String> = Vec::new() => ("Shop's weapons"),
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error(transparent)]
    Document(#[from] DocumentError),
    #[error(transparent)]
    Recording(#[from] BadSamples),
    #[error("the stored Shop offers {offers} weapons, and {stored} are stored with it")]
    Armory { offers: usize, stored: usize },
}

/// The file that a path leads into.
#[derive(Clone, Copy)]
enum SetupPart {
    Scenario,
    Links,
    Weapon,
    Character,
    Profile,
    Map,
}

/// Runs `$body` with `$asset` bound to the part, borrowed as the last tokens say.
macro_rules! with_part {
    ($setup:ident, $part:expr, $asset:ident => $body:expr, $($borrow:tt)+) => {
        match $part {
            SetupPart::Scenario => { let $asset = $($borrow)+ $setup.scenario; $body }
            SetupPart::Links => { let $asset = $($borrow)+ $setup.scenario.shooter.link; $body }
            SetupPart::Weapon => { let $asset = $($borrow)+ $setup.weapon; $body }
            SetupPart::Character => { let $asset = $($borrow)+ $setup.character; $body }
            SetupPart::Profile => { let $asset = $($borrow)+ $setup.profile; $body }
            SetupPart::Map => { let $asset = $($borrow)+ $setup.map; $body }
        }
    };
}

impl Setup {
    /// The built-in `default` scenario.
    pub fn standard() -> Self {
        static STANDARD: LazyLock<Setup> = LazyLock::new(|| {
            let scenario = Scenario::built_in("default").unwrap_or_default();
            Setup {
                map: Map::built_in(&scenario.map).unwrap_or_default(),
                character: Character::built_in(&scenario.character).unwrap_or_default(),
                weapon: Weapon::built_in(&scenario.weapon).unwrap_or_default(),
                sidearm: None,
                profile: AimProfile::built_in(&scenario.profile).unwrap_or_default(),
                armory: Armory::default(),
                recordings: [None, None],
                scenario,
            }
        });
        STANDARD.clone()
    }

    /// The built-in scenario of a mode.
    pub fn of_mode(mode: Mode) -> Self {
        let scenario = Scenario::built_in(mode.key()).unwrap_or_default();
        let map = Map::built_in(&scenario.map).unwrap_or_default();
        Self { scenario, map, armory: Armory::standard(), ..Self::standard() }
    }

    /// Makes `weapon` the shop's of the same name, so that a shop's own file is not hidden by another that is called alike.
    pub fn prefer_shop_weapon(&mut self) {
        if let Some(sold) = self.armory.weapons.iter().find(|sold| sold.name == self.weapon.name) {
            self.weapon.clone_from(sold);
        }
    }

    /// Changes both seats' links.
    pub fn each_link(&mut self, change: impl Fn(&mut Link)) {
        self.scenario.seats_mut().into_iter().for_each(|seat| change(&mut seat.link));
    }

    /// Sets any field from RON text. A path may start with `scenario.`, `link.` (both seats'), `weapon.`,
    /// `character.`, `profile.` or `map.`; without that, the first of these that has the field is meant.
    pub fn set(&mut self, path: &str, text: &str) -> Result<(), SetError> {
        let (part, path) = self.locate(path);
        if let SetupPart::Links = part {
            self.scenario.victim.link.set(&path, text)?;
        }
        with_part!(self, part, asset => asset.set(&path, text), &mut)
    }

    pub fn get(&self, path: &str) -> Option<Value> {
        let (part, path) = self.locate(path);
        with_part!(self, part, asset => asset.get(&path), &)
    }

    /// The label, unit, range and help of the field at `path`.
    pub fn field(&self, path: &str) -> Option<&'static Field> {
        let (part, path) = self.locate(path);
        with_part!(self, part, asset => asset.field(&path), &)
    }

    fn locate(&self, path: &str) -> (SetupPart, String) {
        const PARTS: [(&str, SetupPart); 6] = [
            ("scenario.", SetupPart::Scenario),
            ("link.", SetupPart::Links),
            ("weapon.", SetupPart::Weapon),
            ("character.", SetupPart::Character),
            ("profile.", SetupPart::Profile),
            ("map.", SetupPart::Map),
        ];
        if let Some(found) =
            PARTS.iter().find_map(|(prefix, part)| Some((*part, path.strip_prefix(prefix)?.to_owned())))
        {
            return found;
        }
        let in_netcode = format!("netcode.{path}");
        if self.scenario.field(&in_netcode).is_some() {
            return (SetupPart::Scenario, in_netcode);
        }
        // Going by the first word alone lets a misspelled later one get its "did you mean" from the right file.
        let first = path.split('.').next().unwrap_or(path);
        let has = |part: &SetupPart| with_part!(self, part, asset => asset.field(first).is_some(), &);
        (PARTS.map(|(_, part)| part).into_iter().find(has).unwrap_or(SetupPart::Scenario), path.to_owned())
    }

    pub fn to_text(&self) -> SetupText {
        let [shooter_recording, victim_recording] =
            self.recordings.each_ref().map(|recording| recording.as_ref().map(|recording| recording.to_text()));
        SetupText {
            scenario: self.scenario.to_text(),
            map: self.map.to_text(),
            character: self.character.to_text(),
            weapon: self.weapon.to_text(),
            sidearm: self.sidearm.as_ref().map(Asset::to_text),
            profile: self.profile.to_text(),
            shooter_recording,
            victim_recording,
            shop: (!self.armory.weapons.is_empty()).then(|| self.armory.shop.to_text()),
            armory: self.armory.weapons.iter().map(Asset::to_text).collect(),
        }
    }

    pub fn from_text(text: &SetupText) -> Result<Self, SetupError> {
        fn part<A: Asset>(text: &str) -> Result<A, DocumentError> {
            A::from_text(text).map_err(|error| error.in_file(format_args!("the stored {}", A::KIND)))
        }
        let recording =
            |text: &Option<String>| text.as_deref().map(|text| Recording::from_text(text).map(Arc::new)).transpose();
        let shop: Option<Shop> = text.shop.as_deref().map(part).transpose()?;
        let (offers, stored) = (shop.as_ref().map_or(0, |shop| shop.offers.len()), text.armory.len());
        if offers != stored {
            return Err(SetupError::Armory { offers, stored });
        }
        let weapons = text.armory.iter().map(|text| part(text)).collect::<Result<_, _>>()?;
        Ok(Self {
            armory: Armory { shop: shop.unwrap_or_default(), weapons },
            scenario: part(&text.scenario)?,
            map: part(&text.map)?,
            character: part(&text.character)?,
            weapon: part(&text.weapon)?,
            sidearm: text.sidearm.as_deref().map(part).transpose()?,
            profile: part(&text.profile)?,
            recordings: [recording(&text.shooter_recording)?, recording(&text.victim_recording)?],
        })
    }
}
