//! What only some operating systems offer. Without any of it, jstage is slower or waits longer, but is right.

use std::fs::File;

/// Whether a read would return at once, after waiting up to that long. `None` if the system cannot tell.
#[cfg(unix)]
pub fn is_readable(file: &File, milliseconds: i32) -> Option<bool> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let timeout = Timespec { tv_sec: 0, tv_nsec: (milliseconds * 1_000_000).into() };
    match poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&timeout)) {
        Err(rustix::io::Errno::INTR) => Some(false),
        ready => ready.ok().map(|ready| ready > 0),
    }
}

#[cfg(not(unix))]
pub fn is_readable(_: &File, _: i32) -> Option<bool> {
    None
}

/// A larger pipe lets its writer run on while we work.
pub fn widen(_pipe: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}

/// The allocator asks for huge pages. They halve the time of a run that holds much memory, but cost a small
/// run a quarter of its time, and a stream a third of its memory.
pub fn use_huge_pages(_are_wanted: bool) {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(!_are_wanted);
}
