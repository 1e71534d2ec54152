//! Why a shot does not go where the player looks: spread and recoil.

use hitlab_schema::{Problems, choice, record};

const MOST_KICKS: usize = 1000;

record! {
    /// The cone that shots scatter evenly in. Angles run from its center to its edge.
    #[derive(Copy)]
    pub struct Spread {
        /// The cone when standing still, from its center to its edge.
        base_deg: f32 = 0.0 => ("Standing", "°", 0.0..=45.0),
        /// Multiplies the whole cone when crouched.
        crouched: f32 = 1.0 => ("Crouched", "×", 0.0..=10.0),
        /// Added when moving at the full-penalty speed, and in proportion below it.
        moving_deg: f32 = 0.0 => ("Moving adds", "°", 0.0..=45.0),
        /// The speed at which all of the moving penalty applies.
        moving_at_mps: f32 = 5.0 => ("Full penalty at", "m/s", 0.1..=50.0),
        /// Added while in the air.
        airborne_deg: f32 = 0.0 => ("Airborne adds", "°", 0.0..=45.0),
        /// How the cone grows with each shot and shrinks again.
        bloom: Bloom = Bloom::default() => ("Bloom"),
    }
}

record! {
    /// How the cone grows with each shot and shrinks again.
    #[derive(Copy)]
    pub struct Bloom {
        /// Added by each shot.
        per_shot_deg: f32 = 0.0 => ("Each shot", "°", 0.0..=45.0),
        /// The most that shots can add.
        max_deg: f32 = 2.0 => ("Cap", "°", 0.0..=45.0),
        /// From the last shot until the cone starts to shrink.
        delay_ms: f32 = 250.0 => ("Recovery delay", "ms", 0.0..=10000.0),
        /// How fast it then shrinks.
        recovery_dps: f32 = 10.0 => ("Recovery", "°/s", 0.0..=1000.0),
    }
}

record! {
    /// How firing moves the aim. A weapon may hold both a pattern and procedural values, and switch between them.
    pub struct Recoil {
        /// Where kicks come from. It can be switched while firing.
        mode: RecoilMode = RecoilMode::Pattern => ("Mode"),
        /// Multiplies every kick.
        scale: f32 = 1.0 => ("Scale", "×", 0.0..=10.0),
        /// Multiplies every kick when crouched.
        crouched: f32 = 1.0 => ("Crouched", "×", 0.0..=10.0),
        /// How long a kick takes to move the aim.
        rise_ms: f32 = 40.0 => ("Rise", "ms", 0.0..=1000.0),
        /// From the last shot until the aim starts back. Keep it above the time between shots for a spray to follow the pattern exactly.
        delay_ms: f32 = 150.0 => ("Recovery delay", "ms", 0.0..=10000.0),
        /// How long a spring takes to bring the aim 95% of the way back. The pattern winds back with it.
        recovery_ms: f32 = 350.0 => ("Recovery", "ms", 1.0..=60000.0),
        /// The bullet, counting from 1, whose kick follows the pattern's last. Without one, the last kick repeats.
        loop_from: Option<u32> = None => ("Loop from", "bullet", 1..=1000),
        /// The kick that follows each bullet, in order.
        pattern: Vec<Kick> = Vec::new() => ("Pattern"),
        /// Kicks made by a rule.
        procedural: Procedural = Procedural::default() => ("Procedural"),
    }
    check = check_pattern;
}

impl Recoil {
    pub fn follows_pattern(&self) -> bool {
        self.mode == RecoilMode::Pattern && !self.pattern.is_empty()
    }
}

fn check_pattern(recoil: &Recoil, problems: &mut Problems) {
    problems.fits("pattern", &recoil.pattern, MOST_KICKS);
    let bullets = recoil.pattern.len();
    if let Some(bullet) = recoil.loop_from.filter(|&bullet| bullet as usize > bullets) {
        problems.add("loop_from", format!("the pattern cannot loop from bullet {bullet}; it has {bullets}"));
    }
}

choice! {
    /// Where kicks come from.
    #[derive(Copy, Eq)]
    pub enum RecoilMode {
        /// From the pattern; from the procedural values while the pattern is empty.
        Pattern,
        /// From the procedural values.
        Procedural,
    }
}

record! {
    /// How far the aim moves after one bullet.
    #[derive(Copy)]
    pub struct Kick {
        /// To the right; negative is to the left.
        yaw_deg: f32 = 0.0 => ("Right", "°", -45.0..=45.0),
        /// Upward; negative is down.
        pitch_deg: f32 = 0.0 => ("Up", "°", -45.0..=45.0),
        /// Up to this much more to either side, at random.
        random_yaw_deg: f32 = 0.0 => ("Random sideways", "°", 0.0..=45.0),
        /// Up to this much more up or down, at random.
        random_pitch_deg: f32 = 0.0 => ("Random up", "°", 0.0..=45.0),
    }
}

record! {
    /// The same kick for every bullet, with a random part and limits.
    #[derive(Copy)]
    pub struct Procedural {
        /// To the right for each bullet; negative is to the left.
        yaw_deg: f32 = 0.0 => ("Right", "°", -45.0..=45.0),
        /// Upward for each bullet.
        pitch_deg: f32 = 0.0 => ("Up", "°", -45.0..=45.0),
        /// Up to this much more to either side, at random.
        random_yaw_deg: f32 = 0.0 => ("Random sideways", "°", 0.0..=45.0),
        /// Up to this much more up or down, at random.
        random_pitch_deg: f32 = 0.0 => ("Random up", "°", 0.0..=45.0),
        /// Multiplies the kick of a spray's first bullet.
        first_shot: f32 = 1.0 => ("First shot", "×", 0.0..=10.0),
        /// The aim wanders no farther than this to either side.
        max_yaw_deg: f32 = 5.0 => ("Sideways limit", "°", 0.0..=89.0),
        /// The aim climbs no higher than this.
        max_pitch_deg: f32 = 15.0 => ("Climb limit", "°", 0.0..=89.0),
    }
}
