//! The scenario file: a game's netcode, two players with their connections, and what they play with.

use hitlab_schema::{Asset, choice, record};

use super::cheat::Cheat;
use super::hand::SeatHand;
use super::link::Link;
use super::matches::MatchRules;
use super::netcode::Netcode;
use crate::time::Span;

/// What files call the two seats, in the order of their players.
pub const SEAT_KEYS: [&str; 2] = ["shooter", "victim"];

record! {
    /// Everything about a session but the files that it names.
    pub struct Scenario {
        /// The name shown in lists.
        name: String = "Scenario".to_owned() => ("Name"),
        /// Rates, buffers and lag compensation.
        netcode: Netcode = Netcode::default() => ("Netcode"),
        /// The first player, Blue.
        shooter: Seat = Seat::default() => ("Blue"),
        /// The second player, Red.
        victim: Seat = Seat { clock_drift_ppm: -30.0, ..Seat::default() } => ("Red"),
        /// Death and respawning.
        play: Play = Play::default() => ("Play"),
        /// A built-in map, or a path from this file.
        map: String = "range".to_owned() => ("Map"),
        /// One of the map's saved spots. The peek, cover and duel benchmarks are played there, and not on a set of their own.
        spot if set: Option<String> = None => ("Spot"),
        /// The character of each player who has none of their own: built-in, or a path from this file.
        character: String = "soldier".to_owned() => ("Character"),
        /// The weapon of each player who has none of their own: built-in, or a path from this file.
        weapon: String = "carbine".to_owned() => ("Weapon"),
        /// A second weapon to swap to.
        sidearm: Option<String> = None => ("Sidearm"),
        /// The aim profile of a player on a gamepad: built-in, or a path from this file.
        profile: String = "default".to_owned() => ("Aim profile"),
        /// Aims for each duelist or fighter that has no hand of its own. Without one, a bot has its own simpler aim.
        hand if set: Option<SeatHand> = None => ("Hand"),
        /// Makes this a match, with teams, rounds and money. Without it, two players duel for ever.
        match_rules as "contest": Option<MatchRules> = None => ("Match"),
    }
}

record! {
    /// One player: what they play with, their machine and their connection.
    pub struct Seat {
        /// Who plays until you take control.
        bot: Bot = Bot::Duelist => ("Bot"),
        /// This player's own character: built-in, or a path from this file. Left out, it is the scenario's.
        character if set: Option<String> = None => ("Character"),
        /// This player's own weapon. Left out, it is the scenario's. In a match, weapons come from the shop.
        weapon if set: Option<String> = None => ("Weapon"),
        /// This player's own aim profile. Left out, it is the scenario's.
        profile if set: Option<String> = None => ("Aim profile"),
        /// Aims for this player's duelist or fighter. Left out, it is the scenario's.
        hand if set: Option<SeatHand> = None => ("Hand"),
        /// How often this client draws and reads input.
        fps: f32 = 144.0 => ("Frame rate", "fps", 4.0..=1000.0),
        /// From a frame's leaving the render queue to its light reaching the player. It delays bots' reactions, not shots.
        display_latency_ms: f32 = 0.0 => ("Display latency", "ms", 0.0..=500.0),
        /// The horizontal field of view from the hip, on a 16:9 screen.
        fov_deg: f32 = 90.0 => ("Field of view", "°", 30.0..=140.0),
        /// How much faster this machine's clock runs than the server's.
        clock_drift_ppm: f32 = 40.0 => ("Clock drift", "ppm", -2000.0..=2000.0),
        /// Makes this client lie. The network panel counts what the server refuses.
        cheat: Cheat = Cheat::None => ("Dishonest client"),
        /// Its connection to the server.
        link: Link = Link::default() => ("Link"),
    }
}

choice! {
    /// A scripted player.
    #[derive(Copy, Eq)]
    pub enum Bot {
        /// Strafes and fights, with a reaction time and imperfect aim.
        Duelist,
        /// Stands and taps at the head, and never misses on its own screen.
        Marksman,
        /// Stands still.
        Still,
        /// Runs left and right, turning at random times.
        Strafe,
        /// Strafes and jumps.
        Jump,
        /// Strafes, crouching and standing up.
        Crouch,
        /// Strafes while it turns twice a second.
        Spin,
        /// Sprints and slides from side to side.
        Slide,
        /// Finds its way, fights, buys and plays a match's mode.
        Fighter,
    }
}

record! {
    /// Death and respawning. A scenario holds one; alone, it travels in packets.
    pub struct Play {
        /// With this off, hits register and nobody loses health.
        lethal: bool = true => ("Players can die"),
        /// From a death to the next life.
        respawn_s: f32 = 4.0 => ("Respawn delay", "s", 0.0..=60.0),
        /// Restores the killer's health and shield, so that every duel starts level.
        heal_on_kill: bool = true => ("Heal on kill"),
        /// Reloads take nothing from the reserve.
        endless_reserve: bool = true => ("Endless reserve"),
    }
}

impl Scenario {
    /// How many play, bots included.
    pub fn players(&self) -> usize {
        self.match_rules.as_ref().map_or(2, |match_rules| match_rules.players.into())
    }

    /// Every player after the first has the second one's machine and link.
    pub fn seat(&self, index: usize) -> &Seat {
        self.seats()[index.min(1)]
    }

    /// From the start of a frame of player number `index` to its light: the render queue, and then the display.
    pub fn light_delay(&self, index: usize) -> Span {
        let seat = self.seat(index);
        Span::from_hz(seat.fps) * self.netcode.pipeline.render_queue.into() + Span::from_ms(seat.display_latency_ms)
    }

    /// The seats in the order of their player numbers.
    pub fn seats(&self) -> [&Seat; 2] {
        [&self.shooter, &self.victim]
    }

    pub fn seats_mut(&mut self) -> [&mut Seat; 2] {
        [&mut self.shooter, &mut self.victim]
    }
}

impl Seat {
    /// Whether `path`, in an asset of the kind `owner`, is a seat's field that takes the scenario's value when left out.
    pub fn inherits(owner: &str, path: &str) -> bool {
        let is_own =
            |(seat, field)| SEAT_KEYS.contains(&seat) && matches!(field, "character" | "weapon" | "profile" | "hand");
        owner == Scenario::KIND && path.split_once('.').is_some_and(is_own)
    }
}

impl Asset for Play {
    const KIND: &'static str = "Play";
}

impl Asset for Scenario {
    const KIND: &'static str = "Scenario";
    const FOLDER: &'static str = "presets/scenarios";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_presets::SCENARIOS;
}
