//! The tree of splits and tab groups that a workspace's panes stand in.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DockLayout {
    Tabs {
        panes: Vec<String>,
        active: usize,
    },
    /// Children with their weights, left to right or top to bottom.
    Split {
        vertical: bool,
        children: Vec<(f32, DockLayout)>,
    },
}

/// Where a dragged pane lands on another's group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropSide {
    Left,
    Right,
    Top,
    Bottom,
    /// As one more tab.
    Middle,
}

impl DockLayout {
    pub fn pane(title: impl AsRef<str>) -> Self {
        Self::tabs(&[title])
    }

    pub fn tabs(titles: &[impl AsRef<str>]) -> Self {
        Self::Tabs { panes: titles.iter().map(|title| title.as_ref().to_owned()).collect(), active: 0 }
    }

    /// Side by side, each as wide as its weight.
    pub fn row(children: impl Into<Vec<(f32, Self)>>) -> Self {
        Self::Split { vertical: false, children: children.into() }
    }

    pub fn column(children: impl Into<Vec<(f32, Self)>>) -> Self {
        Self::Split { vertical: true, children: children.into() }
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        match self {
            Self::Tabs { panes, .. } => {
                panes.iter_mut().filter(|pane| *pane == old).for_each(|pane| *pane = new.to_owned())
            }
            Self::Split { children, .. } => children.iter_mut().for_each(|(_, child)| child.rename(old, new)),
        }
    }

    /// Puts a pane that it lacks behind the tabs of `anchor`.
    pub fn add_beside(&mut self, title: &str, anchor: &str) {
        if self.group_of(title).is_none()
            && let Some(Self::Tabs { panes, .. }) = self.group_of(anchor)
        {
            panes.push(title.to_owned());
        }
    }

    pub fn panes(&self) -> Vec<&str> {
        match self {
            Self::Tabs { panes, .. } => panes.iter().map(String::as_str).collect(),
            Self::Split { children, .. } => children.iter().flat_map(|(_, child)| child.panes()).collect(),
        }
    }

    /// Whether a saved layout is whole and holds exactly the panes of `default`.
    pub fn can_replace(&self, default: &Self) -> bool {
        let [mut own, mut expected] = [self.panes(), default.panes()];
        own.sort_unstable();
        expected.sort_unstable();
        own == expected && self.is_sound()
    }

    fn is_sound(&self) -> bool {
        match self {
            Self::Tabs { panes, active } => *active < panes.len(),
            Self::Split { children, .. } => {
                !children.is_empty()
                    && children.iter().all(|(weight, child)| (1e-4..1e6).contains(weight) && child.is_sound())
            }
        }
    }

    pub fn group_of(&mut self, title: &str) -> Option<&mut Self> {
        match self {
            Self::Tabs { panes, .. } => panes.iter().any(|pane| pane == title).then_some(self),
            Self::Split { children, .. } => children.iter_mut().find_map(|(_, child)| child.group_of(title)),
        }
    }

    /// Brings a pane to the front of its tabs.
    pub fn activate(&mut self, title: &str) {
        if let Some(Self::Tabs { panes, active }) = self.group_of(title) {
            *active = panes.iter().position(|pane| pane == title).unwrap_or(0);
        }
    }

    /// Moves the pane `title` to a side of the group that holds `anchor`, which is another pane.
    pub fn dock(&mut self, title: &str, anchor: &str, side: DropSide) {
        if title == anchor || self.group_of(title).is_none() || self.group_of(anchor).is_none() {
            return;
        }
        self.remove(title);
        let Some(group) = self.group_of(anchor) else { return };
        if let (Self::Tabs { panes, active }, DropSide::Middle) = (&mut *group, side) {
            *active = panes.len();
            panes.push(title.to_owned());
            return;
        }
        let mut children = vec![(1.0, group.clone()), (1.0, Self::pane(title))];
        if matches!(side, DropSide::Left | DropSide::Top) {
            children.reverse();
        }
        *group = Self::Split { vertical: matches!(side, DropSide::Top | DropSide::Bottom), children };
    }

    fn remove(&mut self, title: &str) {
        match self {
            Self::Tabs { panes, active } => {
                let front = panes.get(*active).cloned();
                panes.retain(|pane| pane != title);
                *active = panes.iter().position(|pane| Some(pane) == front.as_ref()).unwrap_or(0);
            }
            Self::Split { children, .. } => {
                children.iter_mut().for_each(|(_, child)| child.remove(title));
                children.retain(|(_, child)| !child.panes().is_empty());
                if children.len() == 1 {
                    *self = children.remove(0).1;
                }
            }
        }
    }
}
