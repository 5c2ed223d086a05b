//! The parts of a value that something reads.

/// The default asks only for the type of a container, and for all of a scalar.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demand {
    pub is_whole: bool,
    /// Whether its text may be written out, which needs no look inside.
    pub is_copied: bool,
    /// What is read of these members, if it is an object.
    pub members: Vec<(Box<[u8]>, Demand)>,
    /// What is read of every element or member. The keys and their order are then read too.
    pub each: Option<Box<Demand>>,
    /// Whether an object here is a mistake, whose error may quote it.
    pub expects_array: bool,
}

impl Demand {
    pub const WHOLE: Demand =
        Demand { is_whole: true, is_copied: false, members: Vec::new(), each: None, expects_array: false };

    pub const COPIED: Demand =
        Demand { is_whole: false, is_copied: true, members: Vec::new(), each: None, expects_array: false };

    pub fn of_member(name: &[u8], inner: Demand) -> Demand {
        Demand { members: vec![(name.into(), inner)], ..Demand::default() }
    }

    pub fn of_each(inner: Demand) -> Demand {
        Demand { each: Some(Box::new(inner)), ..Demand::default() }
    }

    pub fn of_elements(inner: Demand) -> Demand {
        Demand { expects_array: true, ..Demand::of_each(inner) }
    }

    /// The keys to the first place where every child is read.
    pub fn first_iterated(&self) -> Option<Vec<String>> {
        let inside = |(name, inner): &(Box<[u8]>, Demand)| {
            Some([String::from_utf8_lossy(name).into_owned()].into_iter().chain(inner.first_iterated()?).collect())
        };
        if self.each.is_some() { Some(Vec::new()) } else { self.members.iter().find_map(inside) }
    }

    /// What either reads.
    pub fn and(mut self, other: Demand) -> Demand {
        if self.is_whole || other.is_whole {
            return Demand::WHOLE;
        }
        self.is_copied |= other.is_copied;
        self.expects_array |= other.expects_array;
        for (name, inner) in other.members {
            match self.members.iter_mut().find(|(known, _)| *known == name) {
                Some((_, known)) => *known = std::mem::take(known).and(inner),
                None => self.members.push((name, inner)),
            }
        }
        self.each = [self.each, other.each].into_iter().flatten().reduce(|first, second| Box::new(first.and(*second)));
        // What is read of each covers the members too, so that a child has one demand.
        if let Some(each) = self.each.take() {
            let each = self.members.drain(..).fold(*each, |each, (_, inner)| each.and(inner));
            self.each = Some(Box::new(each));
        }
        self
    }

    /// What is read of any element or member.
    pub fn of_children(&self) -> Demand {
        let start = if self.is_whole { Demand::WHOLE } else { self.each.as_deref().cloned().unwrap_or_default() };
        self.members.iter().fold(start, |all, (_, inner)| all.and(inner.clone())).and(self.copying())
    }

    /// The part of this that is only about copying, and so holds for all that is inside too.
    pub fn copying(&self) -> Demand {
        Demand { is_copied: self.is_copied, ..Demand::default() }
    }

    /// What is read of a child, if it is looked at by itself. An element of an array has no key.
    pub fn of_child(&self, key: Option<&[u8]>) -> Option<&Demand> {
        let named = || self.members.iter().find(|(known, _)| Some(&**known) == key).map(|(_, inner)| inner);
        if self.is_whole { Some(self) } else { self.each.as_deref().or_else(named) }
    }

    /// What is read of one member, if anything is.
    #[inline]
    pub fn member(&self, name: &[u8]) -> Option<&Demand> {
        static COPIED: Demand = Demand::COPIED;
        self.of_child(Some(name)).or(self.is_copied.then_some(&COPIED))
    }
}
