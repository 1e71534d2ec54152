//! The weapon file. A field left out does nothing: a weapon with a name, a fire mode and a damage has no
//! spread, no recoil and no need to reload. What the fields mean in play is `game::gun`'s job.

mod accuracy;
mod attachment;
mod damage;
mod fire;
mod gun_mesh;
mod handling;
mod looks;

pub use accuracy::{Bloom, Kick, Procedural, Recoil, RecoilMode, Spread};
use attachment::MOST_CHANGES;
pub use attachment::{Attachment, Change, SharedAttachment};
pub use damage::{Damage, Falloff, Penetration, Point, Rounding, Step};
pub use fire::{Delivery, Fire};
pub use gun_mesh::{GunMesh, GunPart, GunSockets};
pub use handling::{Ads, Ammunition, Assist, Flinch, Handling};
use hitlab_schema::document::{SetError, assign};
use hitlab_schema::{Asset, Problem, Problems, Reflect, path_segments, record};
pub use looks::{BarrelAxis, Motion, Optic, PlacedSockets, Silhouette, SizedGun, WeaponLooks};

use super::bundle::{AnyLinked, Bundled};

/// How far a shot is traced when nothing else limits it.
const LONGEST_SHOT_M: f32 = 1000.0;
const MOST_ATTACHMENTS: usize = 128;

record! {
    /// One gun, blade or launcher.
    pub struct Weapon {
        /// The name shown in the editor, in tables and in kill cams.
        name: String = "Weapon".to_owned() => ("Name"),
        /// Its group in the balance grid, such as `SMG`. It changes nothing in play.
        class if set: String = String::new() => ("Class"),
        /// When shots leave the gun.
        fire: Fire = Fire::default() => ("Fire mode"),
        /// How a shot reaches its target.
        delivery: Delivery = Delivery::Hitscan => ("Delivery"),
        /// What a hit takes from its victim.
        damage: Damage = Damage::default() => ("Damage"),
        /// How much cover a hitscan shot goes through.
        penetration: Penetration = Penetration::default() => ("Penetration"),
        /// The cone that shots scatter in, from the hip.
        spread: Spread = Spread::default() => ("Spread"),
        /// How firing moves the aim.
        recoil: Recoil = Recoil::default() => ("Recoil"),
        /// How a hit from it throws the victim's aim.
        flinch if set: Flinch = Flinch::default() => ("Flinch"),
        /// Aiming down sights or through a scope, and what that changes from hip fire.
        ads as "sights": Ads = Ads::default() => ("ADS"),
        /// Magazine, reserve and reloads.
        ammo: Ammunition = Ammunition::default() => ("Ammunition"),
        /// Drawing and carrying.
        handling: Handling = Handling::default() => ("Handling"),
        /// How far this weapon lets a gamepad's aim assist work.
        assist: Assist = Assist::default() => ("Aim assist"),
        /// How the gun and the camera move on screen. None of it moves the aim.
        feel: Motion = Motion::default() => ("Feel"),
        /// What is drawn in the hands.
        model: WeaponLooks = WeaponLooks::default() => ("Model"),
        /// Parts that change other fields while they are fitted, in the order listed.
        attachments: Vec<Attachment> = Vec::new() => ("Attachments"),
    }
    check = check_attachments;
}

impl Asset for Weapon {
    const KIND: &'static str = "Weapon";
    const FOLDER: &'static str = "weapons";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_weapons::WEAPONS;

    /// Shared attachments stay read, since the weapon would be another gun without them.
    fn set_all(&mut self, settings: &[(&str, &str)]) -> Result<(), SetError> {
        let mut value = self.to_value();
        settings.iter().try_for_each(|(path, text)| assign(&mut value, Self::SCHEMA, path, text))?;
        let mut new = Self::checked(&value).map_err(|problems| problems[0].clone())?;
        new.keep_attachments_of(self);
        new.check_shared_attachments().map(|()| *self = new)
    }
}

impl Bundled for Weapon {
    fn links(&mut self) -> Vec<&mut dyn AnyLinked> {
        let shared = self.attachments.iter_mut().filter_map(|part| Some(part.file.as_mut()? as &mut dyn AnyLinked));
        self.model.file.iter_mut().map(|file| file as &mut dyn AnyLinked).chain(shared).collect()
    }

    /// A model is baked with its barrel turned forward, so it holds only while `barrel` does.
    fn relink(&mut self, old: Self) {
        self.keep_attachments_of(&old);
        if (self.model.file.to_value(), self.model.barrel) == (old.model.file.to_value(), old.model.barrel) {
            self.model.file = old.model.file;
        }
    }
}

impl Weapon {
    /// The weapon as it is fired: its fitted attachments applied, and the list of them emptied.
    pub fn fitted(&self) -> Self {
        let bare = Self { attachments: Vec::new(), ..self.clone() };
        let fitted: Vec<_> = self.attachments.iter().filter(|part| part.fitted).map(Attachment::inlined).collect();
        if fitted.is_empty() {
            return bare;
        }
        let mut value = bare.to_value();
        // Reading a weapon refuses a change that fails, so the fallback is for one built in code.
        let applied =
            fitted.iter().flat_map(|part| &part.changes).all(|change| change.apply(&mut value, Self::SCHEMA).is_ok());
        let mut weapon = Self::checked(&value).ok().filter(|_| applied).unwrap_or(bare);
        weapon.model.optic = fitted.iter().rev().find_map(|part| part.optic).or(weapon.model.optic);
        weapon.relink(self.clone());
        weapon
    }

    /// The same gun with its shared attachments written into it, so that its text names none of their files.
    pub fn inlined(&self) -> Self {
        Self { attachments: self.attachments.iter().map(Attachment::inlined).collect(), ..self.clone() }
    }

    /// Whether the shared attachments that have been read suit this gun. Its text alone cannot tell.
    pub fn check_shared_attachments(&self) -> Result<(), Problem> {
        if self.attachments.iter().all(|part| part.file.is_none()) {
            return Ok(());
        }
        let problems = self.inlined().problems();
        let Some(Problem { path, cause }) = problems.first() else { return Ok(()) };
        // The changes of a file have no place of their own in the gun.
        Err(Problem { path: path_segments(path).take(2).collect::<Vec<_>>().join("."), cause: cause.clone() })
    }

    fn keep_attachments_of(&mut self, old: &Self) {
        let unread = self.attachments.iter_mut().filter_map(|part| part.file.as_mut());
        for file in unread.filter(|file| file.get().is_none()) {
            let mut known = old.attachments.iter().filter_map(|part| part.file.as_ref());
            if let Some(same) = known.find(|known| known.name() == file.name()) {
                file.clone_from(same);
            }
        }
    }

    /// The weapon in an engine that rounds fire to ticks of `tick_hz`. Without a rate it stays as it is.
    pub fn rounded_to_tick(mut self, tick_hz: Option<f64>) -> Self {
        self.handling.round_to_tick_hz = tick_hz.or(self.handling.round_to_tick_hz);
        self
    }

    /// The fire mode in force from the hip, or in ADS.
    pub fn fire_mode(&self, aimed: bool) -> &Fire {
        self.ads.fire.as_ref().filter(|_| aimed).unwrap_or(&self.fire)
    }

    /// The spread in force, before `sights.spread_scale`.
    pub fn spread_rule(&self, aimed: bool) -> &Spread {
        self.ads.spread.as_ref().filter(|_| aimed).unwrap_or(&self.spread)
    }

    /// The recoil in force, before `sights.recoil_scale`.
    pub fn recoil_rule(&self, aimed: bool) -> &Recoil {
        self.ads.recoil.as_ref().filter(|_| aimed).unwrap_or(&self.recoil)
    }

    /// How far to trace a shot that has no flight.
    pub fn reach_m(&self) -> f32 {
        match self.delivery {
            Delivery::Melee { reach_m, .. } => reach_m,
            Delivery::Hitscan | Delivery::Projectile { .. } => LONGEST_SHOT_M,
        }
    }

    /// The share of the character's speed that is left, at a share of ADS from 0 to 1.
    pub fn move_speed(&self, ads: f32) -> f32 {
        self.handling.move_speed * (1.0 + (self.ads.move_speed - 1.0) * ads)
    }

    /// The fitted weapon with a magazine that never empties.
    pub fn bottomless(&self) -> Self {
        Self { ammo: Ammunition::default(), ..self.fitted() }
    }

    /// The fitted weapon with no spread, no recoil and endless ammunition: every shot goes where it is aimed.
    pub fn steadied(&self) -> Self {
        let mut weapon = self.bottomless();
        weapon.spread = Spread::default();
        weapon.recoil = Recoil::default();
        weapon.ads.spread = None;
        weapon.ads.recoil = None;
        weapon
    }
}

/// Tries each attachment on top of the fitted ones before it, so that a spare's mistake shows before it is fitted.
fn check_attachments(weapon: &Weapon, problems: &mut Problems) {
    if weapon.attachments.is_empty() || !problems.fits("attachments", &weapon.attachments, MOST_ATTACHMENTS) {
        return;
    }
    let bare = Weapon { attachments: Vec::new(), ..weapon.clone() };
    if !bare.problems().is_empty() {
        return;
    }
    let mut so_far = bare.to_value();
    for (index, part) in weapon.attachments.iter().enumerate() {
        if !problems.fits(&format!("attachments.{index}.changes"), &part.changes, MOST_CHANGES) {
            continue;
        } else if part.file.is_some() {
            // What follows depends on that file, and is checked once it has been read.
            return;
        }
        let mut with_part = so_far.clone();
        for (number, change) in part.changes.iter().enumerate() {
            if let Err(cause) = change.apply(&mut with_part, Weapon::SCHEMA) {
                problems.add(format_args!("attachments.{index}.changes.{number}.path"), cause);
            }
        }
        match Weapon::checked(&with_part) {
            Ok(_) if part.fitted => so_far = with_part,
            Ok(_) => {}
            Err(broken) => {
                problems
                    .add(format_args!("attachments.{index}"), format_args!("with {}, {}", part.name, broken[0].cause));
            }
        }
    }
}
