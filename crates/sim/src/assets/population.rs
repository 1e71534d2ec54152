//! The population file: a game's players, as weighted groups of connections.

use hitlab_schema::{Asset, Problems, record};

use super::link::Link;

/// A benchmark plays each group in full.
pub const MAX_GROUPS: usize = 64;

record! {
    /// The connections that a game's players have, and how common each is.
    pub struct Population {
        /// The name shown in lists.
        name: String = "Population".to_owned() => ("Name"),
        /// Each is played on its own, and the results are weighted.
        groups: Vec<PlayerGroup> = vec![PlayerGroup { rtt_ms: Some(60.0), ..PlayerGroup::default() }] => ("Groups"),
    }
    check = check_population;
}

record! {
    /// Players whose connections are alike. It needs a ping, a link or a recording.
    pub struct PlayerGroup {
        /// What results call it.
        name: String = String::new() => ("Name"),
        /// How common it is beside the other groups: a percentage, a count of players or any other measure. At 0 it is left out.
        weight: f64 = 1.0 => ("Weight", "", 0.0..=1e12),
        /// The round-trip time, half each way. It replaces the link's.
        rtt_ms if set: Option<f32> = None => ("Ping", "ms", 0.0..=10000.0),
        /// Standard deviation of a normal delay on each packet, each way. It replaces the link's.
        jitter_ms if set: Option<f32> = None => ("Jitter", "ms", 0.0..=1000.0),
        /// The share of packets lost, each way. It replaces the link's.
        loss_percent if set: Option<f32> = None => ("Loss", "%", 0.0..=100.0),
        /// A whole connection: a built-in link, or a path from this file. Left out, it is a clean one.
        link if set: Option<String> = None => ("Link"),
        /// A latency recording to replay, as a path from this file.
        recording if set: Option<String> = None => ("Recording"),
        /// Which column of the recording holds the latency, if more than one could.
        column if set: Option<String> = None => ("Recording's column"),
        /// Which host's probes to replay, if the recording holds several.
        host if set: Option<String> = None => ("Recording's host"),
        /// The recording's decimal mark, `point` or `comma`, if its numbers read both ways.
        decimal if set: Option<String> = None => ("Recording's decimal mark"),
        /// The unit of the recording's round trips: `s`, `ms`, `us` or `ns`, if it names none.
        unit if set: Option<String> = None => ("Recording's unit"),
        /// The unit of the recording's times: `s`, `ms`, `us` or `ns`, if it names none.
        time_unit if set: Option<String> = None => ("Recording's time unit"),
    }
    check = check_group;
}

impl PlayerGroup {
    /// Its name, or else its number. `place` counts from 0.
    pub fn title(&self, place: usize) -> String {
        if self.name.trim().is_empty() { format!("Group {}", place + 1) } else { self.name.clone() }
    }

    /// `link` with all that the group sets itself.
    pub fn applied_to(&self, mut link: Link) -> Link {
        if let Some(rtt_ms) = self.rtt_ms {
            link.set_round_trip_ms(rtt_ms);
            link.recording = None;
        }
        if self.recording.is_some() {
            let Self { recording, column, host, decimal, unit, time_unit, .. } = self.clone();
            link = Link { recording, column, host, decimal, unit, time_unit, ..link };
        }
        link.each_direction(|leg| {
            leg.jitter_ms = self.jitter_ms.unwrap_or(leg.jitter_ms);
            leg.loss_percent = self.loss_percent.unwrap_or(leg.loss_percent);
        });
        link
    }

    /// The group that replays what `link` does, read in the same way.
    pub fn replaying(name: String, link: Link) -> Self {
        let Link { recording, column, host, decimal, unit, time_unit, .. } = link;
        Self { name, recording, column, host, decimal, unit, time_unit, ..Self::default() }
    }
}

fn check_population(population: &Population, problems: &mut Problems) {
    let has_players = population.groups.iter().any(|group| group.weight > 0.0);
    if problems.fits("groups", &population.groups, MAX_GROUPS) && !has_players {
        problems.add("groups", "at least one group must have a weight above 0");
    }
}

fn check_group(group: &PlayerGroup, problems: &mut Problems) {
    match (group.rtt_ms, &group.link, &group.recording) {
        (None, None, None) => problems.add("", "it has no connection; give it `rtt_ms`, `link` or `recording`"),
        (Some(_), _, Some(_)) => problems.add("rtt_ms", "the recording gives the ping; remove one of the two"),
        _ => {}
    }
}

impl Asset for Population {
    const KIND: &'static str = "Population";
    const FOLDER: &'static str = "presets/populations";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_presets::POPULATIONS;
}
