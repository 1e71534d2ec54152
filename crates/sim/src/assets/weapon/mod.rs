//! The weapon file. A field left out does nothing: a weapon with a name, a fire mode and a damage has no
//! spread, no recoil and no need to reload. What the fields mean in play is `game::gun`'s job.

mod accuracy;
mod attachment;
mod damage;
mod fire;
mod handling;
mod looks;

pub use accuracy::{Bloom, Kick, Procedural, Recoil, RecoilMode, Spread};
pub use attachment::{Attachment, Change};
pub use damage::{Damage, Falloff, Penetration, Point, Rounding, Step};
pub use fire::{Delivery, Fire};
pub use handling::{Ads, Ammunition, Assist, Handling};
use hitlab_schema::{Asset, record};
pub use looks::{Motion, Optic, Silhouette, WeaponLooks};

/// How far a shot is traced when nothing else limits it.
const LONGEST_SHOT_M: f32 = 1000.0;

record! {
    /// One gun, blade or launcher.
    pub struct Weapon {
        /// The name shown in the editor, in tables and in kill cams.
        name: String = "Weapon".to_owned() => ("Name"),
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
    check = attachment::check_attachments;
}

impl Asset for Weapon {
    const KIND: &'static str = "Weapon";
    const FOLDER: &'static str = "weapons";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_weapons::WEAPONS;
}

impl Weapon {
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
