//! Numbered datagrams, and payloads that go in halves.

use std::collections::BTreeSet;

use hitlab_online::transport::{ConnectionEvent, LONGEST_DATAGRAM, LONGEST_MESSAGE, Outbound, Packetizer};
use hitlab_sim::game::random::Seed;
use hitlab_sim::net::message::MAX_DATAGRAM;

#[test]
fn payloads_arrive_whole_and_once_through_loss_disorder_and_duplicates_and_the_loss_is_counted_exactly() {
    let (mut sender, mut receiver, mut random) = (Packetizer::default(), Packetizer::default(), Seed(5).stream());
    let payload = |number: u32| {
        let length = [4, 1147, 1148, MAX_DATAGRAM + 4][number as usize % 4];
        number.to_le_bytes().repeat(length.div_ceil(4))[..length].to_vec()
    };
    let (mut flying, mut lost, mut whole, mut arrived) = (Vec::new(), 0, BTreeSet::new(), BTreeSet::new());
    // More than the numbers on the wire can count.
    const PAYLOADS: u32 = 50_000;
    for number in 1..=PAYLOADS {
        let mut is_whole = true;
        for outbound in sender.datagrams(&payload(number)) {
            let Outbound::Datagram(datagram) = outbound else { panic!("{outbound:?}") };
            assert!(datagram.len() <= LONGEST_DATAGRAM);
            let copies = if number == PAYLOADS { 1 } else { random.below(3) };
            (lost, is_whole) = (lost + u64::from(copies == 0), is_whole && copies > 0);
            flying.extend(std::iter::repeat_n(datagram, copies));
        }
        whole.extend(is_whole.then_some(number));
        while number % 4 == 0 && !flying.is_empty() {
            let datagram = flying.swap_remove(random.below(flying.len()));
            if let Some(ConnectionEvent::Datagram(bytes)) = receiver.follow(ConnectionEvent::Datagram(datagram)) {
                let number = u32::from_le_bytes(*bytes.first_chunk().unwrap());
                assert!(bytes == payload(number) && arrived.insert(number));
            }
        }
    }
    assert!(arrived == whole && sender.sent().packets > 1 << 16);
    assert_eq!((receiver.received().packets, receiver.received().lost), (sender.sent().packets, lost));
}

#[test]
fn a_sender_is_backed_up_until_its_messages_are_written() {
    let mut packetizer = Packetizer::default();
    assert!(packetizer.message(vec![0; LONGEST_MESSAGE + 1]).is_none() && !packetizer.is_backed_up());
    assert!(packetizer.message(vec![0; LONGEST_MESSAGE]).is_some() && packetizer.is_backed_up());
    packetizer.follow(ConnectionEvent::Written(LONGEST_MESSAGE));
    assert!(!packetizer.is_backed_up());
}
