//! On Windows, gives the programs their icon, version and manifest, and as much stack as they have elsewhere.

use std::env;

/// Linux and macOS give the main thread this much. Windows gives it an eighth.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=assets");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc");
    println!("cargo::rustc-link-arg-bins={}{STACK_BYTES}", if is_msvc { "/STACK:" } else { "-Wl,--stack," });

    let mut resource = winresource::WindowsResource::new();
    resource.set_icon("assets/hitlab.ico").set_manifest_file("assets/hitlab.manifest");
    // Task Manager and the firewall call a program by its description.
    resource.set("ProductName", "Hitlab").set("FileDescription", "Hitlab");
    if let Err(error) = resource.compile() {
        println!("cargo::warning=Hitlab will have no icon or version, because no resource compiler ran: {error}");
    }
}
