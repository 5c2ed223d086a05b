//! The kinds of node in a document.

use super::Kind;

/// What a node holds, and whether its text can be used as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Null,
    False,
    True,
    /// NaN and the infinities come from other formats; their text is what jq prints for them.
    NotANumber,
    Infinity,
    /// At most 18 digits, and not `-0`.
    Integer,
    Number,
    String,
    EscapedString,
    /// UTF-8 that is not JSON, such as a line of `-R`. Only nodes have this tag; the value is a copy.
    Text,
    /// The key of the node's member. No node has this tag; only values do.
    Key,
    EscapedKey,
    /// A spaced container holds white space. A skimmed one has nodes for only some of its children; its value has
    /// the plain tag.
    Array,
    SpacedArray,
    SkimmedArray,
    SkimmedSpacedArray,
    Object,
    SpacedObject,
    SkimmedObject,
    SkimmedSpacedObject,
}

impl Tag {
    /// In the order of their numbers.
    pub const ALL: [Tag; 20] = {
        use Tag::*;
        [
            Null,
            False,
            True,
            NotANumber,
            Infinity,
            Integer,
            Number,
            String,
            EscapedString,
            Text,
            Key,
            EscapedKey,
            Array,
            SpacedArray,
            SkimmedArray,
            SkimmedSpacedArray,
            Object,
            SpacedObject,
            SkimmedObject,
            SkimmedSpacedObject,
        ]
    };

    #[inline(always)]
    pub fn kind(self) -> Kind {
        match self {
            Tag::Null => Kind::Null,
            Tag::False | Tag::True => Kind::Bool,
            Tag::NotANumber | Tag::Infinity | Tag::Integer | Tag::Number => Kind::Number,
            Tag::String | Tag::EscapedString | Tag::Text | Tag::Key | Tag::EscapedKey => Kind::String,
            Tag::Array | Tag::SpacedArray | Tag::SkimmedArray | Tag::SkimmedSpacedArray => Kind::Array,
            Tag::Object | Tag::SpacedObject | Tag::SkimmedObject | Tag::SkimmedSpacedObject => Kind::Object,
        }
    }

    #[inline]
    pub fn is_skimmed(self) -> bool {
        matches!(self, Tag::SkimmedArray | Tag::SkimmedSpacedArray | Tag::SkimmedObject | Tag::SkimmedSpacedObject)
    }

    pub(super) fn skimmed(self) -> Tag {
        match (self.is_object(), self.is_spaced()) {
            (true, true) => Tag::SkimmedSpacedObject,
            (true, false) => Tag::SkimmedObject,
            (false, true) => Tag::SkimmedSpacedArray,
            (false, false) => Tag::SkimmedArray,
        }
    }

    #[inline(always)]
    pub(super) fn unskimmed(self) -> Tag {
        static UNSKIMMED: [Tag; Tag::ALL.len()] = {
            let mut tags = Tag::ALL;
            (tags[Tag::SkimmedArray as usize], tags[Tag::SkimmedSpacedArray as usize]) = (Tag::Array, Tag::Array);
            (tags[Tag::SkimmedObject as usize], tags[Tag::SkimmedSpacedObject as usize]) = (Tag::Object, Tag::Object);
            tags
        };
        UNSKIMMED[self as usize]
    }

    #[inline]
    pub(super) fn is_spaced(self) -> bool {
        matches!(self, Tag::SpacedArray | Tag::SkimmedSpacedArray | Tag::SpacedObject | Tag::SkimmedSpacedObject)
    }

    #[inline]
    pub(super) fn is_container(self) -> bool {
        self as u8 >= Tag::Array as u8
    }

    #[inline]
    pub fn is_object(self) -> bool {
        self as u8 >= Tag::Object as u8
    }

    #[inline]
    pub fn is_key(self) -> bool {
        matches!(self, Tag::Key | Tag::EscapedKey)
    }
}
