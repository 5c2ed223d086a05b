//! What differs between operating systems. Where one lacks a part, jstage is slower or waits longer, but is right.

use std::fs::File;
use std::io;

/// Fills `buffer` from `position`, as far as the file goes, while other threads may read elsewhere in it.
pub fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
    let mut length = 0;
    while length < buffer.len() {
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(file, &mut buffer[length..], position + length as u64);
        #[cfg(windows)]
        let read = std::os::windows::fs::FileExt::seek_read(file, &mut buffer[length..], position + length as u64);
        match read {
            Ok(0) => break,
            Ok(more) => length += more,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(length)
}

/// Whether a read would return at once, after waiting up to that long. `None` if the system cannot tell.
pub fn is_readable(file: &File, milliseconds: i32) -> Option<bool> {
    is_ready(file, true, milliseconds)
}

/// Whether a small write is known to return at once, after waiting up to that long.
pub fn is_writable(file: &File, milliseconds: i32) -> bool {
    is_ready(file, false, milliseconds) == Some(true)
}

#[cfg(unix)]
fn is_ready(file: &File, for_reading: bool, milliseconds: i32) -> Option<bool> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let timeout = Timespec { tv_sec: 0, tv_nsec: (milliseconds * 1_000_000).into() };
    match poll(&mut [PollFd::new(file, if for_reading { PollFlags::IN } else { PollFlags::OUT })], Some(&timeout)) {
        Err(rustix::io::Errno::INTR) => Some(false),
        ready => ready.ok().map(|ready| ready > 0),
    }
}

#[cfg(not(unix))]
fn is_ready(_: &File, _: bool, _: i32) -> Option<bool> {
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
