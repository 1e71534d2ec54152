//! A studio's own online services: who may use its relay, friends, parties, quick match, cloud saves and studies.
//!
//! [`HubService`] holds the rules, and [`HubStore`] what must last. [`HubServer`] and [`HubClient`] put sockets and
//! the clock around them.

mod invite;
pub mod limits;
mod matchmaker;
mod requests;
mod service;
mod snapshot;
mod station;
mod store;
mod text;
mod view;

pub use invite::{BadHubInvite, HubInvite, InviteProof};
pub use matchmaker::HubPing;
pub use requests::{
    AccountRequest, CloudSave, FriendRequest, GameRequest, HubRefusal, HubReply, HubRequest, PartyRequest, PostedStudy,
    PostedStudyId, SaveRequest, StudyRequest,
};
pub use service::{HubRole, HubService};
pub use snapshot::{HubEvent, HubLink, HubSnapshot};
pub use station::{HUB_ALPN, HubClient, HubServer, HubServerError, HubVisit, PendingReply};
pub use store::{HubStore, HubStoreError, MemberRecord};
pub use text::{BadSaveName, HubCaption, MachineCode, SaveHash, SaveName};
pub use view::{
    AccountId, FriendPresence, GameOffer, HubFriend, HubGame, HubGameId, HubParty, HubPartyId, HubPerson, HubSeat,
    HubView, ListedGame, PartyMate, QuickMode, QuickSearch,
};
