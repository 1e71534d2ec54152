//! A scenario together with everything that it names, so that nothing more has to be read from disk.

use std::sync::{Arc, LazyLock};

use hitlab_aim::settings::AimProfile;
use hitlab_schema::document::SetError;
use hitlab_schema::{Asset, Field, Value};

use super::built_in;
use super::bundle::{Blob, Bundle, BundleError, Bundled, MAIN, Payload};
use super::character::Character;
use super::hand::SeatHand;
use super::link::Link;
use super::map::Map;
use super::matches::{Armory, Mode};
use super::recording::Recording;
use super::scenario::{SEAT_KEYS, Scenario};
use super::weapon::Weapon;

/// What a bundle calls the second weapon.
pub const SIDEARM: &str = "sidearm";

/// The names inside `scenario` only say where the other parts came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub scenario: Scenario,
    pub map: Map,
    pub character: Character,
    pub weapon: Weapon,
    pub sidearm: Option<Weapon>,
    pub profile: AimProfile,
    /// The three above are the scenario's. Who plays with what is told by [`Self::character_of`] and its like.
    pub seats: [SeatAssets; 2],
    /// For a match. `weapon` stands in for the one here that has its name.
    pub armory: Armory,
    /// What each seat's link replays, if anything.
    pub recordings: [Option<Arc<Recording>>; 2],
}

/// What one seat has in place of the scenario's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SeatAssets {
    pub character: Option<Character>,
    pub weapon: Option<Weapon>,
    pub profile: Option<AimProfile>,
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
            let scenario = built_in::<Scenario>("default");
            Setup {
                map: built_in(&scenario.map),
                character: built_in(&scenario.character),
                weapon: built_in(&scenario.weapon),
                sidearm: None,
                profile: built_in(&scenario.profile),
                seats: Default::default(),
                armory: Armory::default(),
                recordings: [None, None],
                scenario,
            }
        });
        STANDARD.clone()
    }

    /// The built-in scenario of a mode.
    pub fn of_mode(mode: Mode) -> Self {
        let scenario = built_in::<Scenario>(mode.key());
        let map = built_in(&scenario.map);
        Self { scenario, map, armory: Armory::standard(), ..Self::standard() }
    }

    /// The character of player number `index`. Every player after the first has the second seat.
    pub fn character_of(&self, index: usize) -> &Character {
        self.seats[index.min(1)].character.as_ref().unwrap_or(&self.character)
    }

    pub fn weapon_of(&self, index: usize) -> &Weapon {
        self.seats[index.min(1)].weapon.as_ref().unwrap_or(&self.weapon)
    }

    pub fn profile_of(&self, index: usize) -> &AimProfile {
        self.seats[index.min(1)].profile.as_ref().unwrap_or(&self.profile)
    }

    /// `None` for a bot that aims in its own way.
    pub fn hand_of(&self, index: usize) -> Option<SeatHand> {
        self.scenario.seat(index).hand.or(self.scenario.hand)
    }

    /// The same game, arranged so that the scenario's weapon and aim profile are the first player's and its character is
    /// the second's. Those are what a benchmark measures and varies. The other seat keeps what it had.
    pub fn focused_on_the_shot(mut self) -> Self {
        type Named<'a, A> = (&'a mut Option<String>, &'a mut Option<A>);
        fn promote<A: Clone>(shared: (&mut String, &mut A), own: Named<A>, other: Named<A>) {
            let Some(asset) = own.1.take() else { return };
            other.0.get_or_insert_with(|| shared.0.clone());
            other.1.get_or_insert_with(|| shared.1.clone());
            *shared.1 = asset;
            own.0.take().into_iter().for_each(|name| *shared.0 = name);
        }
        let Scenario { shooter, victim, weapon, profile, character, .. } = &mut self.scenario;
        let [first, second] = &mut self.seats;
        promote(
            (weapon, &mut self.weapon),
            (&mut shooter.weapon, &mut first.weapon),
            (&mut victim.weapon, &mut second.weapon),
        );
        promote(
            (profile, &mut self.profile),
            (&mut shooter.profile, &mut first.profile),
            (&mut victim.profile, &mut second.profile),
        );
        promote(
            (character, &mut self.character),
            (&mut victim.character, &mut second.character),
            (&mut shooter.character, &mut first.character),
        );
        self
    }

    /// The scenario's weapon, and each seat's own.
    pub fn primaries_mut(&mut self) -> impl Iterator<Item = &mut Weapon> {
        std::iter::once(&mut self.weapon).chain(self.seats.iter_mut().filter_map(|seat| seat.weapon.as_mut()))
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
        if let SetupPart::Scenario = part {
            return self.set_in_scenario(&path, text);
        }
        if let SetupPart::Links = part {
            self.scenario.victim.link.set(&path, text)?;
        }
        with_part!(self, part, asset => set_linked(asset, &path, text), &mut)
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

    /// A seat can be given a built-in this way. A file would have to be read.
    fn set_in_scenario(&mut self, path: &str, text: &str) -> Result<(), SetError> {
        fn follow<A: Asset>(old: &Option<String>, new: &Option<String>, own: &mut Option<A>) -> Result<(), String> {
            let unknown = |name| format!("`{name}` is no built-in {}; name a file in a scenario file", A::KIND);
            if old != new {
                *own = new.as_ref().map(|name| A::built_in(name).ok_or_else(|| unknown(name))).transpose()?;
            }
            Ok(())
        }
        let (mut scenario, mut seats) = (self.scenario.clone(), self.seats.clone());
        set_linked(&mut scenario, path, text)?;
        for ((old, new), own) in self.scenario.seats().into_iter().zip(scenario.seats()).zip(&mut seats) {
            follow(&old.character, &new.character, &mut own.character)
                .and_then(|()| follow(&old.weapon, &new.weapon, &mut own.weapon))
                .and_then(|()| follow(&old.profile, &new.profile, &mut own.profile))
                .map_err(|cause| SetError { path: path.to_owned(), cause })?;
        }
        (self.scenario, self.seats) = (scenario, seats);
        Ok(())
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

    pub fn to_bundle(&self) -> Bundle {
        let mut bundle = Bundle::holding(&self.scenario);
        bundle.put(MAIN, &self.map);
        bundle.put(MAIN, &self.character);
        bundle.put(MAIN, &self.weapon);
        self.sidearm.iter().for_each(|sidearm| bundle.put(SIDEARM, sidearm));
        bundle.put(MAIN, &self.profile);
        for ((key, seat), recording) in SEAT_KEYS.into_iter().zip(&self.seats).zip(&self.recordings) {
            seat.character.iter().for_each(|character| bundle.put(key, character));
            seat.weapon.iter().for_each(|weapon| bundle.put(key, weapon));
            seat.profile.iter().for_each(|profile| bundle.put(key, profile));
            recording.iter().for_each(|recording| bundle.put_text(Recording::KIND, key, recording.to_text()));
        }
        self.armory.put_in(&mut bundle);
        bundle
    }

    /// The rigs, levels and models that its assets name.
    pub fn linked_files(&self) -> Vec<Blob> {
        // A recording would be long to write out, and no asset links to it.
        Self { recordings: [None, None], ..self.clone() }.to_bundle().linked().collect()
    }

    pub fn from_bundle(bundle: &Bundle) -> Result<Self, BundleError> {
        let seat = |key| -> Result<_, BundleError> {
            Ok(SeatAssets { character: bundle.find(key)?, weapon: bundle.find(key)?, profile: bundle.find(key)? })
        };
        let [first, second] = SEAT_KEYS;
        Ok(Self {
            scenario: bundle.get(MAIN)?,
            map: bundle.get(MAIN)?,
            character: bundle.get(MAIN)?,
            weapon: bundle.get(MAIN)?,
            sidearm: bundle.find(SIDEARM)?,
            profile: bundle.get(MAIN)?,
            seats: [seat(first)?, seat(second)?],
            armory: Armory::from_bundle(bundle)?,
            recordings: [bundle.find_payload(first)?, bundle.find_payload(second)?],
        })
    }
}

fn set_linked<A: Bundled>(asset: &mut A, path: &str, text: &str) -> Result<(), SetError> {
    let mut new = asset.clone();
    new.set(path, text)?;
    new.relink(asset.clone());
    if new.links().iter().any(|link| link.hash().is_none()) {
        let cause =
            "this changes what is read from a model, so it can be set only in the file that names it".to_owned();
        return Err(SetError { path: path.to_owned(), cause });
    }
    *asset = new;
    Ok(())
}
