//! jstage runs a jq program over a stream of messages, under a contract per message.
//!
//! Each module uses only those above it in this list; `docs/architecture.md` follows a message through them.
//!
//! - [`value`]: the JSON index, the lazy value and jq's operations on it
//! - [`program`]: from jq text to something that runs
//! - [`format`](mod@format): message boundaries, decoding and encoding
//! - [`edit`]: a result as a patch to the text of its message
//! - [`stage`]: the four modes, scoping and schemas
//! - [`stream`]: inputs, workers, ordered output and rejects
//! - [`describe`]: the paths, types and values in some data
//! - [`definition`]: pipeline files, and the systems that jstage emulates
//! - [`cli`]: arguments, diagnostics, `check`, `test` and `explore`

pub mod cli;
pub mod definition;
pub mod describe;
pub mod edit;
pub mod format;
pub mod program;
pub mod stage;
pub mod stream;
pub mod value;
