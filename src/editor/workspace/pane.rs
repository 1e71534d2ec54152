//! A workspace's panes as an enum. Saved layouts know a pane by its title.

pub trait Pane: Copy + 'static {
    const ALL: &'static [Self];

    fn title(self) -> &'static str;

    fn titled(title: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|pane| pane.title() == title)
    }
}

/// Declares the enum, with each pane's title.
macro_rules! panes {
    (pub enum $name:ident { $($pane:ident = $title:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($pane,)+
        }

        impl $crate::editor::workspace::Pane for $name {
            const ALL: &'static [Self] = &[$(Self::$pane),+];

            fn title(self) -> &'static str {
                match self {
                    $(Self::$pane => $title,)+
                }
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                $crate::editor::workspace::Pane::title(*self)
            }
        }
    };
}

pub(crate) use panes;
