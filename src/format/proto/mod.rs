//! The types that `.proto` files define, and their messages as JSON. `protobuf.rs` makes a format of them.

mod maps;
mod message;
mod schema;

pub use message::MessageType;
pub use schema::Schema;
