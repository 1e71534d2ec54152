//! A field and its value, as they are typed.

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (path, value) = text.split_once('=').ok_or("write it as PATH=VALUE, such as damage.base=30")?;
    Ok((path.trim().to_owned(), value.to_owned()))
}
