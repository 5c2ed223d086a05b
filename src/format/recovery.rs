//! What one chunk of an input hands on to the next, so that a fault costs the same wherever chunks end.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recovery {
    pub(super) phase: Phase,
    /// Whether the input has had a value on one line, which makes it a log rather than a document.
    pub(super) is_log: bool,
    /// The indentation of the last good line, if there has been one.
    pub(super) indentation: Option<usize>,
    /// How the text so far ends. It is kept only while lines are being passed over.
    pub(super) ending: Ending,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Phase {
    #[default]
    Reading,
    /// Inside a long line that had a fault.
    SkippingLine,
    /// Looking for a line that is a complete value.
    Skipping,
    /// The input began like another format, and is all one fault until a line proves it to be JSON.
    Foreign { is_yaml: bool },
    /// All the rest is rejected.
    Abandoned,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Ending {
    #[default]
    Closed,
    /// With a comma, a colon or an opening bracket, so that what follows may be a part of it.
    Open,
    /// With YAML's `---`.
    Marker,
}

impl Recovery {
    pub(super) fn is_abandoned(self) -> bool {
        self.phase == Phase::Abandoned
    }

    pub(super) fn abandon(&mut self) {
        self.phase = Phase::Abandoned;
    }

    /// The likeliest state at the start of a later chunk of the same input.
    pub fn later(self) -> Recovery {
        Recovery { phase: Phase::Reading, ending: Ending::default(), ..self }
    }

    /// The state after a chunk that was decoded from `assumed` to `reached`, when the true state before it
    /// was `self`. `None` if it must be decoded again. A chunk `is_clean` if it has messages and nothing else.
    pub fn after(self, assumed: Recovery, reached: Recovery, is_clean: bool) -> Option<Recovery> {
        let holds = self == assumed || (self.phase == assumed.phase && is_clean);
        holds.then_some(Recovery { is_log: self.is_log || reached.is_log, ..reached })
    }
}
