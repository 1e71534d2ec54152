//! Many weapons side by side, for the screen, CSV and JSON.

use std::cmp::Ordering;

use hitlab_import::weapon_table::inert;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::gun;
use hitlab_sim::game::gun::Posture;
use serde_json::{Map, Value, json};

use super::{KillTarget, KillTime, KillTimer, shot_damage};

#[derive(Clone, Debug, PartialEq)]
pub enum StatCell {
    Text(String),
    /// `None` where there is no such figure: an endless magazine, a kill that cannot be made.
    Number(Option<f64>),
}

pub struct TableColumn {
    /// The name in CSV, in JSON and for sorting.
    pub key: &'static str,
    pub title: &'static str,
    pub help: &'static str,
    entry: fn(&MeasuredWeapon) -> StatCell,
}

struct MeasuredWeapon<'a> {
    file: &'a str,
    weapon: &'a Weapon,
    posture: Posture,
    target: KillTarget,
    kill: KillTime,
    head_kill: KillTime,
}

impl MeasuredWeapon<'_> {
    fn shots_per_s(&self) -> f64 {
        gun::rate_limit(self.weapon, self.posture.aimed()).shots_per_s
    }
}

const fn column(
    key: &'static str,
    title: &'static str,
    help: &'static str,
    entry: fn(&MeasuredWeapon) -> StatCell,
) -> TableColumn {
    TableColumn { key, title, help, entry }
}

fn text(text: &str) -> StatCell {
    StatCell::Text(text.to_owned())
}

fn number(number: impl Into<f64>) -> StatCell {
    maybe(Some(number))
}

fn maybe(number: Option<impl Into<f64>>) -> StatCell {
    StatCell::Number(number.map(|number| (number.into() * 1e3).round() / 1e3))
}

pub const COLUMNS: &[TableColumn] = &[
    column("name", "Weapon", "The weapon's name.", |it| text(&it.weapon.name)),
    column("mode", "Mode", "The fire mode.", |it| text(it.weapon.fire_mode(it.posture.aimed()).label())),
    column("rpm", "rpm", "The fastest rate that it keeps up, pauses included.", |it| number(it.shots_per_s() * 60.0)),
    column("damage", "Damage", "HP taken by one shot, all pellets.", |it| number(it.kill.damage)),
    column("shots", "Shots", "Shots to kill.", |it| maybe(it.kill.shots.map(|shots| shots as f64))),
    column("ttk_ms", "TTK ms", "Time to kill, from the first shot to the last.", |it| maybe(it.kill.ttk_ms)),
    column("head_shots", "Head shots", "Shots to kill, to the head.", |it| maybe(it.head_kill.shots.map(|n| n as f64))),
    column("dps", "HP/s", "Damage a second at that rate, without reloads.", |it| {
        number(shot_damage(it.weapon, it.target) * it.shots_per_s())
    }),
    column("windup_ms", "Wind-up ms", "From the pull to the first shot.", |it| number(it.kill.windup_ms)),
    column("magazine", "Magazine", "Shots between reloads.", |it| maybe(it.weapon.ammo.magazine)),
    column("reload_ms", "Reload ms", "A reload from empty.", |it| {
        maybe(it.weapon.ammo.magazine.map(|_| it.weapon.ammo.reload_time_ms(true)))
    }),
    column("spread_deg", "Spread °", "The first shot's cone, from center to edge.", |it| {
        number(gun::Gun::default().spread_deg(it.weapon, Default::default(), it.posture))
    }),
    column("sights_ms", "ADS ms", "Time to go into ADS.", |it| number(it.weapon.ads.time_ms)),
    column("move_speed", "Speed ×", "Multiplies the character's speed.", |it| {
        number(it.weapon.move_speed(it.posture.ads))
    }),
    column("from_sprint_ms", "From sprint ms", "From a pull in mid-sprint to the kill.", |it| {
        maybe(it.kill.from_sprint_ms)
    }),
    column("delivery", "Delivery", "How a shot travels.", |it| text(it.weapon.delivery.label())),
    column("file", "File", "Where the weapon comes from.", |it| text(it.file)),
];

impl StatCell {
    /// Missing figures come last.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Text(own), Self::Text(other)) => own.to_lowercase().cmp(&other.to_lowercase()),
            (Self::Number(own), Self::Number(other)) => {
                own.unwrap_or(f64::INFINITY).total_cmp(&other.unwrap_or(f64::INFINITY))
            }
            _ => Ordering::Equal,
        }
    }

    fn csv(&self) -> String {
        match self {
            Self::Text(text) => inert(text),
            Self::Number(number) => number.map(|number| number.to_string()).unwrap_or_default(),
        }
    }

    fn json(&self) -> Value {
        match *self {
            Self::Text(ref text) => json!(text),
            Self::Number(Some(whole)) if whole.fract() == 0.0 => json!(whole as i64),
            Self::Number(number) => json!(number),
        }
    }
}

/// A row for each weapon, and an entry for each of [`COLUMNS`].
#[derive(Clone, Debug, PartialEq)]
pub struct StatTable {
    pub target: KillTarget,
    pub posture: Posture,
    pub rows: Vec<Vec<StatCell>>,
}

impl StatTable {
    /// Measures each weapon, given with the name of its file.
    pub fn of<'a>(
        weapons: impl IntoIterator<Item = (&'a str, &'a Weapon)>,
        posture: Posture,
        target: KillTarget,
    ) -> Self {
        let row = |(file, weapon): (&str, &Weapon)| {
            let weapon = &weapon.fitted();
            let mut timer = KillTimer::new(weapon, posture);
            let (kill, head_kill) = (timer.kill(target), timer.kill(KillTarget { zone: Zone::Head, ..target }));
            let measured = MeasuredWeapon { file, weapon, posture, target, kill, head_kill };
            COLUMNS.iter().map(|column| (column.entry)(&measured)).collect()
        };
        Self { target, posture, rows: weapons.into_iter().map(row).collect() }
    }

    pub fn sort_by(&mut self, column: usize) {
        self.rows.sort_by(|a, b| a[column].order(&b[column]));
    }

    pub fn to_csv(&self) -> Result<Vec<u8>, csv::Error> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(COLUMNS.iter().map(|column| column.key))?;
        for row in &self.rows {
            writer.write_record(row.iter().map(StatCell::csv))?;
        }
        writer.into_inner().map_err(|error| error.into_error().into())
    }

    pub fn to_json(&self) -> Value {
        let object = |row: &Vec<StatCell>| -> Map<String, Value> {
            COLUMNS.iter().zip(row).map(|(column, entry)| (column.key.to_owned(), entry.json())).collect()
        };
        let rows: Vec<_> = self.rows.iter().map(object).collect();
        json!({ "target": self.target, "sights": self.posture.aimed(), "rows": rows })
    }
}
