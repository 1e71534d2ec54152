//! A schema with every kind of field, and a commented file of it.

use hitlab_schema::{Asset, Problems, choice, record};

record! {
    pub struct Gadget {
        name: String = "Gadget".into() => ("Name"),
        quiet: bool = false => ("Quiet"),
        fire: Fire = Fire::Auto { rpm: 900.0 } => ("Fire"),
        /// What a hit does.
        damage: Damage = Damage { base: 50.0, ..Damage::default() } => ("Damage"),
        offset: [f32; 3] = [0.0; 3] => ("Offset", "m", -5.0..=5.0),
        reserve: Option<u32> = None => ("Reserve", "", 1..=999),
        ads as "sights": Option<Sights> = None => ("Sights"),
        policy: Option<Policy> = None => ("Policy"),
        kicks: Vec<[f32; 2]> = Vec::new() => ("Kicks", "°", -90.0..=90.0),
        modes: Vec<Fire> = Vec::new() => ("Modes"),
        seed: u64 = 0 => ("Seed"),
    }
}

record! {
    pub struct Damage {
        base: f32 = 30.0 => ("Base", "HP", 0.0..=10000.0),
        pellets: u32 = 1 => ("Pellets", "", 1..=64),
        keeps: f64 = 1.0 => ("Keeps", "", 0.0..=1.0),
        falloff: Falloff = Falloff::Flat => ("Falloff"),
    }
    check = check_damage;
}

record! {
    pub struct Step {
        from_m: f32 = 10.0 => ("From", "m", 0.0..=1000.0),
        damage: f32 = 20.0 => ("Damage", "HP", 0.0..=10000.0),
    }
}

record! {
    pub struct Sights {
        zoom: f32 = 1.5 => ("Zoom", "×", 1.0..=20.0),
        fire: Option<Fire> = None => ("Fire"),
    }
}

choice! {
    pub enum Fire {
        Auto { rpm: f32 = 600.0 => ("Rate", "rpm", 1.0..=6000.0) },
        Burst {
            rpm: f32 = 800.0 => ("Rate", "rpm", 1.0..=6000.0),
            shots: u32 = 3 => ("Shots", "", 1..=20),
            pause_ms: f32 = 200.0 => ("Pause", "ms", 0.0..=5000.0),
        },
        SpinUp {
            from_rpm: f32 = 300.0 => ("From", "rpm", 1.0..=6000.0),
            to_rpm: f32 = 1200.0 => ("To", "rpm", 1.0..=6000.0),
        },
    }
}

choice! {
    pub enum Falloff { Flat, Steps(Vec<Step>), Once(Step), Share(f32 = 0.5 => ("Share", "", 0.0..=1.0)) }
}

choice! {
    pub enum Policy { None, NearestTick }
}

fn check_damage(damage: &Damage, problems: &mut Problems) {
    if let Falloff::Steps(steps) = &damage.falloff
        && let Some(index) = steps.windows(2).position(|pair| pair[0].from_m >= pair[1].from_m)
    {
        problems.add(format!("falloff.{}.from_m", index + 1), "steps must rise in range");
    }
}

impl Asset for Gadget {
    const KIND: &'static str = "Gadget";
    const FOLDER: &'static str = "gadgets";
    const BUILT_IN: &'static [(&'static str, &'static str)] = &[("commented", COMMENTED)];
}

pub const COMMENTED: &str = r#"// A gadget, côté atelier. #1
Gadget( // #2
    name: "Not // a comment", // #3
    // #4
    fire: Burst(
        rpm: 600.0, // #5
        /* #6 */ shots: 3,
        pause_ms: /* #7 /* nested */ */ 250 // #8
    ),

    damage: (
        base: 30, // #9
        falloff: Steps([
            // #10
            (from_m: 15, damage: 25), // #11
            (from_m: 30, /* #12 */ damage: 20),
            // #13
            (from_m: 45, damage: 15), // #14
        ]),
    ),
    kicks: [(0, 1), /* #15 */ (0.5, 1),
            (1, 1), (1, 0.5)], // #16
    sights: (zoom: 2 /* #17 */, fire: Some(Auto)),
    policy: NearestTick,
    // #18
)
// #19
"#;

/// The one line that reading `text` fails with.
pub fn complaint(text: &str) -> String {
    Gadget::from_text(text).unwrap_err().to_string()
}
