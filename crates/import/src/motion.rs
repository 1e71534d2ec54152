//! A pad's recorded motion, from a table with one row for each reading of its sensors.

use glam::DVec3;
use hitlab_aim::PadMotion;

use crate::table::{BadRow, DecimalMark, Number, Separator, TextRow, is_formula_error, rows};

const MOST_READINGS: usize = 1_000_000;
/// How far down the headings are looked for.
const MOST_TITLES: usize = 20;
const LONGEST_S: f64 = 3600.0;
/// No pad's gyro reads past 4,000°/s, so a faster rate is in another unit.
const FASTEST_DPS: f64 = 5000.0;
const AXES: [&str; 3] = ["x", "y", "z"];
/// The ends of a heading, each with its size in seconds or in degrees a second.
const TIME_UNITS: [(&str, f64); 3] = [("s", 1.0), ("ms", 1e-3), ("us", 1e-6)];
const RATE_UNITS: [(&str, f64); 2] = [("dps", 1.0), ("rad_s", 180.0 / std::f64::consts::PI)];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MotionError {
    #[error(transparent)]
    Row(#[from] BadRow),
    #[error("line {line}: {cause}")]
    At { line: usize, cause: String },
    #[error("it needs a line of headings and at least two readings")]
    TooShort,
}

/// Each reading holds until the next, and the last one ends the recording.
#[derive(Clone, Debug, PartialEq)]
pub struct MotionRecording {
    readings: Vec<MotionReading>,
    has_accelerometer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct MotionReading {
    at_s: f64,
    /// The integral of the rates before this one.
    turned_deg: DVec3,
    rate_dps: DVec3,
    acceleration: DVec3,
    button: bool,
}

/// A column's place, and what its numbers are multiplied by.
type ScaledColumn = (usize, f64);

struct MotionColumns {
    headings: TextRow,
    time: ScaledColumn,
    rates: Vec<ScaledColumn>,
    /// All three, or none.
    accelerations: Vec<ScaledColumn>,
    button: Option<ScaledColumn>,
}

impl MotionRecording {
    pub fn read(text: &str) -> Result<Self, MotionError> {
        let separator = Separator::of(text);
        let is_comment = |cell: &str| cell.starts_with('#') && !is_formula_error(cell);
        let is_data = |row: &TextRow| !is_comment(row.cell(0)) && row.texts().any(|cell| !cell.is_empty());
        let filled = || rows(text, separator).filter(|row| row.as_ref().map_or(true, is_data));
        let is_headings = |row: TextRow| row.texts().any(|cell| key(cell).starts_with("gyro_x_"));
        let titles = filled().take(MOST_TITLES).position(|row| row.is_ok_and(is_headings)).unwrap_or(0);
        let table = || filled().skip(titles);
        let columns = MotionColumns::under(table().next().ok_or(MotionError::TooShort)??)?;
        let shown = |row: TextRow| DecimalMark::shown_by(columns.used().filter_map(|at| Number::read(row.cell(at))));
        let mark = table().skip(1).take(MOST_READINGS).flatten().find_map(shown);
        let mark = mark.or((separator == Separator::Comma).then_some(DecimalMark::Point));

        let (mut readings, mut start_s) = (Vec::<MotionReading>::new(), None);
        for row in table().skip(1) {
            let row = row?;
            let mut reading = columns.reading(&row, mark)?;
            reading.at_s -= *start_s.get_or_insert(reading.at_s);
            let last = *readings.last().unwrap_or(&reading);
            let refusal = if reading.at_s < last.at_s {
                "the time goes back".to_owned()
            } else if reading.at_s > LONGEST_S || readings.len() == MOST_READINGS {
                format!("a recording holds at most {LONGEST_S} s and {MOST_READINGS} readings; check the time's unit")
            } else if reading.rate_dps.abs().max_element() > FASTEST_DPS {
                format!("no pad turns faster than {FASTEST_DPS}°/s; check the unit in the headings")
            } else {
                readings.push(MotionReading { turned_deg: last.turned_by(reading.at_s), ..reading });
                continue;
            };
            return Err(MotionError::At { line: row.line, cause: refusal });
        }
        let lasts = readings.last().is_some_and(|last| last.at_s > 0.0);
        let has_accelerometer = !columns.accelerations.is_empty();
        lasts.then_some(Self { readings, has_accelerometer }).ok_or(MotionError::TooShort)
    }

    pub fn duration_s(&self) -> f64 {
        self.readings[self.readings.len() - 1].at_s
    }

    pub fn readings(&self) -> usize {
        self.readings.len()
    }

    pub fn has_accelerometer(&self) -> bool {
        self.has_accelerometer
    }

    /// The mean motion from one time to a later one. The pad is still before the recording and after it.
    pub fn between(&self, from_s: f64, to_s: f64) -> PadMotion {
        let at = |time_s: f64| {
            let time_s = time_s.clamp(0.0, self.duration_s());
            let reading = &self.readings[self.readings.partition_point(|it| it.at_s <= time_s).saturating_sub(1)];
            (reading, reading.turned_by(time_s))
        };
        let (turn_deg, middle) = (at(to_s).1 - at(from_s).1, at(from_s.midpoint(to_s)).0);
        PadMotion {
            rate_dps: if to_s > from_s { (turn_deg / (to_s - from_s)).as_vec3().into() } else { [0.0; 3] },
            acceleration: middle.acceleration.normalize_or_zero().as_vec3().into(),
            button: middle.button,
        }
    }
}

impl MotionReading {
    fn turned_by(&self, time_s: f64) -> DVec3 {
        self.turned_deg + self.rate_dps * (time_s - self.at_s)
    }
}

impl MotionColumns {
    fn under(headings: TextRow) -> Result<Self, MotionError> {
        let refuse = |cause: String| MotionError::At { line: headings.line, cause };
        let keys: Vec<String> = headings.texts().map(key).collect();
        let find = |names: &[(String, f64)]| {
            let named = |(at, key): (usize, &String)| names.iter().find(|it| it.0 == *key).map(|it| (at, it.1));
            match keys.iter().enumerate().filter_map(named).collect::<Vec<_>>()[..] {
                [(one, _), (other, _), ..] => {
                    Err(refuse(format!("columns {} and {} both hold `{}`", one + 1, other + 1, names[0].0)))
                }
                ref found => Ok(found.first().copied()),
            }
        };
        let needed = |stem: &str, units: &[(&str, f64)]| {
            let names: Vec<_> = units.iter().map(|(unit, size)| (format!("{stem}_{unit}"), *size)).collect();
            let listed = names.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(" or ");
            find(&names)?.ok_or_else(|| refuse(format!("no column is headed {listed}")))
        };
        let time = needed("time", &TIME_UNITS)?;
        let rates = AXES.iter().map(|axis| needed(&format!("gyro_{axis}"), &RATE_UNITS)).collect::<Result<_, _>>()?;
        let mut accelerations = Vec::new();
        for axis in AXES {
            accelerations.extend(find(&["", "_g", "_m_s2"].map(|unit| (format!("accel_{axis}{unit}"), 1.0)))?);
        }
        if !matches!(accelerations.len(), 0 | 3) {
            return Err(refuse("it needs all of `accel_x`, `accel_y` and `accel_z`, or none".to_owned()));
        }
        let button = find(&[("button".to_owned(), 1.0)])?;
        Ok(Self { headings, time, rates, accelerations, button })
    }

    fn used(&self) -> impl Iterator<Item = usize> {
        [&self.time].into_iter().chain(&self.rates).chain(&self.accelerations).map(|(at, _)| *at)
    }

    fn reading(&self, row: &TextRow, mark: Option<DecimalMark>) -> Result<MotionReading, MotionError> {
        let refuse = |cause: String| MotionError::At { line: row.line, cause };
        if row.texts().skip(self.headings.cells.len()).any(|cell| !cell.is_empty()) {
            return Err(refuse("it has more cells than there are headings".to_owned()));
        }
        let number = |(at, size): ScaledColumn| {
            let read = Number::read(row.cell(at));
            let value = read.and_then(|number| mark.map_or(number.evident_value(), |mark| number.value(mark)));
            let fault = if read.is_some() { "has an unclear decimal mark" } else { "is not a number" };
            let (heading, cell) = (self.headings.cell(at), row.cell(at));
            value.map(|value| value * size).ok_or_else(|| refuse(format!("`{cell}` under `{heading}` {fault}")))
        };
        let vector = |columns: &[ScaledColumn]| -> Result<DVec3, MotionError> {
            let [x, y, z] = *columns else { return Ok(DVec3::ZERO) };
            Ok(DVec3::new(number(x)?, number(y)?, number(z)?))
        };
        Ok(MotionReading {
            at_s: number(self.time)?,
            turned_deg: DVec3::ZERO,
            rate_dps: vector(&self.rates)?,
            acceleration: vector(&self.accelerations)?,
            button: self.button.map(number).transpose()?.is_some_and(|held| held != 0.0),
        })
    }
}

/// `Gyro X (rad/s)` is `gyro_x_rad_s`.
fn key(heading: &str) -> String {
    let plain =
        heading.to_lowercase().replace("°/s", "dps").replace("deg/s", "dps").replace('µ', "u").replace('²', "2");
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}
