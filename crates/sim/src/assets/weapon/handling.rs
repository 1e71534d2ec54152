//! A weapon in the hands: ADS, ammunition, weight, flinch and aim assist.

use hitlab_schema::record;

use super::{Fire, Recoil, Spread};

record! {
    /// ADS (aim down sights). Spread blends on the way in; fire mode and recoil switch halfway.
    pub struct Ads as "Sights" {
        /// How long it takes to go from the hip into ADS, and back.
        time_ms: f32 = 200.0 => ("Time", "ms", 0.0..=5000.0),
        /// The magnification of the scope or iron sights.
        zoom: f32 = 1.25 => ("Zoom", "×", 1.0..=20.0),
        /// Multiplies look speed in ADS.
        sensitivity: f32 = 1.0 => ("Sensitivity", "×", 0.01..=5.0),
        /// Multiplies move speed in ADS.
        move_speed: f32 = 1.0 => ("Move speed", "×", 0.0..=2.0),
        /// Multiplies the spread in ADS.
        spread_scale: f32 = 1.0 => ("Spread scale", "×", 0.0..=10.0),
        /// Multiplies each kick in ADS.
        recoil_scale: f32 = 1.0 => ("Recoil scale", "×", 0.0..=10.0),
        /// Takes the place of the fire mode and rate in ADS.
        fire: Option<Fire> = None => ("Own fire mode"),
        /// Takes the place of the whole spread in ADS.
        spread: Option<Spread> = None => ("Own spread"),
        /// Takes the place of the whole recoil in ADS.
        recoil: Option<Recoil> = None => ("Own recoil"),
    }
}

record! {
    /// Magazine, reserve and reloads.
    #[derive(Copy)]
    pub struct Ammunition {
        /// Shots between reloads. Without it the weapon never reloads.
        magazine: Option<u32> = None => ("Magazine", "rounds", 1..=10000),
        /// Rounds carried besides the magazine. Without it they never run out.
        reserve: Option<u32> = None => ("Reserve", "rounds", 0..=100000),
        /// A reload with rounds still in the magazine.
        reload_ms: f32 = 2000.0 => ("Tactical reload", "ms", 0.0..=60000.0),
        /// A reload from empty. Without it, as long as a tactical one.
        empty_reload_ms: Option<f32> = None => ("Empty reload", "ms", 0.0..=60000.0),
        /// Reloads shell by shell, each in this time, in place of the two times above. Pulling the trigger interrupts it.
        shell_ms if set: Option<f32> = None => ("Per shell", "ms", 1.0..=60000.0),
        /// In a reload shell by shell, the time before the first shell starts to go in.
        shell_start_ms if set: f32 = 0.0 => ("Before shells", "ms", 0.0..=60000.0),
        /// In a reload shell by shell, the time from the last shell, or from an interruption, until it can fire.
        shell_end_ms if set: f32 = 0.0 => ("After shells", "ms", 0.0..=60000.0),
    }
}

impl Ammunition {
    /// How long a reload takes with an empty magazine, or with one round gone from it.
    pub fn reload_time_ms(&self, empty: bool) -> f32 {
        let Some(shell_ms) = self.shell_ms else {
            return self.empty_reload_ms.filter(|_| empty).unwrap_or(self.reload_ms);
        };
        let shells = self.magazine.filter(|_| empty).unwrap_or(1);
        self.shell_start_ms + shells as f32 * shell_ms + self.shell_end_ms
    }
}

record! {
    /// Drawing and carrying.
    #[derive(Copy)]
    pub struct Handling {
        /// From taking the weapon out until it can fire.
        draw_ms: f32 = 0.0 => ("Draw", "ms", 0.0..=10000.0),
        /// From the end of a sprint until it can fire. Pulling the trigger ends a sprint.
        sprint_to_fire_ms if set: f32 = 0.0 => ("Sprint to fire", "ms", 0.0..=2000.0),
        /// Multiplies the flinch that hits give to whoever holds it.
        flinch_taken if set: f32 = 1.0 => ("Flinch taken", "×", 0.0..=10.0),
        /// The tick rate of an engine that rounds each wait between shots up to whole ticks. Without it, times are exact.
        round_to_tick_hz if set: Option<f64> = None => ("Round fire to ticks", "Hz", 1.0..=1000.0),
        /// Multiplies the character's speed while it is held.
        move_speed: f32 = 1.0 => ("Move speed", "×", 0.0..=2.0),
        /// Whether it wears a suppressor.
        suppressed: bool = false => ("Suppressed"),
    }
}

record! {
    /// Flinch (aim punch): how a hit from this weapon throws its victim's aim. Pellets give the share of it that hit.
    #[derive(Copy)]
    pub struct Flinch {
        /// How far one hit throws the victim's aim upward.
        kick_deg: f32 = 0.0 => ("Kick", "°", 0.0..=45.0),
        /// Up to this much to either side, at random.
        random_yaw_deg: f32 = 0.0 => ("Random sideways", "°", 0.0..=45.0),
        /// How long a spring takes to bring the victim's aim 95% of the way back.
        recovery_ms: f32 = 300.0 => ("Recovery", "ms", 1.0..=10000.0),
    }
}

record! {
    /// How far this weapon lets a gamepad's aim assist work. The aim profile sets the strength.
    #[derive(Copy)]
    pub struct Assist {
        /// Slowdown, rotational aim assist and snap act on targets out to here.
        range_m: f32 = 100.0 => ("Assist range", "m", 0.0..=1000.0),
        /// The most that a shot may bend toward a target.
        magnetism_deg: f32 = 1.0 => ("Magnetism cone", "°", 0.0..=30.0),
        /// Shots bend toward targets out to here.
        magnetism_range_m: f32 = 60.0 => ("Magnetism range", "m", 0.0..=1000.0),
    }
}
