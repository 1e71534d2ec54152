//! When shots leave a gun, and how they travel.

use hitlab_schema::choice;

choice! {
    /// When shots leave the gun.
    #[derive(Copy)]
    pub enum Fire {
        /// Fires while the trigger is held.
        Auto {
            /// Rounds a minute.
            rpm: f64 = 600.0 => ("Rate", "rpm", 1.0..=6000.0),
        },
        /// Fires once for each pull of the trigger.
        Semi {
            /// The most rounds a minute, however fast the trigger is pulled.
            rpm: f64 = 400.0 => ("Rate", "rpm", 1.0..=6000.0),
        },
        /// Fires several shots for each pull. A burst finishes even if the trigger is let go.
        Burst {
            /// Rounds a minute inside a burst.
            rpm: f64 = 900.0 => ("Rate", "rpm", 1.0..=6000.0),
            /// Shots in one burst.
            shots: u32 = 3 => ("Burst length", "shots", 1..=100),
            /// From a burst's last shot to the next one's first.
            pause_ms: f64 = 250.0 => ("Pause", "ms", 1.0..=60000.0),
            /// Whether holding the trigger starts the next burst. Otherwise each burst takes a new pull.
            repeats: bool = true => ("Repeats when held"),
        },
        /// Changes its rate while the trigger is held. Each wait follows the rate at the shot before it.
        SpinUp {
            /// Rounds a minute at the first shot.
            from_rpm: f64 = 300.0 => ("First rate", "rpm", 1.0..=6000.0),
            /// Rounds a minute once the ramp is over.
            to_rpm: f64 = 900.0 => ("Full rate", "rpm", 1.0..=6000.0),
            /// From the first shot to the full rate. Letting go or reloading starts it again.
            ramp_ms: f64 = 1500.0 => ("Ramp", "ms", 0.0..=60000.0),
        },
        /// Waits after each pull, then fires while the trigger is held.
        Charge {
            /// Rounds a minute once charged.
            rpm: f64 = 600.0 => ("Rate", "rpm", 1.0..=6000.0),
            /// From the pull to the first shot. Letting go loses the charge.
            charge_ms: f64 = 400.0 => ("Charge", "ms", 0.0..=60000.0),
        },
    }
}

impl Fire {
    /// Whether holding the trigger keeps it firing. If not, it must be let go and pulled again.
    pub fn repeats(&self) -> bool {
        !matches!(self, Self::Semi { .. } | Self::Burst { repeats: false, .. })
    }

    /// A word for tables.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Auto { .. } => "auto",
            Self::Semi { .. } => "semi",
            Self::Burst { .. } => "burst",
            Self::SpinUp { .. } => "spin-up",
            Self::Charge { .. } => "charge",
        }
    }
}

choice! {
    /// How a shot reaches its target.
    #[derive(Copy)]
    pub enum Delivery {
        /// Arrives at once, along a straight line.
        Hitscan,
        /// Takes time to fly.
        Projectile {
            /// Speed at the muzzle.
            speed_mps: f32 = 300.0 => ("Speed", "m/s", 1.0..=10000.0),
            /// Downward acceleration. Earth's is 9.81.
            gravity_mps2: f32 = 0.0 => ("Gravity", "m/s²", 0.0..=200.0),
            /// The share of its speed that it loses in each meter.
            drag_per_m: f32 = 0.0 => ("Drag", "1/m", 0.0..=0.5),
            /// How far the blast reaches from the impact. 0 for no blast.
            splash_radius_m: f32 = 0.0 => ("Splash radius", "m", 0.0..=50.0),
            /// Damage at the blast's center, falling evenly to nothing at its edge. A body hit directly takes the hit alone.
            splash_damage: f64 = 0.0 => ("Splash damage", "HP", 0.0..=100000.0),
            /// How long it flies before it vanishes.
            lifetime_ms: f32 = 3000.0 => ("Lifetime", "ms", 10.0..=30000.0),
            /// For how much of its flight it is judged against what the shooter saw. After that it meets targets where they are.
            compensation_ms: f32 = 250.0 => ("Compensation", "ms", 0.0..=5000.0),
        },
        /// Sweeps a ball a short way ahead.
        Melee {
            /// How far from the eye the ball travels.
            reach_m: f32 = 2.0 => ("Reach", "m", 0.1..=20.0),
            /// The ball's radius. A larger one forgives more.
            radius_m: f32 = 0.15 => ("Radius", "m", 0.0..=2.0),
        },
    }
}

impl Delivery {
    /// A word for tables.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Hitscan => "hitscan",
            Self::Projectile { .. } => "projectile",
            Self::Melee { .. } => "melee",
        }
    }
}
