//! RON text to assets and back. Every error has a place and a cause, and an edit changes only the bytes it must.

mod error;
mod patch;
mod print;
mod reader;
mod splice;
mod syntax;

use error::UnplacedFault;
pub use error::{DocumentError, Fault, SetError, suggestion};
pub use print::print_file;
use reader::ValueReader;
use syntax::{Dialect, SyntaxForm, SyntaxNode};
pub use syntax::{MAX_DEPTH, MAX_VALUES, comment_length};

use super::{Asset, Kind, Value, join_path};

/// What a text holds.
pub struct Reading<A> {
    /// Present when the text has the right shape, even if it breaks a range or a rule: an editor can still show it.
    pub draft: Option<Value>,
    pub asset: Result<A, DocumentError>,
}

pub fn read<A: Asset>(text: &str) -> Reading<A> {
    let (root, value) = match read_value(text, Header::of::<A>()) {
        Ok(read) => read,
        Err(error) => return Reading { draft: None, asset: Err(error) },
    };
    let asset = A::checked(&value).map_err(|problems| {
        let flaws = problems.iter().map(|problem| UnplacedFault {
            span: root.nearest(&problem.path).head(),
            path: problem.path.clone(),
            cause: problem.to_string(),
        });
        DocumentError::new(text, flaws)
    });
    Reading { draft: Some(value), asset }
}

/// `text`, changed as little as possible so that it reads as `asset`. Comments, order and layout stay.
pub fn patch<A: Asset>(text: &str, asset: &A) -> Result<String, DocumentError> {
    patch_draft::<A>(text, &asset.to_value())
}

/// As [`patch`], for a value that may break a range or a rule.
pub fn patch_draft<A: Asset>(text: &str, draft: &Value) -> Result<String, DocumentError> {
    let (root, old) = read_value(text, Header::of::<A>())?;
    let patched = patch::rewrite(text, &root, &old, draft);
    // This text may replace a user's only copy, so it is proved before it is handed out.
    if read_value(&patched, Header::of::<A>())?.1 == *draft {
        Ok(patched)
    } else {
        Err(DocumentError::at_start("the edit could not be written into this text, which is left as it was"))
    }
}

/// Is given the path and the content of a text field, and may return another content for it.
pub type Retext<'a> = &'a mut dyn FnMut(&str, &str) -> Option<String>;

/// `text`, patched with what `retext` makes of each text field. One that cannot be read stays as it is.
pub fn with_texts<A: Asset>(text: &str, retext: Retext) -> String {
    let patched = read::<A>(text).draft.and_then(|mut draft| {
        each_text(&mut draft, "", retext);
        patch_draft::<A>(text, &draft).ok()
    });
    patched.unwrap_or_else(|| text.to_owned())
}

fn each_text(value: &mut Value, path: &str, retext: Retext) {
    if let Value::Text(text) = value
        && let Some(new) = retext(path, text)
    {
        *text = new;
    }
    let (fields, is_wrapper) = (value.fields(), value.is_wrapper());
    for (index, child) in value.children_mut().iter_mut().enumerate() {
        let step = fields.get(index).map_or_else(|| index.to_string(), |field| field.name.to_owned());
        each_text(child, &join_path(path, if is_wrapper { "" } else { &step }), retext);
    }
}

/// The kind that a text names, such as `Weapon`. The rest of the text may be broken.
pub fn named_kind(text: &str) -> Option<&str> {
    syntax::opening_name(text)
}

/// The names of the fields that a text gives its outermost record. None, if it cannot be parsed.
pub fn top_level_keys(text: &str) -> Vec<&str> {
    let root = syntax::parse(text, Dialect::File).ok();
    root.iter().flat_map(|root| root.entries()).filter_map(|entry| entry.key).collect()
}

/// The `format` that a text states, if it can be parsed and states one.
pub fn format_of(text: &str) -> Option<u32> {
    let root = syntax::parse(text, Dialect::File).ok()?;
    let entry = root.entries().iter().find(|entry| entry.key == Some("format"))?;
    text[entry.value.head()].parse().ok()
}

/// The line end of the first line: LF if there is none.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// Replaces the value at `path` with one typed on a command line. Fields that `text` leaves out stay as they are.
pub fn assign(root: &mut Value, kind: Kind, path: &str, text: &str) -> Result<(), SetError> {
    let refused = |cause: String| SetError { path: path.to_owned(), cause };
    let found = root.reach(kind, path).map_err(refused)?;
    let text = text.trim();
    let optional = matches!(found.kind, Kind::Optional(_));
    let is_ron = text.starts_with('"') || (optional && (text == "None" || text.starts_with("Some(")));
    let node = if matches!(found.kind.required(), Kind::Text) && !is_ron {
        SyntaxNode { span: 0..text.len(), form: SyntaxForm::Text(text.into()) }
    } else {
        syntax::parse(text, Dialect::CommandLine).map_err(|flaw| refused(flaw.cause))?
    };
    let mut reader = ValueReader::new(text, Dialect::CommandLine);
    let value = reader.value(&node, found.kind, Some(found.value));
    *found.value = reader.finish(value).map_err(|mut flaws| refused(flaws.swap_remove(0).cause))?;
    Ok(())
}

/// What the reader needs of an asset's type, so that it is compiled once for all of them.
#[derive(Clone, Copy)]
struct Header {
    name: &'static str,
    kind: Kind,
    format: u32,
    max_bytes: usize,
}

impl Header {
    fn of<A: Asset>() -> Self {
        Self { name: A::KIND, kind: A::SCHEMA, format: A::FORMAT, max_bytes: A::MAX_BYTES }
    }
}

fn read_value(text: &str, header: Header) -> Result<(SyntaxNode<'_>, Value), DocumentError> {
    if text.len() > header.max_bytes {
        let cause = format!("the file is larger than the {} MiB that a {} may be", header.max_bytes >> 20, header.name);
        return Err(DocumentError::at_start(cause));
    }
    let root = syntax::parse(text, Dialect::File).map_err(|flaw| DocumentError::new(text, [flaw]))?;
    let mut reader = ValueReader::new(text, Dialect::File);
    let value = reader.file(&root, header);
    let value = reader.finish(value).map_err(|flaws| DocumentError::new(text, flaws))?;
    Ok((root, value))
}
