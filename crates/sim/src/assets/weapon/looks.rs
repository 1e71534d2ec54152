//! What a weapon looks like and how it moves on screen. Nothing here changes where a shot goes.

use hitlab_schema::{choice, record};

record! {
    /// What is drawn in the hands. Sockets are measured from the grip: right, up and backward.
    #[derive(Copy)]
    pub struct WeaponLooks as "Model" {
        /// The shape of the gun.
        silhouette: Silhouette = Silhouette::Rifle => ("Silhouette"),
        /// The rear sight, from the grip: right, up, backward. Aiming brings it to the screen's center.
        sight_socket: [f32; 3] = [0.0, 0.09, -0.05] => ("Sight socket", "m", -1.0..=1.0),
        /// An optic that is part of the gun. An attachment may bring its own.
        optic: Option<Optic> = None => ("Optic"),
    }
}

impl WeaponLooks {
    /// The point that aiming brings to the screen's center: the optic's if there is one.
    pub fn socket(&self) -> [f32; 3] {
        self.optic.map_or(self.sight_socket, |optic| optic.socket)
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
