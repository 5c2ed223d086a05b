//! The exit statuses.

use crate::definition::Severity;

/// Where several apply, the later wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success,
    GateFailed,
    /// What jq gives under `-e` if there was no result.
    NoResult,
    MessageFailed,
    Refused,
    Usage,
    Halted(i32),
}

impl From<Status> for u8 {
    fn from(status: Status) -> u8 {
        match status {
            Status::Success => 0,
            Status::GateFailed => 1,
            Status::Usage => 2,
            Status::Refused => 3,
            Status::NoResult => 4,
            Status::MessageFailed => 5,
            Status::Halted(status) => status as u8,
        }
    }
}

impl From<Severity> for Status {
    fn from(severity: Severity) -> Status {
        match severity {
            Severity::Note => Status::Success,
            Severity::Refused => Status::Refused,
            Severity::Invalid => Status::Usage,
        }
    }
}
