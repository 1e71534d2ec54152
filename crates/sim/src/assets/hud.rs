//! The HUD file: which widgets a player's screen shows, and which feedback waits for the server.
//! Nothing in it is sent to the server, or changes where a shot goes.

use hitlab_schema::{Asset, choice, record};

record! {
    /// What a player's screen shows over the world.
    pub struct Hud {
        /// The name shown in lists.
        name: String = "Default".to_owned() => ("Name"),
        /// Multiplies the size of every widget. They also grow and shrink with the viewport.
        scale: f32 = 1.0 => ("Scale", "×", 0.5..=2.0),
        /// What a shot shows at once, and what waits for the server.
        feedback: Feedback = Feedback::default() => ("Feedback"),
        /// Four ticks that stand at the edge of the weapon's spread.
        crosshair: Crosshair = Crosshair::default() => ("Crosshair"),
        /// The mark around the crosshair when a shot hits.
        markers: Markers = Markers::default() => ("Hit markers"),
        /// The damage of the last few hits, as the server gave it.
        damage_numbers: DamageNumbers = DamageNumbers::default() => ("Damage numbers"),
        /// An arc toward each recent attacker.
        damage_direction: DamageDirection = DamageDirection::default() => ("Damage direction"),
        /// The map from above, in a match.
        minimap: Minimap = Minimap::default() => ("Minimap"),
        /// A strip of bearings, in a match.
        compass: Compass = Compass::default() => ("Compass"),
        /// Who killed whom, and with what.
        kill_feed: KillFeed = KillFeed::default() => ("Kill feed"),
        /// The widgets that have nothing to set.
        show: Shown = Shown::default() => ("Other widgets"),
    }
}

record! {
    /// What a shot shows at once, and what waits for the server. A death always waits.
    #[derive(Copy)]
    pub struct Feedback {
        /// When a hit marker shows and sounds.
        markers: Timing = Timing::Predicted => ("Markers"),
        /// When a hit draws blood. Confirmed, only the player's own hits do.
        blood: Timing = Timing::Predicted => ("Blood"),
        /// A light at the muzzle with each shot.
        muzzle_flash: bool = true => ("Muzzle flash"),
        /// A spent case with each shot.
        casings: bool = true => ("Casings"),
        /// How many bullet holes stay on the walls. A new one takes the place of the oldest.
        decals: u32 = 50 => ("Decals", "holes", 0..=500),
        /// Lowers the weapon in hand where its barrel would be inside a wall. It can still fire.
        lower_near_walls: bool = true => ("Lower near walls"),
    }
}

choice! {
    /// Whose word a piece of feedback takes.
    #[derive(Copy, Eq)]
    pub enum Timing {
        /// At once, on the client's own trace. The server may disagree.
        Predicted,
        /// A round trip later, and only if the server found a hit.
        Confirmed,
    }
}

impl Timing {
    pub fn is_at_once(self) -> bool {
        self == Self::Predicted
    }
}

record! {
    /// Four ticks that stand at the edge of the weapon's spread.
    #[derive(Copy)]
    pub struct Crosshair {
        /// Whether it is drawn.
        enabled: bool = true => ("Enabled"),
        /// The length of a tick.
        length_px: f32 = 7.0 => ("Length", "px", 0.0..=40.0),
        /// The width of a tick.
        width_px: f32 = 1.5 => ("Width", "px", 0.5..=8.0),
        /// A dot where the aim points.
        dot: bool = true => ("Dot"),
        /// Red, green and blue.
        color: [f32; 3] = [1.0, 1.0, 1.0] => ("Color", "", 0.0..=1.0),
    }
}

record! {
    /// The mark around the crosshair when a shot hits.
    #[derive(Copy)]
    pub struct Markers {
        /// Whether they are drawn and heard.
        enabled: bool = true => ("Enabled"),
        /// How long one stays.
        show_ms: f32 = 350.0 => ("Shown for", "ms", 50.0..=2000.0),
    }
}

record! {
    /// The damage of the last few hits, as the server gave it.
    #[derive(Copy)]
    pub struct DamageNumbers {
        /// Whether they are drawn.
        enabled: bool = true => ("Enabled"),
        /// How long one stays.
        show_ms: f32 = 900.0 => ("Shown for", "ms", 100.0..=3000.0),
        /// The most that are stacked at once.
        lines: u32 = 5 => ("Lines", "", 1..=12),
    }
}

record! {
    /// An arc toward each recent attacker.
    #[derive(Copy)]
    pub struct DamageDirection {
        /// Whether it is drawn.
        enabled: bool = true => ("Enabled"),
        /// How long one stays.
        show_ms: f32 = 1200.0 => ("Shown for", "ms", 100.0..=3000.0),
    }
}

record! {
    /// The map from above, with teammates, objectives and pings.
    #[derive(Copy)]
    pub struct Minimap {
        /// Whether it is drawn.
        enabled: bool = true => ("Enabled"),
        /// The length of its side.
        size_px: f32 = 140.0 => ("Size", "px", 80.0..=300.0),
        /// From the player to its edge.
        reach_m: f32 = 28.0 => ("Reach", "m", 5.0..=200.0),
        /// Turns so that ahead is up. Otherwise north is.
        rotates: bool = true => ("Turns with the player"),
        /// Shows what the player and each teammate can see. A cone narrows in ADS.
        view_cones: bool = true => ("View cones"),
    }
}

record! {
    /// A strip of bearings with the eight directions. North is along −Z.
    #[derive(Copy)]
    pub struct Compass {
        /// Whether it is drawn.
        enabled: bool = true => ("Enabled"),
        /// The angle from one end to the other.
        span_deg: f32 = 150.0 => ("Span", "°", 60.0..=360.0),
    }
}

record! {
    /// Who killed whom, and with what.
    #[derive(Copy)]
    pub struct KillFeed {
        /// Whether it is drawn.
        enabled: bool = true => ("Enabled"),
        /// How long a line stays. It fades over the last third.
        show_ms: f32 = 4000.0 => ("Shown for", "ms", 500.0..=10000.0),
        /// The most lines at once.
        lines: u32 = 4 => ("Lines", "", 1..=10),
        /// Kills by one player, each within this of the last, are a multi-kill.
        multi_kill_ms: f32 = 4000.0 => ("Multi-kill within", "ms", 0.0..=10000.0),
    }
}

record! {
    /// The widgets that have nothing to set.
    #[derive(Copy)]
    pub struct Shown {
        /// Health and shield.
        health: bool = true => ("Health"),
        /// The weapon in hand and its rounds.
        ammunition: bool = true => ("Ammunition"),
        /// Whether the player crouches, sprints, slides, climbs or is in the air.
        stance: bool = true => ("Stance"),
        /// Money, the other weapons and grenades, in a match.
        inventory: bool = true => ("Inventory"),
        /// The timer, the score and who leads, in a match.
        score: bool = true => ("Timer and score"),
        /// Marks on bomb sites, the bomb and flags, in a match.
        objectives: bool = true => ("Objectives"),
        /// Names over teammates, in a match.
        name_tags: bool = true => ("Name tags"),
    }
}

impl Asset for Hud {
    const KIND: &'static str = "Hud";
    const FOLDER: &'static str = "presets/huds";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_presets::HUDS;
}
