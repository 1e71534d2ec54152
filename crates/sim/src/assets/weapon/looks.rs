//! What a weapon looks like and how it moves on screen. Nothing here changes where a shot goes.

use glam::Vec3;
use hitlab_schema::{choice, record};

use super::gun_mesh::{GunMesh, GunSockets};
use crate::assets::bundle::Linked;

record! {
    /// What is drawn in the hands. Sockets are measured from the grip: right, up and backward.
    pub struct WeaponLooks as "Model" {
        /// The shape of the gun.
        silhouette: Silhouette = Silhouette::Rifle => ("Silhouette"),
        /// The rear sight, from the grip: right, up, backward. Aiming brings it to the screen's center.
        sight_socket: [f32; 3] = [0.0, 0.09, -0.05] => ("Sight socket", "m", -1.0..=1.0),
        /// An optic that is part of the gun. An attachment may bring its own.
        optic: Option<Optic> = None => ("Optic"),
        /// A glTF, GLB, FBX or OBJ file that is drawn in place of the silhouette, by its path from this file.
        file if set: Option<Linked<GunMesh>> = None => ("File"),
        /// Where that model's barrel points, with Y up. With none it is worked out.
        barrel if set: Option<BarrelAxis> = None => ("Barrel points"),
        /// That model is scaled to this length. With none it keeps its own, if that is a gun's.
        length_m if set: Option<f32> = None => ("Length", "m", 0.05..=2.5),
        /// Sockets on that model that are placed by hand. The rest come from its nodes or its shape.
        sockets if set: PlacedSockets = PlacedSockets::default() => ("Sockets"),
    }
}

record! {
    /// Points on a gun's model, from its origin once it is turned and scaled: right, up and backward.
    #[derive(Copy)]
    pub struct PlacedSockets {
        /// Where the right hand holds it.
        grip if set: Option<[f32; 3]> = None => ("Grip", "m", -5.0..=5.0),
        /// Where the flash is, and a suppressor.
        muzzle if set: Option<[f32; 3]> = None => ("Muzzle", "m", -5.0..=5.0),
        /// The rear sight. Aiming brings it to the screen's center, and an optic rides above it.
        sight if set: Option<[f32; 3]> = None => ("Sight", "m", -5.0..=5.0),
        /// Where the left hand goes in a reload.
        magazine if set: Option<[f32; 3]> = None => ("Magazine", "m", -5.0..=5.0),
    }
}

choice! {
    /// A level direction in a model.
    #[derive(Copy, Eq)]
    pub enum BarrelAxis {
        /// Along −Z.
        MinusZ,
        /// Along +Z.
        PlusZ,
        /// Along −X.
        MinusX,
        /// Along +X.
        PlusX,
    }
}

/// A weapon's own model, at the size that its file gives it.
pub struct SizedGun<'a> {
    pub mesh: &'a GunMesh,
    pub scale: f32,
    /// From the model's origin.
    pub sockets: GunSockets,
}

impl WeaponLooks {
    /// The point that aiming brings to the screen's center: the optic's if there is one.
    pub fn socket(&self) -> [f32; 3] {
        let own = self.optic.map_or(self.sight_socket, |optic| optic.socket);
        // On a model, an optic stands as far from the sight as it does on the silhouette.
        let on_model =
            |sockets: GunSockets| sockets.sight - sockets.grip + (Vec3::from(own) - Vec3::from(self.sight_socket));
        self.gun().map_or(own, |gun| on_model(gun.sockets).into())
    }

    /// `None` too where this machine does not have the model.
    pub fn gun(&self) -> Option<SizedGun<'_>> {
        let (mesh, placed) = (self.file.as_ref()?.get()?, self.sockets);
        let scale = self.length_m.map_or(1.0, |length_m| length_m / mesh.length_m);
        let either = |placed: Option<[f32; 3]>, found: Vec3| placed.map_or(found * scale, Vec3::from);
        let sockets = GunSockets {
            grip: either(placed.grip, mesh.sockets.grip),
            muzzle: either(placed.muzzle, mesh.sockets.muzzle),
            sight: either(placed.sight, mesh.sockets.sight),
            magazine: either(placed.magazine, mesh.sockets.magazine),
        };
        Some(SizedGun { mesh, scale, sockets })
    }
}

record! {
    /// A sight mounted on the gun.
    #[derive(Copy)]
    pub struct Optic {
        /// The center of its lens, from the grip: right, up, backward.
        socket: [f32; 3] = [0.0, 0.125, -0.08] => ("Socket", "m", -1.0..=1.0),
    }
}

choice! {
    /// The shape of the gun.
    #[derive(Copy, Eq)]
    pub enum Silhouette {
        /// A stock, a magazine and a medium barrel.
        Rifle,
        /// A handgun.
        Pistol,
        /// A short gun with a long magazine.
        Smg,
        /// A thick barrel over a pump.
        Shotgun,
        /// A long, thin barrel.
        Sniper,
        /// A large gun with a box of ammunition.
        Heavy,
        /// A wide tube.
        Launcher,
        /// A blade.
        Knife,
    }
}

record! {
    /// How the gun and the camera move on screen, each on a damped spring. None of it moves the aim.
    #[derive(Copy)]
    pub struct Motion {
        /// How far a shot pushes the gun back. Negative thrusts it forward.
        kick_back_m: f32 = 0.02 => ("Kick back", "m", -0.5..=0.5),
        /// How far a shot tips the muzzle up.
        kick_up_deg: f32 = 1.5 => ("Kick up", "°", -90.0..=90.0),
        /// The most that a shot turns the muzzle to either side.
        kick_side_deg: f32 = 0.5 => ("Kick sideways", "°", 0.0..=90.0),
        /// How far a shot rolls the camera, to one side or the other.
        roll_deg: f32 = 0.3 => ("Camera roll", "°", 0.0..=20.0),
        /// How long the gun trails behind a turn.
        sway_ms: f32 = 15.0 => ("Sway", "ms", 0.0..=200.0),
        /// The farthest that it trails.
        max_sway_deg: f32 = 4.0 => ("Sway limit", "°", 0.0..=45.0),
        /// How fast the springs swing.
        frequency_hz: f32 = 6.0 => ("Spring frequency", "Hz", 0.5..=40.0),
        /// 1 settles without overshoot; less bounces.
        damping: f32 = 0.6 => ("Spring damping", "", 0.05..=1.0),
        /// Multiplies all of this in ADS.
        in_ads as "in_sights": f32 = 0.3 => ("In ADS", "×", 0.0..=2.0),
    }
}
