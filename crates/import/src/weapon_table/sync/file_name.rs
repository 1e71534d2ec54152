//! The file that a weapon's name gives.

/// A name that is safe for a file on every system: `AK-47 (gold)` gives `ak-47-gold`.
pub fn file_name(name: &str) -> String {
    let name: String = name.chars().take(48).flat_map(char::to_lowercase).collect();
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty()).collect();
    let name = words.join("-");
    match name.as_str() {
        "" => "weapon".to_owned(),
        device if is_device_name(device) => format!("{name}-weapon"),
        _ => name,
    }
}

/// Whether Windows keeps this name for a device, with any extension.
pub fn is_device_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let port = name.strip_prefix("com").or(name.strip_prefix("lpt")).is_some_and(|number| number.parse::<u8>().is_ok());
    port || matches!(name.as_str(), "con" | "prn" | "aux" | "nul")
}
