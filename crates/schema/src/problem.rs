//! What is wrong with a value, by the path of each field.

use std::fmt::Display;

use crate::path::join_path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub path: String,
    pub cause: String,
}

impl Display for Problem {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { path, cause } = self;
        if cause.starts_with(path.as_str()) { write!(out, "{cause}") } else { write!(out, "{path}: {cause}") }
    }
}

impl std::error::Error for Problem {}

/// What is wrong with a value, by path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// `path` is relative to the record being checked; an empty one means the record itself.
    pub fn add(&mut self, path: impl Display, cause: impl Display) {
        self.0.push(Problem { path: path.to_string(), cause: cause.to_string() });
    }

    /// Refuses a list so long that checking or plotting it would stall the editor. Returns whether it fits.
    pub fn fits<T>(&mut self, path: &str, list: &[T], most: usize) -> bool {
        if list.len() > most {
            self.add(path, format_args!("has {} items; the limit is {most}", list.len()));
        }
        list.len() <= most
    }

    /// Opens each cause with its path.
    pub(super) fn name_paths(&mut self) {
        for problem in &mut self.0 {
            problem.cause = format!("{} {}", problem.path, problem.cause);
        }
    }

    /// Puts the problems that `check` adds under the field or item `segment`.
    pub fn within(&mut self, segment: impl Display, check: impl FnOnce(&mut Self)) {
        let before = self.0.len();
        check(self);
        for problem in &mut self.0[before..] {
            problem.path = join_path(&segment.to_string(), &problem.path);
        }
    }
}

impl std::ops::Deref for Problems {
    type Target = [Problem];

    fn deref(&self) -> &[Problem] {
        &self.0
    }
}
