//! A match as everyone knows it. The server writes the [`Board`], and each client holds a copy.

mod board;
mod following;
mod inventory;
mod toss;
mod view;

pub use board::{
    Board, Bomb, Decision, Flag, Flow, LONGEST_NAME, MAX_PROPS, Party, Phase, Reason, Sensed, Standing, Stretch, Team,
    Use,
};
pub use inventory::{Denial, Grenade, Inventory, InventoryRequest, Item, Kit, Ware};
pub use toss::{Prop, Thing, Toss, Tumble, aim_gap_m};
pub use view::{FlagView, MatchView, MinimapBlip, PING_LASTS, PropView};
