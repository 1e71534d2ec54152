//! Why a model cannot be a character. The caller puts the file's name in front.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CharacterError {
    #[error("it has no mesh; a file of clips goes with a model, as --clips")]
    NoMesh,
    #[error("it is not a humanoid: {0}")]
    NotHumanoid(String),
    /// A field of the character file does not fit the model.
    #[error("{field} {cause}")]
    Field { field: String, cause: String },
    #[error("the clips of {file:?} cannot be used: {cause}")]
    Clips { file: String, cause: Box<CharacterError> },
    #[error("it cannot be baked: {0}")]
    Unusable(String),
}

impl CharacterError {
    /// For a `field` that names something, of a `kind`, that is not among the `known`.
    pub(super) fn unknown<'a>(field: String, name: &str, kind: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let nearest = known.filter(|known| !known.is_empty()).min_by_key(|known| strsim::levenshtein(known, name));
        let hint = nearest.map_or(String::new(), |nearest| format!("; the nearest is {nearest:?}"));
        Self::Field { field, cause: format!("is {name:?}, but there is no {kind} of that name{hint}") }
    }
}
