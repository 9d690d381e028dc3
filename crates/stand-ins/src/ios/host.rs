//! The Mac's own programs.

use crate::{Exit, Invocation, Outcome};

const CORE_SIMULATOR: &str =
    "/Library/Developer/PrivateFrameworks/CoreSimulator.framework/Resources/Info.plist";

pub(crate) fn sw_vers(call: &Invocation) -> Outcome {
    expect(call, &["-productVersion"])?;
    call.print(if call.world()?.faults.ios.old_macos { "14.7.1\n" } else { "26.5\n" })
}

pub(crate) fn sysctl(call: &Invocation) -> Outcome {
    expect(call, &["-n", "hw.optional.arm64"])?;
    match call.world()?.faults.ios.intel {
        true => Err(Exit::new(1, "sysctl: unknown oid 'hw.optional.arm64'")),
        false => call.print("1\n"),
    }
}

pub(crate) fn plutil(call: &Invocation) -> Outcome {
    expect(call, &["-extract", "CFBundleVersion", "raw", "-o", "-", CORE_SIMULATOR])?;
    call.print(if call.world()?.faults.has_new_core_simulator() { "1155.10\n" } else { "1051.9\n" })
}

pub(crate) fn pbcopy(call: &Invocation) -> Outcome {
    expect(call, &[])?;
    let text = recoded(&call.stdin()?);
    call.stand_ins.update(|world| world.mac_clipboard = text);
    Ok(())
}

pub(crate) fn pbpaste(call: &Invocation) -> Outcome {
    expect(call, &[])?;
    call.print(recoded(call.world()?.mac_clipboard.as_bytes()))
}

/// Without a UTF-8 locale, each byte is taken for a character.
pub(super) fn recoded(bytes: &[u8]) -> String {
    match std::env::var("LC_ALL").is_ok_and(|locale| locale.ends_with("UTF-8")) {
        true => String::from_utf8_lossy(bytes).into_owned(),
        false => bytes.iter().copied().map(char::from).collect(),
    }
}

fn expect(call: &Invocation, arguments: &[&str]) -> Outcome {
    if call.arguments() == arguments { Ok(()) } else { Err(Exit::new(1, "unrecognized option")) }
}
