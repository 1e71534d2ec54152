//! Members, their machines, friends and blocks.

use hitlab_online::hub::limits::LINK_CODE_LASTS;
use hitlab_online::hub::{
    AccountRequest, FriendPresence, FriendRequest, GameRequest, HubCaption, HubInvite, HubRefusal, HubReply, HubRole,
    MachineCode, PartyRequest, QuickMode,
};
use hitlab_online::lobby::PlayerName;
use hitlab_sim::time::ms;

use super::rig::{Rig, id, key};

fn presence(rig: &mut Rig, member: u8) -> Vec<FriendPresence> {
    rig.wait(ms(250));
    rig.view(member).friends.iter().map(|friend| friend.presence).collect()
}

fn code(rig: &mut Rig, member: u8) -> MachineCode {
    let HubReply::Code(code) = rig.tell(member, AccountRequest::NewCode) else { panic!() };
    code
}

#[test]
fn a_friendship_takes_both_and_either_can_end_it() {
    let mut rig = Rig::of(2);
    rig.tell(1, FriendRequest::Add(id(2)));
    assert_eq!((rig.view(1).asked[0].id, rig.view(2).asking[0].id), (id(2), id(1)));
    assert_eq!(presence(&mut rig, 1), [], "a request shows nothing of them");
    rig.tell(2, FriendRequest::Remove(id(1)));
    assert!(rig.view(1).asked.is_empty() && rig.view(2).asking.is_empty());

    rig.befriend(1, 2);
    assert_eq!(presence(&mut rig, 1), [FriendPresence::Online]);
    rig.tell(2, GameRequest::Search(QuickMode::CaptureTheFlag));
    assert_eq!(presence(&mut rig, 1), [FriendPresence::Searching]);
    rig.wait(ms(10_000));
    assert_eq!(presence(&mut rig, 1), [FriendPresence::Playing]);
    rig.cut_off(2);
    assert_eq!(presence(&mut rig, 1), [FriendPresence::Offline]);
    rig.tell(1, FriendRequest::Remove(id(2)));
    assert!(rig.view(2).friends.is_empty() && rig.view(2).asked.is_empty());
    for nobody in [1, 9] {
        assert_eq!(rig.ask(1, FriendRequest::Add(id(nobody))), Err(HubRefusal::NoSuchMember));
    }
}

#[test]
fn whoever_is_blocked_cannot_ask_invite_or_undo_it() {
    let mut rig = Rig::of(3);
    rig.gather(&[1, 2, 3]);
    rig.tell(1, FriendRequest::Block(id(2)));
    assert_eq!((rig.party(1), rig.party(2)), (vec![1, 3], vec![2]));
    for request in [FriendRequest::Unblock(id(1)), FriendRequest::Remove(id(1)), FriendRequest::Add(id(1))] {
        rig.tell(2, request);
    }
    assert_eq!(rig.ask(2, PartyRequest::Invite(id(1))), Err(HubRefusal::NotInvitable));
    let view = rig.view(1);
    assert!(view.asking.is_empty() && view.friends.len() == 1);
    assert_eq!((view.blocked[0].id, view.blocked_keys), (id(2), vec![key(2)]));
    assert_eq!(rig.ask(1, FriendRequest::Add(id(2))), Err(HubRefusal::Blocked));

    rig.befriend(2, 3);
    rig.tell(3, PartyRequest::Invite(id(2)));
    assert_eq!(rig.ask(2, PartyRequest::Accept(id(3))), Err(HubRefusal::InvitationClosed));
    rig.tell(1, FriendRequest::Unblock(id(2)));
    assert_eq!(rig.view(1).asking[0].id, id(2));
}

#[test]
fn names_stay_text() {
    let mut rig = Rig::of(3);
    rig.befriend(1, 2);
    rig.tell(2, AccountRequest::Rename(PlayerName::new("');DROP\u{1b}[2J %")));
    assert_eq!(rig.view(1).friends[0].person.to_string(), "');DROP[2J % #2");
    for (text, found) in [("%", 1), ("');drop", 1), ("#3", 1), ("", 2), ("_", 0), ("' OR 1=1 --", 0)] {
        let HubReply::People(people) = rig.tell(1, FriendRequest::Find(HubCaption::new(text))) else { panic!() };
        assert_eq!(people.len(), found, "{text}");
    }
    let caption = HubCaption::new("Come\n\u{202e}\u{7}to hitlab:/\u{200b}/a:1/secret now");
    assert_eq!(caption.as_str(), "Come to now");
}

#[test]
fn a_code_makes_a_second_machine_the_same_member_once_and_both_can_play() {
    let mut rig = Rig::of(4);
    rig.befriend(1, 2);
    let first = code(&mut rig, 1);
    assert_eq!(rig.ask(2, AccountRequest::Link(first.clone())), Err(HubRefusal::NotFresh));
    assert!(!format!("{first:?}").contains(&first.reveal()[..4]));
    let typed = MachineCode::read(&format!(" {}\n", first.reveal().to_lowercase().replace('0', "o"))).unwrap();
    rig.tell(3, AccountRequest::Link(typed));
    assert_eq!(rig.ask(4, AccountRequest::Link(first)), Err(HubRefusal::WrongCode));
    let view = rig.view(3);
    assert_eq!((view.me.id, view.friends.len(), view.machines), (id(1), 1, vec![key(1), key(3)]));

    rig.search([1, 3], QuickMode::FreePlay);
    rig.wait(ms(250));
    assert_eq!(rig.game(1).unwrap().seats.len(), 2);

    let late = code(&mut rig, 1);
    rig.wait(LINK_CODE_LASTS);
    assert_eq!(rig.ask(4, AccountRequest::Link(late)), Err(HubRefusal::WrongCode));
    assert_eq!(rig.ask(2, AccountRequest::Unlink(key(3))), Err(HubRefusal::NotYourMachine));
    rig.tell(1, AccountRequest::Unlink(key(3)));
    assert_eq!(rig.ask(3, AccountRequest::NewCode), Err(HubRefusal::Removed));
}

#[test]
fn only_the_invite_of_the_moment_admits_and_a_removed_member_stays_out() {
    let mut rig = Rig::of(2);
    rig.gather(&[1, 2]);
    let invite = |rig: &Rig| rig.hub.store().invite_at("hub.example.com:4780".to_owned()).unwrap();
    let admit = |rig: &Rig, member, invite: &HubInvite| {
        rig.hub.store().admit(key(member), invite.proof_for(key(member)).as_ref()).map(|person| person.id)
    };
    let first = invite(&rig);
    assert_eq!(rig.hub.connect(rig.now, key(3), HubRole::Player, false), Err(HubRefusal::NotInvited));
    assert_eq!(rig.hub.store().admit(key(3), first.proof_for(key(1)).as_ref()), Err(HubRefusal::NotInvited));
    assert_eq!(admit(&rig, 3, &first.for_members()), Err(HubRefusal::NotInvited));

    rig.hub.store().remove_member(id(2)).unwrap();
    rig.hub.reread();
    let second = invite(&rig);
    assert_eq!(
        (admit(&rig, 2, &second), admit(&rig, 3, &first)),
        (Err(HubRefusal::Removed), Err(HubRefusal::NotInvited))
    );
    assert!(rig.view(1).friends.is_empty() && rig.view(1).party.is_none());

    rig.hub.store().revoke_invite().unwrap();
    assert_eq!((admit(&rig, 3, &second), admit(&rig, 1, &first)), (Err(HubRefusal::NotInvited), Ok(id(1))));
    rig.hub.store().restore_member(id(2)).unwrap();
    rig.hub.store().renew_invite().unwrap();
    rig.hub.reread();
    assert_eq!((admit(&rig, 3, &invite(&rig)), rig.view(2).friends.len()), (Ok(id(3)), 1));
}

#[test]
fn an_invite_survives_a_chat_program_and_never_shows_its_secret() {
    let invite = Rig::of(0).hub.store().invite_at("[::1]:4780".to_owned()).unwrap();
    let text = invite.reveal();
    let (start, end) = text.split_at(60);
    for pasted in [format!("\u{feff}{text}\r\n"), format!("<{text}>"), format!("\"{start}\n {end}\".")] {
        assert_eq!(pasted.parse().as_ref(), Ok(&invite));
    }
    assert_eq!(invite.for_members().reveal().parse(), Ok(invite.for_members()));
    assert!((0..text.len()).all(|length| text[..length].parse::<HubInvite>().is_err()));
    assert!(format!("{invite:?}").contains("hidden"));
}
