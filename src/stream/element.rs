//! Naming the element that failed, where an array is never whole: in a large document, and in a fold.

use super::outcome::{Culprit, Event};
use crate::program::Segment;

impl Culprit {
    pub fn after(self, earlier_elements: usize) -> Culprit {
        Culprit { position: earlier_elements + self.position, ..self }
    }

    /// Names it as an element of the array at `keys`, if `event` is its failure.
    pub fn name_in(self, event: &mut Event, keys: &[String]) {
        if let Event::Failed(rejection) = event
            && (rejection.failure.stage, &rejection.failure.site) == (Some(0), &self.site)
        {
            let keys = keys.iter().cloned().map(Segment::Key);
            rejection.failure.element = keys.chain([Segment::Index(self.position as i64)]).collect();
        }
    }
}

/// For a failure in a fragment: counts its element from the start of the whole array at `keys`.
pub fn count_from_start(event: &mut Event, keys: &[String], earlier_elements: usize) {
    let Event::Failed(rejection) = event else { return };
    let element = &mut rejection.failure.element;
    let is_inside = element.iter().zip(keys).all(|(own, key)| matches!(own, Segment::Key(own) if own == key));
    if let Some(Segment::Index(index)) = element.get_mut(keys.len()).filter(|_| is_inside) {
        *index += earlier_elements as i64;
    }
}
