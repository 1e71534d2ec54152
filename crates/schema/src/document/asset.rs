//! A record that is a whole file: reading it, setting its fields, and writing an edit back.

use std::fmt::Debug;

use super::error::{DocumentError, SetError, UnplacedFault};
use super::print::print_file;
use super::reader::{Header, ValueReader};
use super::rewrite::rewrite;
use super::syntax::{self, Dialect, SyntaxForm, SyntaxNode};
use crate::{Field, Kind, Reflect, Value, join_path};

pub trait Asset: Reflect + Clone + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The name that opens a file of this kind, as in `Weapon(…)`.
    const KIND: &'static str;
    /// Where the built-in files lie, and where a project keeps its own.
    const FOLDER: &'static str = "";
    /// Each built-in's name and text.
    const BUILT_IN: &'static [(&'static str, &'static str)] = &[];
    /// The newest `format` that this release reads, and the one that it writes.
    const FORMAT: u32 = 1;
    /// Longer text is refused unread.
    const MAX_BYTES: usize = 2 << 20;

    fn from_text(text: &str) -> Result<Self, DocumentError> {
        read(text).asset
    }

    /// The whole value with no field left out, so that it means the same whatever the defaults are.
    fn to_text(&self) -> String {
        print_file(Self::KIND, Self::FORMAT, &self.to_value())
    }

    fn built_in_text(name: &str) -> Option<&'static str> {
        Self::BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
    }

    fn built_in(name: &str) -> Option<Self> {
        Self::from_text(Self::built_in_text(name)?).ok()
    }

    fn get(&self, path: &str) -> Option<Value> {
        self.to_value().at(path).cloned()
    }

    /// The label, unit, range and help of the field at `path`.
    fn field(&self, path: &str) -> Option<&'static Field> {
        self.to_value().reach(Self::SCHEMA, path).ok()?.field
    }

    /// Sets one field from RON text. Strings need no quotes, and variants may be in kebab case. An error changes nothing.
    fn set(&mut self, path: &str, text: &str) -> Result<(), SetError> {
        self.set_all(&[(path, text)])
    }

    /// Sets several fields, and checks the rules between fields only after the last.
    fn set_all(&mut self, settings: &[(&str, &str)]) -> Result<(), SetError> {
        let mut value = self.to_value();
        for (path, text) in settings {
            assign(&mut value, Self::SCHEMA, path, text)?;
        }
        *self = Self::checked(&value).map_err(|problems| problems[0].clone())?;
        Ok(())
    }
}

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
    let patched = rewrite(text, &root, &old, draft);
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
