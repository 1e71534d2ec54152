//! The program's one async runtime.

use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};

/// Its threads start on first use, so a program that stays offline has none.
pub fn runtime() -> &'static Runtime {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        Builder::new_multi_thread().thread_name("network").enable_all().build().expect("the system starts threads")
    });
    &RUNTIME
}
