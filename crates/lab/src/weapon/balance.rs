//! What a balance pass changed: each field, and each stretch of range where a kill takes other shots or time.

use std::fmt::Write;

use hitlab_import::weapon_table::Filed;
use hitlab_sim::assets::weapon::{Falloff, Weapon};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::gun::Posture;
use serde::Serialize;

use super::kill::is_none;
use super::{FieldChange, KillTarget, KillTimer, breakpoints, field_changes};
use crate::harness::report::markdown_text;

/// Kills are compared at least this far out.
const LEAST_RANGE_M: f64 = 100.0;

/// The body that the breakpoints are for, and how it is shot at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Victim {
    pub health: f64,
    /// On top of health.
    #[serde(skip_serializing_if = "is_none")]
    pub shield: f64,
    pub armor: bool,
    pub ads: bool,
    /// The engine's tick rate, if it rounds fire to ticks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round_to_tick_hz: Option<f64>,
}

impl Victim {
    pub fn target(&self, zone: Zone, range_m: f64) -> KillTarget {
        KillTarget { range_m, zone, health: self.health, shield: self.shield, armored: self.armor }
    }

    pub fn posture(&self) -> Posture {
        Posture { ads: self.ads.into(), ..Posture::default() }
    }

    /// The weapon as it is fired at this victim.
    pub fn fired(&self, weapon: &Weapon) -> Weapon {
        weapon.fitted().rounded_to_tick(self.round_to_tick_hz)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Patch {
    pub target: Victim,
    /// Weapons by their names.
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<Changed>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Changed {
    pub name: String,
    pub file: String,
    pub fields: Vec<FieldChange>,
    pub breakpoints: Vec<Moved>,
}

/// A stretch of range, and the shots and time of a kill there before and after.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Moved {
    pub zones: Vec<Zone>,
    pub from_m: f64,
    /// `None` if it goes on past the last range that was compared.
    pub to_m: Option<f64>,
    pub shots: [Option<u64>; 2],
    pub ttk_ms: [Option<f64>; 2],
}

/// For each weapon of `after`, its place in `before`. Weapons are paired by name, and a renamed one by its file.
pub(crate) fn earlier_versions(before: &[Filed], after: &[Filed]) -> Vec<Option<usize>> {
    let mut unpaired: Vec<usize> = (0..before.len()).collect();
    let mut olds = vec![None; after.len()];
    for (by_name, by_file) in [(true, true), (true, false), (false, true)] {
        for ((file, new), old) in after.iter().zip(&mut olds).filter(|(_, old)| old.is_none()) {
            let fits =
                |at: &usize| (!by_name || before[*at].1.name == new.name) && (!by_file || before[*at].0 == *file);
            *old = unpaired.iter().position(fits).map(|place| unpaired.remove(place));
        }
    }
    olds
}

impl Patch {
    pub fn between(before: &[Filed], after: &[Filed], target: Victim) -> Self {
        let olds = earlier_versions(before, after);
        let removed = (0..before.len()).filter(|at| !olds.contains(&Some(*at)));
        let removed = removed.map(|at| before[at].1.name.clone()).collect();
        let mut patch = Self { target, added: Vec::new(), removed, changed: Vec::new() };
        for ((file, new), old) in after.iter().zip(olds) {
            // An edit of a shared attachment is a change of each gun that names it.
            match (old.map(|at| before[at].1.inlined()), new.inlined()) {
                (None, new) => patch.added.push(new.name),
                (Some(old), new) if old == new => {}
                (Some(old), new) => {
                    let fields = field_changes(&old, &new);
                    let breakpoints = moved(&[target.fired(&old), target.fired(&new)], target);
                    patch.changed.push(Changed { name: new.name.clone(), file: file.clone(), fields, breakpoints });
                }
            }
        }
        patch
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }

    /// Patch notes, as Markdown.
    pub fn notes(&self) -> String {
        let mut out = "# Weapon changes\n\n".to_owned();
        if self.is_empty() {
            return out + "No weapon changed.\n";
        }
        // Writing to a String cannot fail.
        let _ = writeln!(out, "Shots to kill are for {}, when every shot hits.", self.target);
        for weapon in &self.changed {
            let _ = writeln!(out, "\n## {}\n", markdown_text(&weapon.name));
            for field in &weapon.fields {
                let _ = writeln!(out, "- {}: {}", field.label, markdown_text(&field.change()));
            }
            for moved in &weapon.breakpoints {
                let _ =
                    writeln!(out, "- **{}**, {}: {}{}", moved.what(), moved.place(), moved.change(), moved.detail());
            }
        }
        for (title, names) in [("Added", &self.added), ("Removed", &self.removed)] {
            if !names.is_empty() {
                let _ = writeln!(out, "\n## {title}\n");
                names.iter().for_each(|name| _ = writeln!(out, "- {}", markdown_text(name)));
            }
        }
        out
    }
}

impl std::fmt::Display for Victim {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (armor, hold) =
            (if self.armor { " and armor" } else { "" }, if self.ads { "in ADS" } else { "from the hip" });
        let shield = if self.shield > 0.0 { format!(" with {} of shield", self.shield) } else { String::new() };
        write!(out, "{} HP{shield}{armor}, {hold}", self.health)?;
        self.round_to_tick_hz.map_or(Ok(()), |tick_hz| write!(out, ", with fire rounded to {} Hz", tick_hz as f32))
    }
}

impl Moved {
    /// Such as `chest, stomach, 30 to 42.5 m`.
    pub fn place(&self) -> String {
        let names: Vec<&str> = self.zones.iter().map(|zone| zone.name()).collect();
        let others: Vec<Zone> = Zone::ALL.into_iter().filter(|zone| !self.zones.contains(zone)).collect();
        let zones = match others[..] {
            [] => "any zone".to_owned(),
            [other] => format!("all but {}", other.name()),
            _ => names.join(", "),
        };
        let meters = |range_m: f64| (range_m * 100.0).round() / 100.0;
        match (self.from_m, self.to_m) {
            (0.0, None) => format!("{zones}, any range"),
            (from_m, None) => format!("{zones}, from {} m", meters(from_m)),
            (from_m, Some(to_m)) => format!("{zones}, {} to {} m", meters(from_m), meters(to_m)),
        }
    }

    pub fn what(&self) -> &'static str {
        if self.shots[0] == self.shots[1] { "Time to kill" } else { "Shots to kill" }
    }

    /// Such as `5 → 4`, or `400 → 320 ms` where the shots are as many as before.
    pub fn change(&self) -> String {
        if self.shots[0] == self.shots[1] {
            self.times()
        } else {
            either(self.shots.map(|shots| shots.map(|it| it.to_string())))
        }
    }

    /// The other of the two figures, in brackets.
    pub fn detail(&self) -> String {
        match (self.shots, self.ttk_ms) {
            ([Some(before), Some(after)], _) if before == after => format!(" ({after} shots)"),
            (_, [Some(_), Some(_)]) => format!(" ({})", self.times()),
            _ => String::new(),
        }
    }

    fn times(&self) -> String {
        let times = either(self.ttk_ms.map(|time| time.map(|time| format!("{time:.0}"))));
        if self.ttk_ms[1].is_some() { times + " ms" } else { times }
    }

    /// Time counts before shots: a burst gun may kill in fewer shots and still later.
    pub fn is_buff(&self) -> bool {
        let slowness =
            |side: usize| (self.ttk_ms[side].map_or(f64::MAX, f64::round), self.shots[side].unwrap_or(u64::MAX));
        slowness(1) < slowness(0)
    }
}

fn either(sides: [Option<String>; 2]) -> String {
    sides.map(|side| side.unwrap_or("no kill".to_owned())).join(" → ")
}

/// Zones that change alike share their stretches.
fn moved(weapons: &[Weapon; 2], victim: Victim) -> Vec<Moved> {
    let posture = victim.posture();
    let corners = weapons.iter().flat_map(|weapon| weapon.damage.falloff.corners());
    let farthest_m = corners.map(|[range_m, _]| range_m + 1.0).fold(LEAST_RANGE_M, f64::max);
    let mut timers = weapons.each_ref().map(|weapon| KillTimer::new(weapon, posture));
    let mut all: Vec<Moved> = Vec::new();
    for zone in Zone::ALL {
        let target = victim.target(zone, 0.0);
        let stretches = weapons.each_ref().map(|weapon| breakpoints(weapon, posture, target, farthest_m));
        let known_m = stretches.iter().filter_map(|all| Some(all.last()?.to_m)).fold(farthest_m, f64::min);
        let mut edges: Vec<f64> = stretches.iter().flatten().map(|it| it.from_m).filter(|it| *it < known_m).collect();
        edges.push(known_m);
        edges.sort_by(f64::total_cmp);
        edges.dedup();
        for edge in edges.windows(2) {
            let kills =
                timers.each_mut().map(|timer| timer.kill(KillTarget { range_m: (edge[0] + edge[1]) / 2.0, ..target }));
            let (shots, ttk_ms) = (kills.map(|kill| kill.shots), kills.map(|kill| kill.ttk_ms));
            // Damage that fades without end has breakpoints past any range.
            let fades = weapons.iter().any(|weapon| matches!(weapon.damage.falloff, Falloff::Exponential { .. }));
            let (from_m, to_m) = (edge[0], Some(edge[1]).filter(|to_m| fades || *to_m < farthest_m));
            let [before_ms, after_ms] = ttk_ms.map(|time| time.map(f64::round));
            match all.iter_mut().find(|other| (other.from_m, other.to_m, other.shots) == (from_m, to_m, shots)) {
                _ if shots[0] == shots[1] && before_ms == after_ms => {}
                Some(same) => same.zones.push(zone),
                None => all.push(Moved { zones: vec![zone], from_m, to_m, shots, ttk_ms }),
            }
        }
    }
    all
}
