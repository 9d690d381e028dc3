//! Makes glibc give large buffers back to the system.
//!
//! Left alone, it keeps as much as a decoded screen for each thread that has ever held one.

/// Below a native-size picture, and above a streamed frame, which costs more CPU if it is mapped.
const LARGE_BYTES: libc::c_int = 4 << 20;

#[expect(unsafe_code, reason = "glibc takes this setting only through C or the environment")]
pub fn return_large_buffers() {
    // SAFETY: it takes no pointers, and `main` calls this before it starts any thread.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE_BYTES) };
}
