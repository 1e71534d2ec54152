//! Numbers as the weapon commands print them.

/// A figure to `places` decimals at most, or a dash where there is none.
pub fn figure(number: Option<f64>, places: i32) -> String {
    let scale = 10f64.powi(places);
    // Adding zero turns −0 into 0.
    number.map_or("-".to_owned(), |number| ((number * scale).round() / scale + 0.0).to_string())
}
