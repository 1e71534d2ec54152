//! What a number or an escape means. The `ron` crate decides, so that a game which reads the same file agrees.

use ron::value::Number;

fn number(token: &str) -> Option<Number> {
    if let Ok(ron::Value::Number(number)) = ron::from_str(token) { Some(number) } else { None }
}

/// Read directly where it can be, since going through an `f64` would round twice.
pub fn float32(token: &str) -> Option<f32> {
    ron::from_str(token).ok().or_else(|| float64(token).map(|wide| wide as f32))
}

pub fn float64(token: &str) -> Option<f64> {
    ron::from_str(token).ok().or_else(|| number(token).map(Number::into_f64))
}

/// Also takes a float that is whole, such as `600.0`.
pub fn whole_number(token: &str) -> Option<i128> {
    let signed = || ron::from_str::<i64>(token).ok().map(i128::from);
    let exact = match number(token)? {
        Number::U64(whole) => Some(whole.into()),
        Number::I64(whole) => Some(whole.into()),
        _ => signed(),
    };
    exact.or_else(|| float64(token).filter(|float| float.fract() == 0.0).map(|float| float as i128))
}

/// The content of a quoted string. A line break that is typed into it is one LF, however the file's lines end.
pub fn unescaped(content: &str) -> Result<String, usize> {
    let mut text = String::with_capacity(content.len());
    let mut start = 0;
    // `ron` looks for the closing quote again after each escape, so a long text goes to it a line at a time.
    while start < content.len() {
        let piece = &content[start..start + piece_length(&content[start..])];
        let quoted = format!("\"{}\"", piece.replace("\r\n", "\n").replace('\r', "\n"));
        text += &ron::from_str::<String>(&quoted).map_err(|_| start + first_bad_escape(piece))?;
        start += piece.len();
    }
    Ok(text)
}

/// Up to and including the next `\n` escape.
fn piece_length(content: &str) -> usize {
    escapes(content).find(|at| content[at + 1..].starts_with('n')).map_or(content.len(), |at| at + 2)
}

fn first_bad_escape(piece: &str) -> usize {
    let is_unknown = |at: &usize| !piece[at + 1..].starts_with(['"', '\'', '\\', 'n', 'r', 't', '0']);
    escapes(piece).find(is_unknown).unwrap_or(0)
}

/// The offset of each backslash that starts an escape.
fn escapes(content: &str) -> impl Iterator<Item = usize> {
    let mut escaped = None;
    content.match_indices('\\').map(|(at, _)| at).filter(move |at| {
        let starts_one = escaped != Some(*at);
        escaped = starts_one.then_some(at + 1);
        starts_one
    })
}
