//! All that a member can ask of a hub, and what it answers. No request names its sender: the connection's key does.

use serde::{Deserialize, Serialize};

use super::limits::{MAX_MACHINES, MAX_PARTY, MAX_UPLOAD_BYTES, QUOTA_BYTES};
use super::text::{HubCaption, MachineCode, SaveHash, SaveName};
use super::view::{AccountId, GameOffer, HubGame, HubGameId, HubPerson, ListedGame, QuickMode};
use crate::lobby::PlayerName;
use crate::transport::PlayerKey;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HubRequest {
    Account(AccountRequest),
    Friend(FriendRequest),
    Party(PartyRequest),
    Game(GameRequest),
    Save(SaveRequest),
    Study(StudyRequest),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AccountRequest {
    Rename(PlayerName),
    /// Answers [`HubReply::Code`], which works once and for ten minutes.
    NewCode,
    /// This machine becomes the member who made the code.
    Link(MachineCode),
    /// Bans another of one's own machines, such as a lost one.
    Unlink(PlayerKey),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FriendRequest {
    /// Answers [`HubReply::People`]: those whose name holds the text, or whose number it is. Empty lists everyone.
    Find(HubCaption),
    /// Sends a request, or accepts theirs.
    Add(AccountId),
    /// Declines their request, takes back one's own, or ends the friendship.
    Remove(AccountId),
    Block(AccountId),
    Unblock(AccountId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PartyRequest {
    /// Any member of a party may invite a friend.
    Invite(AccountId),
    /// Joins the party of the friend who invited, and leaves one's own.
    Accept(AccountId),
    Decline(AccountId),
    Leave,
    Kick(PlayerKey),
    Promote(PlayerKey),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GameRequest {
    /// Quick match for the whole party, which leaves its game. Only the leader may.
    Search(QuickMode),
    /// Anyone in the party may.
    CancelSearch,
    /// The host's room is open, and expects these.
    Admitted(HubGameId, Vec<PlayerKey>),
    /// A host could not start it, or a guest could not reach it or lost it. Quick match then looks for another host.
    Failed(HubGameId),
    /// Leaves one's game. If one hosts it, quick match finds the others a new one, and a custom game is unlisted.
    Leave,
    /// Lists the game that this machine hosts, or brings its entry up to date. The host's party is sent to it.
    Offer(GameOffer),
    /// Answers [`HubReply::Games`].
    List,
    /// Goes to a listed game. A leader takes the party along.
    Join(HubGameId),
}

impl HubGame {
    /// What its host sends once its room expects everyone who has a seat.
    pub fn admitted(&self) -> GameRequest {
        GameRequest::Admitted(self.id, self.seats.iter().map(|seat| seat.key).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SaveRequest {
    /// Answers [`HubReply::Saves`].
    List,
    /// Answers [`HubReply::Save`].
    Get(SaveName),
    /// Answers [`HubReply::Stored`]. Unless the hub's copy is `replaces`, that stays and this one gets another name.
    Put {
        name: SaveName,
        bytes: Vec<u8>,
        replaces: Option<SaveHash>,
    },
    Delete(SaveName),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StudyRequest {
    /// Answers [`HubReply::Posted`].
    Post { title: HubCaption, bytes: Vec<u8> },
    /// Answers [`HubReply::Studies`].
    List,
    /// Answers [`HubReply::Study`].
    Fetch(PostedStudyId),
    /// One for each member, after a fetch. Sending the same bytes again does no harm.
    Submit(PostedStudyId, Vec<u8>),
    /// For the owner. Answers [`HubReply::Testers`], with the numbers of those who sent a result.
    Testers(PostedStudyId),
    /// For the owner. Answers [`HubReply::StudyResult`].
    ResultOf(PostedStudyId, u32),
    /// For the owner. The results go with it.
    Withdraw(PostedStudyId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HubReply {
    Done,
    Code(MachineCode),
    People(Vec<HubPerson>),
    Games(Vec<ListedGame>),
    Saves(Vec<CloudSave>),
    Save(CloudSave, Vec<u8>),
    Stored(CloudSave),
    Posted(PostedStudyId),
    Studies(Vec<PostedStudy>),
    /// Testers are numbered from 0 in the order of their first fetch, so that their orders can be balanced.
    Study {
        tester: u32,
        bytes: Vec<u8>,
    },
    Testers(Vec<u32>),
    StudyResult(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CloudSave {
    pub name: SaveName,
    pub hash: SaveHash,
    pub bytes: u32,
    /// It grows with each save that the hub takes.
    pub revision: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PostedStudyId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PostedStudy {
    pub id: PostedStudyId,
    pub title: HubCaption,
    pub owner: HubPerson,
    pub results: u32,
    /// Whether this member's result is in.
    pub is_answered: bool,
}

/// Why something was not done, in words for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum HubRefusal {
    #[error("the hub does not answer")]
    Unreachable,
    #[error("the hub's host name was not found")]
    UnknownHost,
    #[error("this machine cannot open a socket for the hub")]
    NoSocket,
    #[error("the hub runs another release of Hitlab")]
    OtherRelease,
    #[error("another hub answers at the invite's address")]
    OtherHub,
    #[error("the hub's invite is no longer valid; ask its operator for the new one")]
    NotInvited,
    #[error("this identity was removed from the hub")]
    Removed,
    #[error("this identity has connected to the hub from another window")]
    Replaced,
    #[error("the hub is full")]
    HubFull,
    #[error("the hub could not read or write its database")]
    Storage,
    #[error("the hub's answer makes no sense")]
    Garbled,
    #[error("the hub has no such member")]
    NoSuchMember,
    #[error("you have blocked them; unblock them first")]
    Blocked,
    #[error("that list is full; remove something from it first")]
    ListFull,
    #[error("only a friend who is online can be invited")]
    NotInvitable,
    #[error("that invitation is no longer open")]
    InvitationClosed,
    #[error("a party holds at most {MAX_PARTY} players")]
    PartyFull,
    #[error("only the party's leader can do that")]
    NotLeader,
    #[error("they are not in your party")]
    NotInParty,
    #[error("only the editor, a bot or a server can do that")]
    NotPlaying,
    #[error("that game is over")]
    NoSuchGame,
    #[error("that game has no room for you or your party")]
    GameFull,
    #[error("nobody in the match could host it")]
    NoHost,
    #[error("that code is mistyped, used or older than ten minutes")]
    WrongCode,
    #[error("this machine has friends, saves or studies of its own; link a new identity instead")]
    NotFresh,
    #[error("a member has at most {MAX_MACHINES} machines")]
    TooManyMachines,
    #[error("that is not another of your machines")]
    NotYourMachine,
    #[error("it is larger than the limit of {} MiB", MAX_UPLOAD_BYTES >> 20)]
    TooLarge,
    #[error("your {} MiB on the hub are used up", QUOTA_BYTES >> 20)]
    OverQuota,
    #[error("the hub has no such save")]
    NoSuchSave,
    #[error("the hub has no such study or result")]
    NoSuchStudy,
    #[error("only the study's owner can do that")]
    NotOwner,
    #[error("you have already sent a result for this study")]
    AlreadyAnswered,
}

macro_rules! into_request {
    ($($variant:ident($kind:ty)),*) => {$(
        impl From<$kind> for HubRequest {
            fn from(request: $kind) -> Self {
                Self::$variant(request)
            }
        }
    )*};
}

into_request!(
    Account(AccountRequest),
    Friend(FriendRequest),
    Party(PartyRequest),
    Game(GameRequest),
    Save(SaveRequest),
    Study(StudyRequest)
);
