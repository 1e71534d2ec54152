//! Which row of one run stands for which row of another.

use super::axis::{AxisFileKind, AxisValues};
use super::level::AxisLevel;
use super::plan::AxisFile;
use super::run::Run;

pub struct RowMatch {
    /// The axes that have several values in either run.
    pub keys: Vec<String>,
    /// Each row of A's values on those.
    pub levels: Vec<Vec<AxisLevel>>,
    pub pairs: Vec<[usize; 2]>,
    /// The rows of A and of B that have no partner.
    pub unmatched: [Vec<usize>; 2],
    /// For each file that has one name and two contents, the first pair that played it.
    pub edited: Vec<[usize; 2]>,
}

/// What one of B's files is to A.
struct Counterpart {
    axis: usize,
    in_b: AxisLevel,
    in_a: AxisLevel,
    is_edited: bool,
}

impl RowMatch {
    pub fn of(a: &Run, b: &Run) -> Self {
        let mut keys: Vec<String> = Vec::new();
        for axis in a.sweep.varied().chain(b.sweep.varied()) {
            if !keys.contains(&axis.key) {
                keys.push(axis.key.clone());
            }
        }
        let counterparts: Vec<Counterpart> =
            b.sweep.plan().files.iter().filter_map(|file| counterpart(a, file, &keys)).collect();
        let [in_a, mut in_b] = [a, b].map(|run| levels(run, &keys));
        for (axis, level) in in_b.iter_mut().flat_map(|levels| levels.iter_mut().enumerate()) {
            if let Some(known) = counterparts.iter().find(|known| known.axis == axis && known.in_b == *level) {
                *level = known.in_a.clone();
            }
        }
        let pair = |(row, levels)| Some([row, in_b.iter().position(|other| other == levels)?]);
        let pairs: Vec<[usize; 2]> = in_a.iter().enumerate().filter_map(pair).collect();
        let alone = |own: &[Vec<AxisLevel>], other: &[Vec<AxisLevel>]| -> Vec<usize> {
            (0..own.len()).filter(|row| !other.contains(&own[*row])).collect()
        };
        let first_with = |file: &Counterpart| pairs.iter().find(|[row, _]| in_a[*row][file.axis] == file.in_a).copied();
        let edited = counterparts.iter().filter(|file| file.is_edited).filter_map(first_with).collect();
        Self { unmatched: [alone(&in_a, &in_b), alone(&in_b, &in_a)], keys, levels: in_a, pairs, edited }
    }
}

/// A file stands for the one with its contents. Failing that, an asset stands for the one at its path, since an edit
/// is what runs are compared for. Another recording is another connection, whatever it is called.
fn counterpart(a: &Run, file: &AxisFile, keys: &[String]) -> Option<Counterpart> {
    let axis = keys.iter().position(|key| *key == file.axis)?;
    let files = || a.sweep.plan().files.iter().filter(|other| other.axis == file.axis);
    let has_contents = |other: &&AxisFile| **other == AxisFile { name: other.name.clone(), ..file.clone() };
    let has_path = |other: &&AxisFile| steps(&other.name).eq(steps(&file.name));
    let same =
        files().find(|other| other.name == file.name && has_contents(other)).or_else(|| files().find(has_contents));
    let found = same.or_else(|| files().find(has_path))?;
    let takes = a.about().axis(&file.axis)?.takes;
    let is_other_recording = same.is_none() && matches!(takes, AxisValues::Files(AxisFileKind::Recording));
    let in_a = if is_other_recording { AxisLevel::Absent } else { AxisLevel::Word(found.name.clone()) };
    Some(Counterpart { axis, in_b: AxisLevel::Word(file.name.clone()), in_a, is_edited: same.is_none() })
}

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|step| *step != ".")
}

fn levels(run: &Run, keys: &[String]) -> Vec<Vec<AxisLevel>> {
    let of_row = |row| keys.iter().map(|key| run.sweep.level(row, key).unwrap_or(AxisLevel::Absent)).collect();
    (0..run.rows.len()).map(of_row).collect()
}
