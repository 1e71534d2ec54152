//! A plot's figures as the rows of a table.

use super::Plot;

impl Plot {
    /// One row for each point of each series that is shown. A point that breaks a line is left out.
    pub(super) fn rows(&self, hidden: &[String]) -> Vec<Vec<String>> {
        let shown = || self.series.iter().filter(|series| !hidden.contains(&series.name));
        let has_bands = shown().any(|series| !series.band.is_empty());
        let mut headings = vec!["Series".to_owned(), self.x.title(), self.y.title()];
        headings.extend(["Low", "High"].into_iter().filter(|_| has_bands).map(str::to_owned));
        let mut rows = vec![headings];
        for series in shown() {
            for &[x, y] in series.points.iter().filter(|point| point.iter().all(|value| value.is_finite())) {
                let mut row = vec![series.name.clone(), self.x.cell(x), self.y.cell(y)];
                if has_bands {
                    let band = series.band.iter().find(|band| band[0] == x);
                    row.extend([1, 2].map(|end| band.map_or_else(String::new, |band| self.y.cell(band[end]))));
                }
                rows.push(row);
            }
        }
        rows
    }
}
