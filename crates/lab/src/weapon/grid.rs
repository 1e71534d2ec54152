//! The balance grid's columns, and its cells as a spreadsheet's clipboard holds them.

use hitlab_import::table::{self, BadRow, DecimalMark, Number, Separator};
use hitlab_import::weapon_table::{Decimal, FieldSlot, inert};
use hitlab_schema::{Reflect, Value};
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;

use super::balance::Victim;
use super::kill::{KillTarget, KillTimer};
use super::table::{COLUMNS, StatCell, StatTable};

/// The fields that a grid starts with, and the short titles of some others.
const SHORT_TITLES: [(&str, &str); 14] = [
    ("name", "Weapon"),
    ("class", "Class"),
    ("fire", "Mode"),
    ("fire.rpm", "Rate"),
    ("damage.base", "Damage"),
    ("damage.pellets", "Pellets"),
    ("damage.head", "Head"),
    ("ammo.magazine", "Mag"),
    ("ammo.reload_ms", "Reload"),
    ("sights.time_ms", "ADS"),
    ("spread.base_deg", "Spread"),
    ("ammo.empty_reload_ms", "Empty reload"),
    ("handling.sprint_to_fire_ms", "Sprint to fire"),
    ("delivery.speed_mps", "Velocity"),
];
const USUAL_FIELDS: usize = 11;
const USUAL_DERIVED: [&str; 4] = ["=shots", "=ttk_ms", "=ttk_ms@50", "=dps"];
/// The measured table's columns that only repeat a field.
const REPEATED: [&str; 6] = ["name", "mode", "magazine", "sights_ms", "delivery", "file"];
/// Those whose own titles would read as a field's.
const MEASURED_TITLES: [(&str, &str); 4] = [
    ("rpm", "Sustained rpm"),
    ("damage", "Shot damage HP"),
    ("reload_ms", "Full reload ms"),
    ("spread_deg", "First shot °"),
];
const FARTHEST_M: u32 = 10_000;

#[derive(Clone, Copy, Debug)]
pub enum GridColumn {
    Field(&'static FieldSlot),
    /// One of [`COLUMNS`], at the target's range.
    Measured(usize),
    /// Time to kill at a range of its own, in meters.
    KillTimeAt(u32),
}

impl GridColumn {
    pub fn usual_keys() -> Vec<String> {
        let fields = SHORT_TITLES[..USUAL_FIELDS].iter().map(|(path, _)| *path);
        fields.chain(USUAL_DERIVED).map(str::to_owned).collect()
    }

    pub fn fields() -> impl Iterator<Item = Self> {
        FieldSlot::all().iter().filter(|slot| slot.fits_a_cell()).map(Self::Field)
    }

    pub fn measured() -> impl Iterator<Item = Self> {
        (0..COLUMNS.len()).filter(|at| !REPEATED.contains(&COLUMNS[*at].key)).map(Self::Measured)
    }

    /// What the user's settings know it by: a field's path, or `=` and what is worked out.
    pub fn key(self) -> String {
        match self {
            Self::Field(slot) => slot.path.clone(),
            Self::Measured(at) => format!("={}", COLUMNS[at].key),
            Self::KillTimeAt(range_m) => format!("=ttk_ms@{range_m}"),
        }
    }

    pub fn of_key(key: &str) -> Option<Self> {
        match key.strip_prefix("=ttk_ms@") {
            Some(range) => range.parse().ok().filter(|range_m| *range_m <= FARTHEST_M).map(Self::KillTimeAt),
            None => Self::fields().chain(Self::measured()).find(|column| column.key() == key),
        }
    }

    /// `None` for a column that is worked out.
    pub fn slot(self) -> Option<&'static FieldSlot> {
        if let Self::Field(slot) = self { Some(slot) } else { None }
    }

    pub fn is_number(self) -> bool {
        self.slot().is_none_or(FieldSlot::is_number)
    }

    /// Short, and with its unit.
    pub fn title(self) -> String {
        match self {
            Self::Field(slot) => {
                let short =
                    SHORT_TITLES.iter().find(|(path, _)| *path == slot.path).map(|(_, title)| (*title).to_owned());
                let name = short.unwrap_or_else(|| slot.label.trim_start_matches("Damage › ").replace(" › ", ": "));
                let unit = if matches!(slot.unit, "rounds" | "shots") { "" } else { slot.unit };
                format!("{name} {unit}").trim_end().to_owned()
            }
            Self::Measured(at) => {
                let own = MEASURED_TITLES.iter().find(|(key, _)| *key == COLUMNS[at].key);
                own.map_or(COLUMNS[at].title, |(_, title)| title).to_owned()
            }
            Self::KillTimeAt(range_m) => format!("TTK at {range_m} m"),
        }
    }

    pub fn meaning(self) -> String {
        match self {
            Self::Field(slot) if slot.path == "damage.base" => {
                "Base damage. The falloff's points keep their share of it.".to_owned()
            }
            Self::Field(slot) => slot.label.clone(),
            Self::Measured(at) => COLUMNS[at].help.to_owned(),
            Self::KillTimeAt(range_m) => format!("Time to kill at {range_m} m, in ms."),
        }
    }

    /// A field is as its file has it. What is worked out counts the fitted attachments.
    pub fn cells(columns: &[Self], weapon: &Weapon, victim: Victim, (zone, range_m): (Zone, f64)) -> Vec<StatCell> {
        let (value, fired) = (weapon.to_value(), victim.fired(weapon));
        let (posture, target) = (victim.posture(), victim.target(zone, range_m));
        let measured = StatTable::of([("", &fired)], posture, target).rows.remove(0);
        let mut timer = KillTimer::new(&fired, posture);
        let cell = |column: &Self| match *column {
            Self::Field(slot) => match slot.cell_of(&value) {
                Some(Value::Text(text)) => StatCell::Text(text),
                Some(Value::Bool(flag)) => StatCell::Text(if flag { "yes" } else { "no" }.to_owned()),
                Some(Value::Variant(choice, index, _)) => StatCell::Text(choice.variants[index].name.to_owned()),
                other => StatCell::Number(other.and_then(|number| number.as_f64())),
            },
            Self::Measured(at) => measured[at].clone(),
            Self::KillTimeAt(range_m) => {
                let ttk_ms = timer.kill(KillTarget { range_m: range_m.into(), ..target }).ttk_ms;
                StatCell::Number(ttk_ms.map(|ttk_ms| (ttk_ms * 1e3).round() / 1e3))
            }
        };
        columns.iter().map(cell).collect()
    }
}

impl StatCell {
    /// With all of its digits, so that entering it again gives the same value.
    pub fn spelled(&self, decimal: Decimal) -> String {
        match self {
            Self::Text(text) => inert(text),
            Self::Number(None) => String::new(),
            Self::Number(Some(number)) if decimal == Decimal::Comma => number.to_string().replace('.', ","),
            Self::Number(Some(number)) => {
                let text = number.to_string();
                // Where nobody has chosen the mark, 1.125 could be read back as a thousand.
                let reads_two_ways = Number::read(&text).is_some_and(|number| number.evident_value().is_none());
                if reads_two_ways && decimal == Decimal::Auto { text + "0" } else { text }
            }
        }
    }
}

/// Cells as spreadsheets copy them: set apart by tabs, a row to a line.
#[derive(Clone, Debug, PartialEq)]
pub struct CellBlock {
    /// Never empty, and all as long.
    pub rows: Vec<Vec<String>>,
}

impl CellBlock {
    pub fn read(text: &str) -> Result<Self, BadRow> {
        let breaks = |text: &str| text.matches(['\n', '\r']).count() - text.matches("\r\n").count();
        let (mut rows, mut end) = (Vec::new(), 0);
        // In a block of one column, an empty line is an empty cell.
        let pad = |rows: &mut Vec<Vec<String>>, gap: &str| {
            rows.resize(rows.len() + breaks(gap).saturating_sub(usize::from(!rows.is_empty())), Vec::new());
        };
        for row in table::rows(text, Separator::Tab) {
            let row = row?;
            pad(&mut rows, &text[end..row.bytes().start]);
            end = row.bytes().end;
            rows.push(row.texts().map(str::to_owned).collect());
        }
        pad(&mut rows, &text[end..]);
        rows.resize(rows.len().max(1), Vec::new());
        let width = rows.iter().map(Vec::len).fold(1, usize::max);
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        Ok(Self { rows })
    }

    pub fn to_text(&self) -> String {
        let line =
            |row: &Vec<String>| row.iter().map(|cell| Separator::Tab.quoted(cell, "")).collect::<Vec<_>>().join("\t");
        self.rows.iter().map(|row| line(row) + "\n").collect()
    }

    /// The one that its numbers show, or else the chosen one.
    pub fn mark(&self, chosen: Decimal) -> Option<DecimalMark> {
        let numbers = self.rows.iter().flatten().filter_map(|cell| Some(Number::with_suffix(cell)?.0));
        DecimalMark::shown_by(numbers).or(match chosen {
            Decimal::Auto => None,
            Decimal::Point => Some(DecimalMark::Point),
            Decimal::Comma => Some(DecimalMark::Comma),
        })
    }
}
