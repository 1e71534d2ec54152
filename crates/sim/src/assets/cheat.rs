//! The ways in which a client can be made to lie, to see what the server does about each.

use hitlab_schema::choice;

choice! {
    /// What a dishonest client does.
    #[derive(Copy, Eq)]
    pub enum Cheat {
        /// Nothing: it is honest.
        None,
        /// Fires at twice the weapon's rate.
        DoubleRate,
        /// Claims to fire from half a meter above its eye.
        ForgedOrigin,
        /// Stamps its shots two seconds ahead.
        FutureTimestamps,
        /// Claims a view 600 ms older than the one it drew.
        StaleView,
        /// Sends each shot twice.
        DoubleClaim,
        /// Fires on when the magazine is empty.
        NoAmmunition,
        /// Sends two inputs for each tick.
        Speed,
        /// Bends its shots 5° further than the weapon's magnetism cone.
        Magnetism,
        /// Puts NaN in one of each shot's numbers, taking them in turn.
        NotANumber,
    }
}
