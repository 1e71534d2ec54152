//! Medians and percentiles. Every one in Hitlab is ranked here.

/// The values on either side of a place in a sorted list. They are one value unless the place falls between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quantile<T> {
    /// The first value with that share at or under it.
    pub lower: T,
    /// The first value with more than that share at or under it, or else the last.
    pub upper: T,
}

/// The place that `percent` of the values lie under. `None` if there is no value.
pub fn quantile<T: Copy>(sorted: &[T], percent: usize) -> Option<Quantile<T>> {
    assert!(percent <= 100, "a percentile of {percent}");
    let (last, hundredths) = (sorted.len().checked_sub(1)?, sorted.len() * percent);
    let (lower, upper) = (hundredths.div_ceil(100).saturating_sub(1), (hundredths / 100).min(last));
    Some(Quantile { lower: sorted[lower], upper: sorted[upper] })
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Always one of the values, which may come in any order: of two, the upper.
pub fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> Option<f64> {
    quantile(&sorted(values), percent).map(|place| place.upper)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    percentile(values, 50)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_one_value_or_falls_between_two() {
        let at = |count: u32, percent| {
            quantile(&(1..=count).collect::<Vec<_>>(), percent).map(|place| (place.lower, place.upper))
        };
        assert_eq!([at(0, 50), at(1, 50), at(4, 50), at(5, 50)], [None, Some((1, 1)), Some((2, 3)), Some((3, 3))]);
        assert_eq!([at(60, 0), at(60, 95), at(60, 100)], [Some((1, 1)), Some((57, 58)), Some((60, 60))]);
        assert_eq!(median([9.0, 1.0, 4.0]), Some(4.0));
    }
}
