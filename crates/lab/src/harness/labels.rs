//! What a row and a sweep are labeled with. A label says what played, which is not always what was typed.

use hitlab_sim::assets::cheat::Cheat;
use hitlab_sim::assets::setup::Setup;
use serde_json::{Map, Value as Json};

use super::axis::{AxisValues, NO_RECORDING};
use super::cell::Cell;
use super::common::Common;
use super::level::{AxisLevel, json_number};
use super::phrasing::counted;
use super::sweep::Sweep;
use super::swept::{SweptAxis, describe_axis};

/// The key of the other player's round trip.
pub const VICTIM_RTT: &str = "victim_rtt_ms";

impl Sweep {
    /// A cell's values of these axes and fields, as JSON prints them.
    pub fn labels<'a>(&self, index: usize, keys: impl IntoIterator<Item = &'a str>) -> Map<String, Json> {
        let cell = self.played_cell(index);
        let mut labels = Map::new();
        for key in keys {
            let level = cell.as_ref().and_then(|cell| self.played(index, cell, key));
            labels.insert(key.to_owned(), level.map_or(Json::Null, |level| level.json()));
            if key == "rtt_ms" && self.about().plays_links() {
                let other = cell.as_ref().map_or(Json::Null, |cell| json_number(cell.round_trip_ms(1)));
                labels.insert(VICTIM_RTT.to_owned(), other);
            }
        }
        labels
    }

    /// What to write after an axis's value in a cell where a finer setting overrode it.
    pub fn remark(&self, index: usize, axis: &SweptAxis) -> Option<String> {
        let given = self.given(index, &axis.key).filter(|given| given.to_string() != NO_RECORDING)?;
        match self.played(index, &self.played_cell(index)?, &axis.key)? {
            played if played == given => None,
            // The axis's own label says whose round trip it is.
            AxisLevel::Absent if axis.key == "rtt_ms" => None,
            AxisLevel::Absent => Some(" (not played)".to_owned()),
            played => Some(format!(" (played as {played})")),
        }
    }

    fn played_cell(&self, index: usize) -> Option<Cell> {
        self.cell(index).ok().map(|cell| self.experiment().as_played(cell))
    }

    fn played(&self, index: usize, cell: &Cell, key: &str) -> Option<AxisLevel> {
        let asked = self.level_in(index, cell, key)?;
        let Some(common) = Common::named(key).filter(|_| self.about().axes.iter().all(|own| own.key != key)) else {
            return Some(asked);
        };
        Some(match (common.axis.takes, common.read(cell)) {
            _ if key == "trace" && cell.recording(0).is_none() => AxisLevel::Absent,
            (AxisValues::Files(_), _) => asked,
            // A field holds fewer digits than can be typed.
            (_, AxisLevel::Number(held)) if asked.number().is_some_and(|asked| asked as f32 == held as f32) => asked,
            (_, played) => played,
        })
    }

    /// The axes that have one value, in words.
    pub fn fixed(&self) -> impl Iterator<Item = String> {
        self.axes().iter().filter(|axis| axis.levels.len() == 1).map(|axis| {
            let [first, last] = [0, self.cells() - 1].map(|cell| self.remark(cell, axis));
            axis.phrase(0) + &first.filter(|first| Some(first) == last.as_ref()).unwrap_or_default()
        })
    }

    /// The weapon, character and aim profile, where they are not the usual ones and no axis names them.
    fn unusual_assets(&self) -> impl Iterator<Item = String> {
        let names = |setup: &Setup| [&setup.weapon.name, &setup.character.name, &setup.profile.name].map(String::clone);
        let assets =
            ["weapon", "character", "profile"].into_iter().zip(names(self.base())).zip(names(&Setup::standard()));
        assets
            .filter(|((key, own), usual)| own != usual && self.about().axis(key).is_some())
            .filter(|((key, _), _)| self.axes().iter().all(|axis| axis.key != *key))
            .map(|((key, own), _)| format!("{key} “{own}”"))
    }

    /// What holds in every cell, as a line under a title.
    pub fn conditions(&self) -> String {
        let scenario = self.about().plays_a_scenario().then(|| {
            // Either would pass for a result of the settings that are swept.
            let scenario = &self.base().scenario;
            let flaws = if scenario.netcode.flaws.any() { ", with engine flaws" } else { "" };
            let cheats = scenario.seats().iter().any(|seat| seat.cheat != Cheat::None);
            format!("Scenario “{}”{flaws}{}", scenario.name, if cheats { ", with a dishonest client" } else { "" })
        });
        let amount = format!("{} each", counted(self.plan().amount as f64, self.about().amount.noun()));
        let shared = self.shared_defaults().iter().map(|(key, value)| {
            let (label, unit) = describe_axis(self.about(), self.base(), key);
            format!("{label} {value} {unit}")
        });
        let parts = scenario
            .into_iter()
            .chain(self.unusual_assets())
            .chain(self.fixed())
            .chain(shared)
            .chain([amount, format!("seed {}", self.plan().seed)]);
        parts.collect::<Vec<_>>().join(" · ")
    }
}
