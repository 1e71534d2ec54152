//! What a row and a sweep are labeled with. A label says what played, which is not always what was typed.

use hitlab_sim::assets::cheat::Cheat;
use hitlab_sim::assets::setup::Setup;
use serde_json::{Map, Value as Json};

use super::axis::{AxisValues, NO_RECORDING};
use super::cell::Cell;
use super::common::Common;
use super::level::{AxisLevel, json_number};
use super::phrasing::counted;
use super::population::POPULATION;
use super::sweep::Sweep;
use super::swept::{SweptAxis, describe_axis};

/// The key of the other player's round trip.
pub const VICTIM_RTT: &str = "victim_rtt_ms";

impl Sweep {
    /// A cell's values of these axes and fields, as JSON prints them.
    pub fn labels<'a>(&self, index: usize, keys: impl IntoIterator<Item = &'a str>) -> Map<String, Json> {
        let cells = self.as_played(index);
        let mut labels = Map::new();
        for key in keys {
            labels.insert(
                key.to_owned(),
                self.played_by_all(index, &cells, key).map_or(Json::Null, |level| level.json()),
            );
            if key == "rtt_ms" && self.about().plays_links() {
                let other = cells.first().map_or(Json::Null, |cell| json_number(cell.round_trip_ms(1)));
                labels.insert(VICTIM_RTT.to_owned(), other);
            }
        }
        labels
    }

    /// What to write after an axis's value in a cell where a finer setting overrode it.
    pub fn remark(&self, index: usize, axis: &SweptAxis) -> Option<String> {
        let given = self.given(index, &axis.key).filter(|given| given.to_string() != NO_RECORDING)?;
        match self.played_by_all(index, &self.as_played(index), &axis.key)? {
            played if played == given => None,
            // The axis's own label says whose round trip it is.
            played if axis.key == "rtt_ms" && (played == AxisLevel::Absent || !self.groups(index).is_empty()) => None,
            AxisLevel::Absent => Some(" (not played)".to_owned()),
            played => Some(format!(" (played as {played})")),
        }
    }

    /// Empty if the cell cannot be built.
    fn as_played(&self, index: usize) -> Vec<Cell> {
        self.played_cells(index).into_iter().flatten().map(|cell| self.experiment().as_played(cell)).collect()
    }

    /// A setting in which a population's groups differ has no one value.
    fn played_by_all(&self, index: usize, cells: &[Cell], key: &str) -> Option<AxisLevel> {
        let mut levels = cells.iter().map(|cell| self.played(index, cell, key));
        let first = levels.next()?;
        if levels.all(|level| level == first) { first } else { Some(AxisLevel::Absent) }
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
            let is_population = axis.key == POPULATION && !self.groups(0).is_empty();
            let phrase = if is_population { format!("population “{}”", axis.names[0]) } else { axis.phrase(0) };
            phrase + &first.filter(|first| Some(first) == last.as_ref()).unwrap_or_default()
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
        let each = if self.has_population() { "in each group" } else { "each" };
        let amount = format!("{} {each}", counted(self.plan().amount as f64, self.about().amount.noun()));
        let spot = self.base().scenario.spot.as_ref().filter(|_| self.about().plays_at_a_spot());
        let spot = spot.map(|spot| format!("spot “{spot}” of {}", self.base().map.name));
        // A spot sets the distances, so their axes have no value.
        let shared = self.shared_defaults().iter().filter(|(_, value)| !value.is_nan()).map(|(key, value)| {
            let (label, unit) = describe_axis(self.about(), self.base(), key);
            format!("{label} {value} {unit}")
        });
        let parts = scenario
            .into_iter()
            .chain(spot)
            .chain(self.unusual_assets())
            .chain(self.fixed())
            .chain(shared)
            .chain([amount, format!("seed {}", self.plan().seed)]);
        parts.collect::<Vec<_>>().join(" · ")
    }
}
