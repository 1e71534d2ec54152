//! A list of rays: a table with the two ends of one in each row.

use glam::Vec3;

use crate::table::{BadRow, DecimalMark, Number, Separator, rows};

/// No ray need start or end further out than this.
const FURTHEST_M: f64 = 1e6;

#[derive(Debug, thiserror::Error)]
pub enum BadRay {
    #[error(transparent)]
    Row(#[from] BadRow),
    #[error("line {line}: {cell:?} is not a number of meters, up to {FURTHEST_M}")]
    Number { line: usize, cell: String },
    #[error("line {line} has {count} numbers; a ray has six: x,y,z,x,y,z")]
    Count { line: usize, count: usize },
}

/// It may have a row of headings, and comments that start with `#`.
pub fn read_rays(text: &str) -> Result<Vec<[Vec3; 2]>, BadRay> {
    let (separator, mut rays, mut is_first) = (Separator::of(text), Vec::new(), true);
    for row in rows(text, separator) {
        let row = row?;
        if row.texts().next().is_some_and(|cell| cell.starts_with('#')) {
            continue;
        }
        if std::mem::take(&mut is_first) && row.cells.len() == 6 && row.texts().all(|cell| Number::read(cell).is_none())
        {
            continue;
        }
        let meters = |cell: &str| {
            let mark = if cell.contains(',') { DecimalMark::Comma } else { DecimalMark::Point };
            let number =
                Number::read(cell).and_then(|number| number.value(mark)).filter(|value| value.abs() <= FURTHEST_M);
            number
                .map(|value| value as f32)
                .ok_or_else(|| BadRay::Number { line: row.line, cell: cell.chars().take(40).collect() })
        };
        let [x, y, z, to @ ..]: [f32; 6] = (row.texts().map(meters).collect::<Result<Vec<_>, _>>()?.try_into())
            .map_err(|numbers: Vec<f32>| BadRay::Count { line: row.line, count: numbers.len() })?;
        rays.push([Vec3::new(x, y, z), to.into()]);
    }
    Ok(rays)
}
